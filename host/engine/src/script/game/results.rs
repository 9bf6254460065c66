//! What a game's functions return, as the host's own types.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use cabinet_sdk::description::Arrays;
use cabinet_sdk::{Color, Observation, Places, Point, Seat, Status};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::script::data::worded;
use crate::sprite::color_of;
use crate::wording::{one_line, unknown};

const MOST_BADGES: usize = 16;

/// Each seat needs a place, unless it is empty.
pub fn places(returned: &Value, is_taken: &[bool]) -> Result<Places> {
    if returned == "lost" {
        return Ok(Places::lost(is_taken.len()));
    }
    let mut places = vec![None; is_taken.len()];
    let given =
        numbered(returned).context("it must return a place for each seat, such as { 2, 1 }, or nil")?;
    for (index, place) in given {
        let whole = place.as_f64().filter(|place| *place >= 1.0 && f64::from(*place as u32) == *place);
        let whole = whole.with_context(|| format!("a place is a whole number from 1, not {place}"))?;
        let seats = is_taken.len();
        ensure!(
            whole as usize <= seats.max(2),
            "with {seats} seats there is no place {whole}; is it a score?"
        );
        *places.get_mut(index).with_context(|| format!("there is no seat {}", index + 1))? =
            Some(whole as u32);
    }
    match places.iter().zip(is_taken).position(|(place, &is_taken)| is_taken && place.is_none()) {
        Some(index) => bail!("it gave no place to seat {}", index + 1),
        None => Ok(Places(places)),
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WrittenStatus {
    alive: Option<bool>,
    out: bool,
    color: Option<i64>,
    position: Option<Point>,
    badges: Value,
    side: Option<String>,
    team: Option<u8>,
}

/// What is left out is as in `usual`.
pub fn status(returned: Value, mut usual: Status, sides: &[String]) -> Result<Status> {
    ensure!(
        returned.is_object() || returned == json!([]),
        "it must return a table, such as {{ alive = true }}"
    );
    let written: WrittenStatus = worded(returned)?;
    usual.alive = written.alive.unwrap_or(usual.alive);
    usual.color = written.color.map_or(Some(usual.color), color_of).context("color must be 0xRRGGBB")?;
    if let Some(side) = written.side.as_ref().filter(|side| !sides.contains(side)) {
        return Err(unknown("side", side, sides));
    }
    usual.team = written.side.as_ref().map(|_| written.team.unwrap_or(0));
    (usual.out, usual.position, usual.side) = (written.out && !usual.alive, written.position, written.side);
    let badges: Option<BTreeMap<String, f64>> = worded(written.badges).context("badges")?;
    ensure!(badges.iter().flatten().count() <= MOST_BADGES, "a seat's limit is {MOST_BADGES} badges");
    Ok(badges
        .into_iter()
        .flatten()
        .fold(usual, |status, (name, count)| status.with_badge(&one_line(&name, 40), count as u32)))
}

pub fn usual_status(seat: Seat, color: Color, places: Option<&Places>) -> Status {
    let has_lost = places.is_some_and(|places| places.0.get(seat.index()) != Some(&Some(1)));
    Status::new(!has_lost, color)
}

/// The tables that `observe` is given to fill.
pub fn blank_arrays(layout: &Arrays) -> Value {
    let rows = vec![json!([]); layout.height.into()];
    let planes: Value = layout.planes.iter().map(|(name, _)| (name, json!(rows))).collect();
    json!({ "planes": planes, "rays": layout.rays.iter().map(|name| (name, json!([]))).collect::<Value>(), "vector": {} })
}

pub fn fill_arrays(filled: &Value, layout: &Arrays, into: Observation<'_>) -> Result<()> {
    let (width, height, rays) =
        (usize::from(layout.width), usize::from(layout.height), usize::from(layout.ray_count));
    for ((name, greatest), plane) in layout.planes.iter().zip(into.planes.chunks_mut((width * height).max(1)))
    {
        let byte = |number: f64| (0.0..=f64::from(*greatest)).contains(&number).then_some(number as u8);
        for (row, cells) in numbered(&filled["planes"][name]).unwrap_or_default() {
            let place = plane.get_mut(row.saturating_mul(width)..).and_then(|rest| rest.get_mut(..width));
            let filled = place.context("it has no such row").and_then(|place| fill(cells, place, byte));
            filled.with_context(|| {
                format!("row {} of the plane '{name}', whose values are 0 to {greatest}", row + 1)
            })?;
        }
    }
    let float = |number: f64| Some(number.clamp(-1.0, 1.0) as f32);
    for (name, place) in layout.rays.iter().zip(into.rays.chunks_mut(rays.max(1))) {
        fill(&filled["rays"][name], place, float).with_context(|| format!("the rays '{name}'"))?;
    }
    for (name, value) in filled["vector"].as_object().into_iter().flatten() {
        let index = layout.vector.iter().position(|known| known == name);
        let place =
            &mut into.vector[index.ok_or_else(|| unknown("part of the vector", name, &layout.vector))?];
        *place =
            number(value).and_then(float).with_context(|| format!("{name} must be a number, not {value}"))?;
    }
    ensure!(filled["vector"].as_array().is_none_or(Vec::is_empty), "the vector is filled by name");
    Ok(())
}

fn fill<T>(list: &Value, into: &mut [T], convert: impl Fn(f64) -> Option<T>) -> Result<()> {
    for (index, value) in numbered(list).context("it must be a list, which counts from 1")? {
        let place = into.get_mut(index).with_context(|| format!("it has no place {}", index + 1))?;
        *place = number(value).and_then(&convert).with_context(|| format!("it can't hold {value}"))?;
    }
    Ok(())
}

fn number(value: &Value) -> Option<f64> {
    value.as_f64().or(value.as_bool().map(f64::from))
}

/// The entries of a list that may have gaps, by index from 0.
fn numbered(list: &Value) -> Option<Vec<(usize, &Value)>> {
    match list {
        Value::Array(items) => Some(items.iter().enumerate().collect()),
        Value::Object(items) => {
            items.iter().map(|(key, item)| Some((key.parse::<usize>().ok()?.checked_sub(1)?, item))).collect()
        }
        _ => None,
    }
}
