//! What a script is told.

use cabinet_sdk::Seat;
use serde::{Serialize, Serializer};

use crate::Predator;
use crate::piece::{Piece, Side};
use crate::sight::Sight;

#[derive(Serialize)]
pub struct View<'a> {
    width: i32,
    height: i32,
    radius: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    me: Option<PieceView<'a>>,
    #[serde(serialize_with = "as_views")]
    pieces: Vec<&'a Piece>,
    prey_left: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves_left: Option<u32>,
}

impl<'a> View<'a> {
    pub fn new(game: &'a Predator, viewer: Option<Seat>) -> Self {
        Self {
            width: game.board.width(),
            height: game.board.height(),
            radius: game.rules.radius,
            me: viewer.and_then(|seat| game.piece(seat).ok()).map(PieceView::new),
            pieces: Sight::new(game, viewer.as_slice()).pieces(),
            prey_left: game.census().prey_left,
            moves_left: game.moves_left(),
        }
    }
}

fn as_views<S: Serializer>(pieces: &[&Piece], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(pieces.iter().map(|piece| PieceView::new(piece)))
}

#[derive(Serialize)]
struct PieceView<'a> {
    seat: Seat,
    name: &'a str,
    side: Side,
    team: u8,
    x: i32,
    y: i32,
    alive: bool,
}

impl<'a> PieceView<'a> {
    fn new(piece: &'a Piece) -> Self {
        let Piece { seat, side, team, cell, .. } = *piece;
        Self { seat, name: &piece.name, side, team, x: cell.x, y: cell.y, alive: piece.is_alive() }
    }
}
