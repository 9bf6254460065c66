//! The players: small demolition robots with a visor, and their seat's number on the belly.

use std::f32::consts::TAU;

use cabinet_sdk::grid::Direction;
use cabinet_sdk::{Canvas, Color, Font, Path, Point, Rect, Seat};

use super::{INK, SHADOW, darker, lighter, outlined, oval, pill, star};

const VISOR: Color = Color::hex(0x1c2038);
const STEEL: Color = Color::hex(0xdfe5f2);
const SICK: Color = Color::hex(0x7a2bb8);
const SHIELD: Color = Color::hex(0x8ff4ff);

/// The poses in a walk cycle. A robot at rest has pose 0.
pub const POSES: u8 = 8;

/// What the visor shows.
#[derive(Clone, Copy, Hash, PartialEq, Eq)]
pub enum Mood {
    Fine,
    Cursed,
    Burnt,
}

#[derive(Clone, Copy, Hash)]
pub struct Robot {
    pub seat: Seat,
    pub color: Color,
    pub facing: Direction,
    pub pose: u8,
    pub mood: Mood,
}

impl Robot {
    pub fn paint(self, canvas: &mut Canvas<'_>) {
        let stride = Point::polar(TAU * f32::from(self.pose) / f32::from(POSES), 1.0).y;
        let lift = 0.025 * stride.abs();
        canvas.fill(&oval((0.5, 0.89), 0.58, 0.17), SHADOW);
        self.paint_limbs(stride, lift, canvas);
        self.paint_body(lift, canvas);
        self.paint_head(Point::new(0.5, 0.35 - lift), canvas);
    }

    fn color(self) -> Color {
        if self.mood == Mood::Burnt { darker(self.color, 0.6) } else { self.color }
    }

    /// -1 when facing left, 1 when facing right, and otherwise 0.
    fn turn(self) -> f32 {
        self.facing.offset().0 as f32
    }

    fn paint_limbs(self, stride: f32, lift: f32, canvas: &mut Canvas<'_>) {
        for side in [-1.0, 1.0] {
            let swing = stride * side;
            let (foot, hand) = if self.turn() == 0.0 {
                ((0.5 + 0.11 * side, 0.87 + 0.04 * swing), (0.5 + 0.245 * side, 0.67 - 0.05 * swing))
            } else {
                let foot = (0.5 + 0.03 * (self.turn() + side) + 0.13 * swing, 0.88 - lift);
                (foot, (0.5 + side * (0.17 + 0.07 * stride.abs()), 0.69 - 0.04 * swing))
            };
            outlined(&oval(foot, 0.18, 0.11), darker(self.color(), 0.35), canvas);
            outlined(&oval(hand, 0.11, 0.12), STEEL, canvas);
        }
    }

    fn paint_body(self, lift: f32, canvas: &mut Canvas<'_>) {
        let center = Point::new(0.5, 0.69 - lift);
        outlined(&pill(Rect::around(center, 0.37, 0.3), 0.12), darker(self.color(), 0.15), canvas);
        let badge = center + (0.025 * self.turn(), 0.015);
        canvas.circle(badge, 0.122, Color::WHITE);
        canvas.text(&self.seat.to_string(), badge, Font::sized(0.23).centered(), INK);
    }

    fn paint_head(self, center: Point, canvas: &mut Canvas<'_>) {
        let color = self.color();
        for side in [-1.0, 1.0].into_iter().filter(|_| self.turn() == 0.0) {
            outlined(&pill(Rect::around(center + (0.28 * side, 0.03), 0.09, 0.15), 0.035), STEEL, canvas);
        }
        let lamp = Rect::around(center + (-0.03 * self.turn(), -0.22), 0.14, 0.12);
        outlined(&pill(lamp, 0.055), Color::hex(0xffd23c), canvas);
        outlined(&pill(Rect::around(center, 0.54, 0.42), 0.19), darker(color, 0.22), canvas);
        canvas.fill(&pill(Rect::around(center + (-0.012, -0.022), 0.515, 0.375), 0.18), color);
        canvas.line(center + (-0.15, -0.14), center + (-0.05, -0.162), 0.036, lighter(color, 0.65));
        if self.facing == Direction::Up {
            for y in [0.0, 0.06, 0.12] {
                canvas.line(center + (-0.09, y), center + (0.09, y), 0.028, darker(color, 0.5));
            }
            return;
        }
        if self.turn() != 0.0 {
            outlined(&oval((center.x - 0.15 * self.turn(), center.y + 0.04), 0.09, 0.11), STEEL, canvas);
        }
        self.paint_visor(center + (0.115 * self.turn(), 0.035), canvas);
    }

    fn paint_visor(self, center: Point, canvas: &mut Canvas<'_>) {
        let width = if self.turn() == 0.0 { 0.42 } else { 0.31 };
        let glass = if self.mood == Mood::Cursed { SICK } else { VISOR };
        canvas.fill(&pill(Rect::around(center, width, 0.22), 0.1), glass);
        for side in [-1.0, 1.0] {
            let eye = center + (side * width * 0.21 + 0.015 * self.turn(), 0.0);
            match self.mood {
                Mood::Fine => canvas.line(eye + (0.0, -0.028), eye + (0.0, 0.028), 0.062, Color::WHITE),
                Mood::Cursed => canvas.ring(eye, 0.04, 0.026, Color::hex(0xd8ff6a)),
                Mood::Burnt => {
                    canvas.line(eye + (-0.04, -0.04), eye + (0.04, 0.04), 0.03, Color::WHITE);
                    canvas.line(eye + (-0.04, 0.04), eye + (0.04, -0.04), 0.03, Color::WHITE);
                }
            }
        }
    }
}

/// The bubble round a robot with a shield. It flares while it is taking a blast.
pub fn paint_bubble(flaring: bool, canvas: &mut Canvas<'_>) {
    canvas.circle((0.5, 0.5), 0.47, SHIELD.faded(if flaring { 0.55 } else { 0.16 }));
    canvas.ring((0.5, 0.5), 0.47, 0.028, SHIELD.faded(0.9));
    let gleam = Path::start((0.14, 0.33)).curve_to((0.2, 0.19), (0.33, 0.14));
    canvas.stroke(&gleam, 0.028, Color::WHITE.faded(0.85));
}

/// A robot bursting into smoke and sparks of its colour, `progress` of the way to nothing.
pub fn paint_burst(color: Color, progress: f32, canvas: &mut Canvas<'_>) {
    const PIECES: u8 = 7;
    let (spread, left) = (progress.sqrt(), 1.0 - progress);
    let angles = || (0..PIECES).map(|piece| TAU * f32::from(piece) / f32::from(PIECES));
    for (shade, size) in [(0x8d93a8, 0.16), (0xe4e8f2, 0.125)] {
        for angle in angles() {
            let at = Point::polar(angle, 0.08 + 0.18 * spread) + (0.5, 0.35 + size);
            canvas.circle(at, size * left, Color::hex(shade));
        }
    }
    for angle in angles() {
        let at = Point::polar(angle + 0.45, 0.14 + 0.3 * spread) + (0.5, 0.5);
        canvas.fill(&star((at.x, at.y), 4, 0.03 + 0.07 * left, 0.04 * left, angle + 4.0 * progress), color);
    }
}
