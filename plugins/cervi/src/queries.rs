//! Native help for bots, read from the bitfield.

use std::ops::RangeInclusive;

use cabinet_sdk::{Cost, Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::field::{Cell, Field};
use crate::survival::survival;
use crate::territory::{Territory, territory};
use crate::worm::{PAST_HEAD, Steer, Vector, Worm};

const MAX_RAYS: usize = 360;
/// Longer than the diagonal of any field.
const MAX_RANGE: f64 = 6000.0;
const MAX_TICKS: f64 = 10_000.0;
const MAX_ROOM: f64 = 2_000_000.0;
/// Half the side of a territory's squares. The field can't be asked about larger ones.
const REACHES: RangeInclusive<f64> = 2.0..=28.0;
/// Bounds the time of one query.
const MAX_SQUARES: f64 = 100_000.0;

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
    /// The `pixels` that each seat can reach before any other, and whether this one's lie `alone`.
    Territory {
        /// The side of the empty squares that are counted, from 4 to 56 pixels; 10 if absent.
        grain: Option<f64>,
    },
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Answer {
    Distances(Vec<f64>),
    Count(u32),
    Territory(Territory),
}

impl Query {
    pub(crate) fn answer(
        self,
        worms: &[Worm],
        asker: usize,
        field: &Field,
        cost: &mut Cost,
    ) -> Result<Answer> {
        let worm = &worms[asker];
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
            Self::Territory { grain } => {
                let (width, height) = field.size();
                let finest = (f64::from(width * height) / MAX_SQUARES).sqrt();
                let reach = amount("grain", grain.unwrap_or(10.0), MAX_RANGE)?.max(finest) / 2.0;
                let grain = 2 * reach.ceil().clamp(*REACHES.start(), *REACHES.end()) as i32;
                Ok(Answer::Territory(territory(worms, asker, field, grain, cost)))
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
