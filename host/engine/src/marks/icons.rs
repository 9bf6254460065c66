//! The pictures that marks and badges can have, each over the square from (0, 0) to (1, 1).

use std::f32::consts::{FRAC_PI_2, PI};

use cabinet_sdk::{Canvas, Color, Path, Point, Rect};
use serde::de::{DeserializeOwned, IntoDeserializer, value};
use serde::{Deserialize, Serialize};

pub(super) const INK: Color = Color::hex(0x171522);
const OUTLINE: f32 = 0.075;

/// A picture, which takes any colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Icon {
    Bolt,
    Cheese,
    Coin,
    Crown,
    Eraser,
    Flag,
    Gem,
    Heart,
    Key,
    Shield,
    Skull,
    Snail,
    Star,
    Swap,
    Turn,
}

impl Icon {
    pub(super) fn color(self) -> Color {
        Color::hex(match self {
            Self::Bolt | Self::Star => 0xffe04a,
            Self::Cheese | Self::Coin | Self::Crown | Self::Key => 0xffc53a,
            Self::Eraser => 0xff8fb8,
            Self::Flag | Self::Heart => 0xff5462,
            Self::Gem | Self::Turn => 0x45dcf0,
            Self::Shield => 0x6f93ff,
            Self::Skull => 0xeef0f6,
            Self::Snail => 0x72dd7c,
            Self::Swap => 0xc78bff,
        })
    }

    pub(super) fn paint(self, color: Color, canvas: &mut Canvas<'_>) {
        let (light, dark) = (color.mix(Color::WHITE, 0.55), color.mix(INK, 0.3));
        let paint = match self {
            Self::Bolt => bolt,
            Self::Cheese => cheese,
            Self::Coin => coin,
            Self::Crown => crown,
            Self::Eraser => eraser,
            Self::Flag => flag,
            Self::Gem => gem,
            Self::Heart => heart,
            Self::Key => key,
            Self::Shield => shield,
            Self::Skull => skull,
            Self::Snail => snail,
            Self::Star => star,
            Self::Swap => swap,
            Self::Turn => turn,
        };
        paint(&mut Brush { canvas, color, light, dark });
    }
}

struct Brush<'a, 'pixels> {
    canvas: &'a mut Canvas<'pixels>,
    color: Color,
    light: Color,
    dark: Color,
}

impl Brush<'_, '_> {
    /// Fills the parts as one body, with one outline round them all.
    fn body(&mut self, parts: &[Path]) {
        parts.iter().for_each(|part| self.canvas.stroke(part, 2.0 * OUTLINE, INK));
        parts.iter().for_each(|part| self.canvas.fill(part, self.color));
    }

    /// The same for thick lines.
    fn lines(&mut self, lines: &[Path], width: f32) {
        lines.iter().for_each(|line| self.canvas.stroke(line, width + 2.0 * OUTLINE, INK));
        lines.iter().for_each(|line| self.canvas.stroke(line, width, self.color));
    }

    fn lit(&mut self, part: &Path) {
        self.canvas.fill(part, self.light);
    }

    fn shaded(&mut self, part: &Path) {
        self.canvas.fill(part, self.dark);
    }
}

/// Coordinates below are in hundredths.
fn at(x: i8, y: i8) -> Point {
    Point::new(f32::from(x), f32::from(y)) * 0.01
}

fn polygon(corners: &[(i8, i8)]) -> Path {
    Path::polygon(corners.iter().map(|&(x, y)| at(x, y)))
}

fn line(points: &[(i8, i8)]) -> Path {
    let mut points = points.iter().map(|&(x, y)| at(x, y));
    let start = Path::start(points.next().unwrap_or_default());
    points.fold(start, Path::line_to)
}

fn oval(x: i8, y: i8, width: i8, height: i8) -> Path {
    let size = at(width, height);
    Path::ellipse(Rect::around(at(x, y), size.x, size.y))
}

