//! Before a round: the seconds left, and a tag on each person's piece with their name and buttons.

use anyhow::Result;
use cabinet_engine::state::MatchState;
use cabinet_sdk::{Canvas, Color, Font, Point, Rect, Seat};

use super::board::Board;
use super::text::{Measure, Write};
use super::theme::{self, MUTED, PANEL, SMALL, TEXT};

const CAPTION: Font = Font::sized(10.0);
const MOST_CAPS: usize = 8;

/// A person whose piece may be pointed out.
pub struct Tag {
    pub seat: Seat,
    pub caps: Vec<Cap>,
}

/// A key or a pad's button, and the game's button that it works.
pub struct Cap {
    pub key: String,
    pub button: String,
    pub is_down: bool,
}

impl Cap {
    fn width(&self) -> f32 {
        theme::keycap_width(&self.key).max(CAPTION.measure(&self.button)) + 5.0
    }
}

/// The tags keep clear of the goal, if one is shown.
pub fn draw(
    canvas: &mut Canvas<'_>,
    board: &Board,
    state: &MatchState,
    (tags, goal): (&[Tag], Option<Rect>),
    left: f32,
) -> Result<()> {
    let fading = left - (left.ceil() - 1.0);
    let radius = if tags.len() > 4 { 12.0 } else { 22.0 };
    let mut taken = Vec::new();
    // Only the people's pieces are avoided, because the others may be hidden.
    for Tag { seat, .. } in tags {
        taken.extend(
            state.round()?.status(*seat)?.position.map(|at| Rect::around(board.locate(at), 56.0, 56.0)),
        );
    }
    let digit = Rect::around(board.place().center(), 90.0, 110.0);
    let is_crowded = taken.iter().any(|piece| digit.inset(-20.0).contains(piece.center()));
    let digit = if is_crowded { Rect { y: board.place().y, ..digit } } else { digit };
    outlined(canvas, &left.ceil().to_string(), digit.center(), 110.0, TEXT.faded(0.35 + 0.6 * fading));
    taken.extend(goal.into_iter().chain([digit]));
    for Tag { seat, caps } in tags {
        let (status, caps) = (state.round()?.status(*seat)?, &caps[..caps.len().min(MOST_CAPS)]);
        let piece = status.position.map_or(board.place().center(), |position| board.locate(position));
        let name = theme::fitted(&state.seats().get(*seat)?.player.name, SMALL, 140.0);
        let caps_width = caps.iter().map(Cap::width).sum::<f32>();
        let size = (caps_width.max(SMALL.measure(&name)) + 18.0, if caps.is_empty() { 28.0 } else { 68.0 });
        let tag = tag_place(piece, size, board.place(), &taken);
        taken.push(tag);

        if status.position.is_some() {
            canvas.ring(piece, radius + 5.0 * fading, 2.0, status.color);
            let towards = tag.center() - piece;
            canvas.line(
                piece + towards * (radius / towards.length().max(radius)),
                tag.center(),
                2.0,
                status.color,
            );
        }
        canvas.rounded_rect(tag, 9.0, status.color);
        canvas.rounded_rect(tag.inset(2.0), 7.0, PANEL);
        canvas.write(&name, (tag.center().x, tag.y + 14.0), SMALL.centered(), status.color);
        let mut left = tag.center().x - caps_width / 2.0;
        for cap in caps {
            let middle = left + cap.width() / 2.0;
            let at = Point::new(middle - theme::keycap_width(&cap.key) / 2.0, tag.y + 36.0);
            theme::keycap(canvas, &cap.key, at, cap.is_down.then_some(status.color));
            canvas.write(&cap.button, (middle, tag.y + 57.0), CAPTION.centered(), MUTED);
            left += cap.width();
        }
    }
    Ok(())
}

/// A place near the piece, on the board and clear of what is taken if possible. It prefers the
/// side away from the middle, where there is most room.
fn tag_place(piece: Point, (width, height): (f32, f32), board: Rect, taken: &[Rect]) -> Rect {
    let outwards = piece - board.center();
    let bearings =
        [0.0, 0.5, -0.5, 1.1, -1.1, 1.8, -1.8, 3.1].map(|turn| outwards.y.atan2(outwards.x) + turn);
    let offsets = [85.0, 140.0, 200.0]
        .into_iter()
        .flat_map(|reach| bearings.map(|bearing| Point::polar(bearing, reach)));
    let places: Vec<Rect> = offsets
        .map(|offset| {
            let tag = Rect::around(piece + offset, width, height);
            let (x, y) = (tag.x.min(board.right() - width), tag.y.min(board.bottom() - height));
            Rect { x: x.max(board.x), y: y.max(board.y), ..tag }
        })
        .collect();
    let overlaps =
        |a: &Rect, b: &Rect| a.x < b.right() && b.x < a.right() && a.y < b.bottom() && b.y < a.bottom();
    let is_clear = |tag: &&Rect| !taken.iter().any(|other| overlaps(tag, other));
    *places.iter().find(is_clear).unwrap_or(&places[0])
}

fn outlined(canvas: &mut Canvas<'_>, text: &str, center: Point, size: f32, color: Color) {
    let font = Font::sized(size).centered();
    canvas.write(text, center + (0.0, size / 25.0), font, Color { a: color.a, ..Color::BLACK });
    canvas.write(text, center, font, color);
}
