//! What mods may do to a round.

use cabinet_sdk::{Error, Result, Seat, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::arena::{MAX_WALLS, Wall};
use crate::rules::{MAX_ROTATION_SPEED, MAX_SPEED, MIN_ROTATION_SPEED};
use crate::trail::Trail;
use crate::worm::{Fate, Vector, Worm};
use crate::{Cause, Cervi, Event, placing};

/// A change to the round, between ticks.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Command {
    /// Sets a worm's speed and its target speed at once.
    SetSpeed {
        /// Whose worm.
        #[schemars(range(min = 1, max = crate::MAX_WORMS))]
        seat: Seat,
        /// Pixels a second.
        #[schemars(range(min = 1, max = MAX_SPEED))]
        speed: f64,
    },
    /// Sets how sharply a worm turns.
    SetRotationSpeed {
        /// Whose worm.
        #[schemars(range(min = 1, max = crate::MAX_WORMS))]
        seat: Seat,
        /// Its tightest circle has a radius of 150 divided by this.
        #[schemars(range(min = MIN_ROTATION_SPEED, max = MAX_ROTATION_SPEED))]
        rotation_speed: f64,
    },
    /// Lifts or lowers a worm's pen. With it up, the worm leaves no trail but can still crash.
    SetPen {
        /// Whose worm.
        #[schemars(range(min = 1, max = crate::MAX_WORMS))]
        seat: Seat,
        /// Whether the worm leaves a trail.
        down: bool,
    },
    /// Builds a rectangular wall, rounded to whole pixels.
    AddWall {
        /// The left edge.
        #[schemars(range(min = -4096, max = 4096))]
        x: f64,
        /// The top edge.
        #[schemars(range(min = -4096, max = 4096))]
        y: f64,
        /// The extent rightwards.
        #[schemars(range(min = 1, max = 4096))]
        width: f64,
        /// The extent downwards.
        #[schemars(range(min = 1, max = 4096))]
        height: f64,
    },
    /// Wipes every trail. Walls stay.
    ClearTrails {},
    /// Crashes a living worm.
    Kill {
        /// Whose worm.
        #[schemars(range(min = 1, max = crate::MAX_WORMS))]
        seat: Seat,
    },
    /// Starts a worm afresh, facing the longest free way. With no x and y, or in a wall, it finds a place with room.
    Respawn {
        /// Whose worm.
        #[schemars(range(min = 1, max = crate::MAX_WORMS))]
        seat: Seat,
        /// Pixels from the left edge.
        #[schemars(range(min = 0, max = 4096))]
        x: Option<f64>,
        /// Pixels from the top edge.
        #[schemars(range(min = 0, max = 4096))]
        y: Option<f64>,
    },
    /// Moves a living worm's head, which keeps its heading and speed.
    Teleport {
        /// Whose worm.
        #[schemars(range(min = 1, max = crate::MAX_WORMS))]
        seat: Seat,
        /// Pixels from the left edge.
        #[schemars(range(min = 0, max = 4096))]
        x: f64,
        /// Pixels from the top edge.
        #[schemars(range(min = 0, max = 4096))]
        y: f64,
    },
}

impl Cervi {
    pub(crate) fn carry_out(&mut self, command: Command, events: &mut Vec<Event>) -> Result<()> {
        match command {
            Command::SetSpeed { seat, speed } => {
                let index = self.index_of(seat)?;
                self.worms[index].speed = speed;
                self.worms[index].target_speed = speed;
            }
            Command::SetRotationSpeed { seat, rotation_speed } => {
                let index = self.index_of(seat)?;
                self.worms[index].rotation_speed = rotation_speed;
            }
            Command::SetPen { seat, down } => {
                let index = self.index_of(seat)?;
                self.worms[index].pen_down = down;
            }
            Command::AddWall { x, y, width, height } => {
                ensure!(self.arena.walls.len() < MAX_WALLS, "a round may have at most {MAX_WALLS} walls");
                let [x, y, width, height] = [x, y, width, height].map(|pixels| pixels.round() as i32);
                let wall = Wall::Rectangle { x, y, width, height };
                wall.build(&mut self.field);
                self.arena.walls.push(wall);
            }
            Command::ClearTrails {} => {
                self.field = self.arena.empty_field();
                self.trails.iter_mut().for_each(Trail::clear);
            }
            Command::Kill { seat } => self.kill(seat, events)?,
            Command::Respawn { seat, x, y } => {
                ensure!(x.is_some() == y.is_some(), "respawn takes both x and y, or neither");
                let wanted = x.zip(y).map(|(x, y)| self.on_field(x, y)).transpose()?;
                self.respawn(seat, wanted.filter(|position| !self.is_in_wall(*position)))?;
                events.push(Event::Respawn { seat });
            }
            Command::Teleport { seat, x, y } => {
                let position = self.on_field(x, y)?;
                ensure!(!self.is_in_wall(position), "({x}, {y}) is in a wall");
                let worm = self.seated_worm(seat)?;
                if worm.is_alive() {
                    (worm.head.position, worm.head.cell) = (position, position.cell());
                }
            }
        }
        Ok(())
    }

    fn kill(&mut self, seat: Seat, events: &mut Vec<Event>) -> Result<()> {
        let (tick, worm) = (self.ticks, self.seated_worm(seat)?);
        if worm.is_alive() {
            worm.fate = Fate::Crashed { tick };
            self.hurry_survivors(1);
            events.push(Event::Crash { seat, cause: Cause::Killed, by: None });
        }
        Ok(())
    }

    fn respawn(&mut self, seat: Seat, position: Option<Vector>) -> Result<()> {
        let before = *self.seated_worm(seat)?;
        let position =
            position.unwrap_or_else(|| placing::roomy_spot(&self.worms, &self.field, &mut self.rng));
        let angle = placing::longest_way(position, &self.field);
        let afresh = Worm::new(position, angle, before.target_speed, before.rotation_speed);
        self.worms[seat.index()] = Worm { pen_down: before.pen_down, ..afresh };
        Ok(())
    }

    fn seated_worm(&mut self, seat: Seat) -> Result<&mut Worm> {
        let worm = self.worms.get_mut(seat.index()).filter(|worm| worm.fate != Fate::Left);
        worm.ok_or_else(|| Error::new(format!("nobody is in seat {seat}")))
    }

    fn on_field(&self, x: f64, y: f64) -> Result<Vector> {
        let (position, (width, height)) = (Vector { x, y }, self.field.size());
        ensure!(self.field.contains(position.cell()), "({x}, {y}) is off the field of {width}x{height}");
        Ok(position)
    }

    fn is_in_wall(&self, position: Vector) -> bool {
        self.arena.walls.iter().any(|wall| wall.covers(position.cell()))
    }
}
