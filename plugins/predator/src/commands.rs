//! What mods and protocols may do between ticks.

use cabinet_sdk::grid::{Cell, Direction};
use cabinet_sdk::{Result, Seat, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Event, Predator};

/// A change to the round.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    /// Moves one piece at once. A predator catches the prey it steps onto;
    /// any other step onto a piece does nothing.
    Move {
        /// Whose piece.
        seat: Seat,
        /// Which way.
        button: Direction,
    },
    /// Builds or removes a wall. A wall on a piece is refused.
    SetTile {
        /// The column.
        x: i32,
        /// The row.
        y: i32,
        /// What the cell becomes.
        tile: Tile,
    },
    /// Changes how far every piece sees.
    SetRadius {
        /// Cells each way; 0 turns the fog off.
        radius: u32,
    },
}

/// What a cell is made of, written as in an arena.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
pub enum Tile {
    /// Open ground.
    #[serde(rename = ".", alias = "floor")]
    Floor,
    /// A wall.
    #[serde(rename = "#", alias = "wall")]
    Wall,
}

impl Predator {
    pub(crate) fn carry_out(&mut self, command: Command, events: &mut Vec<Event>) -> Result<()> {
        match command {
            Command::Move { seat, button } => events.extend(self.move_alone(seat, button)?),
            Command::SetTile { x, y, tile } => self.set_tile(Cell::new(x, y), tile)?,
            Command::SetRadius { radius } => self.rules.radius = radius,
        }
        Ok(())
    }

    fn move_alone(&mut self, seat: Seat, direction: Direction) -> Result<Option<Event>> {
        let mover = self.piece(seat)?;
        let in_play = mover.is_alive() && self.winning_side().is_none();
        let Some(to) = self.board.step(mover.cell, direction).filter(|_| in_play) else { return Ok(None) };
        let prey = match self.on_board().find(|piece| piece.cell == to) {
            Some(other) if !mover.hunts(other) => return Ok(None),
            other => other.map(|prey| prey.seat),
        };
        let mover = self.piece_mut(seat);
        mover.put(to);
        mover.facing = direction;
        Ok(prey.map(|prey| self.catch(prey, seat, to)))
    }

    fn set_tile(&mut self, cell: Cell, tile: Tile) -> Result<()> {
        let (Cell { x, y }, width, height) = (cell, self.board.width(), self.board.height());
        ensure!(self.board.walls().contains(cell), "({x}, {y}) is off the {width} x {height} board");
        let buries = tile == Tile::Wall && self.on_board().any(|piece| piece.cell == cell);
        ensure!(!buries, "a piece stands on ({x}, {y})");
        self.board.set_wall(cell, tile == Tile::Wall);
        Ok(())
    }
}
