//! The sprites. Each `paint` function fills the square from (0, 0) to (1, 1) and knows no rules.

pub mod bomb;
pub mod flame;
pub mod icon;
pub mod robot;
pub mod terrain;
pub mod tile;

use std::f32::consts::PI;

use cabinet_sdk::{Canvas, Color, Path, Point, Rect};

/// The outline that sets every figure off from the lawn.
pub const INK: Color = Color::hex(0x151726);
const SHADOW: Color = Color::hex(0x06140f).faded(0.38);
const OUTLINE: f32 = 0.05;

fn oval(center: (f32, f32), width: f32, height: f32) -> Path {
    Path::ellipse(Rect::around(center, width, height))
}

/// A box with round corners that, unlike the canvas's own, doesn't snap to pixels.
fn pill(bounds: Rect, radius: f32) -> Path {
    let (left, top, right, bottom) = (bounds.x, bounds.y, bounds.right(), bounds.bottom());
    Path::start((left + radius, top))
        .line_to((right - radius, top))
        .curve_to((right, top), (right, top + radius))
        .line_to((right, bottom - radius))
        .curve_to((right, bottom), (right - radius, bottom))
        .line_to((left + radius, bottom))
        .curve_to((left, bottom), (left, bottom - radius))
        .line_to((left, top + radius))
        .curve_to((left, top), (left + radius, top))
        .close()
}

fn outlined(shape: &Path, color: Color, canvas: &mut Canvas<'_>) {
    canvas.stroke(shape, OUTLINE, INK);
    canvas.fill(shape, color);
}

/// A star whose points alternate between two distances from its centre.
fn star(center: (f32, f32), points: u8, outer: f32, inner: f32, turn: f32) -> Path {
    Path::polygon((0..2 * points).map(|corner| {
        let angle = turn + PI * f32::from(corner) / f32::from(points);
        Point::polar(angle, if corner % 2 == 0 { outer } else { inner }) + center
    }))
}

fn lighter(color: Color, share: f32) -> Color {
    color.mix(Color::WHITE, share)
}

fn darker(color: Color, share: f32) -> Color {
    color.mix(INK, share)
}
