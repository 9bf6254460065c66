//! How one worm moves.

use std::f64::consts::TAU;

use cabinet_sdk::{Buttons, Point};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::field::Cell;

/// A step is one millisecond.
pub const STEPS_PER_TICK: u32 = 10;
pub const SECONDS_PER_STEP: f64 = 0.001;
/// A worm's own head may cover anything nearer than this.
pub const PAST_HEAD: u32 = 3;
/// The turning radius at a rotation speed of 1.
pub const WIDEST_RADIUS: f64 = 150.0;

/// A position or a direction on the field.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Vector {
    pub x: f64,
    pub y: f64,
}

impl Vector {
    /// The unit vector at an angle. One along an axis is exact, so it is in the right quarter.
    pub fn towards(angle: f64) -> Self {
        let snap = |value: f64| if value.abs() < 1e-12 { 0.0 } else { value };
        let (sin, cos) = libm::sincos(angle);
        Self { x: snap(cos), y: snap(sin) }
    }

    #[inline]
    pub fn moved(self, direction: Self, distance: f64) -> Self {
        Self { x: self.x + direction.x * distance, y: self.y + direction.y * distance }
    }

    /// Turned by the angle of a unit vector.
    #[inline]
    pub fn rotated(self, by: Self) -> Self {
        Self { x: self.x * by.x - self.y * by.y, y: self.x * by.y + self.y * by.x }
    }

    pub fn distance(self, other: Self) -> f64 {
        libm::hypot(self.x - other.x, self.y - other.y)
    }

    /// In `[0, 2pi)`.
    pub fn angle(self) -> f64 {
        let angle = libm::atan2(self.y, self.x);
        if angle < 0.0 { (angle + TAU) % TAU } else { angle }
    }

    #[inline]
    pub fn cell(self) -> Cell {
        Cell::at(self.x, self.y)
    }

    pub fn to_point(self) -> Point {
        Point::new(self.x as f32, self.y as f32)
    }

    /// [`Vector::towards`] by Taylor series: good to 1e-10 for a step's turn, at most 0.2 rad.
    #[inline]
    fn towards_small(angle: f64) -> Self {
        let square = angle * angle;
        Self {
            x: 1.0 - square * (0.5 - square * (1.0 / 24.0 - square * (1.0 / 720.0))),
            y: angle * (1.0 - square * (1.0 / 6.0 - square * (1.0 / 120.0 - square * (1.0 / 5040.0)))),
        }
    }
}

/// Which way a worm turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Steer {
    /// Anticlockwise.
    Left = -1,
    /// Not at all.
    #[default]
    Straight = 0,
    /// Clockwise.
    Right = 1,
}

impl From<Buttons> for Steer {
    fn from(held: Buttons) -> Self {
        match (held.holds(Buttons::nth(0)), held.holds(Buttons::nth(1))) {
            (true, false) => Self::Left,
            (false, true) => Self::Right,
            _ => Self::Straight,
        }
    }
}

/// What has become of a worm, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Fate {
    Left,
    Crashed { tick: u32 },
    Alive,
}

/// Where a worm is, and which way it points.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Head {
    pub position: Vector,
    pub heading: Vector,
    pub cell: Cell,
}

impl Head {
    /// At the origin, pointing right.
    pub const ORIGIN: Self = Self {
        position: Vector { x: 0.0, y: 0.0 },
        heading: Vector { x: 1.0, y: 0.0 },
        cell: Cell { x: 0, y: 0 },
    };

    /// This head after the move that took another from the [origin](Self::ORIGIN) to `end`.
    #[inline]
    pub fn moved_like(self, end: Self) -> Self {
        let position = self.position.moved(end.position.rotated(self.heading), 1.0);
        Self { position, heading: self.heading.rotated(end.heading), cell: position.cell() }
    }

    /// The three cells that it feels ahead of it.
    #[inline]
    pub fn probes(&self) -> [Cell; 3] {
        // A heading along an axis belongs to the quarter that starts there.
        let Vector { x, y } = self.heading;
        let sign =
            |along: f64, across: f64| if (if along == 0.0 { across } else { along }) > 0.0 { 1 } else { -1 };
        let (sx, sy) = (sign(x, -y), sign(y, x));
        [self.cell.offset(2 * sx, 0), self.cell.offset(sx, sy), self.cell.offset(0, 2 * sy)]
    }
}

/// All of a worm but its trail.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Worm {
    pub head: Head,
    pub speed: f64,
    pub target_speed: f64,
    pub rotation_speed: f64,
    pub pen_down: bool,
    pub fate: Fate,
}

impl Worm {
    pub fn new(position: Vector, angle: f64, target_speed: f64, rotation_speed: f64) -> Self {
        Self {
            head: Head { position, heading: Vector::towards(angle), cell: position.cell() },
            speed: 1.0,
            target_speed,
            rotation_speed,
            pen_down: true,
            fate: Fate::Alive,
        }
    }

    #[inline]
    pub fn is_alive(&self) -> bool {
        matches!(self.fate, Fate::Alive)
    }

    pub fn turning_radius(&self) -> f64 {
        WIDEST_RADIUS / self.rotation_speed
    }

    /// Turns, moves and gains speed, for one tick or until `is_last` says so. That is asked after
    /// each step, with the head and whether it entered another cell. Returns whether it did say so.
    #[inline]
    pub fn crawl(&mut self, steer: Steer, mut is_last: impl FnMut(usize, Head, bool) -> bool) -> bool {
        // A copy can stay in registers.
        let mut worm = *self;
        let (mut distance, mut turn) = worm.stride(steer);
        let is_stopped = (0..STEPS_PER_TICK as usize).any(|step| {
            let heading = worm.head.heading.rotated(turn);
            let position = worm.head.position.moved(heading, distance);
            let before = std::mem::replace(&mut worm.head, Head { position, heading, cell: position.cell() });
            if worm.speed < worm.target_speed {
                worm.speed = (worm.speed + worm.target_speed * SECONDS_PER_STEP).min(worm.target_speed);
                (distance, turn) = worm.stride(steer);
            }
            is_last(step, worm.head, worm.head.cell != before.cell)
        });
        *self = worm;
        is_stopped
    }

    /// How far a step goes at the present speed, and what it turns the heading by.
    #[inline]
    fn stride(&self, steer: Steer) -> (f64, Vector) {
        let distance = self.speed * SECONDS_PER_STEP;
        let angle = f64::from(steer as i8) * self.rotation_speed * distance * (1.0 / WIDEST_RADIUS);
        (distance, Vector::towards_small(angle))
    }
}
