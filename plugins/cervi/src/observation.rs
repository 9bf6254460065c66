//! What an agent is shown: a fan of rays from its head, and its own state.

use std::sync::LazyLock;

use cabinet_sdk::{Layout, Observation, Seat, SeenMark};

use crate::Cervi;
use crate::rules::MAX_SPEED;
use crate::worm::{PAST_HEAD, Vector, WIDEST_RADIUS, Worm};

const RAYS: usize = 13;
const DEGREES_APART: f64 = 20.0;
/// In pixels.
const RANGE: f64 = 128.0;

pub const LAYOUT: Layout = Layout {
    rays: &["obstacle", "enemy", "mark"],
    ray_count: RAYS as u16,
    vector: &[
        "x",
        "y",
        "heading_x",
        "heading_y",
        "speed",
        "radius",
        "pen_down",
        "enemies_left",
        "time_gone",
        "mark_ahead",
        "mark_right",
    ],
    ..Layout::DEFAULT
};

/// From left to right, for a worm that heads along the x axis.
static FAN: LazyLock<[Vector; RAYS]> = LazyLock::new(|| {
    std::array::from_fn(|ray| {
        Vector::towards(((ray as f64 - (RAYS / 2) as f64) * DEGREES_APART).to_radians())
    })
});

pub fn observe(game: &Cervi, seat: Seat, me: &Worm, marks: &[SeenMark], into: Observation<'_>) {
    let [obstacles, enemies, marked] = into.rays.as_chunks_mut::<RAYS>().0 else { return };
    let (fan, Vector { x, y }, heading) = (&*FAN, me.head.position, me.head.heading);
    // A trail is more than two pixels thick, whichever way it is crossed.
    let stride = if game.arena.walls.iter().any(|wall| wall.is_thin()) { 1.0 } else { 2.0 };
    let (map, most) = (game.field.ray_map(), (RANGE / stride) as u32);
    for (nearness, ray) in obstacles.iter_mut().zip(fan) {
        let way = heading.rotated(*ray);
        let start = me.head.position.moved(way, PAST_HEAD.into());
        let free = map.free_steps((start.x, start.y), (way.x * stride, way.y * stride), stride as u32, most);
        *nearness = 1.0 - free as f32 / most as f32;
    }

    let backwards = Vector { x: heading.x, y: -heading.y };
    let seen_at = |place: Vector| Vector { x: place.x - x, y: place.y - y }.rotated(backwards);
    let mut enemies_left = 0_u8;
    for (other, worm) in Seat::all().zip(&game.worms) {
        if worm.is_alive() && !game.teams.are_together(seat, other) {
            enemies_left += 1;
            show(enemies, fan, seen_at(worm.head.position));
        }
    }
    let places = marks.iter().map(|mark| seen_at(Vector { x: mark.x.into(), y: mark.y.into() }));
    places.clone().for_each(|place| show(marked, fan, place));
    let mark = places.min_by(|one, other| length(*one).total_cmp(&length(*other))).unwrap_or_default();

    let vector = [
        x / f64::from(game.arena.width),
        y / f64::from(game.arena.height),
        heading.x,
        heading.y,
        me.speed / MAX_SPEED,
        me.turning_radius() / WIDEST_RADIUS,
        u8::from(me.pen_down).into(),
        f64::from(enemies_left) / (game.worms.len() - 1) as f64,
        game.time_limit.map_or(0.0, |limit| f64::from(game.ticks) / f64::from(limit)),
        mark.x / length(mark).max(RANGE),
        mark.y / length(mark).max(RANGE),
    ];
    into.vector.copy_from_slice(&vector.map(|value| value.clamp(-1.0, 1.0) as f32));
}

/// A point shows on the ray that passes nearest to it, whatever lies between.
fn show(row: &mut [f32; RAYS], fan: &[Vector; RAYS], place: Vector) {
    let nearness = 1.0 - length(place) / RANGE;
    if nearness > 0.0 {
        // The fan is the same on both sides, so only the right half is searched.
        let along = |ray: &Vector| ray.x * place.x + ray.y * place.y.abs();
        let aside = fan[RAYS / 2..].windows(2).filter(|pair| along(&pair[1]) > along(&pair[0])).count();
        let ray = if place.y > 0.0 { RAYS / 2 + aside } else { RAYS / 2 - aside };
        row[ray] = row[ray].max(nearness as f32);
    }
}

fn length(Vector { x, y }: Vector) -> f64 {
    (x * x + y * y).sqrt()
}
