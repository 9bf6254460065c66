//! Where a worm has been: the source of the picture, and of the blame for a crash.

use cabinet_sdk::Point;
use serde::{Deserialize, Serialize};

use crate::field::{Cell, NUDGE};
use crate::worm::Vector;

/// A position in sixteenths of a pixel from the field's corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dot(u16, u16);

impl Dot {
    const PARTS: u16 = 16;

    fn new(position: Vector) -> Self {
        let parts = |value: f64| ((value + NUDGE + 0.5) * f64::from(Self::PARTS)) as u16;
        Self(parts(position.x), parts(position.y))
    }

    fn cell(self) -> Cell {
        Cell { x: (self.0 / Self::PARTS).into(), y: (self.1 / Self::PARTS).into() }
    }

    pub fn to_point(self) -> Point {
        let pixels = |parts: u16| (f32::from(parts) + 0.5) / f32::from(Self::PARTS) - 0.5;
        Point::new(pixels(self.0), pixels(self.1))
    }

    /// Whether no gap lies between the two.
    pub fn adjoins(self, other: Self) -> bool {
        let (a, b) = (self.cell(), other.cell());
        (a.x - b.x).abs() <= 1 && (a.y - b.y).abs() <= 1
    }
}

/// A dot for each stamp that a worm has left, oldest first.
#[derive(Debug, Serialize, Deserialize)]
pub struct Trail(Vec<Dot>);

impl Clone for Trail {
    /// With room to go on for a while, as an imagined round does.
    fn clone(&self) -> Self {
        let mut dots = Vec::with_capacity(self.0.len() + 256);
        dots.extend_from_slice(&self.0);
        Self(dots)
    }
}

impl Trail {
    /// An empty trail with room for a usual round, so that ticks don't allocate.
    pub fn new() -> Self {
        Self(Vec::with_capacity(4096))
    }

    pub fn extend_to(&mut self, position: Vector) {
        self.0.push(Dot::new(position));
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn dots(&self) -> &[Dot] {
        &self.0
    }

    /// How near the trail passes a cell, squared, if it set that cell's bit.
    pub fn claim_on(&self, cell: Cell) -> Option<u32> {
        let center = Dot::new(Vector { x: cell.x.into(), y: cell.y.into() });
        let squared = |a: u16, b: u16| u32::from(a.abs_diff(b)).pow(2);
        let covering = self.0.iter().filter(|dot| dot.cell().stamps(cell));
        covering.map(|dot| squared(dot.0, center.0) + squared(dot.1, center.1)).min()
    }
}
