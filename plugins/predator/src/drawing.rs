//! The picture: scenery, pieces, catches, and a footer with what is left.

use std::f32::consts::TAU;

use cabinet_sdk::grid::{Cell, Direction};
use cabinet_sdk::{Align, Canvas, Color, Figure, Font, Layer, Look, Point, Rect, Seat};

use crate::board::Board;
use crate::piece::{Fate, Piece, Side};
use crate::sight::Sight;
use crate::{Predator, animals, scenery};

const PANEL: Color = Color::hex(0x141826);
const TEXT: Color = Color::hex(0xd5dbec);
const SPARK: Color = Color::hex(0xffe27a);

/// The footer's height at the natural size.
const FOOTER_PIXELS: f32 = 36.0;
// The pixels that a cell needs to show an animal, a short label and a whole name.
const ANIMAL_SCALE: f32 = 8.0;
const LABEL_SCALE: f32 = 16.0;
const NAME_SCALE: f32 = 48.0;

/// The stage's area, and the pixels for each cell at the natural size.
pub fn layout(board: &Board) -> (Rect, f32) {
    let unit = (960 / board.width().max(board.height())).clamp(4, 64) as f32;
    (Rect::new(-0.5, -0.5, board.width() as f32, board.height() as f32 + FOOTER_PIXELS / unit), unit)
}

pub fn draw(game: &Predator, look: Look<'_>, canvas: &mut Canvas<'_>) {
    let sight = Sight::new(game, look.eyes);
    if look.shows(Layer::Floor) {
        scenery::draw(&game.board, &sight, canvas);
    }
    let progress = look.progress.clamp(0.0, 1.0);
    let animals = animals(game, &sight, progress);
    if look.shows(Layer::Pieces) {
        animals
            .iter()
            .filter(|it| !look.skinned.contains(&it.piece.seat))
            .for_each(|it| it.draw_body(canvas));
    }
    if look.shows(Layer::Labels) {
        caught(game, &sight).for_each(|piece| draw_catch(piece.cell.into(), progress, canvas));
        if canvas.scale() >= LABEL_SCALE {
            animals.iter().for_each(|animal| animal.draw_label(canvas));
        }
        draw_footer(game, canvas);
    }
}

pub fn figures(game: &Predator, look: Look<'_>) -> Vec<Figure> {
    let animals = animals(game, &Sight::new(game, look.eyes), look.progress.clamp(0.0, 1.0));
    animals.iter().map(|it| Figure::new(it.piece.seat, it.at, Cell::new(0, 0).step(it.facing))).collect()
}

fn caught<'a>(game: &'a Predator, sight: &Sight<'_>) -> impl Iterator<Item = &'a Piece> {
    game.seated().filter(|piece| piece.fate == Fate::JustCaught && sight.surrounds(piece.cell))
}

/// A mouse that is caught in this tick still runs most of its step.
fn animals<'a>(game: &'a Predator, sight: &Sight<'a>, progress: f32) -> Vec<Animal<'a>> {
    let doomed = caught(game, sight).filter(|piece| progress < 0.6 && sight.watched(piece));
    let living = sight.pieces().into_iter().filter(|piece| piece.is_alive());
    doomed.chain(living).flat_map(|piece| appearances(piece, sight, progress)).collect()
}

/// A piece as it appears at one moment.
struct Animal<'a> {
    piece: &'a Piece,
    at: Point,
    facing: Direction,
}

/// One, or two for a piece that is halfway over an edge.
fn appearances<'a>(piece: &'a Piece, sight: &Sight<'_>, progress: f32) -> Vec<Animal<'a>> {
    // Gliding and facing both tell where a piece has been, so they need a step that was seen.
    if piece.from == piece.cell || !sight.watched(piece) {
        let facing = if sight.tracks(piece) { piece.facing } else { Piece::AT_REST };
        return vec![Animal { piece, at: piece.cell.into(), facing }];
    }
    let (facing, (x, y)) = (piece.facing, piece.facing.offset());
    let step = Point::new(x as f32, y as f32);
    let mut places = vec![Point::from(piece.cell) - step * (1.0 - progress)];
    if piece.from.step(facing) != piece.cell && progress < 1.0 {
        places.push(Point::from(piece.from) + step * progress);
    }
    places.into_iter().map(|at| Animal { piece, at, facing }).collect()
}

