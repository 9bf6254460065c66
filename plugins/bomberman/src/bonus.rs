//! The kinds of bonus.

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
    /// Pressing `bomb` on top of a bomb throws it.
    Throw,
    /// A curse: left is right, and up is down.
    Mirror,
    /// A curse: thirty tiles a second.
    TooFast,
    /// All the dead come back.
    Resurrect,
    /// Turns out to be any other but `resurrect`.
    Disguised,
}

impl Bonus {
    /// Every kind. Arenas' letters draw from the first eight by their place, so the order is fixed.
    pub const ALL: [Self; 13] = [
        Self::Bomb,
        Self::Power,
        Self::Speed,
        Self::Kick,
        Self::Shield,
        Self::Slow,
        Self::Hyperactive,
        Self::Wet,
        Self::Throw,
        Self::Mirror,
        Self::TooFast,
        Self::Resurrect,
        Self::Disguised,
    ];
    pub(crate) const CLASSIC: &[Self] = Self::ALL.split_at(8).0;
    pub(crate) const CLASSIC_GOOD: &[Self] = Self::CLASSIC.split_at(5).0;
    pub(crate) const CLASSIC_CURSES: &[Self] = Self::CLASSIC.split_at(5).1;
    pub(crate) const GOOD: &[Self] =
        &[Self::Bomb, Self::Power, Self::Speed, Self::Kick, Self::Shield, Self::Throw];
    pub(crate) const CURSES: &[Self] =
        &[Self::Slow, Self::Hyperactive, Self::Wet, Self::Mirror, Self::TooFast];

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
            Self::Throw => "throw",
            Self::Mirror => "mirror",
            Self::TooFast => "too_fast",
            Self::Resurrect => "resurrect",
            Self::Disguised => "disguised",
        }
    }

    /// Whether it is sure to do its taker good.
    pub fn is_good(self) -> bool {
        Self::GOOD.contains(&self)
    }

    /// Whether it is one of the bad ones.
    pub fn is_curse(self) -> bool {
        Self::CURSES.contains(&self)
    }
}
