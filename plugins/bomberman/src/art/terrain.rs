//! Holes, ice, arrows and mortars. The last two are painted over the lawn.

use cabinet_sdk::grid::Direction;
use cabinet_sdk::{Canvas, Color, Path, Point, Rect};

use super::tile::{LAWN, STONE};
use super::{INK, SHADOW, darker, lighter, outlined, oval, pill, star};

pub const ABYSS: Color = Color::hex(0x070812);
pub const ICE: Color = Color::hex(0xa5dcf2);
pub const SIGN: Color = Color::hex(0xffc93c);
pub const BRONZE: Color = Color::hex(0xb98a4a);
const EARTH: Color = Color::hex(0x5d4030);

/// The far side of the pit shows, unless it is a hole too.
pub fn paint_hole(shows_cliff: bool, canvas: &mut Canvas<'_>) {
    canvas.clear(ABYSS);
    if shows_cliff {
        for (depth, shade) in [(0.5, 0.85), (0.38, 0.6), (0.24, 0.25)] {
            let jags = (0..=6u8).map(|step| (f32::from(6 - step) / 6.0, depth - 0.07 * f32::from(step % 2)));
            canvas.fill(
                &Path::polygon([(0.0, 0.0), (1.0, 0.0)].into_iter().chain(jags)),
                EARTH.mix(ABYSS, shade),
            );
        }
        canvas.rect(Rect::new(0.0, 0.0, 1.0, 0.06), darker(LAWN, 0.35));
    }
}

pub fn paint_ice(variant: u8, canvas: &mut Canvas<'_>) {
    canvas.clear(darker(ICE, 0.22));
    canvas.rounded_rect(Rect::UNIT.inset(0.02), 0.07, ICE);
    let shift = 0.09 * f32::from(variant);
    for (from, length, width) in [((0.16, 0.5), 0.3, 0.06), ((0.2, 0.66), 0.2, 0.03)] {
        let from = Point::from(from) + (shift, shift / 2.0);
        canvas.line(from, from + (length, -length), width, Color::WHITE.faded(0.7));
    }
}

pub fn paint_arrow(direction: Direction, canvas: &mut Canvas<'_>) {
    canvas.fill(&pill(Rect::UNIT.inset(0.07), 0.14), darker(STONE, 0.62));
    canvas.stroke(&pill(Rect::UNIT.inset(0.07), 0.14), 0.03, darker(STONE, 0.2));
    let (x, y) = direction.offset();
    let (ahead, aside) = (Point::new(x as f32, y as f32), Point::new(y as f32, x as f32));
    let outline =
        [(0.31, 0.0), (0.0, 0.28), (0.0, 0.11), (-0.28, 0.11), (-0.28, -0.11), (0.0, -0.11), (0.0, -0.28)];
    outlined(
        &Path::polygon(outline.map(|(along, across)| ahead * along + aside * across + (0.5, 0.5))),
        SIGN,
        canvas,
    );
}

/// A bronze barrel sunk in the lawn, seen from above.
pub fn paint_mortar(canvas: &mut Canvas<'_>) {
    canvas.fill(&oval((0.53, 0.58), 0.92, 0.8), SHADOW);
    outlined(&star((0.5, 0.52), 8, 0.44, 0.39, 0.4), darker(STONE, 0.4), canvas);
    outlined(&oval((0.5, 0.53), 0.64, 0.62), darker(BRONZE, 0.4), canvas);
    outlined(&oval((0.5, 0.45), 0.64, 0.56), BRONZE, canvas);
    canvas.stroke(
        &Path::start((0.25, 0.38)).curve_to((0.32, 0.22), (0.5, 0.21)),
        0.035,
        lighter(BRONZE, 0.6),
    );
    canvas.fill(&oval((0.5, 0.45), 0.42, 0.35), INK);
}

/// The smoke of a mortar's shot, `progress` of the way to nothing.
pub fn paint_smoke(progress: f32, canvas: &mut Canvas<'_>) {
    for puff in 0..6u8 {
        let at = Point::polar(1.05 * f32::from(puff), 0.1 + 0.2 * progress) + (0.5, 0.5);
        canvas.circle(at, 0.11 + 0.07 * progress, Color::WHITE.faded(0.7 * (1.0 - progress)));
    }
}