impl Animal<'_> {
    fn draw_body(&self, canvas: &mut Canvas<'_>) {
        let (side, color, facing) = (self.piece.side, self.piece.color(), self.facing);
        if canvas.scale() >= ANIMAL_SCALE {
            let paint = |sprite: &mut Canvas<'_>| animals::paint(side, color, facing, sprite);
            canvas.sprite((side, color, facing), Rect::around(self.at, 1.0, 1.0), paint);
        } else if side == Side::Predator {
            canvas.rect(Rect::around(self.at, 1.5, 1.5), color);
        } else {
            canvas.circle(self.at, 0.75, color);
        }
    }

    fn draw_label(&self, canvas: &mut Canvas<'_>) {
        let label = label(self.piece.seat, &self.piece.name, canvas.scale());
        let font = Font::sized((10.0 / canvas.scale()).max(0.18)).centered();
        let height = font.size() * 1.15;
        // Above a piece that faces down and below any other, clear of its face, and never off the top.
        let lift =
            if self.facing == Direction::Down && self.at.y >= 0.5 { -0.55 } else { 0.5 - height / 3.0 };
        let center = self.at + (0.0, lift);
        let tag = Rect::around(center, font.width(&label) + height / 2.0, height);
        canvas.rounded_rect(tag, height / 2.0, PANEL.faded(0.75));
        canvas.text(&label, center, font, self.piece.color());
    }
}

/// A name of digits is a number already. Any other may be shared, so the seat's number leads.
fn label(seat: Seat, name: &str, scale: f32) -> String {
    let is_number = name.bytes().all(|byte| byte.is_ascii_digit());
    match name.chars().count() {
        0 => seat.to_string(),
        // The scoreboard has other fonts, and gives the name beside this number.
        _ if !Font::covers(name) => seat.to_string(),
        _ if is_number => format!("{name:.10}"),
        length if length <= 3 || scale >= NAME_SCALE => format!("{seat} {name:.10}"),
        _ => seat.to_string(),
    }
}

fn draw_catch(at: Point, progress: f32, canvas: &mut Canvas<'_>) {
    const SPARKS: u8 = 10;
    let (reach, color) = (0.3 + 0.25 * progress, SPARK.faded((2.0 * progress).min(1.0)));
    for spark in 0..SPARKS {
        let angle = TAU * f32::from(spark) / f32::from(SPARKS);
        let length = if spark % 2 == 0 { 0.18 } else { 0.08 };
        canvas.line(at + Point::polar(angle, reach), at + Point::polar(angle, reach + length), 0.05, color);
    }
}

fn draw_footer(game: &Predator, canvas: &mut Canvas<'_>) {
    let (area, top) = (canvas.area(), game.board.height() as f32 - 0.5);
    let footer = Rect::new(area.x, top, area.width, area.bottom() - top);
    canvas.rect(footer, PANEL);
    let font = Font::sized((footer.height * 0.5).min(footer.width / 16.0));
    let (margin, middle) = (font.size() * 0.7, footer.center().y + footer.height * 0.04);
    canvas.text(&format!("Mice left: {}", game.census().prey_left), (footer.x + margin, middle), font, TEXT);
    if let Some(left) = game.moves_left() {
        let anchor = (footer.right() - margin, middle);
        canvas.text(&format!("Moves left: {left}"), anchor, font.aligned(Align::Right), TEXT);
        let share = left as f32 / game.rules.max_moves as f32;
        canvas.rect(Rect::new(footer.x, top, footer.width * share, footer.height * 0.08), SPARK);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_shows_the_seat_unless_the_name_is_a_number() {
        let labels = |name| [LABEL_SCALE, NAME_SCALE].map(|scale| label(Seat::new(2).unwrap(), name, scale));
        assert_eq!(labels("cat"), ["2 cat", "2 cat"]);
        assert_eq!(labels("veteran"), ["2", "2 veteran"]);
        assert_eq!(labels("1234"), ["1234", "1234"]);
        assert_eq!(labels(""), ["2", "2"]);
    }
}
