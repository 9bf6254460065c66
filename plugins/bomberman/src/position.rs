//! Smooth positions and speeds, in whole numbers so that every platform agrees.

use cabinet_sdk::Point;
use cabinet_sdk::grid::{Cell, Direction};
use serde::{Deserialize, Serialize};

use crate::rules::{TICKS_PER_SECOND, Tick};

/// The side of a tile, in the units of offsets and speeds.
pub const TILE: i32 = 10_000;
pub const HALF_TILE: i32 = TILE / 2;

/// The distance covered in a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Speed(pub i32);

impl Speed {
    pub const ONE_TILE_A_SECOND: Self = Self(TILE / TICKS_PER_SECOND as i32);

    pub const fn whole(tiles_a_second: i32) -> Self {
        Self(tiles_a_second * Self::ONE_TILE_A_SECOND.0)
    }

    pub fn new(tiles_a_second: f64) -> Self {
        Self((tiles_a_second * f64::from(Self::ONE_TILE_A_SECOND.0)).round() as i32)
    }

    pub fn tiles_a_second(self) -> f64 {
        f64::from(self.0) / f64::from(Self::ONE_TILE_A_SECOND.0)
    }

    pub fn plus(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }

    /// The ticks that it takes to get beyond a distance.
    pub fn ticks_to_pass(self, distance: i32) -> Tick {
        (distance / self.0) as Tick + 1
    }
}

/// A tile and an offset from its centre.
///
/// Something exactly on a border stays in the tile that it came from, so no direction is favoured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    /// The tile under the centre.
    pub cell: Cell,
    dx: i32,
    dy: i32,
}

impl Position {
    pub fn centre_of(cell: Cell) -> Self {
        Self { cell, dx: 0, dy: 0 }
    }

    /// `x` and `y` in tiles, kept off the borders so that rounding them always gives the cell.
    pub fn in_tiles(self) -> (f64, f64) {
        let tiles = |whole: i32, offset: i32| {
            f64::from(whole * TILE + offset.clamp(1 - HALF_TILE, HALF_TILE - 1)) / f64::from(TILE)
        };
        (tiles(self.cell.x, self.dx), tiles(self.cell.y, self.dy))
    }

    /// Across and down, from -1 to 1 at the tile's borders.
    pub fn off_centre(self) -> (f32, f32) {
        (self.dx as f32 / HALF_TILE as f32, self.dy as f32 / HALF_TILE as f32)
    }

    /// How far beyond the tile's centre this is, going that way; negative when short of it.
    pub fn past_centre(self, direction: Direction) -> i32 {
        let (x, y) = direction.offset();
        self.dx * x + self.dy * y
    }

    /// How far this is from the centre line that runs in this direction.
    pub fn off_lane(self, direction: Direction) -> i32 {
        let (x, y) = direction.offset();
        (self.dx * y + self.dy * x).abs()
    }

    /// Moves by less than a tile.
    pub fn advance(&mut self, direction: Direction, distance: i32) {
        let (x, y) = direction.offset();
        let crosses = self.past_centre(direction) + distance > HALF_TILE;
        let shift = if crosses { distance - TILE } else { distance };
        self.dx += x * shift;
        self.dy += y * shift;
        if crosses {
            self.cell = self.cell.step(direction);
        }
    }

    /// Moves sideways, by `distance` at most, towards the centre line that runs in this direction.
    pub fn pull_to_lane(&mut self, direction: Direction, distance: i32) {
        let (x, y) = direction.offset();
        self.dx -= self.dx.clamp(-distance, distance) * y.abs();
        self.dy -= self.dy.clamp(-distance, distance) * x.abs();
    }
}

impl From<Position> for Point {
    fn from(position: Position) -> Self {
        let (x, y) = position.in_tiles();
        Self::new(x as f32, y as f32)
    }
}
