//! A cat or a mouse.

use cabinet_sdk::grid::{Cell, Direction};
use cabinet_sdk::{Color, Error, Player, Result, Seat};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::rules::{MAX_TEAMS, Rules};

const PREY_COLORS: [u32; MAX_TEAMS as usize] =
    [0x9fd0ff, 0x7fe6a8, 0xc4a8ff, 0xf2f4f8, 0x3fd9dc, 0x6c8cff, 0xbfe860, 0xa3adbd, 0x38b078, 0x9468f0];
const PREDATOR_COLORS: [u32; MAX_TEAMS as usize] =
    [0xff9c38, 0xff5f56, 0xf8dc4a, 0xff86c4, 0xc4875a, 0xffd9ae, 0xe052d8, 0xc9a227, 0xd43d6a, 0xd9601c];

/// What a piece is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// A mouse.
    Prey,
    /// A cat.
    Predator,
}

impl Side {
    pub(crate) fn name(self) -> &'static str {
        if self == Self::Prey { "prey" } else { "predator" }
    }

    pub(crate) fn opponent(self) -> Self {
        match self {
            Self::Prey => Self::Predator,
            Self::Predator => Self::Prey,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fate {
    Alive,
    /// Caught since the latest tick began, which the picture shows.
    JustCaught,
    Caught,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Piece {
    pub seat: Seat,
    pub name: String,
    pub side: Side,
    pub team: u8,
    pub cell: Cell,
    /// Where it stood before the latest tick.
    pub from: Cell,
    pub facing: Direction,
    pub fate: Fate,
}

impl Piece {
    /// The way that a piece faces until it is seen to move.
    pub const AT_REST: Direction = Direction::Down;

    /// A piece that has yet to be [`put`](Self::put) on the board.
    pub fn new(seat: Seat, player: &Player, rules: &Rules) -> Result<Self> {
        let side =
            [Side::Prey, Side::Predator].into_iter().find(|it| player.side.as_deref() == Some(it.name()));
        let side = side.ok_or_else(|| Error::new(format!("seat {seat} needs a side: prey or predator")))?;
        let team = player.team.unwrap_or(0);
        rules.check_team(side, team)?;
        let (name, cell) = (player.name.clone(), Cell::new(0, 0));
        Ok(Self { seat, name, side, team, cell, from: cell, facing: Self::AT_REST, fate: Fate::Alive })
    }

    /// Stands the piece on a cell, with no trace of how it came there.
    pub fn put(&mut self, cell: Cell) {
        (self.cell, self.from, self.facing) = (cell, cell, Self::AT_REST);
    }

    pub fn is_alive(&self) -> bool {
        self.fate == Fate::Alive
    }

    pub fn hunts(&self, other: &Self) -> bool {
        self.side == Side::Predator && other.side == Side::Prey
    }

    /// Warm for cats and cool for mice.
    pub fn color(&self) -> Color {
        let colors = if self.side == Side::Prey { PREY_COLORS } else { PREDATOR_COLORS };
        Color::hex(colors[usize::from(self.team) % colors.len()])
    }
}
