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
    /// The cell that holds a point. Halves round up.
    #[inline]
    pub fn at(x: f64, y: f64) -> Self {
        // A cast is far cheaper than `floor`, and the same once the number is positive.
        const MARGIN: i32 = 16;
        let round = |value: f64| ((value + (f64::from(MARGIN) + 0.5)) as i32).saturating_sub(MARGIN);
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

/// One bit for each pixel, row after row. Everything outside counts as set.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Field {
    width: i32,
    height: i32,
    /// With one to spare, so that any bit's word has a next.
    words: Vec<u64>,
}

impl Field {
    pub fn new(width: i32, height: i32) -> Self {
        Self { width, height, words: vec![0; (width * height) as usize / 64 + 2] }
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
        self.bit(cell).is_none_or(|bit| (self.words[bit / 64] >> (bit % 64)) & 1 == 1)
    }

    #[inline]
    pub fn set(&mut self, cell: Cell) {
        if let Some(bit) = self.bit(cell) {
            self.words[bit / 64] |= 1 << (bit % 64);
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

    /// Whether nothing is set within `reach` of a cell along either axis. The reach is at most 31.
    pub fn is_clear_around(&self, center: Cell, reach: i32) -> bool {
        let (Some(first), Some(last)) =
            (self.bit(center.offset(-reach, -reach)), self.bit(center.offset(reach, reach)))
        else {
            return false;
        };
        let row_from = |bit: usize| {
            let pair = u128::from(self.words[bit / 64]) | u128::from(self.words[bit / 64 + 1]) << 64;
            (pair >> (bit % 64)) as u64
        };
        let rows = (first..=last).step_by(self.width as usize).fold(0, |rows, bit| rows | row_from(bit));
        rows.trailing_zeros() > 2 * reach as u32
    }

    /// Sets part of a row, a word at a time. The row must be inside the field.
    pub fn fill(&mut self, y: i32, columns: Range<i32>) {
        let bit_at = |x: i32| (y * self.width + x.clamp(0, self.width)) as usize;
        let (mut bit, end) = (bit_at(columns.start), bit_at(columns.end));
        while bit < end {
            let count = (64 - bit % 64).min(end - bit);
            self.words[bit / 64] |= (u64::MAX >> (64 - count)) << (bit % 64);
            bit += count;
        }
    }

    #[inline]
    fn bit(&self, cell: Cell) -> Option<usize> {
        self.contains(cell).then(|| (cell.y * self.width + cell.x) as usize)
    }
}
