//! The bonuses: good ones on bright square plates, bad ones on dark discs with a red rim.

use cabinet_sdk::{Canvas, Color, Path, Rect};

use super::{INK, SHADOW, darker, lighter, outlined, oval, pill, star};
use crate::Bonus;

const WARNING: Color = Color::hex(0xff3b4e);
const YELLOW: Color = Color::hex(0xffe04d);

/// The colour that stands for a bonus where there is no room for its icon.
pub fn color(bonus: Bonus) -> Color {
    match bonus {
        Bonus::Bomb => Color::hex(0x7fd0ff),
        Bonus::Power => Color::hex(0xffe9a8),
        Bonus::Speed => Color::hex(0x3f7df0),
        Bonus::Kick => Color::hex(0xa6e85c),
        Bonus::Shield => Color::hex(0x2cc9b8),
        Bonus::Throw => Color::hex(0xffa9d4),
        Bonus::Resurrect => Color::hex(0xf4f1ff),
        Bonus::Disguised => Color::hex(0x9a5cf0),
        Bonus::Slow | Bonus::Hyperactive | Bonus::Wet | Bonus::Mirror | Bonus::TooFast => WARNING,
    }
}

pub fn paint(bonus: Bonus, canvas: &mut Canvas<'_>) {
    if bonus.is_curse() {
        paint_disc(canvas);
    } else {
        paint_plate(color(bonus), canvas);
    }
    match bonus {
        Bonus::Bomb => paint_bomb(canvas),
        Bonus::Power => paint_fire(canvas),
        Bonus::Speed => paint_bolt(canvas),
        Bonus::Kick => paint_boot(canvas),
        Bonus::Shield => paint_shield(canvas),
        Bonus::Slow => paint_snail(canvas),
        Bonus::Hyperactive => paint_frenzy(canvas),
        Bonus::Wet => paint_drop(canvas),
        Bonus::Throw => paint_lob(canvas),
        Bonus::Mirror => paint_two_ways(canvas),
        Bonus::TooFast => paint_chevrons(canvas),
        Bonus::Resurrect => paint_ghost(canvas),
        Bonus::Disguised => paint_question(canvas),
    }
}

/// The shadow of a bonus that hovers over its tile.
pub fn paint_shadow(canvas: &mut Canvas<'_>) {
    canvas.fill(&oval((0.5, 0.85), 0.7, 0.18), SHADOW);
}

fn paint_plate(color: Color, canvas: &mut Canvas<'_>) {
    canvas.fill(&pill(Rect::UNIT, 0.26), darker(color, 0.75));
    canvas.fill(&pill(Rect::UNIT.inset(0.035), 0.23), lighter(color, 0.8));
    canvas.fill(&pill(Rect::UNIT.inset(0.085), 0.18), color);
}

fn paint_disc(canvas: &mut Canvas<'_>) {
    canvas.circle((0.5, 0.5), 0.5, INK);
    canvas.circle((0.5, 0.5), 0.47, WARNING);
    canvas.circle((0.5, 0.5), 0.395, Color::hex(0x33102e));
}

fn paint_bomb(canvas: &mut Canvas<'_>) {
    canvas.line((0.5, 0.52), (0.63, 0.35), 0.15, INK);
    canvas.line((0.63, 0.35), (0.71, 0.27), 0.05, INK);
    canvas.circle((0.46, 0.58), 0.25, INK);
    canvas.circle((0.38, 0.5), 0.06, Color::WHITE);
    canvas.fill(&star((0.73, 0.25), 5, 0.14, 0.07, 0.3), Color::hex(0xff5a1f));
}

fn paint_fire(canvas: &mut Canvas<'_>) {
    let fire = Path::start((0.52, 0.14))
        .curve_to((0.56, 0.3), (0.68, 0.41))
        .curve_to((0.82, 0.56), (0.73, 0.72))
        .curve_to((0.66, 0.84), (0.5, 0.84))
        .curve_to((0.3, 0.84), (0.25, 0.66))
        .curve_to((0.22, 0.5), (0.32, 0.36))
        .line_to((0.38, 0.46))
        .curve_to((0.37, 0.26), (0.52, 0.14))
        .close();
    outlined(&fire, Color::hex(0xf2451e), canvas);
    let heart =
        Path::start((0.51, 0.47)).curve_to((0.76, 0.78), (0.5, 0.8)).curve_to((0.27, 0.78), (0.51, 0.47));
    canvas.fill(&heart, YELLOW);
}

fn paint_bolt(canvas: &mut Canvas<'_>) {
    let corners = [(0.62, 0.14), (0.25, 0.56), (0.46, 0.56), (0.38, 0.86), (0.76, 0.42), (0.54, 0.42)];
    outlined(&Path::polygon(corners), YELLOW, canvas);
}

fn paint_boot(canvas: &mut Canvas<'_>) {
    let boot = Path::start((0.25, 0.22))
        .line_to((0.53, 0.22))
        .line_to((0.54, 0.47))
        .curve_to((0.83, 0.5), (0.81, 0.72))
        .line_to((0.23, 0.72))
        .close();
    outlined(&boot, Color::hex(0xb5552a), canvas);
    outlined(&pill(Rect::new(0.21, 0.7, 0.62, 0.09), 0.03), Color::WHITE, canvas);
    outlined(&pill(Rect::new(0.22, 0.19, 0.34, 0.1), 0.03), Color::WHITE, canvas);
}

