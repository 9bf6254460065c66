//! How a match ended for each entrant: a line of `results.jsonl`.

use std::cmp::Ordering;
use std::ops::Range;

use cabinet_engine::report::Report;
use cabinet_engine::state::Points;
use cabinet_sdk::Places;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::lineup::worded;
use super::roster::Competitor;
use super::schedule::Fixture;
use super::seats::Slot;

pub(super) const REPLAYS: &str = "replays";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum RankBy {
    /// The rivals outlasted, over all rounds
    #[value(alias = "place")]
    Places,
    /// The points that scoring gave
    Score,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    #[serde(rename = "match")]
    pub number: usize,
    pub lap: usize,
    pub seed: u64,
    pub ticks: u64,
    pub players: Vec<Finish>,
    /// Why the match counts for nobody: the game or a mod failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub void: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finish {
    /// Which of the manifest's competitors it is.
    pub id: usize,
    pub name: String,
    pub side: Option<String>,
    pub place: usize,
    pub score: Points,
    /// Its first in this match.
    pub fault: Option<String>,
}

impl Outcome {
    pub(super) fn new(fixture: &Fixture, competitors: &[Competitor]) -> Self {
        let finish = |&id: &usize| {
            let Competitor { name, side, .. } = competitors[id].clone();
            Finish { id, name, side, place: 1, score: Points::default(), fault: None }
        };
        let players = fixture.lineup.iter().map(finish).collect();
        Self { number: fixture.number, lap: fixture.lap, seed: fixture.seed, ticks: 0, players, void: None }
    }

    pub(super) fn judge(&mut self, report: &Report, slots: &[Slot], rank_by: RankBy) {
        let seats = seats_of(slots);
        let mut merits = Vec::new();
        for (player, own) in self.players.iter_mut().zip(&seats) {
            player.score = Points(report.players[own.clone()].iter().map(|seat| seat.score.0).sum());
            let fault = report.faults.iter().find(|fault| own.contains(&fault.seat.index()));
            player.fault = player.fault.take().or(fault.map(|fault| worded(&fault.message)));
            merits.push(match (&player.fault, rank_by) {
                (Some(_), _) => f64::NEG_INFINITY,
                (None, RankBy::Score) => player.score.0,
                (None, RankBy::Places) => {
                    let rounds = report.rounds.iter().filter_map(|round| round.places.as_ref());
                    rounds.map(|places| rivals_beaten(places, own, &seats)).sum::<usize>() as f64
                }
            });
        }
        for (player, merit) in self.players.iter_mut().zip(&merits) {
            player.place = match player.fault {
                Some(_) => merits.len(),
                None => 1 + merits.iter().filter(|other| *other > merit).count(),
            };
        }
        self.ticks = report.rounds.iter().map(|round| round.ticks).sum();
    }

    /// Each competitor against each other one, with the half points that it took: 2, 1 or 0.
    pub fn duels(&self) -> impl Iterator<Item = (usize, usize, u32)> {
        let players = if self.void.is_none() { self.players.as_slice() } else { &[] };
        players.iter().flat_map(move |one| {
            players.iter().filter(|other| other.id != one.id).map(|other| match one.place.cmp(&other.place) {
                Ordering::Less => (one.id, other.id, 2),
                Ordering::Equal => (one.id, other.id, 1),
                Ordering::Greater => (one.id, other.id, 0),
            })
        })
    }

    pub fn winners(&self) -> impl Iterator<Item = &Finish> {
        self.players.iter().filter(|player| player.place == 1)
    }
}

/// Where a match's replay is, within the folder.
pub(super) fn replay_name(number: usize) -> String {
    format!("{REPLAYS}/{number:06}.replay")
}

fn seats_of(slots: &[Slot]) -> Vec<Range<usize>> {
    let next = |taken: &mut usize, slot: &Slot| {
        *taken += slot.seats;
        Some(*taken - slot.seats..*taken)
    };
    slots.iter().scan(0, next).collect()
}

/// A side stands where its best seat does.
fn rivals_beaten(places: &Places, own: &Range<usize>, all: &[Range<usize>]) -> usize {
    let place = |seats: &Range<usize>| {
        seats.clone().filter_map(|seat| *places.0.get(seat)?).min().unwrap_or(u32::MAX)
    };
    all.iter().filter(|rival| place(rival) > place(own)).count()
}
