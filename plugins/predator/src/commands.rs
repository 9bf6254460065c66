//! What mods and protocols may do between ticks.

use cabinet_sdk::grid::{Cell, Direction};
use cabinet_sdk::{Result, Seat, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::piece::Fate;
use crate::{Event, Predator, Side};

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
    /// Takes a living piece off the board.
    Kill {
        /// Whose piece.
        seat: Seat,
    },
    /// Brings a piece back on the nearest free cell to x and y, or else on one out of the other side's reach.
    Respawn {
        /// Whose piece.
        seat: Seat,
        /// The column.
        x: Option<i32>,
        /// The row.
        y: Option<i32>,
    },
    /// Moves a living piece to a free cell.
    Teleport {
        /// Whose piece.
        seat: Seat,
        /// The column.
        x: i32,
        /// The row.
        y: i32,
    },
    /// Makes a piece a cat or a mouse for the rest of the round.
    SetSide {
        /// Whose piece.
        seat: Seat,
        /// What it becomes.
        side: Side,
        /// Its team there; the same number as before if left out, or 0 if there is no such team.
        team: Option<u8>,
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
            Command::Kill { seat } => {
                if self.piece(seat)?.is_alive() {
                    self.piece_mut(seat).fate = Fate::JustCaught;
                    events.push(Event::Death { seat });
                }
            }
            Command::Respawn { seat, x, y } => {
                ensure!(x.is_some() == y.is_some(), "respawn takes both x and y, or neither");
                events.extend(self.respawn(seat, x.zip(y).map(|(x, y)| Cell::new(x, y)))?);
            }
            Command::Teleport { seat, x, y } => {
                if self.piece(seat)?.is_alive() {
                    let cell = self.free_for(seat, Cell::new(x, y))?;
                    self.piece_mut(seat).put(cell);
                }
            }
            Command::SetSide { seat, side, team } => events.extend(self.set_side(seat, side, team)?),
        }
        Ok(())
    }

    fn respawn(&mut self, seat: Seat, wanted: Option<Cell>) -> Result<Option<Event>> {
        let side = self.piece(seat)?.side;
        wanted.map_or(Ok(()), |cell| self.check_on_board(cell))?;
        let before = std::mem::replace(&mut self.piece_mut(seat).fate, Fate::Caught);
        let cell = match wanted {
            Some(wanted) => {
                self.free_cells().into_iter().min_by_key(|&cell| self.board.open_distance(wanted, cell))
            }
            None => self.safe_cell(side),
        };
        let piece = self.piece_mut(seat);
        piece.fate = if cell.is_some() { Fate::Alive } else { before };
        Ok(cell.map(|cell| piece.put(cell)).map(|()| Event::Respawn { seat }))
    }

    fn set_side(&mut self, seat: Seat, side: Side, team: Option<u8>) -> Result<Option<Event>> {
        let before = self.piece(seat).map(|piece| (piece.side, piece.team))?;
        let team = team.unwrap_or(if before.1 < self.rules.teams_of(side) { before.1 } else { 0 });
        self.rules.check_team(side, team)?;
        self.prey_has_played |= side == Side::Prey;
        let piece = self.piece_mut(seat);
        (piece.side, piece.team) = (side, team);
        Ok((before != (side, team)).then_some(Event::SideChange { seat, side }))
    }

    /// The cell, if this seat's piece can be put there.
    fn free_for(&self, seat: Seat, cell @ Cell { x, y }: Cell) -> Result<Cell> {
        self.piece(seat)?;
        self.check_on_board(cell)?;
        ensure!(self.board.is_floor(cell), "({x}, {y}) is a wall");
        let is_taken = self.on_board().any(|piece| piece.cell == cell && piece.seat != seat);
        ensure!(!is_taken, "a piece stands on ({x}, {y})");
        Ok(cell)
    }

    fn check_on_board(&self, cell @ Cell { x, y }: Cell) -> Result<()> {
        let (width, height) = (self.board.width(), self.board.height());
        ensure!(self.board.walls().contains(cell), "({x}, {y}) is off the {width} x {height} board");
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

    fn set_tile(&mut self, cell @ Cell { x, y }: Cell, tile: Tile) -> Result<()> {
        self.check_on_board(cell)?;
        let buries = tile == Tile::Wall && self.on_board().any(|piece| piece.cell == cell);
        ensure!(!buries, "a piece stands on ({x}, {y})");
        self.board.set_wall(cell, tile == Tile::Wall);
        Ok(())
    }
}
