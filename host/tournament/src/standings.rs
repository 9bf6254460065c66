//! A tournament's result, in the shape of `--json`.

use std::cmp::Ordering;

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

use crate::field::{Competitor, Disqualified};
use crate::lineup::headline;
use crate::manifest::Results;
use crate::outcome::WinRecord;
use crate::ratings::{Fit, Rating, Record};
use crate::sequential::{self, Verdict};
use cabinet_engine::sheet;

#[derive(Debug, Serialize)]
pub struct Standings {
    pub game: String,
    pub seed: u64,
    pub matches: usize,
    /// Best first.
    pub standings: Vec<Standing>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub disqualified: Vec<Disqualified>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub identical: Vec<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// Each competitor's record against each other one.
    #[serde(skip)]
    pub(crate) duels: Vec<Vec<WinRecord>>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Standing {
    #[serde(skip)]
    pub(crate) id: usize,
    pub name: String,
    pub side: Option<String>,
    pub rating: f64,
    pub low: f64,
    pub high: f64,
    #[serde(flatten)]
    pub tally: WinRecord,
    /// The matches in which it had any.
    pub faults: usize,
    /// Within its side, from 1. Equals share one.
    pub rank: usize,
    #[serde(flatten)]
    pub speed: Option<Speed>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Speed {
    /// The mean over its wins.
    pub ticks_to_win: Option<f64>,
    /// The mean over all its matches, which decides its rank.
    pub ticks_to_spare: f64,
}

impl Standings {
    pub fn new(results: &Results) -> Self {
        let Results { manifest, outcomes, .. } = results;
        let competitors = &manifest.competitors;
        let mut duels = vec![vec![WinRecord::default(); competitors.len()]; competitors.len()];
        for (one, other, result) in outcomes.values().flat_map(|outcome| outcome.duels()) {
            duels[one][other].add(result);
        }
        let fit = Fit::new(&records(&duels), outcomes.values().next().map_or(2, |first| first.players.len()));
        let rated = |id| Standing::new(id, &competitors[id], fit.rating(id, &peers(id, competitors)));
        let mut standings: Vec<_> = (0..competitors.len()).map(rated).collect();
        for (player, result) in outcomes.values().flat_map(|outcome| outcome.results()) {
            standings[player.id].tally.add(result);
            standings[player.id].faults += usize::from(player.fault.is_some());
        }
        if manifest.by_speed {
            add_speeds(&mut standings, results);
        }
        rank(&mut standings, &duels);
        Self {
            game: manifest.game.clone(),
            seed: manifest.seed,
            matches: outcomes.len(),
            standings,
            disqualified: manifest.disqualified.clone(),
            identical: manifest.identical.clone(),
            verdict: sequential::verdict(results),
            duels,
        }
    }

    /// Each side's standings, best first. A game without sides has one list.
    pub fn by_side(&self) -> Vec<Vec<&Standing>> {
        let mut all: Vec<_> = self.standings.iter().collect();
        all.sort_by_key(|standing| &standing.side);
        all.chunk_by(|one, next| one.side == next.side).map(<[_]>::to_vec).collect()
    }

    /// The JSON's fields as columns, and then a row for each entrant that was disqualified.
    pub(crate) fn csv(&self) -> Result<Vec<u8>> {
        let out = self
            .disqualified
            .iter()
            .map(|out| json!({ "name": out.name, "disqualified": headline(&out.reason) }));
        let rows: Vec<Value> = self.standings.iter().map(|standing| json!(standing)).chain(out).collect();
        let fields = rows.first().and_then(Value::as_object).into_iter().flat_map(|first| first.keys());
        let columns: Vec<_> = fields.map(String::as_str).chain(["disqualified"]).collect();
        let cells = rows.iter().map(|row| columns.iter().map(|&column| row[column].clone()).collect());
        sheet::csv(
            sheet::BYTE_ORDER_MARK,
            [columns.iter().map(|column| json!(column)).collect()].into_iter().chain(cells),
        )
    }
}

impl Standing {
    fn new(id: usize, competitor: &Competitor, Rating { elo, margin }: Rating) -> Self {
        let [rating, low, high] = [elo, elo - margin, elo + margin].map(to_tenths);
        let (name, side) = (competitor.name.to_string(), competitor.side.as_deref().map(str::to_owned));
        Self { id, name, side, rating, low, high, ..Self::default() }
    }
}

/// A duel that both lost by faults says nothing of which is stronger.
fn records(duels: &[Vec<WinRecord>]) -> Vec<Vec<Record>> {
    let record = |one: usize, other: usize| {
        let half_points = duels[one][other].half_points();
        Record { met: (half_points + duels[other][one].half_points()) / 2, half_points }
    };
    (0..duels.len()).map(|one| (0..duels.len()).map(|other| record(one, other)).collect()).collect()
}

fn add_speeds(standings: &mut [Standing], Results { outcomes, .. }: &Results) {
    let longest = outcomes.values().map(|outcome| outcome.ticks).max().unwrap_or(0);
    let mut totals = vec![(0, 0); standings.len()];
    for outcome in outcomes.values() {
        for (player, result) in outcome.results() {
            totals[player.id].0 += if result == Ordering::Greater { outcome.ticks } else { 0 };
            totals[player.id].1 += outcome.ticks_to_spare((player, result), longest);
        }
    }
    for (Standing { tally, speed, .. }, (to_win, to_spare)) in standings.iter_mut().zip(totals) {
        *speed = Some(Speed {
            ticks_to_win: (tally.wins > 0).then(|| to_tenths(to_win as f64 / f64::from(tally.wins))),
            ticks_to_spare: to_tenths(to_spare as f64 / f64::from(tally.played().max(1))),
        });
    }
}

/// Sorts them, best first. Those with equal records stand where the best rated of them does.
fn rank(standings: &mut [Standing], duels: &[Vec<WinRecord>]) {
    let record = |it: &Standing| {
        let own = duels[it.id].iter();
        (
            it.side.clone(),
            own.clone().map(WinRecord::half_points).sum::<u32>(),
            own.map(WinRecord::played).sum::<u32>(),
        )
    };
    let records: Vec<_> = standings.iter().map(|standing| (record(standing), standing.rating)).collect();
    let merit = |it: &Standing| {
        let equals = records.iter().filter(|(other, _)| *other == records[it.id].0);
        it.speed.map_or_else(
            || equals.map(|(_, rating)| *rating).fold(f64::MIN, f64::max),
            |it| it.ticks_to_spare,
        )
    };
    let merits: Vec<_> = standings.iter().map(merit).collect();
    for standing in standings.iter_mut() {
        let is_ahead = |&id: &usize| records[id].0.0 == standing.side && merits[id] > merits[standing.id];
        standing.rank = 1 + (0..merits.len()).filter(is_ahead).count();
    }
    standings.sort_by(|one, other| {
        merits[other.id].total_cmp(&merits[one.id]).then(other.rating.total_cmp(&one.rating))
    });
}

/// Those that a competitor is rated among: its side, or everyone if it has the side to itself.
fn peers(id: usize, competitors: &[Competitor]) -> Vec<usize> {
    let everyone = 0..competitors.len();
    let side: Vec<_> =
        everyone.clone().filter(|&peer| competitors[peer].side == competitors[id].side).collect();
    if side.len() > 1 { side } else { everyone.collect() }
}

fn to_tenths(number: f64) -> f64 {
    (number * 10.0).round() / 10.0
}