fn bolt(brush: &mut Brush<'_, '_>) {
    brush.body(&[polygon(&[(62, 9), (22, 56), (46, 56), (38, 91), (78, 42), (54, 42)])]);
    brush.lit(&polygon(&[(62, 9), (22, 56), (34, 56)]));
}

fn cheese(brush: &mut Brush<'_, '_>) {
    let top = Path::start(at(9, 50)).line_to(at(64, 20)).curve_to(at(88, 25), at(91, 44)).close();
    brush.body(&[polygon(&[(9, 50), (91, 44), (91, 75), (9, 81)]), top.clone()]);
    brush.lit(&top);
    for hole in [oval(28, 65, 16, 16), oval(54, 59, 11, 11), oval(74, 63, 17, 17), oval(62, 35, 15, 8)] {
        brush.shaded(&hole);
    }
}

fn coin(brush: &mut Brush<'_, '_>) {
    brush.body(&[oval(50, 50, 78, 78)]);
    brush.shaded(&oval(50, 50, 58, 58));
    brush.canvas.fill(&oval(52, 52, 51, 51), brush.color);
    brush.canvas.stroke(&line(&[(50, 37), (50, 64)]), 0.1, brush.light);
}

fn crown(brush: &mut Brush<'_, '_>) {
    let tips = [oval(15, 32, 14, 14), oval(50, 19, 14, 14), oval(85, 32, 14, 14)];
    let band = polygon(&[(15, 34), (34, 52), (50, 21), (66, 52), (85, 34), (78, 80), (22, 80)]);
    brush.body(&[&[band], &tips[..]].concat());
    brush.shaded(&polygon(&[(20, 69), (80, 69), (78, 80), (22, 80)]));
    tips.iter().for_each(|tip| brush.lit(tip));
}

fn eraser(brush: &mut Brush<'_, '_>) {
    brush.body(&[polygon(&[(58, 13), (89, 43), (49, 84), (29, 84), (10, 63)])]);
    brush.canvas.fill(&polygon(&[(31, 41), (62, 71), (49, 84), (29, 84), (10, 63)]), Color::WHITE);
    brush.shaded(&polygon(&[(82, 36), (89, 43), (62, 71), (55, 64)]));
}

fn flag(brush: &mut Brush<'_, '_>) {
    let cloth = Path::start(at(27, 16)).curve_to(at(44, 6), at(57, 17)).curve_to(at(72, 27), at(87, 18));
    let cloth = cloth.line_to(at(87, 55)).curve_to(at(72, 64), at(57, 54)).curve_to(at(44, 44), at(27, 53));
    let pole = line(&[(24, 13), (24, 87)]);
    brush.lines(std::slice::from_ref(&pole), 0.07);
    brush.body(&[cloth.close()]);
    brush.shaded(&polygon(&[(57, 18), (68, 22), (68, 58), (57, 54)]));
    brush.canvas.stroke(&pole, 0.07, Color::WHITE);
}

fn gem(brush: &mut Brush<'_, '_>) {
    brush.body(&[polygon(&[(29, 18), (71, 18), (90, 41), (50, 88), (10, 41)])]);
    brush.lit(&polygon(&[(29, 18), (50, 18), (35, 41), (10, 41)]));
    brush.lit(&polygon(&[(35, 41), (65, 41), (50, 18)]));
    brush.shaded(&polygon(&[(65, 41), (90, 41), (50, 88)]));
}

fn heart(brush: &mut Brush<'_, '_>) {
    let tip = Path::start(at(13, 48)).curve_to(at(22, 66), at(50, 86)).curve_to(at(78, 66), at(87, 48));
    brush.body(&[oval(32, 38, 43, 43), oval(68, 38, 43, 43), tip.line_to(at(50, 36)).close()]);
    brush.lit(&oval(28, 33, 16, 13));
}

