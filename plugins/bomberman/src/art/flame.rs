//! Fire, in tiles that join up with their burning neighbours.

use std::f32::consts::TAU;

use cabinet_sdk::grid::Direction;
use cabinet_sdk::{Canvas, Color, Path, Point};

use super::star;

pub const GLARE: Color = Color::hex(0xffe04d);

/// From the outside in: each layer's colour and half its width.
const LAYERS: [(Color, f32); 4] =
    [(Color::hex(0xe63a1e), 0.4), (Color::hex(0xff9a1f), 0.32), (GLARE, 0.22), (Color::hex(0xfffbe6), 0.11)];
const MIDDLE: Point = Point::new(0.5, 0.5);

/// A burning tile with an arm for each of [`Direction::ALL`] that is set. `age` runs from 0 to 1.
pub fn paint(arms: [bool; 4], age: f32, canvas: &mut Canvas<'_>) {
    // It flares at once and then thins, yet stays plain to see for as long as it kills.
    let strength = (0.75 + 2.0 * age).min(1.0).min(1.45 - age);
    let [up, down, left, right] = arms;
    let is_junction = (up || down) == (left || right);
    for (depth, (color, half_width)) in LAYERS.into_iter().enumerate() {
        let half_width = half_width * strength * (1.0 - 0.2 * depth as f32 * age * age);
        let ripple = age * 9.0 + depth as f32 * 1.3;
        for (direction, _) in Direction::ALL.into_iter().zip(arms).filter(|&(_, is_set)| is_set) {
            canvas.fill(&arm(direction, half_width, ripple), color);
        }
        if is_junction {
            canvas
                .fill(&star((0.5, 0.5), 12, (half_width * 2.1).min(0.56), half_width * 1.25, ripple), color);
        } else {
            canvas.circle(MIDDLE, half_width, color);
        }
    }
}

/// The ripple repeats with each tile, so that arms meet their neighbours' exactly.
fn arm(direction: Direction, half_width: f32, ripple: f32) -> Path {
    const STEPS: u8 = 12;
    let (x, y) = direction.offset();
    let along = Point::new(x as f32, y as f32);
    let across = Point::new(along.y.abs(), along.x.abs());
    let edge = |side: f32| {
        (0..=STEPS).map(move |step| {
            let spine = along * (0.52 * f32::from(step) / f32::from(STEPS));
            let wave = Point::polar(2.0 * TAU * (spine.x + spine.y) + ripple * side, 0.035).y;
            MIDDLE + spine + across * (side * (half_width + wave * (half_width * 4.0).min(1.0)))
        })
    };
    Path::polygon(edge(1.0).chain(edge(-1.0).rev()))
}
