//! What the viewer shows of a death or a loss, in words.

use cabinet_engine::replay::Why;
use cabinet_sdk::{Align, Canvas, Point, Rect};

use crate::window::text::Write;
use crate::window::theme::{self, BODY, GAP, MUTED, PANEL, SMALL, TEXT};

const MOST_LINES: usize = 8;

/// Draws at the bottom of `room`, and gives the height that it took.
pub fn draw_card(canvas: &mut Canvas<'_>, room: Rect, why: &Why, offers_retry: bool) -> f32 {
    let width = room.width - 2.0 * GAP;
    let lines =
        Vec::from_iter(why.findings.iter().flat_map(|it| theme::wrapped(it, SMALL, width)).take(MOST_LINES));
    let height = 2.0 * GAP + 20.0 + lines.len() as f32 * SMALL.size() * 1.35;
    let card = Rect { y: room.bottom() - height, height, ..room };
    canvas.rounded_rect(card, 10.0, PANEL);
    let inside = card.inset(GAP);
    let retry = why.last_chance.map(|tick| match offers_retry {
        true => "T or Enter tries again".to_owned(),
        false => format!("--from {}:{tick} --take-over {}=human", why.round, why.seat),
    });
    let headline = theme::fitted(&why.headline, BODY, if retry.is_some() { width * 0.6 } else { width });
    canvas.write(&headline, (inside.x, inside.y + 6.0), BODY, TEXT);
    canvas.write(
        &retry.unwrap_or_default(),
        (inside.right(), inside.y + 6.0),
        SMALL.aligned(Align::Right),
        MUTED,
    );
    theme::paragraph(canvas, &lines, Point::new(inside.x, inside.y + 20.0), SMALL, TEXT);
    height
}
