//! The bot writer's window on one bot: its budget and its latest prints.

use cabinet_engine::bot::Inspection;
use cabinet_sdk::{Align, Canvas, Color, Font, Point, Rect};

use super::text::Write;
use super::theme::{self, ACCENT, BACKGROUND, MUTED, RAISED, SMALL, TEXT};

pub const HEIGHT: f32 = 190.0;
const LINES: usize = 8;

pub fn draw_panel(
    canvas: &mut Canvas<'_>,
    area: Rect,
    (title, ink): (&str, Color),
    inspection: &Inspection,
    budget: u64,
) {
    canvas.rounded_rect(area, 8.0, BACKGROUND);
    let (inside, font) = (area.inset(10.0), Font::sized(11.5));
    canvas.write(&theme::fitted(title, SMALL, inside.width), (inside.x, inside.y + 6.0), SMALL, ink);

    let Inspection { prints, spent, peak, longest_think, .. } = inspection;
    let bar = Rect::new(inside.x, inside.y + 20.0, inside.width, 6.0);
    let part =
        |work: u64| Rect { width: (bar.width * (work as f32 / budget as f32).min(1.0)).max(2.0), ..bar };
    for (part, color) in [(bar, RAISED), (part(*peak), MUTED), (part(*spent), ACCENT)] {
        canvas.rounded_rect(part, 3.0, color);
    }
    canvas.write(&format!("budget used: {spent}"), (inside.x, bar.bottom() + 11.0), font, MUTED);
    canvas.write(
        &longest_think.map_or(format!("peak {peak}"), |time| format!("longest {time:.1?}")),
        (inside.right(), bar.bottom() + 11.0),
        font.aligned(Align::Right),
        MUTED,
    );

    let lines: Vec<_> = prints.iter().flat_map(|line| theme::wrapped(line, font, inside.width)).collect();
    theme::paragraph(
        canvas,
        &lines[lines.len().saturating_sub(LINES)..],
        Point::new(inside.x, bar.bottom() + 22.0),
        font,
        TEXT,
    );
}
