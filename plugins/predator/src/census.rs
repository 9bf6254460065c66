//! What every view needs to know of the pieces, worked out once so that a crowd's views don't each
//! go through the whole crowd.

use cabinet_sdk::Seat;
use cabinet_sdk::grid::Cell;

use crate::piece::{Piece, Side};

#[derive(Clone, Debug)]
pub struct Census {
    pub prey_left: usize,
    /// The pieces on the board, from the top row down.
    by_row: Vec<(Cell, Seat)>,
}

impl Census {
    pub fn new<'a>(on_board: impl Iterator<Item = &'a Piece>) -> Self {
        let (mut prey_left, mut by_row) = (0, Vec::new());
        for piece in on_board {
            prey_left += usize::from(piece.side == Side::Prey);
            by_row.push((piece.cell, piece.seat));
        }
        by_row.sort_unstable_by_key(|(cell, _)| cell.y);
        Self { prey_left, by_row }
    }

    /// The seats in the square that reaches this far from a cell.
    pub fn around(&self, center: Cell, radius: u32) -> impl Iterator<Item = Seat> {
        let first =
            self.by_row.partition_point(|(cell, _)| cell.y < center.y.saturating_sub_unsigned(radius));
        let rows =
            self.by_row[first..].iter().take_while(move |(cell, _)| cell.y.abs_diff(center.y) <= radius);
        rows.filter(move |(cell, _)| cell.x.abs_diff(center.x) <= radius).map(|(_, seat)| *seat)
    }
}
