use std::fmt;
use std::num::NonZeroU16;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Color;

/// A place at the table. People and scripts count seats from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Seat(NonZeroU16);

impl Seat {
    /// Seat 1.
    pub const FIRST: Self = Self(NonZeroU16::MIN);

    /// The seat with this number, or `None` for 0.
    pub fn new(number: u16) -> Option<Self> {
        NonZeroU16::new(number).map(Self)
    }

    /// The seat at this index of a list by seat.
    pub fn from_index(index: usize) -> Self {
        Self(NonZeroU16::MIN.saturating_add(index.try_into().unwrap_or(u16::MAX)))
    }

    /// Seats 1, 2, 3 and so on, for zipping with a list by seat.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..u16::MAX as usize).map(Self::from_index)
    }

    /// The number that people see.
    pub fn number(self) -> u16 {
        self.0.get()
    }

    /// The index into a list by seat.
    pub fn index(self) -> usize {
        usize::from(self.0.get() - 1)
    }

    /// Red, green, cyan, magenta, orange, blue, yellow or white.
    pub fn color(self) -> Color {
        const PALETTE: [u32; 8] =
            [0xff5454, 0x4ade6a, 0x36dcec, 0xf261e6, 0xff9c38, 0x6489ff, 0xf8e84a, 0xf2f4f8];
        Color::hex(PALETTE[self.index() % PALETTE.len()])
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Who sits in a seat. A game cannot tell people from bots.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Player {
    /// The name on the scoreboard.
    pub name: String,
    /// One of [`Info::sides`](crate::Info), in a game that has sides.
    pub side: Option<String>,
    /// The team, from 0: within the side, or in a game without sides, if the player is in one.
    pub team: Option<u8>,
}

impl Player {
    /// A player with no side.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// The same player in a team of a side.
    pub fn on_side(self, side: impl Into<String>, team: u8) -> Self {
        Self { side: Some(side.into()), team: Some(team), ..self }
    }

    /// Whether the two are in one team, and on one side if there are sides.
    pub fn is_team_mate(&self, other: &Self) -> bool {
        (self.side.is_some() || self.team.is_some()) && self.side == other.side && self.team == other.team
    }
}

/// How a round ended: a place from 1 for each seat, or `None` for an empty seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Places(pub Vec<Option<u32>>);

impl Places {
    /// Ranks seats by merit, highest first. Ties share a place: 1, 1, 3.
    pub fn by_merit<M: Ord>(merits: impl IntoIterator<Item = M>) -> Self {
        let merits: Vec<M> = merits.into_iter().collect();
        let place = |merit| 1 + merits.iter().filter(|other| *other > merit).count() as u32;
        Self(merits.iter().map(|merit| Some(place(merit))).collect())
    }

    /// An end that nobody has won, as when the one player of a game loses.
    pub fn lost(seats: usize) -> Self {
        Self(vec![Some(2); seats])
    }

    /// The seats in first place.
    pub fn winners(&self) -> Vec<Seat> {
        let seats = Seat::all().zip(&self.0);
        seats.filter(|(_, place)| **place == Some(1)).map(|(seat, _)| seat).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_share_a_place_and_skip_the_next() {
        let places = Places::by_merit([5, 9, 9, 1]);
        assert_eq!(places.0, [3, 1, 1, 4].map(Some));
        assert_eq!(places.winners(), [1, 2].map(Seat::from_index));
    }
}
