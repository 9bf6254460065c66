//! What mods and protocols may do between ticks.

use cabinet_sdk::grid::Cell;
use cabinet_sdk::{Error, Result, Seat, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::bomb::Bomb;
use crate::position::Speed;
use crate::queries::tile_at;
use crate::rules::{MAX_FUSE_MS, MAX_POWER, MAX_SPEED, TICK_MS, ticks};
use crate::surface::Surface;
use crate::tile::Tile;
use crate::{Bomberman, Bonus, Event, deal};

/// Keeps the work of a tick and of a query bounded.
const MAX_BOMBS_ON_MAP: usize = 1024;

/// A change to the round.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    /// Replaces a tile. A wall kills whoever is under it, and crushes a bomb.
    SetTile {
        /// The column.
        x: i32,
        /// The row.
        y: i32,
        /// An arena's two letters, such as "WN" or "GP".
        tile: String,
    },
    /// Puts a bomb that nobody owns on the ground. It does nothing where there is a bomb already.
    AddBomb {
        /// The column.
        x: i32,
        /// The row.
        y: i32,
        /// How many tiles its flames reach; the rule `power` if left out.
        #[schemars(range(min = 0, max = MAX_POWER))]
        power: Option<u32>,
        /// The time until its blast; the rule `fuse_ms` if left out.
        #[schemars(range(min = 0, max = MAX_FUSE_MS))]
        fuse_ms: Option<u32>,
    },
    /// Gives a living player a bonus, without a `pickup` event.
    Give {
        /// Who gets it.
        seat: Seat,
        /// Which bonus.
        kind: Bonus,
    },
    /// Takes one of a bonus from a player, or ends that curse. What they started with stays.
    Take {
        /// Who loses it.
        seat: Seat,
        /// Which bonus.
        kind: Bonus,
    },
    /// Sets a player's walking speed, which a curse still overrides.
    SetSpeed {
        /// Whose.
        seat: Seat,
        /// Tiles a second.
        #[schemars(range(min = 0.5, max = MAX_SPEED))]
        speed: f64,
    },
    /// Kills a living player, whatever their shields.
    Kill {
        /// Who dies.
        seat: Seat,
    },
    /// Brings a player back with their good bonuses, on the nearest ground to x and y, or else at a safe start.
    Respawn {
        /// Who comes back.
        seat: Seat,
        /// The column, rounded to the nearest.
        x: Option<f64>,
        /// The row, rounded to the nearest.
        y: Option<f64>,
    },
    /// Moves a living player to the middle of a tile of ground.
    Teleport {
        /// Who moves.
        seat: Seat,
        /// The column, rounded to the nearest.
        x: f64,
        /// The row, rounded to the nearest.
        y: f64,
    },
}

impl Bomberman {
    pub(crate) fn carry_out(&mut self, command: Command, events: &mut Vec<Event>) -> Result<()> {
        match command {
            Command::SetTile { x, y, tile } => self.set_tile(self.on_map(x, y)?, &tile, events),
            Command::AddBomb { x, y, power, fuse_ms } => {
                let explodes_at = self.tick + ticks(fuse_ms.unwrap_or(self.rules.fuse_ms).max(TICK_MS));
                let power = power.unwrap_or(self.rules.power);
                self.add_bomb(Bomb::new(self.on_map(x, y)?, None, power, explodes_at))
            }
            Command::Give { seat, kind } => {
                if self.bomber(seat)?.is_alive() {
                    let kind = deal::revealed(kind, &mut self.rng);
                    self.give(seat.index(), kind, events);
                }
                Ok(())
            }
            Command::Take { seat, kind } => {
                self.bomber(seat)?;
                self.bombers[seat.index()].lose(kind, &self.rules);
                Ok(())
            }
            Command::SetSpeed { seat, speed } => {
                self.bomber(seat)?;
                self.bombers[seat.index()].full_speed = Speed::new(speed);
                Ok(())
            }
            Command::Kill { seat } => {
                if self.bomber(seat)?.is_alive() {
                    self.bombers[seat.index()].die(self.tick);
                    events.push(Event::Death { seat, by: None });
                }
                Ok(())
            }
            Command::Respawn { seat, x, y } => {
                ensure!(x.is_some() == y.is_some(), "respawn takes both x and y, or neither");
                self.bomber(seat)?;
                let wanted =
                    x.zip(y).map(|(x, y)| tile_at(x, y)).map(|it| self.on_map(it.x, it.y)).transpose()?;
                if let Some(cell) = wanted.map_or_else(|| self.safe_place(seat), |it| self.ground_nearest(it))
                {
                    self.bombers[seat.index()].revive(cell);
                    events.push(Event::Respawn { seat });
                }
                Ok(())
            }
            Command::Teleport { seat, x, y } => {
                let cell = self.ground(tile_at(x, y))?;
                if self.bomber(seat)?.is_alive() {
                    self.bombers[seat.index()].put(cell);
                }
                Ok(())
            }
        }
    }

    fn ground(&self, Cell { x, y }: Cell) -> Result<Cell> {
        let cell = self.on_map(x, y)?;
        ensure!(self.field.surface(cell).is_floor(), "({x}, {y}) is not ground");
        Ok(cell)
    }

    fn on_map(&self, x: i32, y: i32) -> Result<Cell> {
        let (squares, cell) = (&self.field.squares, Cell::new(x, y));
        ensure!(
            squares.contains(cell),
            "({x}, {y}) is off the {} x {} map",
            squares.width(),
            squares.height()
        );
        Ok(cell)
    }

    fn set_tile(&mut self, cell: Cell, letters: &str, events: &mut Vec<Event>) -> Result<()> {
        let (tile, unknown_letter) = Tile::parse(letters).map_err(Error::new)?;
        ensure!(
            unknown_letter.is_none(),
            "unknown bonus in {letters:?}: use one of N B P S K I L H W G D R ^ % ! + ? *"
        );
        let rolled = tile.roll_on(tile.cover.roll(&mut self.rng), &self.rules, &mut self.rng);
        let square = &mut self.field.squares[cell];
        (square.surface, square.bonus, square.crumbled_at) = (rolled.surface, rolled.bonus, None);
        if rolled.surface.is_solid() {
            square.burns_until = 0;
        }
        self.field.has_terrain |= rolled.surface.is_terrain();
        if rolled.surface == Surface::Wall {
            self.crush(cell, events);
        }
        Ok(())
    }

    fn crush(&mut self, cell: Cell, events: &mut Vec<Event>) {
        for bomb in self.field.remove_bombs(cell) {
            self.return_slot(&bomb);
        }
        for bomber in self.bombers.iter_mut().filter(|bomber| bomber.stands_on(cell)) {
            bomber.die(self.tick);
            events.push(Event::Death { seat: bomber.seat, by: None });
        }
    }

    fn add_bomb(&mut self, bomb: Bomb) -> Result<()> {
        self.ground(bomb.cell())?;
        ensure!(self.field.bombs.len() < MAX_BOMBS_ON_MAP, "the map holds at most {MAX_BOMBS_ON_MAP} bombs");
        self.field.place(bomb);
        Ok(())
    }
}
