//! Where the worms start, and respawn.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use cabinet_sdk::{Error, Result, Rng, Seat, ensure};

use crate::field::Field;
use crate::rules::{Placing, Rules, Start};
use crate::worm::{Vector, Worm};

const MIN_BEARING_GAP: f64 = 0.4;
const MIN_DISTANCE: f64 = 50.0;
/// The free pixels all around a scattered worm, and those that it gets straight ahead.
const ELBOW_ROOM: i32 = 5;
const RUNWAY: i32 = 30;
const LAYOUTS_TRIED: usize = 300;
const SPOTS_TRIED: usize = 60;
/// For a respawn: the headings that are compared, and the free way beyond which all are as good.
const HEADINGS: u8 = 16;
const AMPLE_WAY: i32 = 200;

/// A position and an angle.
type Pose = (Vector, f64);

pub fn place(rules: &Rules, count: usize, field: &Field, rng: &mut Rng) -> Result<Vec<Worm>> {
    let Rules { min_speed, max_speed, .. } = *rules;
    ensure!(min_speed <= max_speed, "min_speed ({min_speed}) must not be above max_speed ({max_speed})");
    let mut speeds: Vec<f64> = (0..count).map(|_| rng.within(min_speed..max_speed)).collect();
    let poses = match (&rules.starts, rules.placing) {
        (Some(starts), _) => given(starts, &mut speeds)?,
        (None, Placing::LookAtCenter) => scattered(count, field, rng)?,
        (None, Placing::LookFromCenter) => star(&speeds, field, rng),
    };
    for (seat, (position, _)) in Seat::all().zip(&poses) {
        let (cell, (width, height)) = (position.cell(), field.size());
        let start = || format!("seat {seat} would start at ({:.0}, {:.0})", position.x, position.y);
        ensure!(field.contains(cell), "{}, but a field of {width}x{height} is too small for that", start());
        ensure!(!field.is_set(cell), "{}, inside a wall", start());
    }
    let worm = |((position, angle), speed)| Worm::new(position, angle, speed, rules.rotation_speed);
    Ok(poses.into_iter().zip(speeds).map(worm).collect())
}

/// The best of some random spots: clear all round, far from the living heads, and with a way out.
pub fn roomy_spot(worms: &[Worm], field: &Field, rng: &mut Rng) -> Vector {
    let (width, height) = field.size();
    let mut within = |extent: i32| rng.within(0.0..f64::from(extent - 1));
    let spots = (0..5 * SPOTS_TRIED).map(|_| Vector { x: within(width), y: within(height) });
    let merit = |&spot: &Vector| {
        let clearing =
            (0..=28).step_by(4).take_while(|&reach| field.is_clear_around(spot.cell(), reach)).count();
        let heads = worms.iter().filter(|worm| worm.is_alive()).map(|worm| worm.head.position.distance(spot));
        let gap = heads.fold(2.0 * MIN_DISTANCE, f64::min) as usize;
        (clearing > 0, (4 * clearing).min(gap / 3), free_way((spot, longest_way(spot, field)), field))
    };
    spots.max_by_key(merit).expect("some spots are tried")
}

/// The heading with the most room ahead, and of those the nearest to the centre's bearing.
pub fn longest_way(position: Vector, field: &Field) -> f64 {
    let inwards = center(field).moved(position, -1.0).angle();
    let turns = (0..HEADINGS).map(|n| f64::from(n.div_ceil(2)) * if n % 2 == 0 { 1.0 } else { -1.0 });
    let angles = turns.map(|turn| inwards + TAU * turn / f64::from(HEADINGS));
    angles.min_by_key(|&angle| -free_way((position, angle), field)).unwrap_or(inwards)
}

fn free_way((position, angle): Pose, field: &Field) -> i32 {
    let heading = Vector::towards(angle);
    let is_free = |distance: &i32| !field.is_set(position.moved(heading, (*distance).into()).cell());
    (1..=AMPLE_WAY).take_while(is_free).last().unwrap_or(0)
}

fn given(starts: &[Start], speeds: &mut [f64]) -> Result<Vec<Pose>> {
    let (found, needed) = (starts.len(), speeds.len());
    ensure!(found >= needed, "starts needs an entry for each of the {needed} seats, but has {found}");
    let pose = |(start, speed): (&Start, &mut f64)| {
        *speed = start.speed.unwrap_or(*speed);
        (Vector { x: start.x, y: start.y }, start.degrees.to_radians())
    };
    Ok(starts.iter().zip(speeds).map(pose).collect())
}

fn star(speeds: &[f64], field: &Field, rng: &mut Rng) -> Vec<Pose> {
    let count = speeds.len() as f64;
    let (gap, seconds) = (TAU / count, 0.0375 * (count + 2.0));
    let pose = |(index, speed): (usize, &f64)| {
        let angle = -FRAC_PI_2 + gap * (index as f64 + rng.within(-0.1..0.1));
        (center(field).moved(Vector::towards(angle), speed * seconds), angle)
    };
    speeds.iter().enumerate().map(pose).collect()
}

fn scattered(count: usize, field: &Field, rng: &mut Rng) -> Result<Vec<Pose>> {
    let mut poses = (0..LAYOUTS_TRIED).find_map(|_| try_layout(count, field, rng)).ok_or_else(|| {
        let (width, height) = field.size();
        Error::new(format!(
            "a field of {width}x{height} is too small, or too full of walls, to place {count} worms"
        ))
    })?;
    // The first to be placed have the freest choice, which must not favour a seat.
    rng.shuffle(&mut poses);
    Ok(poses)
}

fn try_layout(count: usize, field: &Field, rng: &mut Rng) -> Option<Vec<Pose>> {
    let mut poses = Vec::with_capacity(count);
    for _ in 0..count {
        let fits = |pose: &Pose| poses.iter().all(|other| are_apart(*pose, *other)) && is_clear(*pose, field);
        poses.push((0..SPOTS_TRIED).map(|_| facing_center(field, rng)).find(fits)?);
    }
    Some(poses)
}

fn facing_center(field: &Field, rng: &mut Rng) -> Pose {
    let (center, bearing) = (center(field), rng.within(0.0..TAU));
    let outwards = Vector::towards(bearing);
    let to_ellipse = 1.0 / libm::hypot(outwards.x / center.x, outwards.y / center.y);
    (center.moved(outwards, to_ellipse * rng.within(1.0 / 3.0..2.0 / 3.0)), bearing + PI)
}

fn are_apart((here, angle): Pose, (there, other_angle): Pose) -> bool {
    let gap = (angle - other_angle).abs();
    gap.min(TAU - gap) >= MIN_BEARING_GAP && here.distance(there) > MIN_DISTANCE
}

fn is_clear((position, angle): Pose, field: &Field) -> bool {
    let (cell, heading, near) = (position.cell(), Vector::towards(angle), -ELBOW_ROOM..=ELBOW_ROOM);
    let around = near.clone().flat_map(|dy| near.clone().map(move |dx| cell.offset(dx, dy)));
    let ahead = (0..=RUNWAY).map(|distance| position.moved(heading, distance.into()).cell());
    !around.chain(ahead).any(|cell| field.is_set(cell))
}

fn center(field: &Field) -> Vector {
    let (width, height) = field.size();
    Vector { x: f64::from(width) / 2.0, y: f64::from(height) / 2.0 }
}