fn key(brush: &mut Brush<'_, '_>) {
    let blade = [line(&[(44, 44), (82, 82)]), line(&[(80, 80), (87, 66)]), line(&[(65, 65), (73, 54)])];
    brush.lines(&[&[oval(33, 33, 33, 33)], &blade[..]].concat(), 0.12);
    brush.lit(&oval(22, 22, 8, 8));
}

fn shield(brush: &mut Brush<'_, '_>) {
    let half = |side: i8| {
        let edge = Path::start(at(50, 10)).curve_to(at(50 + 16 * side, 21), at(50 + 33 * side, 21));
        edge.curve_to(at(50 + 38 * side, 72), at(50, 90)).close()
    };
    brush.body(&[half(-1), half(1)]);
    brush.lit(&half(-1));
}

fn skull(brush: &mut Brush<'_, '_>) {
    brush.body(&[oval(50, 42, 72, 64), polygon(&[(31, 60), (69, 60), (67, 87), (33, 87)])]);
    for hollow in [oval(35, 47, 20, 22), oval(65, 47, 20, 22), polygon(&[(50, 56), (56, 67), (44, 67)])] {
        brush.canvas.fill(&hollow, INK);
    }
    for x in [44, 56] {
        brush.canvas.stroke(&line(&[(x, 76), (x, 87)]), 0.04, INK);
    }
}

fn snail(brush: &mut Brush<'_, '_>) {
    brush.lines(&[line(&[(79, 46), (73, 27)]), line(&[(81, 46), (89, 28)])], 0.035);
    brush.lines(&[Path::start(at(14, 76)).line_to(at(64, 76)).curve_to(at(80, 76), at(80, 48))], 0.14);
    brush.body(&[oval(40, 47, 50, 50)]);
    let coil =
        (0..28u8).map(f32::from).map(|step| at(40, 47) + Point::polar(step * 0.35, 0.02 + step * 0.006));
    brush.canvas.stroke(&coil.fold(Path::start(at(42, 47)), Path::line_to), 0.055, brush.color.mix(INK, 0.6));
}

fn star(brush: &mut Brush<'_, '_>) {
    let center = at(50, 54);
    let corner = |index: u8| {
        center
            + Point::polar(
                f32::from(index) * PI / 5.0 - FRAC_PI_2,
                if index.is_multiple_of(2) { 0.43 } else { 0.2 },
            )
    };
    brush.body(&[Path::polygon((0..10).map(corner))]);
    (0..5).for_each(|ray| brush.lit(&Path::polygon([center, corner(2 * ray), corner(2 * ray + 9)])));
}

fn swap(brush: &mut Brush<'_, '_>) {
    let right = polygon(&[(14, 25), (62, 25), (62, 12), (89, 32), (62, 51), (62, 38), (14, 38)]);
    let left = polygon(&[(86, 62), (38, 62), (38, 49), (11, 68), (38, 88), (38, 75), (86, 75)]);
    brush.body(&[right, left.clone()]);
    brush.lit(&left);
}

fn turn(brush: &mut Brush<'_, '_>) {
    let bend = Path::start(at(23, 82)).line_to(at(23, 42)).curve_to(at(23, 18), at(46, 18));
    let bend = bend.curve_to(at(69, 18), at(69, 42)).line_to(at(69, 58));
    let head = polygon(&[(49, 56), (89, 56), (69, 85)]);
    brush.canvas.stroke(&head, 2.0 * OUTLINE, INK);
    brush.lines(&[bend], 0.15);
    brush.lit(&head);
}

impl Icon {
    /// The one of this name.
    pub fn named(name: &str) -> Option<Self> {
        named(name)
    }

    pub(super) fn draw(self, place: Rect, tint: Color, canvas: &mut Canvas<'_>) {
        canvas.sprite((self, tint), place, |it| self.paint(tint, it));
    }
}

pub(super) fn named<T: DeserializeOwned>(name: &str) -> Option<T> {
    T::deserialize(IntoDeserializer::<value::Error>::into_deserializer(name)).ok()
}
