//! What every view needs to know of the pieces, worked out once so that a crowd's views don't each
//! go through the whole crowd.

use cabinet_sdk::Seat;
use cabinet_sdk::grid::Cell;

use crate::piece::{Piece, Side};

/// The pieces that [`Census::around`] compares at once, which the compiler can do in a few instructions.
const BATCH: usize = 32;

#[derive(Clone, Debug)]
pub struct Census {
    pub prey_left: usize,
    pub prey_seated: usize,
    /// The pieces on the board, by seat.
    batches: Vec<Batch>,
}

#[derive(Clone, Debug)]
struct Batch {
    columns: [u8; BATCH],
    rows: [u8; BATCH],
    seats: [(Seat, Side); BATCH],
    count: usize,
}

impl Batch {
    /// A bit for each place that is within a rectangle, edges included.
    #[inline]
    fn within(&self, [left, width, top, height]: [u8; 4]) -> u32 {
        let mut bits = 0;
        for at in 0..BATCH {
            let is_within =
                (self.columns[at].wrapping_sub(left) <= width) & (self.rows[at].wrapping_sub(top) <= height);
            bits |= u32::from(is_within) << at;
        }
        bits
    }
}

impl Census {
    pub fn new(pieces: &[Option<Piece>]) -> Self {
        let mut census =
            Self { prey_left: 0, prey_seated: 0, batches: Vec::with_capacity(pieces.len().div_ceil(BATCH)) };
        for piece in pieces.iter().flatten() {
            census.prey_seated += usize::from(piece.side == Side::Prey);
            if piece.is_alive() {
                census.add(piece);
            }
        }
        census
    }

    /// Visits the pieces in the square that reaches this far from a cell, by seat.
    #[inline]
    pub fn around(&self, center: Cell, radius: u32, mut visit: impl FnMut(Seat, Side, Cell)) {
        let span = |middle: i32| {
            let first = (middle as u32).saturating_sub(radius) as u8;
            (first, (middle as u32).saturating_add(radius).min(u8::MAX.into()) as u8 - first)
        };
        let ((left, width), (top, height)) = (span(center.x), span(center.y));
        for batch in &self.batches {
            let mut near = batch.within([left, width, top, height]) & (u32::MAX >> (BATCH - batch.count));
            while near != 0 {
                let at = near.trailing_zeros() as usize;
                visit(
                    batch.seats[at].0,
                    batch.seats[at].1,
                    Cell::new(batch.columns[at].into(), batch.rows[at].into()),
                );
                near &= near - 1;
            }
        }
    }

    fn add(&mut self, piece: &Piece) {
        self.prey_left += usize::from(piece.side == Side::Prey);
        if self.batches.last().is_none_or(|batch| batch.count == BATCH) {
            let seats = [(piece.seat, piece.side); BATCH];
            self.batches.push(Batch { columns: [0; BATCH], rows: [0; BATCH], seats, count: 0 });
        }
        let Some(Batch { columns, rows, seats, count }) = self.batches.last_mut() else { return };
        // No arena has more than 256 cells to a side.
        (columns[*count], rows[*count]) = (piece.cell.x as u8, piece.cell.y as u8);
        seats[*count] = (piece.seat, piece.side);
        *count += 1;
    }
}
