//! Plots as a picture, for the window and the page alike.

use cabinet_sdk::{Align, Canvas, Color, Font, Point, Rect, Seat};

use super::{Plot, Plots};
use crate::wording::{rounded, shortened};

const INKS: [u32; 6] = [0x7fe6a8, 0x9fd0ff, 0xff9c38, 0xff86c4, 0xf8dc4a, 0xc4a8ff];
const PAPER: Color = Color::hex(0x161a2b);
const FAINT: Color = Color::hex(0x9aa3bd);
const FONT: Font = Font::sized(12.0);
const LINE: f32 = 15.0;

/// Some of a round's plots, over one axis of time. Each has its own scale, which its key gives.
pub struct Chart<'a> {
    plots: Vec<&'a Plot>,
    now: u64,
    /// The tick at the right edge.
    end: u64,
}

impl Plots {
    /// Those of the mods and the game, and of the bots that may be shown, unless there are none.
    pub fn chart(&self, is_shown: impl Fn(Seat) -> bool, now: u64, end: u64) -> Option<Chart<'_>> {
        let plots = Vec::from_iter(self.iter().filter(|plot| plot.seat.is_none_or(&is_shown)));
        (!plots.is_empty()).then_some(Chart { plots, now, end: end.max(1) })
    }
}

impl Chart<'_> {
    /// What it needs, where text is 12 high.
    pub const HEIGHT: f32 = 124.0;

    /// The key is at the right, with each plot's value at the present tick.
    pub fn draw(&self, canvas: &mut Canvas<'_>, area: Rect) {
        canvas.rounded_rect(area, 8.0, PAPER);
        let inside = area.inset(8.0);
        let field = Rect { width: inside.width - (inside.width * 0.45).min(230.0), ..inside };
        let x_of = |tick: u64| field.x + field.width * (tick as f32 / self.end as f32).min(1.0);
        let row = |index: usize| Point::new(field.right() + 12.0, inside.y + LINE * (index as f32 + 0.5));
        canvas.line((field.x, field.bottom()), (field.right(), field.bottom()), 1.0, FAINT.faded(0.4));
        for (index, (plot, ink)) in self.plots.iter().zip(INKS.map(Color::hex)).enumerate() {
            let values = || plot.points.iter().map(|(_, value)| *value);
            let (low, high) = (values().fold(0.0, f64::min), values().fold(0.0, f64::max));
            let y_of = |value: f64| {
                let share =
                    if high > low { (value / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0) } else { 0.0 };
                field.bottom() - field.height * share as f32
            };
            let (past, future) = plot.points.split_at(plot.points.partition_point(|it| it.0 <= self.now));
            for (points, ink) in [(future, ink.mix(PAPER, 0.7)), (past, ink)] {
                draw_line(
                    canvas,
                    points.iter().map(|&(tick, value)| Point::new(x_of(tick), y_of(value))),
                    ink,
                );
            }
            past.last().iter().for_each(|it| canvas.circle((x_of(it.0), y_of(it.1)), 2.5, ink));

            let seat = plot.seat.map(|seat| format!("{seat} ")).unwrap_or_default();
            let value = past.last().map(|it| rounded(it.1)).unwrap_or_default();
            let scale = format!("{} to {}", rounded(low), rounded(high));
            let room = inside.right() - row(index).x - FONT.width(&scale) - 6.0;
            let key = |letters: usize| format!("{seat}{} {value}", shortened(&plot.name, letters));
            let key = (4..=40).rev().map(key).find(|it| FONT.width(it) <= room).unwrap_or_else(|| key(3));
            canvas.text(&key, row(index), FONT, ink);
            canvas.text(&scale, (inside.right(), row(index).y), FONT.aligned(Align::Right), FAINT);
        }
        if self.now < self.end {
            canvas.line((x_of(self.now), field.y), (x_of(self.now), field.bottom()), 1.0, FAINT);
        }
        if let more @ 1.. = self.plots.len().saturating_sub(INKS.len()) {
            canvas.text(&format!("and {more} more"), row(INKS.len()), FONT, FAINT);
        }
    }
}

/// Points that fall on one column become a stroke from their least to their most.
fn draw_line(canvas: &mut Canvas<'_>, points: impl Iterator<Item = Point>, ink: Color) {
    let points = Vec::from_iter(points);
    let mut before = None;
    for column in points.chunk_by(|one, next| one.x as i32 == next.x as i32) {
        let (first, heights) = (column[0], || column.iter().map(|point| point.y));
        canvas.line(before.unwrap_or(first), first, 1.5, ink);
        if column.len() > 1 {
            let (top, bottom) = (heights().fold(first.y, f32::min), heights().fold(first.y, f32::max));
            canvas.line((first.x, top), (first.x, bottom), 1.5, ink);
        }
        before = column.last().copied();
    }
}
