//! How a match ended for each entrant: a line of `results.jsonl`.

use std::cmp::Ordering;
use std::sync::Arc;

use cabinet_engine::plots::Reading;
use cabinet_engine::report::Report;
use cabinet_engine::state::Points;
use cabinet_sdk::description::RuleValues;
use cabinet_sdk::{Places, Seat};
use serde::{Deserialize, Serialize};

use crate::field::Competitor;
use crate::lineup::worded;
use crate::schedule::Fixture;

/// What a match is judged by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum RankBy {
    Places,
    Score,
    Speed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct WinRecord {
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    #[serde(rename = "match")]
    pub number: usize,
    pub lap: usize,
    pub seed: u64,
    pub ticks: u64,
    pub players: Vec<Finish>,
    /// Of what is varied.
    #[serde(default, skip_serializing_if = "RuleValues::is_empty")]
    pub values: RuleValues,
    /// In a sweep: each plot's last value.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub plots: Vec<(Option<Seat>, Reading)>,
    /// In a sweep or a tuning: whether `--ticks` stopped it before any round had ended.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_cut: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finish {
    /// Which of the manifest's competitors it is.
    pub id: usize,
    pub name: Arc<str>,
    pub side: Option<Arc<str>>,
    pub place: usize,
    pub score: Points,
    /// Its first in this match.
    pub fault: Option<String>,
}

impl Outcome {
    pub(crate) fn new(fixture: &Fixture, competitors: &[Competitor]) -> Self {
        let finish = |&id: &usize| {
            let Competitor { name, side, .. } = competitors[id].clone();
            Finish { id, name, side, place: 1, score: Points::default(), fault: None }
        };
        let players = fixture.lineup.iter().map(finish).collect();
        let Fixture { number, lap, seed, values, .. } = fixture.clone();
        Self { number, lap, seed, ticks: 0, players, values, plots: Vec::new(), is_cut: false }
    }

    /// `seats` are the indices of each player's.
    pub(crate) fn judge(&mut self, report: &Report, seats: &[Vec<usize>], rank_by: RankBy) {
        let mut merits = Vec::new();
        for (player, own) in self.players.iter_mut().zip(seats) {
            player.score = Points(own.iter().map(|&seat| report.players[seat].score.0).sum());
            let fault = report.faults.iter().find(|fault| own.contains(&fault.seat.index()));
            player.fault = player.fault.take().or(fault.map(|fault| worded(&fault.message)));
            merits.push(match (&player.fault, rank_by) {
                (Some(_), _) => f64::NEG_INFINITY,
                (None, RankBy::Score) => player.score.0,
                (None, RankBy::Places | RankBy::Speed) => {
                    let rounds = report.rounds.iter().filter_map(|round| round.places.as_ref());
                    rounds.map(|places| rivals_beaten(places, own, seats)).sum::<usize>() as f64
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

    /// Each player, with how it ended: `Greater` is a win. A fault is always a loss.
    pub fn results(&self) -> impl Iterator<Item = (&Finish, Ordering)> {
        let is_shared = self.players.iter().filter(|player| player.place == 1).count() > 1;
        self.players.iter().map(move |player| match (player.place, &player.fault) {
            (1, None) if is_shared => (player, Ordering::Equal),
            (1, None) => (player, Ordering::Greater),
            _ => (player, Ordering::Less),
        })
    }

    /// The same for each competitor against each other one, so two that fault lose to each other.
    pub fn duels(&self) -> impl Iterator<Item = (usize, usize, Ordering)> {
        self.players.iter().flat_map(move |one| {
            self.players.iter().filter(|other| other.id != one.id).map(|other| match one.fault {
                Some(_) => (one.id, other.id, Ordering::Less),
                None => (one.id, other.id, other.place.cmp(&one.place)),
            })
        })
    }

    /// The ticks by which it was shorter than the longest match: for a winner, and against a loser.
    pub fn ticks_to_spare(&self, (player, result): (&Finish, Ordering), longest: u64) -> i64 {
        let ticks = if player.fault.is_some() { 0 } else { self.ticks };
        result as i64 * (longest + 1 - ticks) as i64
    }
}

impl WinRecord {
    pub fn add(&mut self, result: Ordering) {
        *match result {
            Ordering::Greater => &mut self.wins,
            Ordering::Equal => &mut self.draws,
            Ordering::Less => &mut self.losses,
        } += 1;
    }

    pub fn played(&self) -> u32 {
        self.wins + self.draws + self.losses
    }

    /// A win is worth a point, and a draw half.
    pub fn half_points(&self) -> u32 {
        2 * self.wins + self.draws
    }

    /// Of the points that were played for.
    pub fn percent(&self) -> f64 {
        f64::from(50 * self.half_points()) / f64::from(self.played().max(1))
    }
}

impl FromIterator<Ordering> for WinRecord {
    fn from_iter<T: IntoIterator<Item = Ordering>>(results: T) -> Self {
        let mut tally = Self::default();
        results.into_iter().for_each(|result| tally.add(result));
        tally
    }
}

/// A side stands where its best seat does.
fn rivals_beaten(places: &Places, own: &[usize], all: &[Vec<usize>]) -> usize {
    let place =
        |seats: &[usize]| seats.iter().filter_map(|&seat| *places.0.get(seat)?).min().unwrap_or(u32::MAX);
    all.iter().filter(|rival| place(rival) > place(own)).count()
}
