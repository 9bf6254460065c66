//! The fog. Views, queries and pictures learn about pieces only through a [`Sight`].

use cabinet_sdk::Seat;
use cabinet_sdk::grid::Cell;

use crate::Predator;
use crate::piece::{Piece, Side};

/// Visits the cell and the side of each other piece that a living one sees.
#[inline]
pub fn for_each_other(game: &Predator, eye: &Piece, mut visit: impl FnMut(Cell, Side)) {
    if game.rules.has_plain_fog() {
        return game.census().around(eye.cell, game.rules.radius, |seat, side, cell| {
            if seat != eye.seat {
                visit(cell, side);
            }
        });
    }
    let others = Sight::new(game, &[eye.seat]).pieces().into_iter().filter(|piece| piece.seat != eye.seat);
    others.for_each(|piece| visit(piece.cell, piece.side));
}

/// What any of some seats sees.
pub struct Sight<'a> {
    game: &'a Predator,
    eyes: Vec<&'a Piece>,
    spectator: bool,
}

impl<'a> Sight<'a> {
    /// With no seats, a spectator's sight. An empty seat sees nothing.
    pub fn new(game: &'a Predator, seats: &[Seat]) -> Self {
        let eyes = Vec::from_iter(seats.iter().filter_map(|seat| game.pieces.get(seat.index())?.as_ref()));
        Self { game, eyes, spectator: seats.is_empty() }
    }

    /// The pieces on show, by seat.
    pub fn pieces(&self) -> Vec<&'a Piece> {
        let (game, rules) = (self.game, &self.game.rules);
        match self.eyes[..] {
            [eye] if eye.is_alive() && rules.has_plain_fog() => {
                let mut near = Vec::with_capacity(16);
                game.census().around(eye.cell, rules.radius, |seat, _, _| {
                    if let Some(piece) = &game.pieces[seat.index()] {
                        near.push(piece)
                    }
                });
                near
            }
            _ => game.seated().filter(|piece| self.shows(piece)).collect(),
        }
    }

    /// A caught piece shows only to itself and to a spectator.
    pub fn shows(&self, piece: &Piece) -> bool {
        if piece.is_alive() {
            self.surrounds(piece.cell) || self.tracks(piece)
        } else {
            self.spectator || self.eyes.iter().any(|eye| eye.seat == piece.seat)
        }
    }

    /// Whether the piece would show wherever it stood.
    pub fn tracks(&self, piece: &Piece) -> bool {
        let rules = &self.game.rules;
        let reveals = |eye: &&Piece| {
            let ally =
                eye.side == piece.side && (rules.show_side || rules.show_team && eye.team == piece.team);
            ally || eye.seat == piece.seat
        };
        self.is_clear() || self.eyes.iter().any(reveals)
    }

    /// Whether the piece's latest step was in sight from its very start.
    pub fn watched(&self, piece: &Piece) -> bool {
        let saw_it_leave = |eye: &&Piece| self.in_range(eye.from, piece.from);
        self.tracks(piece) || self.surrounds(piece.from) && self.eyes.iter().any(saw_it_leave)
    }

    /// Whether the cell is on the board and free of fog.
    pub fn sees(&self, cell: Cell) -> bool {
        let revealed = |piece: &Piece| piece.cell == cell && self.tracks(piece);
        self.game.board.walls().contains(cell) && (self.surrounds(cell) || self.game.on_board().any(revealed))
    }

    /// Whether the cell lies in the square around an eye.
    pub fn surrounds(&self, cell: Cell) -> bool {
        self.is_clear() || self.eyes.iter().any(|eye| self.in_range(eye.cell, cell))
    }

    /// Whether there is no fog at all.
    pub fn is_clear(&self) -> bool {
        self.spectator || self.game.rules.radius == 0
    }

    /// Visits every cell that is free of fog, some more than once.
    pub fn for_each_cell(&self, mut visit: impl FnMut(Cell)) {
        let board = &self.game.board;
        if self.is_clear() {
            return board.walls().cells().for_each(visit);
        }
        let radius = i32::try_from(self.game.rules.radius).unwrap_or(i32::MAX);
        let span =
            |middle: i32, size: i32| (middle - radius).max(0)..=middle.saturating_add(radius).min(size - 1);
        for eye in &self.eyes {
            for y in span(eye.cell.y, board.height()) {
                span(eye.cell.x, board.width()).for_each(|x| visit(Cell::new(x, y)));
            }
        }
        self.game.on_board().filter(|piece| self.tracks(piece)).for_each(|piece| visit(piece.cell));
    }

    fn in_range(&self, eye: Cell, cell: Cell) -> bool {
        eye.x.abs_diff(cell.x).max(eye.y.abs_diff(cell.y)) <= self.game.rules.radius
    }
}
