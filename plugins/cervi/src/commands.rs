//! What mods may do to a round.

use cabinet_sdk::{Result, Seat, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Cervi;
use crate::arena::{MAX_WALLS, Wall};
use crate::picture::Picture;
use crate::rules::MAX_SPEED;
use crate::trail::Trail;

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
}

impl Cervi {
    pub(crate) fn carry_out(&mut self, command: Command) -> Result<()> {
        match command {
            Command::SetSpeed { seat, speed } => {
                let index = self.index_of(seat)?;
                self.worms[index].speed = speed;
                self.worms[index].target_speed = speed;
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
                self.picture = Picture::default();
            }
        }
        Ok(())
    }
}
