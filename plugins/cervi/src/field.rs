//! The bitfield that decides collisions.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A pixel of the field, or one outside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell {
    pub x: i32,
    pub y: i32,
}

impl Cell {
    /// The cell that holds a point, which is within a billion pixels of the field. Halves round up.
    #[inline]
    pub fn at(x: f64, y: f64) -> Self {
        Self { x: round(x), y: round(y) }
    }

    #[inline]
    pub fn offset(self, dx: i32, dy: i32) -> Self {
        Self { x: self.x + dx, y: self.y + dy }
    }

    #[inline]
    pub fn neighbours(self) -> [Self; 4] {
        [self.offset(1, 0), self.offset(-1, 0), self.offset(0, 1), self.offset(0, -1)]
    }

    /// Whether a [`Field::stamp`] here sets the other cell.
    #[inline]
    pub fn stamps(self, other: Self) -> bool {
        (self.x - other.x).abs() + (self.y - other.y).abs() <= 1
    }
}

/// Makes an exact half round up, where it would go to the even side.
pub const NUDGE: f64 = 1e-9;

/// `f64::round` is a library call on plain x86-64, and a cast checks its range; either would take a
/// third of a tick.
#[inline]
fn round(value: f64) -> i32 {
    // A sum this large has no bits for a fraction, so its lowest are the nearest whole number.
    const LARGE: f64 = (3u64 << 51) as f64;
    (value + NUDGE + LARGE).to_bits() as i32
}

/// One bit for each pixel, row after row. Everything outside counts as set.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Field {
    width: i32,
    height: i32,
    /// With some to spare, so that eight can be read from any place.
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

impl Field {
    /// So many can be read at once, from any place.
    pub const COLUMNS: i32 = 57;

    pub fn new(width: i32, height: i32) -> Self {
        Self { width, height, bytes: vec![0; (width * height) as usize / 8 + 8] }
    }

    pub fn size(&self) -> (i32, i32) {
        (self.width, self.height)
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        (cell.x as u32) < self.width as u32 && (cell.y as u32) < self.height as u32
    }

    #[inline]
    pub fn is_set(&self, cell: Cell) -> bool {
        self.bit(cell).is_none_or(|bit| (self.bytes[bit / 8] >> (bit % 8)) & 1 == 1)
    }

    #[inline]
    pub fn set(&mut self, cell: Cell) {
        if let Some(bit) = self.bit(cell) {
            self.bytes[bit / 8] |= 1 << (bit % 8);
        }
    }

    /// Sets a cell and its four neighbours.
    #[inline]
    pub fn stamp(&mut self, cell: Cell) {
        self.set(cell);
        for neighbour in cell.neighbours() {
            self.set(neighbour);
        }
    }

    /// Whether nothing is set within `reach` of a cell along either axis. The reach is at most 28.
    #[inline]
    pub fn is_clear_around(&self, center: Cell, reach: i32) -> bool {
        let corner = center.offset(-reach, -reach);
        self.contains(corner)
            && self.contains(center.offset(reach, reach))
            && self.columns(corner, 2 * reach + 1).trailing_zeros() > 2 * reach as u32
    }

    /// A bit for each of [`Self::COLUMNS`] columns from a corner, set if any of so many rows has it.
    /// The rows are inside the field.
    #[inline]
    pub fn columns(&self, corner: Cell, rows: i32) -> u64 {
        let (first, width) = ((corner.y * self.width + corner.x) as usize, self.width as usize);
        // With rows of whole bytes, one shift serves them all.
        if width % 8 == 0 {
            let starts = (first / 8..).step_by(width / 8).take(rows as usize);
            return starts.fold(0, |columns, start| columns | self.eight_bytes(start)) >> (first % 8);
        }
        let bits = (0..rows as usize).map(|row| first + row * width);
        bits.fold(0, |columns, bit| columns | self.eight_bytes(bit / 8) >> (bit % 8))
    }

    #[inline]
    fn eight_bytes(&self, start: usize) -> u64 {
        self.bytes
            .get(start..start + 8)
            .and_then(|bytes| bytes.first_chunk())
            .map_or(u64::MAX, |eight| u64::from_le_bytes(*eight))
    }

    /// How many equal steps from a point are free, up to `most`. The point itself is the first.
    #[inline]
    pub fn free_steps(&self, (x, y): (f64, f64), (across, down): (f64, f64), most: u32) -> u32 {
        // In whole numbers, a step is two additions.
        const ONE: f64 = (1u64 << 32) as f64;
        let [mut x, mut y, across, down] = [x + 0.5, y + 0.5, across, down].map(|value| (value * ONE) as i64);
        let is_free = |_: &u32| {
            let cell = Cell { x: (x >> 32) as i32, y: (y >> 32) as i32 };
            (x, y) = (x + across, y + down);
            !self.is_set(cell)
        };
        (0..most).take_while(is_free).count() as u32
    }

    /// Sets part of a row, a byte at a time. The row must be inside the field.
    pub fn fill(&mut self, y: i32, columns: Range<i32>) {
        let bit_at = |x: i32| (y * self.width + x.clamp(0, self.width)) as usize;
        let (mut bit, end) = (bit_at(columns.start), bit_at(columns.end));
        while bit < end {
            let count = (8 - bit % 8).min(end - bit);
            self.bytes[bit / 8] |= (u8::MAX >> (8 - count)) << (bit % 8);
            bit += count;
        }
    }

    #[inline]
    fn bit(&self, cell: Cell) -> Option<usize> {
        self.contains(cell).then(|| (cell.y * self.width + cell.x) as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_agrees_with_the_library_on_each_side_of_a_half_and_a_whole() {
        for half in (-40..40).chain([8191, 8192]).map(|halves| f64::from(halves) / 2.0) {
            for value in [half - 1e-8, half, half + 1e-8] {
                assert_eq!(f64::from(round(value)), (value + 0.5).floor(), "{value}");
            }
        }
    }
}
