use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

/// A score. Whole numbers show without a fraction.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Deserialize)]
pub struct Points(pub f64);

impl Points {
    /// Beyond this, adding a point might change nothing.
    pub const MOST: f64 = 1e15;

    /// The score, if it has no fraction.
    pub fn whole(self) -> Option<i64> {
        (self.0.fract() == 0.0).then_some(self.0 as i64)
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.whole() {
            Some(whole) => whole.serialize(serializer),
            None => self.0.serialize(serializer),
        }
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        ((self.0 * 100.0).round() / 100.0).fmt(f)
    }
}
