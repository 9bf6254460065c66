//! A bomb and the spark on its fuse.

use cabinet_sdk::{Canvas, Color, Path, Point, Rect};

use super::{INK, SHADOW, lighter, outlined, oval, pill, star};

const IRON: Color = Color::hex(0x2c3048);
const HOT: Color = Color::hex(0xe8352b);
const SPARK: Color = Color::hex(0xffd23c);
const ROPE: Color = Color::hex(0xf0dcae);

/// Wider than a robot, so that a bomb shows while its owner still stands on it.
pub fn paint_ring(swell: f32, heat: f32, canvas: &mut Canvas<'_>) {
    let ring = oval((0.5, 0.76), 0.76 + 0.06 * swell, 0.38 + 0.03 * swell);
    canvas.fill(&ring, SHADOW);
    canvas.stroke(&ring, 0.04, SPARK.mix(HOT, heat).faded(0.9));
}

/// A bomb in its owner's band. `swell` and `heat` run from 0 to 1; a hot one has a short fuse.
pub fn paint(band: Color, swell: f32, heat: f32, canvas: &mut Canvas<'_>) {
    let radius = 0.275 + 0.035 * swell;
    let center = Point::new(0.5, 0.86 - radius);
    let body = IRON.mix(HOT, heat * heat * (0.3 + 0.7 * swell));

    let neck = center + (0.0, -radius - 0.02);
    let tip = neck + Point::new(0.17, -0.07) * (1.0 - 0.55 * heat) + (0.0, -0.04);
    let fuse = Path::start(neck).curve_to((neck.x, tip.y - 0.02), tip);
    canvas.stroke(&fuse, 0.075, INK);
    canvas.stroke(&fuse, 0.035, ROPE);
    outlined(&pill(Rect::around(neck + (0.0, 0.02), 0.17, 0.1), 0.03), Color::hex(0xaab3c8), canvas);

    canvas.circle(center, radius + 0.025, INK);
    canvas.circle(center, radius, body);
    canvas.glow(center + (-0.07, -0.09), radius * 0.72, lighter(body, 0.55));
    let side = Point::new(radius * 0.88, 0.0);
    let waist = center + (0.0, 0.06);
    canvas.stroke(&Path::start(waist - side).curve_to(waist + (0.0, 0.17), waist + side), 0.06, band);
    canvas.fill(&oval((center.x - 0.11, center.y - 0.13), 0.1, 0.075), Color::WHITE.faded(0.85));

    canvas.glow(tip, 0.14, Color::hex(0xffa030));
    let reach = 0.075 + 0.04 * swell;
    canvas.fill(&star((tip.x, tip.y), 6, reach, 0.035, swell * 2.0), SPARK);
    canvas.circle(tip, 0.028, Color::WHITE);
}
