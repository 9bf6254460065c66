//! What is said over the board: the countdown, banners, results and trouble.

use std::time::Duration;

use anyhow::Result;
use cabinet_engine::state::{Banner, MatchState, standing};
use cabinet_sdk::{Canvas, Color, Font, Point, Rect};

use super::board::Board;
use super::keyboard::Keyboard;
use super::keys;
use super::theme::{self, ACCENT, BACKGROUND, BODY, GAP, HEADING, MUTED, PANEL, SMALL, TEXT, TROUBLE};

pub const BANNER_SECONDS: f32 = 2.5;

/// The seconds left, and a tag on each human's piece with their name and keys.
pub fn countdown(
    canvas: &mut Canvas<'_>,
    board: &Board,
    state: &MatchState,
    keyboard: &Keyboard,
    left: f32,
) -> Result<()> {
    let fading = left - (left.ceil() - 1.0);
    let radius = if keyboard.humans.len() > 4 { 12.0 } else { 22.0 };
    let mut taken = Vec::new();
    // Only the humans' pieces are avoided, because the others may be hidden.
    for (seat, _) in &keyboard.humans {
        taken.extend(
            state.round()?.status(*seat)?.position.map(|at| Rect::around(board.locate(at), 56.0, 56.0)),
        );
    }
    let digit = Rect::around(board.place().center(), 90.0, 110.0);
    let is_crowded = taken.iter().any(|piece| digit.inset(-20.0).contains(piece.center()));
    let digit = if is_crowded { Rect { y: board.place().y, ..digit } } else { digit };
    outlined(canvas, &left.ceil().to_string(), digit.center(), 110.0, TEXT.faded(0.35 + 0.6 * fading));
    taken.push(digit);
    for (seat, set) in &keyboard.humans {
        let status = state.round()?.status(*seat)?;
        let piece = status.position.map_or(board.place().center(), |position| board.locate(position));
        let name = theme::fitted(&state.seats().get(*seat)?.player.name, SMALL, 140.0);
        let caps: Vec<_> = set
            .iter()
            .take(8)
            .filter_map(|(key, _)| Some((keys::name(*key)?, keyboard.is_down(*key))))
            .collect();
        let caps_width = caps.iter().map(|(name, _)| theme::keycap_width(name) + 4.0).sum::<f32>() - 4.0;
        let tag = tag_place(piece, caps_width.max(SMALL.width(&name)) + 20.0, board.place(), &taken);
        taken.push(tag);

        canvas.ring(piece, radius + 5.0 * fading, 2.0, status.color);
        let towards = tag.center() - piece;
        canvas.line(
            piece + towards * (radius / towards.length().max(radius)),
            tag.center(),
            2.0,
            status.color,
        );
        canvas.rounded_rect(tag, 9.0, status.color);
        canvas.rounded_rect(tag.inset(2.0), 7.0, PANEL);
        canvas.text(&name, (tag.center().x, tag.y + 14.0), SMALL.centered(), status.color);
        let mut pen = Point::new(tag.center().x - caps_width / 2.0, tag.y + 36.0);
        for (name, is_down) in caps {
            pen.x += theme::keycap(canvas, name, pen, is_down.then_some(status.color)) + 4.0;
        }
    }
    Ok(())
}

/// A place near the piece, on the board and clear of what is taken if possible. It prefers the
/// side away from the middle, where there is most room.
fn tag_place(piece: Point, width: f32, board: Rect, taken: &[Rect]) -> Rect {
    const HEIGHT: f32 = 56.0;
    let outwards = piece - board.center();
    let bearings =
        [0.0, 0.5, -0.5, 1.1, -1.1, 1.8, -1.8, 3.1].map(|turn| outwards.y.atan2(outwards.x) + turn);
    let offsets = [85.0, 140.0, 200.0]
        .into_iter()
        .flat_map(|reach| bearings.map(|bearing| Point::polar(bearing, reach)));
    let places: Vec<Rect> = offsets
        .map(|offset| {
            let tag = Rect::around(piece + offset, width, HEIGHT);
            let (x, y) = (tag.x.min(board.right() - width), tag.y.min(board.bottom() - HEIGHT));
            Rect { x: x.max(board.x), y: y.max(board.y), ..tag }
        })
        .collect();
    let overlaps =
        |a: &Rect, b: &Rect| a.x < b.right() && b.x < a.right() && a.y < b.bottom() && b.y < a.bottom();
    let is_clear = |tag: &&Rect| !taken.iter().any(|other| overlaps(tag, other));
    *places.iter().find(is_clear).unwrap_or(&places[0])
}

