//! What the viewer shows of a death: the way out, beside the way that was taken.

use cabinet_engine::replay::Why;
use cabinet_sdk::{Align, Canvas, Color, Point, Rect};

use crate::window::text::Write;
use crate::window::theme::{self, BACKGROUND, BODY, GAP, MUTED, PANEL, SMALL, TEXT, TROUBLE};

pub const HEIGHT: f32 = 84.0;
const SAFE: Color = Color::hex(0x5df2a0);

pub struct Explanation {
    pub why: Why,
    /// That of the player who died.
    pub name: String,
}

impl Explanation {
    /// `canvas` is in the game's coordinates.
    pub fn draw_ways(&self, canvas: &mut Canvas<'_>) {
        let pen = canvas.area().height / 200.0;
        draw_way(canvas, &self.why.way_taken, pen, TROUBLE);
        draw_way(canvas, &self.why.way_out, pen, SAFE);
        if let (Some(&death), Some(&safety)) = (self.why.way_taken.last(), self.why.way_out.last()) {
            canvas.ring(safety, 3.0 * pen, pen, SAFE);
            for (width, color) in [(2.0 * pen, BACKGROUND), (pen, TROUBLE)] {
                for arm in [Point::new(2.5, 2.5) * pen, Point::new(2.5, -2.5) * pen] {
                    canvas.line(death - arm, death + arm, width, color);
                }
            }
        }
    }

    pub fn draw_card(&self, canvas: &mut Canvas<'_>, card: Rect, offers_retry: bool) {
        let Why { round, seat, last_chance, .. } = self.why;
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
        write(
            0.0,
            &format!("{} {}{chance}", theme::fitted(&self.name, BODY, 200.0), self.why.fate()),
            BODY,
            TEXT,
        );
        write(2.0, self.why.verdict(), SMALL, MUTED);
        let Some(tick) = last_chance else { return };
        write(1.0, &format!("The way out: {}", self.why.escape_in_words()), SMALL, SAFE);
        let retry = match offers_retry {
            true => "T or Enter tries again".to_owned(),
            false => format!("--from {round}:{tick} --take-over {seat}=human"),
        };
        canvas.write(&retry, (inside.right(), inside.y + 6.0), SMALL.aligned(Align::Right), MUTED);
    }
}

fn draw_way(canvas: &mut Canvas<'_>, way: &[Point], pen: f32, color: Color) {
    let area = canvas.area();
    // A step across the board's edge is no line across the board.
    let is_step = |pair: &&[Point]| {
        (pair[0].x - pair[1].x).abs() < area.width / 2.0 && (pair[0].y - pair[1].y).abs() < area.height / 2.0
    };
    for (width, color) in [(2.0 * pen, BACKGROUND), (pen, color)] {
        way.windows(2).filter(is_step).for_each(|pair| canvas.line(pair[0], pair[1], width, color));
    }
}
