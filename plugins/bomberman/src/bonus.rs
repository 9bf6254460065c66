//! The eight bonuses.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Something to pick up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Bonus {
    /// One more bomb at a time.
    Bomb,
    /// Flames reach one tile further.
    Power,
    /// One tile a second faster.
    Speed,
    /// Walking into a bomb sends it off.
    Kick,
    /// Absorbs one blast.
    Shield,
    /// A curse: one tile a second.
    Slow,
    /// A curse: drops a bomb whenever it can.
    Hyperactive,
    /// A curse: can't drop bombs.
    Wet,
}

impl Bonus {
    /// The five good ones, then the three curses.
    pub const ALL: [Self; 8] = [
        Self::Bomb,
        Self::Power,
        Self::Speed,
        Self::Kick,
        Self::Shield,
        Self::Slow,
        Self::Hyperactive,
        Self::Wet,
    ];
    pub(crate) const GOOD: &[Self] = Self::ALL.split_at(5).0;
    pub(crate) const CURSES: &[Self] = Self::ALL.split_at(5).1;

    /// The name in views, events and badges.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bomb => "bomb",
            Self::Power => "power",
            Self::Speed => "speed",
            Self::Kick => "kick",
            Self::Shield => "shield",
            Self::Slow => "slow",
            Self::Hyperactive => "hyperactive",
            Self::Wet => "wet",
        }
    }

    /// Whether it is one of the bad ones.
    pub fn is_curse(self) -> bool {
        Self::CURSES.contains(&self)
    }
}
