//! A tournament's result, in the shape of `--json`.

use std::borrow::Cow;

use anyhow::Result;
use serde::Serialize;

use super::manifest::Results;
use super::ratings::{Fit, Rating, Record};
use super::roster::{Competitor, Disqualified};
use super::sequential::{self, Verdict};

#[derive(Debug, Serialize)]
pub struct Standings {
    pub game: String,
    pub seed: u64,
    pub matches: usize,
    /// Best first.
    pub standings: Vec<Standing>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub disqualified: Vec<Disqualified>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// Each competitor's record against each other one.
    #[serde(skip)]
    pub(super) records: Vec<Vec<Record>>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Standing {
    #[serde(skip)]
    pub(super) id: usize,
    pub name: String,
    pub side: Option<String>,
    pub rating: f64,
    pub low: f64,
    pub high: f64,
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
    /// The matches in which it had any.
    pub faults: usize,
}

impl Standings {
    pub fn new(results: &Results) -> Self {
        let competitors = &results.manifest.competitors;
        let mut records = vec![vec![Record::default(); competitors.len()]; competitors.len()];
        for (one, other, half_points) in results.outcomes.values().flat_map(|outcome| outcome.duels()) {
            records[one][other].met += 1;
            records[one][other].half_points += half_points;
        }
        let fit = Fit::new(&records, results.outcomes.values().next().map_or(2, |first| first.players.len()));
        let rated = |id| Standing::new(id, &competitors[id], fit.rating(id, &peers(id, competitors)));
        let mut standings: Vec<_> = (0..competitors.len()).map(rated).collect();
        for outcome in results.outcomes.values().filter(|outcome| outcome.void.is_none()) {
            let is_shared = outcome.winners().count() > 1;
            for player in &outcome.players {
                let standing = &mut standings[player.id];
                standing.faults += usize::from(player.fault.is_some());
                match (player.place, is_shared) {
                    (1, false) => standing.wins += 1,
                    (1, true) => standing.draws += 1,
                    _ => standing.losses += 1,
                }
            }
        }
        standings.sort_by(|one, other| other.rating.total_cmp(&one.rating));
        Self {
            game: results.manifest.game.clone(),
            seed: results.manifest.seed,
            matches: results.outcomes.len(),
            standings,
            disqualified: results.manifest.disqualified.clone(),
            verdict: sequential::verdict(results),
            records,
        }
    }

    /// Each side's standings, best first. A game without sides has one list.
    pub fn by_side(&self) -> Vec<Vec<&Standing>> {
        let mut all: Vec<_> = self.standings.iter().collect();
        all.sort_by_key(|standing| &standing.side);
        all.chunk_by(|one, next| one.side == next.side).map(<[_]>::to_vec).collect()
    }

    pub(super) fn csv(&self) -> Result<Vec<u8>> {
        let mut sheet = csv::Writer::from_writer(Vec::new());
        for standing in &self.standings {
            let side = standing.side.as_deref().map(|side| as_text(side).into_owned());
            sheet.serialize(Standing { name: as_text(&standing.name).into_owned(), side, ..*standing })?;
        }
        Ok(sheet.into_inner()?)
    }
}

impl Standing {
    fn new(id: usize, competitor: &Competitor, Rating { elo, margin }: Rating) -> Self {
        let [rating, low, high] = [elo, elo - margin, elo + margin].map(|elo| (elo * 10.0).round() / 10.0);
        let (name, side) = (competitor.name.clone(), competitor.side.clone());
        Self { id, name, side, rating, low, high, ..Self::default() }
    }
}

/// Those that a competitor is rated among: its side, or everyone if it has the side to itself.
fn peers(id: usize, competitors: &[Competitor]) -> Vec<usize> {
    let everyone = 0..competitors.len();
    let side: Vec<_> =
        everyone.clone().filter(|&peer| competitors[peer].side == competitors[id].side).collect();
    if side.len() > 1 { side } else { everyone.collect() }
}

/// A cell that no spreadsheet takes for a formula.
fn as_text(cell: &str) -> Cow<'_, str> {
    if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}").into() } else { cell.into() }
}
