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

    /// Adds the rounds and faults of a table that a server may have seated in another order.
    pub fn take_in(&mut self, mut other: Self) {
        let mut unclaimed: Vec<_> = other.players.iter().map(|entry| Some(&entry.player)).collect();
        let claim = |entry: &PlayerReport| {
            let index =
                unclaimed.iter_mut().position(|player| player.take_if(|it| **it == entry.player).is_some());
            index.map(Seat::from_index)
        };
        let seats_before: Vec<_> = self.players.iter().map(claim).collect();
        follow_players(&seats_before, &mut other.rounds, &mut other.faults);
        self.rounds.append(&mut other.rounds);
        self.faults.append(&mut other.faults);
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

/// Moves past places and faults to their players' new seats, given the seat that each had before.
/// Those of a player who has gone are dropped.
pub(super) fn follow_players(
    seats_before: &[Option<Seat>],
    rounds: &mut [RoundReport],
    faults: &mut Vec<Fault>,
) {
    for Places(places) in rounds.iter_mut().filter_map(|round| round.places.as_mut()) {
        *places = seats_before.iter().map(|&before| *places.get(before?.index())?).collect();
    }
    let seat_now =
        |old: Seat| seats_before.iter().position(|&before| before == Some(old)).map(Seat::from_index);
    faults.retain_mut(|fault| seat_now(fault.seat).map(|seat| fault.seat = seat).is_some());
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "seat {}, round {}, tick {}: {}", self.seat, self.round, self.tick, self.message)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn places_and_faults_follow_a_player_to_another_seat() {
        let report = |names: [&str; 3], rounds, faults| -> Report {
            let players = names.map(|name| json!({"name": name, "score": 0}));
            serde_json::from_value(
                json!({"game": "", "seed": 0, "players": players, "rounds": rounds, "faults": faults}),
            )
            .unwrap()
        };
        let fault = |seat| json!({"seat": seat, "round": 1, "tick": 0, "message": ""});
        let round = |places| json!([{"ticks": 0, "places": places, "hash": ""}]);
        let mut whole = report(["guest", "bot", "bot"], json!([]), json!([]));
        whole.take_in(report(["bot", "bot", "gone"], round(json!([2, 1, 3])), json!([fault(1), fault(3)])));
        assert_eq!(whole, report(["guest", "bot", "bot"], round(json!([null, 2, 1])), json!([fault(2)])));
    }
}