fn paint_shield(canvas: &mut Canvas<'_>) {
    let half = |side: f32| {
        Path::start((0.5, 0.17))
            .curve_to((0.5 + 0.12 * side, 0.26), (0.5 + 0.26 * side, 0.26))
            .curve_to((0.5 + 0.3 * side, 0.7), (0.5, 0.84))
    };
    canvas.stroke(&half(1.0), 0.06, INK);
    canvas.stroke(&half(-1.0), 0.06, INK);
    canvas.fill(&half(-1.0), Color::WHITE);
    canvas.fill(&half(1.0), Color::hex(0xb4c4ea));
}

fn paint_snail(canvas: &mut Canvas<'_>) {
    let skin = Color::hex(0xc4e88a);
    let body = Path::start((0.22, 0.66)).line_to((0.62, 0.66)).curve_to((0.72, 0.66), (0.72, 0.5));
    canvas.stroke(&body, 0.11, skin);
    canvas.line((0.71, 0.5), (0.67, 0.35), 0.035, skin);
    canvas.line((0.73, 0.5), (0.78, 0.36), 0.035, skin);
    canvas.circle((0.43, 0.47), 0.19, Color::hex(0xf5a947));
    let spiral = Path::start((0.44, 0.48))
        .curve_to((0.52, 0.46), (0.47, 0.39))
        .curve_to((0.36, 0.34), (0.34, 0.47))
        .curve_to((0.35, 0.6), (0.52, 0.59));
    canvas.stroke(&spiral, 0.04, Color::hex(0x7a3a1c));
}

/// Bombs that won't stop coming.
fn paint_frenzy(canvas: &mut Canvas<'_>) {
    for (x, y) in [(0.48, 0.35), (0.33, 0.62), (0.63, 0.62)] {
        canvas.line((x, y), (x + 0.09, y - 0.1), 0.08, Color::WHITE);
        canvas.circle((x, y), 0.135, Color::WHITE);
        canvas.circle((x, y), 0.1, Color::hex(0x4a5070));
        canvas.circle((x - 0.035, y - 0.035), 0.028, Color::WHITE);
        canvas.fill(&star((x + 0.13, y - 0.14), 5, 0.08, 0.04, 0.0), YELLOW);
    }
}

fn paint_drop(canvas: &mut Canvas<'_>) {
    let water = Color::hex(0x58b9ff);
    canvas.circle((0.5, 0.59), 0.2, water);
    canvas.fill(&Path::polygon([(0.5, 0.17), (0.675, 0.495), (0.325, 0.495)]), water);
    canvas.fill(&oval((0.42, 0.6), 0.07, 0.14), Color::WHITE);
}

/// A bomb at the end of its arc.
fn paint_lob(canvas: &mut Canvas<'_>) {
    for (x, y) in [(0.22, 0.76), (0.24, 0.6), (0.3, 0.45), (0.4, 0.34)] {
        canvas.circle((x, y), 0.045, INK);
    }
    canvas.line((0.64, 0.42), (0.72, 0.25), 0.08, INK);
    canvas.circle((0.64, 0.45), 0.17, INK);
    canvas.circle((0.59, 0.4), 0.04, Color::WHITE);
    canvas.fill(&star((0.74, 0.21), 5, 0.09, 0.045, 0.3), Color::hex(0xff5a1f));
}

fn paint_two_ways(canvas: &mut Canvas<'_>) {
    for (y, side, color) in [(0.37, 1.0, YELLOW), (0.63, -1.0, Color::WHITE)] {
        let at = |along: f32, across: f32| (0.5 + side * along, y + across);
        canvas.line(at(-0.22, 0.0), at(0.1, 0.0), 0.09, color);
        canvas.fill(&Path::polygon([at(0.29, 0.0), at(0.07, -0.14), at(0.07, 0.14)]), color);
    }
}

fn paint_chevrons(canvas: &mut Canvas<'_>) {
    for (x, color) in [(0.25, Color::hex(0xff8a3c)), (0.42, YELLOW), (0.59, Color::WHITE)] {
        canvas.stroke(&Path::start((x, 0.32)).line_to((x + 0.17, 0.5)).line_to((x, 0.68)), 0.08, color);
    }
}

fn paint_ghost(canvas: &mut Canvas<'_>) {
    let dome = Path::start((0.29, 0.8)).line_to((0.29, 0.52)).curve_to((0.29, 0.31), (0.5, 0.31));
    let sheet = dome.curve_to((0.71, 0.31), (0.71, 0.52)).line_to((0.71, 0.8));
    let hem = [(0.6, 0.72), (0.5, 0.8), (0.4, 0.72)].into_iter().fold(sheet, Path::line_to);
    outlined(&hem.close(), Color::hex(0xbfe3ff), canvas);
    canvas.circle((0.42, 0.51), 0.04, INK);
    canvas.circle((0.58, 0.51), 0.04, INK);
    canvas.stroke(&oval((0.5, 0.2), 0.34, 0.1), 0.045, Color::hex(0xf0b400));
}

fn paint_question(canvas: &mut Canvas<'_>) {
    let hook = Path::start((0.34, 0.37))
        .curve_to((0.35, 0.22), (0.5, 0.22))
        .curve_to((0.67, 0.22), (0.66, 0.36))
        .curve_to((0.65, 0.44), (0.56, 0.48))
        .curve_to((0.5, 0.51), (0.5, 0.58));
    for (width, color) in [(0.16, INK), (0.1, Color::WHITE)] {
        canvas.stroke(&hook, width, color);
        canvas.circle((0.5, 0.76), 0.6 * width, color);
    }
}
