//! A match's result, in the shape of `--json`.

use std::fmt;

use cabinet_sdk::{Places, Player, Seat};
use serde::{Deserialize, Serialize};

use super::{Plan, Table, standing};
use crate::script::Points;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub game: String,
    pub seed: u64,
    pub players: Vec<PlayerReport>,
    pub rounds: Vec<RoundReport>,
    pub faults: Vec<Fault>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerReport {
    #[serde(flatten)]
    pub player: Player,
    pub score: Points,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoundReport {
    pub ticks: u64,
    /// `None` for a round that was cut short.
    pub places: Option<Places>,
    pub hash: String,
}

/// A bot's failure, which costs it the rest of the round.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    pub seat: Seat,
    pub round: u32,
    /// The `view.tick` of the think that failed.
    pub tick: u64,
    pub message: String,
}

impl Report {
    pub(super) fn new(plan: &Plan, table: &Table, rounds: &[RoundReport], faults: &[Fault]) -> Self {
        let players = table
            .all_sitters()
            .iter()
            .map(|sitter| PlayerReport { player: sitter.player.clone(), score: sitter.score });
        let game = plan.plugin.info.name.clone();
        Self {
            game,
            seed: plan.seed,
            players: players.collect(),
            rounds: rounds.to_vec(),
            faults: faults.to_vec(),
        }
    }

    /// The rounds that a seat won, alone or with its side.
    pub fn wins(&self, seat: Seat) -> usize {
        let winners = self.rounds.iter().filter_map(|round| Some(round.places.as_ref()?.winners()));
        let player = |seat: &Seat| Some(&self.players.get(seat.index())?.player);
        winners
            .filter(|winners| {
                winners.contains(&seat) && !standing::is_draw(winners.iter().filter_map(player))
            })
            .count()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "seat {}, round {}, tick {}: {}", self.seat, self.round, self.tick, self.message)
    }
}