/// The latest of the mods' announcements, if it is young enough.
pub fn banner(canvas: &mut Canvas<'_>, board: Rect, state: &MatchState, age: Duration) {
    let age = age.as_secs_f32();
    let Some(Banner { text, .. }) = state.banner().filter(|_| age < BANNER_SECONDS) else { return };
    let color = standing::banner_color(state).unwrap_or(ACCENT);
    let opacity = ((BANNER_SECONDS - age) * 2.0).clamp(0.0, 1.0);
    let size = 64f32.min(64.0 * (board.width - 40.0) / Font::sized(64.0).width(text).max(1.0));
    let center = Point::new(board.center().x, board.y + board.height * 0.3 + 60.0 * (0.2 - age).max(0.0));
    let ribbon = Rect::around(center, Font::sized(size).width(text) + 56.0, size * 1.5);
    canvas.rounded_rect(ribbon, 16.0, BACKGROUND.faded(0.75 * opacity));
    for y in [ribbon.y + 8.0, ribbon.bottom() - 8.0] {
        canvas.line((ribbon.x + 24.0, y), (ribbon.right() - 24.0, y), 2.0, color.faded(opacity));
    }
    canvas.text(text, center, Font::sized(size).centered(), color.faded(opacity));
}

/// A heading with a line under it, on a card low over the board.
pub fn card(canvas: &mut Canvas<'_>, board: Rect, (title, color): (String, Color), below: &str) {
    let title = theme::fitted(&title, HEADING, board.width.max(400.0) - 80.0);
    let width = HEADING.width(&title).max(SMALL.width(below)) + 56.0;
    let card = Rect::around((board.center().x, board.y + board.height * 0.72), width, 84.0);
    canvas.rounded_rect(card, 14.0, PANEL.faded(0.93));
    canvas.text(&title, card.center() + (0.0, -12.0), HEADING.centered(), color);
    canvas.text(below, card.center() + (0.0, 21.0), SMALL.centered(), MUTED);
}

/// A few words at the top of the board, which leave it in view.
pub fn status(canvas: &mut Canvas<'_>, board: Rect, text: &str) {
    let pill = Rect::around((board.center().x, board.y + 24.0), BODY.width(text) + 28.0, 30.0);
    canvas.rounded_rect(pill, 15.0, ACCENT);
    canvas.text(text, pill.center(), BODY.centered(), BACKGROUND);
}

/// Errors, stacked down from the top of `room`.
pub fn troubles<'a>(canvas: &mut Canvas<'_>, room: Rect, messages: impl Iterator<Item = &'a str>) {
    let mut top = room.y + 46.0;
    for message in messages.take(3) {
        let mut lines = theme::wrapped(message, SMALL, room.width - 2.0 * GAP);
        lines.truncate(4);
        let height = lines.len() as f32 * SMALL.size() * 1.35 + GAP;
        let card = Rect::new(room.x, top, room.width, height);
        canvas.rounded_rect(card, 8.0, Color::hex(0x3a1219).faded(0.8));
        theme::paragraph(
            canvas,
            &lines,
            Point::new(card.x + GAP, card.y + GAP / 2.0),
            SMALL,
            TROUBLE.mix(TEXT, 0.4),
        );
        top = card.bottom() + 6.0;
    }
}

fn outlined(canvas: &mut Canvas<'_>, text: &str, center: Point, size: f32, color: Color) {
    let font = Font::sized(size).centered();
    canvas.text(text, center + (0.0, size / 25.0), font, Color { a: color.a, ..Color::BLACK });
    canvas.text(text, center, font, color);
}
