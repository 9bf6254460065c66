//! A frame: the cached picture, then whatever moves.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use cabinet_sdk::{Canvas, Color, Figure, Font, Layer, Look, Point, Seat};

use crate::Cervi;
use crate::worm::{Fate, Worm};

const SHADOW: Color = Color::hex(0x070912);
const BURST_TICKS: f32 = 55.0;
const SPARKS: u8 = 12;

pub fn draw(game: &Cervi, look: Look<'_>, canvas: &mut Canvas<'_>) {
    if canvas.pixels().is_empty() {
        return;
    }
    if look.layer != Some(Layer::Labels) {
        crate::picture::show(game, look.layer, canvas);
    }
    // Markers stay legible when a large field is shrunk to fit.
    let size = (1.0 / canvas.scale()).clamp(1.0, 4.0);
    for (seat, worm) in Seat::all().zip(&game.worms) {
        let marker = Marker::new(seat, game.teams.color(seat), worm, size);
        match worm.fate {
            Fate::Alive if look.layer == Some(Layer::Labels) => marker.number(canvas, 1.0),
            _ if !look.shows(Layer::Pieces) => {}
            Fate::Alive => {
                if game.ticks == 0 {
                    marker.arrow(canvas);
                }
                if !look.skinned.contains(&seat) {
                    marker.head(canvas, worm.pen_down);
                }
                if look.shows(Layer::Labels) {
                    marker.number(canvas, 1.0);
                }
            }
            Fate::Crashed { tick } => {
                marker.burst(canvas, game.ticks.saturating_sub(tick) as f32 / BURST_TICKS);
                marker.cross(canvas);
                marker.number(canvas, 0.6);
            }
            Fate::Left => {}
        }
    }
}

pub fn figures(game: &Cervi) -> Vec<Figure> {
    let living = Seat::all().zip(&game.worms).filter(|(_, worm)| worm.is_alive());
    let facing = |worm: &Worm| Point::polar(worm.head.heading.angle() as f32, 1.0);
    living.map(|(seat, worm)| Figure::new(seat, worm.head.position.to_point(), facing(worm))).collect()
}

/// What is drawn at a worm's head.
struct Marker {
    seat: Seat,
    at: Point,
    angle: f32,
    color: Color,
    size: f32,
}

impl Marker {
    fn new(seat: Seat, color: Color, worm: &Worm, size: f32) -> Self {
        let (at, angle) = (worm.head.position.to_point(), worm.head.heading.angle() as f32);
        Self { seat, at, angle, color, size }
    }

    /// The point at this distance from the head, `turn` radians from the heading.
    fn out(&self, turn: f32, distance: f32) -> Point {
        self.at + Point::polar(self.angle + turn, distance * self.size)
    }

    fn head(&self, canvas: &mut Canvas<'_>, pen_down: bool) {
        canvas.glow(self.at, 15.0 * self.size, self.color.faded(0.7));
        canvas.circle(self.at, 3.0 * self.size, self.color);
        canvas.circle(self.at, 1.8 * self.size, if pen_down { Color::WHITE } else { SHADOW });
    }

    fn arrow(&self, canvas: &mut Canvas<'_>) {
        for from in [self.out(0.0, 8.0), self.out(-0.24, 21.0), self.out(0.24, 21.0)] {
            canvas.line(from, self.out(0.0, 27.0), 1.8 * self.size, self.color);
        }
    }

    fn number(&self, canvas: &mut Canvas<'_>, opacity: f32) {
        let (radius, room) = (6.0 * self.size, canvas.area().inset(7.0 * self.size));
        let beside = self.out(-FRAC_PI_2 - 0.5, 14.0);
        let at = Point::new(beside.x.max(room.x).min(room.right()), beside.y.max(room.y).min(room.bottom()));
        let ink = self.color.mix(Color::WHITE, 0.35).faded(opacity);
        canvas.circle(at, radius, SHADOW.faded(0.7));
        canvas.text(&self.seat.to_string(), at, Font::sized(10.0 * self.size).centered(), ink);
    }

    fn cross(&self, canvas: &mut Canvas<'_>) {
        for (width, color) in [(4.2, SHADOW), (1.8, self.color.mix(Color::WHITE, 0.55))] {
            for turn in [FRAC_PI_4, -FRAC_PI_4] {
                canvas.line(self.out(turn, -5.0), self.out(turn, 5.0), width * self.size, color);
            }
        }
    }

    /// `age` runs from 0 to 1. The round's last crash stays at 0, so that is a burst already.
    fn burst(&self, canvas: &mut Canvas<'_>, age: f32) {
        if age >= 1.0 {
            return;
        }
        let (fade, hot) = (1.0 - age, self.color.mix(Color::WHITE, 0.5));
        let reach = 13.0 + 24.0 * (1.0 - fade * fade);
        canvas.glow(self.at, 26.0 * self.size, hot.faded(0.8 * fade));
        canvas.ring(self.at, 0.7 * reach * self.size, self.size, self.color.faded(0.6 * fade));
        for spark in 0..SPARKS {
            let turn = TAU * f32::from(spark) / f32::from(SPARKS);
            let far = if spark % 2 == 0 { 1.3 * reach } else { reach };
            canvas.line(
                self.out(turn, far - 5.0 * fade),
                self.out(turn, far),
                1.3 * self.size,
                hot.faded(fade),
            );
        }
    }
}
