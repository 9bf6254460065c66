//! A bomb, and the ways in which it can be on the move.

use cabinet_sdk::Seat;
use cabinet_sdk::grid::{Cell, Direction, Grid};
use serde::{Deserialize, Serialize};

use crate::field::Square;
use crate::position::{Position, Speed};
use crate::rules::Tick;

/// A bomb that has yet to explode.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Bomb {
    pub position: Position,
    /// Nobody owns a bomb that a command added.
    pub owner: Option<Seat>,
    pub power: u32,
    pub explodes_at: Tick,
    pub motion: Motion,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Motion {
    Resting,
    /// Sent off by a kick or an arrow.
    Sliding(Direction, Speed),
    Thrown(Hop),
    /// In a mortar.
    Loaded,
    /// Shot from a mortar. Where it comes down is drawn only when it does, so nothing can give that away.
    Launched,
    /// Come down from a mortar, perhaps on bricks or on another bomb.
    Landed,
}

/// A thrown bomb's flight to the next tile that it touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hop {
    pub direction: Direction,
    pub speed: Speed,
    pub ticks: Tick,
    pub lands_at: Tick,
}

impl Bomb {
    pub fn new(cell: Cell, owner: Option<Seat>, power: u32, explodes_at: Tick) -> Self {
        Self { position: Position::centre_of(cell), owner, power, explodes_at, motion: Motion::Resting }
    }

    pub fn cell(&self) -> Cell {
        self.position.cell
    }

    /// Whether it is in the way of players and other bombs.
    pub fn takes_room(&self) -> bool {
        matches!(self.motion, Motion::Resting | Motion::Sliding(..) | Motion::Loaded)
    }

    /// Whether its fuse or a flame can set it off where it is.
    pub fn is_live(&self) -> bool {
        matches!(self.motion, Motion::Resting | Motion::Sliding(..) | Motion::Landed)
    }

    pub fn stop(&mut self) {
        (self.position, self.motion) = (Position::centre_of(self.cell()), Motion::Resting);
    }

    /// The tile that it is sliding into, which it claims on leaving the centre of its own so that
    /// nothing can meet it there.
    fn claim(&self) -> Option<Cell> {
        let Motion::Sliding(direction, _) = self.motion else { return None };
        (self.position.past_centre(direction) > 0).then(|| self.cell().step(direction))
    }

    pub fn mark(&self, squares: &mut Grid<Square>, has_bomb: bool) {
        for cell in std::iter::once(self.cell()).chain(self.claim()) {
            if self.takes_room() && squares.contains(cell) {
                squares[cell].has_bomb = has_bomb;
            }
        }
    }
}
