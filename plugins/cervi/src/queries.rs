//! Native help for bots, read from the bitfield.

use cabinet_sdk::{Cost, Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::field::{Cell, Field};
use crate::survival::survival;
use crate::worm::{Steer, Vector, Worm};

const MAX_RAYS: usize = 360;
/// Longer than the diagonal of any field.
const MAX_RANGE: f64 = 6000.0;
const MAX_TICKS: f64 = 10_000.0;
const MAX_ROOM: f64 = 2_000_000.0;
/// A worm's own head may cover anything nearer than this.
const PAST_HEAD: u32 = 3;

/// A question about the field. A number past its limit counts as the limit.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Query {
    /// The free distance from the head in each direction.
    Rays {
        /// Up to 360 angles, in radians clockwise from the heading.
        angles: Vec<f64>,
        /// How far to look, up to 6000 pixels; the whole field if absent.
        range: Option<f64>,
    },
    /// The ticks that the worm would live by turning and then going straight, if no other moved.
    Survival {
        /// Which way to turn; straight if absent.
        steer: Option<Steer>,
        /// How long to turn; all the time if absent.
        turn_ticks: Option<f64>,
        /// How long to look ahead, up to 10000 ticks; 100 if absent.
        ticks: Option<f64>,
    },
    /// The free pixels that can be reached from a point; from the worm's own head, those ahead of it.
    Room {
        /// The point's x; the head's if absent.
        x: Option<f64>,
        /// The point's y; the head's if absent.
        y: Option<f64>,
        /// Where to stop counting, up to 2000000; 10000 if absent.
        limit: Option<f64>,
    },
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Answer {
    Distances(Vec<f64>),
    Count(u32),
}

impl Query {
    pub(crate) fn answer(self, worm: &Worm, field: &Field, cost: &mut Cost) -> Result<Answer> {
        match self {
            Self::Rays { angles, range } => {
                ensure!(angles.len() <= MAX_RAYS, "rays takes at most {MAX_RAYS} angles");
                ensure!(angles.iter().all(|angle| angle.is_finite()), "angles must be finite numbers");
                let range = amount("range", range.unwrap_or(MAX_RANGE), MAX_RANGE)?;
                let distances = angles.into_iter().map(|angle| ray(worm, field, angle, range, cost));
                Ok(Answer::Distances(distances.collect()))
            }
            Self::Survival { steer, turn_ticks, ticks } => {
                let ticks = amount("ticks", ticks.unwrap_or(100.0), MAX_TICKS)?;
                let turn_ticks = amount("turn_ticks", turn_ticks.unwrap_or(ticks), ticks)?;
                let lived =
                    survival(*worm, field, steer.unwrap_or_default(), turn_ticks as u32, ticks as u32);
                cost.add(4 * (lived as usize + 1));
                Ok(Answer::Count(lived))
            }
            Self::Room { x, y, limit } => {
                let point =
                    Vector { x: x.unwrap_or(worm.head.position.x), y: y.unwrap_or(worm.head.position.y) };
                ensure!(point.x.is_finite() && point.y.is_finite(), "x and y must be finite numbers");
                let [x, y] = [point.x, point.y].map(|value| value.clamp(-MAX_RANGE, MAX_RANGE));
                let point = Vector { x, y };
                let limit = amount("limit", limit.unwrap_or(10_000.0), MAX_ROOM)?;
                let ahead = worm.head.position.moved(worm.head.heading, PAST_HEAD.into());
                let start = if point.cell() == worm.head.cell { ahead } else { point };
                Ok(Answer::Count(room(field, start.cell(), limit as u32, cost)))
            }
        }
    }
}

fn amount(name: &str, value: f64, max: f64) -> Result<f64> {
    ensure!(value >= 0.0, "{name} must be 0 or more, not {value}");
    Ok(value.min(max))
}

fn ray(worm: &Worm, field: &Field, angle: f64, range: f64, cost: &mut Cost) -> f64 {
    let direction = worm.head.heading.rotated(Vector::towards(angle));
    let is_blocked =
        |distance: &u32| field.is_set(worm.head.position.moved(direction, (*distance).into()).cell());
    let distance = (PAST_HEAD..range as u32 + 1).find(is_blocked).map_or(range, f64::from);
    cost.add(8 + distance as usize / 3);
    distance
}

fn room(field: &Field, start: Cell, limit: u32, cost: &mut Cost) -> u32 {
    if field.is_set(start) {
        return 0;
    }
    let (mut seen, mut pending, mut area) = (field.clone(), vec![start], 0);
    seen.set(start);
    while area < limit
        && let Some(cell) = pending.pop()
    {
        area += 1;
        for neighbour in cell.neighbours() {
            if !seen.is_set(neighbour) {
                seen.set(neighbour);
                pending.push(neighbour);
            }
        }
    }
    let (width, height) = field.size();
    let copying = (width * height) as usize / 1024;
    cost.add(copying + area as usize / 2);
    area
}
