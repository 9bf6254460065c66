//! What is said over the board: banners, results and trouble.

use std::time::Duration;

use cabinet_engine::pacing::BANNER_TIME;
use cabinet_engine::state::{Banner, MatchState, standing};
use cabinet_sdk::{Canvas, Color, Font, Point, Rect};

use super::text::{Measure, Write};
use super::theme::{self, ACCENT, BACKGROUND, BODY, GAP, HEADING, MUTED, PANEL, SMALL, TEXT, TROUBLE};

const BANNER_SECONDS: f32 = BANNER_TIME.as_secs_f32();

/// The latest of the mods' announcements, if it is young enough.
pub fn banner(canvas: &mut Canvas<'_>, board: Rect, state: &MatchState, age: Duration) {
    let age = age.as_secs_f32();
    let Some(Banner { text, .. }) = state.banner().filter(|_| age < BANNER_SECONDS) else { return };
    let color = standing::banner_color(state).unwrap_or(ACCENT);
    let opacity = ((BANNER_SECONDS - age) * 2.0).clamp(0.0, 1.0);
    let size = 64f32.min(64.0 * (board.width - 40.0) / Font::sized(64.0).measure(text).max(1.0));
    let center = Point::new(board.center().x, board.y + board.height * 0.3 + 60.0 * (0.2 - age).max(0.0));
    let ribbon = Rect::around(center, Font::sized(size).measure(text) + 56.0, size * 1.5);
    canvas.rounded_rect(ribbon, 16.0, BACKGROUND.faded(0.75 * opacity));
    for y in [ribbon.y + 8.0, ribbon.bottom() - 8.0] {
        canvas.line((ribbon.x + 24.0, y), (ribbon.right() - 24.0, y), 2.0, color.faded(opacity));
    }
    canvas.write(text, center, Font::sized(size).centered(), color.faded(opacity));
}

/// A heading with a line under it, on a card low over the board.
pub fn card(canvas: &mut Canvas<'_>, board: Rect, (title, color): (String, Color), below: &str) {
    let title = theme::fitted(&title, HEADING, board.width.max(400.0) - 80.0);
    let width = HEADING.measure(&title).max(SMALL.measure(below)) + 56.0;
    let card = Rect::around((board.center().x, board.y + board.height * 0.72), width, 84.0);
    canvas.rounded_rect(card, 14.0, PANEL.faded(0.93));
    canvas.write(&title, card.center() + (0.0, -12.0), HEADING.centered(), color);
    canvas.write(below, card.center() + (0.0, 21.0), SMALL.centered(), MUTED);
}

/// What wins, at the foot of the board. Gives the place that it takes.
pub fn goal(canvas: &mut Canvas<'_>, board: Rect, text: &str) -> Option<Rect> {
    let lines = theme::wrapped(text, BODY, board.width.max(400.0) - 80.0);
    let width = lines.iter().map(|line| BODY.measure(line)).reduce(f32::max).filter(|width| *width > 0.0)?;
    let (pitch, middle) = (BODY.size() * 1.35, board.center().x);
    let height = lines.len() as f32 * pitch + GAP;
    let card = Rect::around((middle, board.bottom() - 8.0 - height / 2.0), width + 2.0 * GAP, height);
    canvas.rounded_rect(card, 10.0, PANEL.faded(0.88));
    for (line, row) in lines.iter().zip(0u8..) {
        canvas.write(
            line,
            (middle, card.y + GAP / 2.0 + (f32::from(row) + 0.5) * pitch),
            BODY.centered(),
            ACCENT,
        );
    }
    Some(card)
}

/// A few words at the top of the board, which leave it in view.
pub fn status(canvas: &mut Canvas<'_>, board: Rect, text: &str) {
    let pill = Rect::around((board.center().x, board.y + 24.0), BODY.measure(text) + 28.0, 30.0);
    canvas.rounded_rect(pill, 15.0, ACCENT);
    canvas.write(text, pill.center(), BODY.centered(), BACKGROUND);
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
