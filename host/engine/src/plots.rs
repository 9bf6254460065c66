//! The numbers that scripts `plot`, tick by tick. They are for people: no view and no state holds them.

mod chart;
mod sheet;

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use cabinet_sdk::Seat;
use serde::{Deserialize, Serialize};

pub use self::chart::Chart;
pub(crate) use self::sheet::PlotSheet;
use crate::wording::one_line;

const LONGEST_NAME: usize = 40;
/// Sums of squares still have to be finite.
const LARGEST: f64 = 1e100;
/// For each seat, and for the mods and the game together.
const MOST_NAMES: usize = 32;
/// In one think, or one call of a game.
const MOST_AT_ONCE: usize = 64;
/// Beyond this a round keeps every other point for its chart. Files get them all.
const MOST_KEPT: usize = 1 << 20;

/// One call of `plot`. Replays store it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading(pub String, pub f64);

impl Reading {
    /// Refuses what no chart could show.
    pub fn new(name: String, value: f64) -> Result<Self> {
        let is_fit = !name.is_empty() && one_line(&name, LONGEST_NAME) == name;
        ensure!(is_fit, "a plot's name is one line of 1 to {LONGEST_NAME} characters");
        ensure!(
            value.abs() <= LARGEST,
            "the plot '{name}' takes a number within ±{LARGEST:e}, not {value:e}"
        );
        Ok(Self(name, value))
    }

    /// Adds it to those that wait for the end of a call.
    pub fn add_to(self, readings: &mut Vec<Self>) -> Result<()> {
        ensure!(readings.len() < MOST_AT_ONCE, "the limit is {MOST_AT_ONCE} points at one tick");
        readings.push(self);
        Ok(())
    }
}

/// A whole number has no fraction there.
pub fn as_json(value: f64) -> serde_json::Value {
    if value as i64 as f64 == value { (value as i64).into() } else { value.into() }
}

/// A round's plots.
#[derive(Clone, Debug, Default)]
pub struct Plots {
    /// By the bot's seat, or none for a mod or the game; then in the order of their first points.
    by_seat: BTreeMap<Option<Seat>, Vec<Plot>>,
    points: usize,
}

/// One name's points.
#[derive(Clone, Debug)]
pub struct Plot {
    /// The bot's, or none for a mod or the game.
    pub seat: Option<Seat>,
    /// What the script calls it.
    pub name: String,
    /// Ticks and values, in order. There is at least one.
    pub points: Vec<(u64, f64)>,
}

impl Plots {
    /// The mods' and the game's come first.
    pub fn iter(&self) -> impl Iterator<Item = &Plot> {
        self.by_seat.values().flatten()
    }

    pub(crate) fn add(
        &mut self,
        tick: u64,
        seat: Option<Seat>,
        Reading(name, value): &Reading,
    ) -> Result<()> {
        let own = self.by_seat.entry(seat).or_default();
        let index = own.iter().position(|plot| plot.name == *name).unwrap_or(own.len());
        if index == own.len() {
            ensure!(
                index < MOST_NAMES,
                "the limit is {MOST_NAMES} plots in a round, and '{name}' is one more"
            );
            own.push(Plot { seat, name: name.clone(), points: Vec::new() });
        }
        own[index].points.push((tick, *value));
        self.points += 1;
        if self.points > MOST_KEPT {
            self.thin_out();
        }
        Ok(())
    }

    /// Each keeps its last point.
    fn thin_out(&mut self) {
        for Plot { points, .. } in self.by_seat.values_mut().flatten() {
            let mut left = points.len();
            points.retain(|_| {
                left -= 1;
                left.is_multiple_of(2)
            });
        }
        self.points = self.iter().map(|plot| plot.points.len()).sum();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_endless_round_keeps_few_points_and_always_the_last() {
        let mut plots = Plots::default();
        for tick in 0..=MOST_KEPT as u64 {
            plots.add(tick, None, &Reading("x".into(), tick as f64)).unwrap();
        }
        let points = &plots.iter().next().unwrap().points;
        assert_eq!((points.len(), points.last()), (MOST_KEPT / 2 + 1, Some(&(1 << 20, MOST_KEPT as f64))));
    }
}
