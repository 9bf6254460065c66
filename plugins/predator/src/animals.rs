//! The cat and the mouse, seen from above.

use cabinet_sdk::grid::Direction;
use cabinet_sdk::{Canvas, Color, Path, Point, Rect};

use crate::piece::Side;

const INK: Color = Color::hex(0x1b1826);
const PINK: Color = Color::hex(0xff9fb4);
const CAT_EYE: Color = Color::hex(0xeaffb8);
const WHISKER: Color = Color::WHITE.faded(0.85);
const OUTLINE: f32 = 0.02;
const BOTH_SIDES: [f32; 2] = [-1.0, 1.0];

/// Paints an animal over the square from (0, 0) to (1, 1).
pub fn paint(side: Side, fur: Color, facing: Direction, canvas: &mut Canvas<'_>) {
    let (x, y) = facing.offset();
    let mut brush = Brush { canvas, middle: Rect::UNIT.center(), ahead: Point::new(x as f32, y as f32) };
    match side {
        Side::Predator => {
            cat_body(&mut brush, fur);
            // The head leads the way but stays upright: upside down, a face is hard to read.
            brush.middle = brush.middle + (0.13 * brush.ahead.x, 0.17 * (brush.ahead.y - 1.0));
            brush.ahead = Point::new(0.0, 1.0);
            cat_head(&mut brush, fur);
        }
        Side::Prey => mouse(&mut brush, fur),
    }
}

fn cat_body(brush: &mut Brush<'_, '_>, fur: Color) {
    let tail = [(0.0, -0.3), (0.12, -0.52), (0.33, -0.33)];
    brush.curve(tail, 0.085 + 2.0 * OUTLINE, INK);
    brush.curve(tail, 0.085, fur);
    for side in BOTH_SIDES {
        brush.blob((0.17 * side, -0.24), (0.055, 0.07), fur.mix(Color::WHITE, 0.7));
    }
    brush.blob((0.0, -0.12), (0.18, 0.25), fur);
    for along in [-0.28, -0.2, -0.12] {
        brush.curve([(-0.09, along), (0.0, along - 0.04), (0.09, along)], 0.035, fur.mix(INK, 0.35));
    }
}

fn cat_head(brush: &mut Brush<'_, '_>, fur: Color) {
    for side in BOTH_SIDES {
        let ear = brush.polygon([(0.06 * side, 0.04), (0.29 * side, -0.13), (0.27 * side, 0.18)]);
        brush.canvas.stroke(&ear, 2.0 * OUTLINE, INK);
        brush.canvas.fill(&ear, fur);
        let lining = brush.polygon([(0.14 * side, 0.04), (0.26 * side, -0.06), (0.245 * side, 0.12)]);
        brush.canvas.fill(&lining, PINK);
    }
    brush.blob((0.0, 0.22), (0.27, 0.215), fur);
    for side in BOTH_SIDES {
        brush.oval((0.045 * side, 0.335), (0.07, 0.055), fur.mix(Color::WHITE, 0.8));
        brush.blob((0.115 * side, 0.2), (0.05, 0.055), CAT_EYE);
        brush.oval((0.11 * side, 0.205), (0.022, 0.048), INK);
        brush.whiskers(side, (0.14, 0.32), 0.22);
    }
    let nose = brush.polygon([(-0.04, 0.28), (0.04, 0.28), (0.0, 0.33)]);
    brush.canvas.fill(&nose, PINK.mix(INK, 0.3));
}

fn mouse(brush: &mut Brush<'_, '_>, fur: Color) {
    brush.curve([(0.0, -0.22), (-0.02, -0.42), (-0.14, -0.39)], 0.035, PINK);
    brush.curve([(-0.14, -0.39), (-0.27, -0.35), (-0.29, -0.46)], 0.028, PINK);
    for side in BOTH_SIDES {
        brush.blob((0.15 * side, -0.17), (0.04, 0.035), PINK);
    }
    brush.blob((0.0, -0.06), (0.155, 0.2), fur);
    for side in BOTH_SIDES {
        brush.blob((0.17 * side, 0.07), (0.105, 0.105), fur);
        brush.oval((0.175 * side, 0.07), (0.068, 0.068), PINK);
    }
    let head = Path::start(brush.at((0.0, 0.39)))
        .curve_to(brush.at((-0.25, 0.09)), brush.at((0.0, 0.06)))
        .curve_to(brush.at((0.25, 0.09)), brush.at((0.0, 0.39)));
    brush.canvas.stroke(&head, 2.0 * OUTLINE, INK);
    brush.canvas.fill(&head, fur.mix(Color::WHITE, 0.25));
    for side in BOTH_SIDES {
        brush.oval((0.052 * side, 0.21), (0.026, 0.03), INK);
        brush.whiskers(side, (0.05, 0.33), 0.17);
    }
    brush.blob((0.0, 0.385), (0.028, 0.028), PINK);
}

/// A place or a size in the animal's own terms: across its body, then towards its nose.
type Pair = (f32, f32);

struct Brush<'a, 'pixels> {
    canvas: &'a mut Canvas<'pixels>,
    middle: Point,
    ahead: Point,
}

impl Brush<'_, '_> {
    fn turned(&self, (across, along): Pair) -> Point {
        self.ahead * along + Point::new(self.ahead.y, -self.ahead.x) * across
    }

    fn at(&self, place: Pair) -> Point {
        self.middle + self.turned(place)
    }

    fn polygon(&self, corners: [Pair; 3]) -> Path {
        Path::polygon(corners.map(|corner| self.at(corner)))
    }

    fn oval(&mut self, center: Pair, radii: Pair, color: Color) {
        let size = self.turned(radii) * 2.0;
        self.canvas.fill(&Path::ellipse(Rect::around(self.at(center), size.x.abs(), size.y.abs())), color);
    }

    /// An oval with an outline.
    fn blob(&mut self, center: Pair, radii: Pair, color: Color) {
        self.oval(center, (radii.0 + OUTLINE, radii.1 + OUTLINE), INK);
        self.oval(center, radii, color);
    }

    fn curve(&mut self, [from, control, to]: [Pair; 3], width: f32, color: Color) {
        self.canvas.stroke(&Path::start(self.at(from)).curve_to(self.at(control), self.at(to)), width, color);
    }

    fn whiskers(&mut self, side: f32, (across, along): Pair, length: f32) {
        for spread in [-0.02, 0.07] {
            let tip = self.at(((across + length) * side, along + spread));
            self.canvas.stroke(&Path::start(self.at((across * side, along))).line_to(tip), 0.012, WHISKER);
        }
    }
}
