//! The bitfield that decides collisions.

mod ray_map;

use std::cell::OnceCell;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use ray_map::RayMap;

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
    /// Made for the first ray, and kept up from then on.
    #[serde(skip)]
    ray_map: OnceCell<RayMap>,
}

impl Field {
    /// So many can be read at once, from any place.
    pub const COLUMNS: i32 = 57;

    pub fn new(width: i32, height: i32) -> Self {
        Self { width, height, bytes: vec![0; (width * height) as usize / 8 + 8], ray_map: OnceCell::new() }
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
        self.ray_map.take();
    }

    /// Sets a cell and its four neighbours.
    #[inline]
    pub fn stamp(&mut self, cell: Cell) {
        let [right, left, below, above] = cell.neighbours();
        for cell in [cell, right, left, below, above] {
            if let Some(bit) = self.bit(cell) {
                self.bytes[bit / 8] |= 1 << (bit % 8);
                self.ray_map.get_mut().into_iter().for_each(|map| map.set(cell));
            }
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

    pub fn ray_map(&self) -> &RayMap {
        self.ray_map.get_or_init(|| {
            let mut map = RayMap::new(self.width, self.height);
            let words = self.bytes.as_chunks::<8>().0.iter().map(|eight| u64::from_le_bytes(*eight));
            for (word, first) in words.zip((0..).step_by(64)).filter(|(word, _)| *word != 0) {
                let bits = (0..64).filter(|bit| word >> bit & 1 == 1).map(|bit| first + bit);
                bits.for_each(|bit| map.set(Cell { x: bit % self.width, y: bit / self.width }));
            }
            map
        })
    }

    /// Sets part of a row, a byte at a time. The row must be inside the field.
    pub fn fill(&mut self, y: i32, columns: Range<i32>) {
        self.ray_map.take();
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
    fn a_ray_ends_where_it_would_if_it_read_every_step() {
        let mut rng = cabinet_sdk::Rng::new(1);
        for _ in 0..200 {
            let (width, height) = (20 + rng.below(200) as i32, 20 + rng.below(200) as i32);
            let mut field = Field::new(width, height);
            field.fill(rng.below(height as usize) as i32, rng.below(width as usize) as i32..width);
            for stride in [1, 2].repeat(40) {
                let mut point =
                    || (rng.within(-2.0..f64::from(width + 2)), rng.within(-2.0..f64::from(height + 2)));
                let ((x, y), dot) = (point(), point());
                field.stamp(Cell::at(dot.0, dot.1));
                let (down, across) = libm::sincos(rng.within(0.0..7.0));
                let step = (across * f64::from(stride), down * f64::from(stride));
                let is_free = |count: &u32| {
                    !field.is_set(Cell::at(x + step.0 * f64::from(*count), y + step.1 * f64::from(*count)))
                };
                assert_eq!(
                    field.ray_map().free_steps((x, y), step, stride, 64) as usize,
                    (0..64).take_while(is_free).count()
                );
            }
        }
    }

    #[test]
    fn rounding_agrees_with_the_library_on_each_side_of_a_half_and_a_whole() {
        for half in (-40..40).chain([8191, 8192]).map(|halves| f64::from(halves) / 2.0) {
            for value in [half - 1e-8, half, half + 1e-8] {
                assert_eq!(f64::from(round(value)), (value + 0.5).floor(), "{value}");
            }
        }
    }
}
