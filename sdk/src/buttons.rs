use std::ops::{BitAnd, BitOr, BitOrAssign, Not};

use serde::{Deserialize, Serialize};

/// The buttons that one seat holds. Bit `i` is the `i`-th name in [`Info::buttons`](crate::Info).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Buttons(pub u32);

impl Buttons {
    /// Nothing held.
    pub const NONE: Self = Self(0);

    /// The button at this index of the game's list.
    pub const fn nth(index: usize) -> Self {
        Self(1 << index)
    }

    /// Whether any of `buttons` is held.
    pub const fn holds(self, buttons: Self) -> bool {
        self.0 & buttons.0 != 0
    }

    /// The indices of the held buttons, lowest first.
    pub fn indices(self) -> impl Iterator<Item = usize> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let lowest = (rest != 0).then(|| rest.trailing_zeros() as usize)?;
            rest &= rest - 1;
            Some(lowest)
        })
    }
}

impl BitOr for Buttons {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl FromIterator<Self> for Buttons {
    fn from_iter<I: IntoIterator<Item = Self>>(buttons: I) -> Self {
        buttons.into_iter().fold(Self::NONE, BitOr::bitor)
    }
}

impl BitOrAssign for Buttons {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Buttons {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for Buttons {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}
