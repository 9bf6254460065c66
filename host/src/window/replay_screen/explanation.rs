//! What the viewer shows of a death, in words.

use cabinet_engine::replay::Why;
use cabinet_sdk::{Align, Canvas, Color, Rect};

use crate::window::text::Write;
use crate::window::theme::{self, BODY, GAP, MUTED, PANEL, SMALL, TEXT};

pub const HEIGHT: f32 = 84.0;
const SAFE: Color = Color::hex(0x5df2a0);

/// `name` is that of the player who died.
pub fn draw_card(canvas: &mut Canvas<'_>, card: Rect, (why, name): (&Why, &str), offers_retry: bool) {
    let Why { round, seat, last_chance, .. } = *why;
    canvas.rounded_rect(card, 10.0, PANEL);
    let inside = card.inset(GAP);
    let mut write = |line: f32, text: &str, font, color| {
        canvas.write(
            &theme::fitted(text, font, inside.width),
            (inside.x, inside.y + 6.0 + 23.0 * line),
            font,
            color,
        );
    };
    let chance = last_chance.map(|tick| format!("; the last chance was at {tick}")).unwrap_or_default();
    write(0.0, &format!("{} {}{chance}", theme::fitted(name, BODY, 200.0), why.fate()), BODY, TEXT);
    write(2.0, why.verdict(), SMALL, MUTED);
    let Some(tick) = last_chance else { return };
    write(1.0, &format!("The way out: {}", why.escape_in_words()), SMALL, SAFE);
    let retry = match offers_retry {
        true => "T or Enter tries again".to_owned(),
        false => format!("--from {round}:{tick} --take-over {seat}=human"),
    };
    canvas.write(&retry, (inside.right(), inside.y + 6.0), SMALL.aligned(Align::Right), MUTED);
}
