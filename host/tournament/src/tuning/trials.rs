//! How the tuned bot fares with each of some values.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use anyhow::Result;
use cabinet_sdk::description::RuleValues;
use serde::Serialize;

use crate::manifest::Results;
use crate::mean::{Mean, average, deviation};
use crate::outcome::{Outcome, RankBy};
use crate::runner::Runner;
use crate::schedule::Fixture;
use crate::series::Series;

/// What a gain is counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Measure {
    /// The share of the rivals that were beaten, with a draw as half.
    Wins,
    /// How soon a match was won, or how late it was lost.
    Speed,
    Score,
}

/// For each lap, its matches' mean. Those of one lap have one seed, so only laps are independent.
#[derive(Clone, Default)]
pub struct Record {
    wins: Vec<f64>,
    speed: Vec<f64>,
    score: Vec<f64>,
    ticks: Vec<f64>,
}

impl Record {
    pub fn of(&self, measure: Measure) -> &[f64] {
        match measure {
            Measure::Wins => &self.wins,
            Measure::Speed => &self.speed,
            Measure::Score => &self.score,
        }
    }

    /// As people are told it: a percentage, ticks or points.
    pub fn shown(&self, measure: Measure) -> Vec<f64> {
        match measure {
            Measure::Wins => self.wins.iter().map(|share| 100.0 * share).collect(),
            Measure::Speed => self.ticks.clone(),
            Measure::Score => self.score.clone(),
        }
    }

    /// Over another record of the same laps, in the units that it is shown in.
    pub fn gain(&self, usual: &Self, measure: Measure) -> Mean {
        let unit = if measure == Measure::Wins { 100.0 } else { 1.0 };
        Mean::of(&Vec::from_iter(
            self.of(measure).iter().zip(usual.of(measure)).map(|(own, usual)| unit * (own - usual)),
        ))
    }
}

/// Plays stage after stage. No lap comes twice.
pub struct Trials<'a> {
    pub runner: Runner<'a>,
    pub results: &'a mut Results,
    /// The laps of a turn.
    pub turn: usize,
    pub laps: usize,
    pub matches: usize,
}

impl Trials<'_> {
    pub fn play(&mut self, candidates: &[RuleValues], turns: usize) -> Result<Vec<Record>> {
        let (tournament, laps) = (self.runner.tournament, turns * self.turn);
        let (mut fixtures, mut numbers) = (Vec::new(), vec![Vec::new(); candidates.len()]);
        for lap in self.laps + 1..=self.laps + laps {
            let tables = Vec::from_iter(tournament.tuned_lap(lap));
            for (values, numbers) in candidates.iter().zip(&mut numbers) {
                let own = self.matches + 1..=self.matches + tables.len();
                let fixture = |(number, table): (usize, &Fixture)| Fixture {
                    number,
                    values: values.clone(),
                    ..table.clone()
                };
                fixtures.extend(own.clone().zip(&tables).map(fixture));
                self.matches += tables.len();
                numbers.push(own);
            }
        }
        self.laps += laps;
        let planned = fixtures.len();
        fixtures.retain(|it| !self.results.outcomes.contains_key(&it.number));
        self.runner.progress.inc((planned - fixtures.len()) as u64);
        self.runner.play(&fixtures, self.results)?;

        let outcomes = self.results.of(Series::Counted);
        let stage = || outcomes.range(self.matches + 1 - planned..=self.matches).map(|(_, outcome)| outcome);
        let longest = stage().map(|it| it.ticks).max().unwrap_or(0);
        let worst = stage().flat_map(|it| &it.players).map(|it| it.score.0).fold(0.0, f64::min);
        let record = |laps: Vec<_>| {
            let mut record = Record::default();
            for lap in laps {
                let own = Vec::from_iter(
                    outcomes.range(lap).map(|(_, outcome)| self.measured(outcome, longest, worst)),
                );
                let Record { wins, speed, score, ticks } = &mut record;
                for (index, list) in [wins, speed, score, ticks].into_iter().enumerate() {
                    list.push(average(&Vec::from_iter(own.iter().map(|it| it[index]))));
                }
            }
            record
        };
        Ok(numbers.into_iter().map(record).collect())
    }

    /// By name, the matches in which a bot has had one.
    pub fn faults(&self) -> BTreeMap<String, usize> {
        let players = self.results.outcomes.range(..=self.matches).flat_map(|(_, outcome)| &outcome.players);
        let mut faults = BTreeMap::new();
        for player in players.filter(|player| player.fault.is_some()) {
            *faults.entry(player.name.to_string()).or_default() += 1;
        }
        faults
    }

    /// A bot with a fault has lost at once, with the worst score.
    fn measured(&self, outcome: &Outcome, longest: u64, worst: f64) -> [f64; 4] {
        let tournament = self.runner.tournament;
        let own = outcome.results().find(|(player, _)| tournament.is_tuned(player.id));
        let Some((player, result)) = own else { return [0.0; 4] };
        let points = |result: Ordering| f64::from(result as i8 + 1) / 2.0;
        let duels = Vec::from_iter(outcome.duels().filter(|it| it.0 == player.id).map(|it| points(it.2)));
        let spare = outcome.ticks_to_spare((player, result), longest);
        let (score, ticks) =
            if player.fault.is_some() { (worst, 0) } else { (player.score.0, outcome.ticks) };
        [average(&duels), spare as f64, score, ticks as f64]
    }
}

/// Mostly by what matches are judged by. The other measures part those that win or lose alike.
pub fn merits(records: &[Record], rank_by: RankBy) -> Vec<f64> {
    let weights = match rank_by {
        RankBy::Places => [1.0, 0.1, 0.1],
        RankBy::Speed => [1.0, 1.0, 0.1],
        RankBy::Score => [0.0, 0.0, 1.0],
    };
    let mut merits = vec![0.0; records.len()];
    for (measure, weight) in [Measure::Wins, Measure::Speed, Measure::Score].into_iter().zip(weights) {
        let all = Vec::from_iter(records.iter().flat_map(|record| record.of(measure)).copied());
        // A rare loss among wins must not weigh as if it were the whole spread.
        let (mean, spread) = (average(&all), if measure == Measure::Wins { 0.5 } else { deviation(&all) });
        for (merit, record) in merits.iter_mut().zip(records).filter(|_| spread > 1e-9) {
            *merit += weight * (average(record.of(measure)) - mean) / spread;
        }
    }
    merits
}
