//! A match's result, in the shape of `--json`.

use std::collections::{HashMap, HashSet};
use std::fmt;

use anyhow::Result;
use cabinet_sdk::{Places, Player, Seat};
use serde::{Deserialize, Serialize};

use crate::state::standing::{Team, Winner};
use crate::state::{MatchState, PlayerId, Points, SeatState, Seats};

/// How a match went.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    /// The game's name.
    pub game: String,
    /// The source of all chance in it.
    pub seed: u64,
    /// By seat; then those who won a round or some points before their seat went to another.
    /// Places, and the seats of faults, count along this list.
    pub players: Vec<PlayerReport>,
    /// In the order of play.
    pub rounds: Vec<RoundReport>,
    /// In the order in which they happened.
    pub faults: Vec<Fault>,
}

/// One player's part in a [`Report`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PlayerReport {
    /// Their name, and their side and team at the end.
    #[serde(flatten)]
    pub player: Player,
    /// The side that they started each round on, if they ended on another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub starting_side: Option<String>,
    /// Their points.
    pub score: Points,
    /// The seat that they gave up, if they left before the end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left_seat: Option<Seat>,
}

/// How one round went.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoundReport {
    /// How long it was.
    pub ticks: u64,
    /// `None` for a round that was cut short.
    pub places: Option<Places>,
    /// The side of those in first place, if they share one and it is no draw.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub winning_side: Option<String>,
    /// Their team, if they beat every other.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub winning_team: Option<u8>,
    /// A digest of its last state, comparable within one release.
    pub hash: String,
}

/// A bot's failure, which costs it the rest of the round.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    /// The bot's seat, or for a newborn's, its founder's.
    pub seat: Seat,
    /// The newborn's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub newborn: Option<Seat>,
    /// The round's number.
    pub round: u32,
    /// The `view.tick` of the think that failed.
    pub tick: u64,
    /// The cause, with the file and the line.
    pub message: String,
}

impl Report {
    /// The rounds that the player at this index won, alone or with their team or side.
    pub fn wins(&self, index: usize) -> usize {
        let is_won = |round: &&RoundReport| {
            let winners = round.places.as_ref().map(Places::winners).unwrap_or_default();
            let is_shared = round.winning_side.is_some() || round.winning_team.is_some();
            winners.contains(&Seat::from_index(index)) && (is_shared || winners.len() == 1)
        };
        self.rounds.iter().filter(is_won).count()
    }

    /// The numbers of the rounds in which that player had a place, and not the first.
    pub fn losses(&self, index: usize) -> Vec<usize> {
        let is_lost =
            |round: &RoundReport| round.places.as_ref().is_some_and(|it| it.0.get(index) > Some(&Some(1)));
        (1..).zip(&self.rounds).filter(|(_, round)| is_lost(round)).map(|(number, _)| number).collect()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let newborn =
            self.newborn.map(|seat| format!(" (its descendant in seat {seat})")).unwrap_or_default();
        write!(f, "seat {}{newborn}, round {}, tick {}: {}", self.seat, self.round, self.tick, self.message)
    }
}

impl Fault {
    pub(crate) fn new(state: &MatchState, seat: Seat, error: &anyhow::Error) -> Self {
        let (founder, message) = (state.seats().founder_of(seat), format!("{error:#}"));
        let newborn = (founder != seat).then_some(seat);
        Self { seat: founder, newborn, round: state.round_number(), tick: state.ticks(), message }
    }
}

/// A match's rounds and faults as they happened, by seat, and who had each seat at the time.
#[derive(Default)]
pub(crate) struct History {
    pub rounds: Vec<RoundReport>,
    pub faults: Vec<Fault>,
    pub skips_hashes: bool,
    /// For each round, the players at its end.
    lineups: Vec<Vec<PlayerId>>,
    /// For each fault of a closed round, that round's index.
    fault_rounds: Vec<usize>,
}

impl History {
    /// Adds the state's round, and gives it with its faults.
    pub fn close_round(&mut self, state: &MatchState) -> Result<(RoundReport, Vec<Fault>)> {
        let (winning_side, winning_team) = match state.places().map(|_| Winner::of_round(state.seats())) {
            Some(Winner::Side(side)) => (Some(side), None),
            Some(Winner::Team(Team { side, number })) => (side, Some(number)),
            _ => (None, None),
        };
        let round = RoundReport {
            ticks: state.ticks(),
            places: state.places().cloned(),
            winning_side,
            winning_team,
            hash: if self.skips_hashes { String::new() } else { state.round()?.hash()? },
        };
        let faults = self.faults[self.fault_rounds.len()..].to_vec();
        self.fault_rounds.resize(self.faults.len(), self.rounds.len());
        self.lineups.push(state.seats().by_seat().iter().map(|seated| seated.id).collect());
        self.rounds.push(round.clone());
        Ok((round, faults))
    }

    /// Forgets the faults of a round that won't be closed.
    pub fn abandon_round(&mut self) {
        self.faults.truncate(self.fault_rounds.len());
    }

    pub fn report(&self, game: &str, seats: &Seats, seed: u64) -> Report {
        let winners = self.winners();
        let has_left_a_mark = |former: &&SeatState| former.score.0 != 0.0 || winners.contains(&former.id);
        let listed: Vec<_> =
            seats.up_to_last_player().iter().chain(seats.former().iter().filter(has_left_a_mark)).collect();
        let rows: HashMap<_, _> = listed.iter().map(|seated| seated.id).zip(Seat::all()).collect();
        let row = |round: usize, seat: Seat| rows.get(self.lineups[round].get(seat.index())?).copied();

        let by_row = |round: usize, by_seat: &Places| {
            let mut places = vec![None; listed.len()];
            for (row, place) in Seat::all().zip(&by_seat.0).filter_map(|(seat, it)| row(round, seat).zip(*it))
            {
                places[row.index()] = Some(place);
            }
            Places(places)
        };
        let round = |(index, round): (usize, &RoundReport)| RoundReport {
            places: round.places.as_ref().map(|places| by_row(index, places)),
            ..round.clone()
        };
        let fault = |(fault, &round): (&Fault, &usize)| {
            Some(Fault { seat: row(round, fault.seat)?, ..fault.clone() })
        };
        let player = |seated: &&SeatState| PlayerReport {
            player: seated.player.clone(),
            starting_side: seated
                .entered
                .side
                .clone()
                .filter(|side| seated.player.side.as_ref() != Some(side)),
            score: seated.score,
            left_seat: seated.has_left.then_some(seated.seat),
        };
        Report {
            game: game.to_owned(),
            seed,
            players: listed.iter().map(player).collect(),
            rounds: self.rounds.iter().enumerate().map(round).collect(),
            faults: self.faults.iter().zip(&self.fault_rounds).filter_map(fault).collect(),
        }
    }

    fn winners(&self) -> HashSet<PlayerId> {
        let rounds = self.rounds.iter().zip(&self.lineups);
        let placed = rounds
            .flat_map(|(round, lineup)| round.places.iter().flat_map(move |it| it.0.iter().zip(lineup)));
        placed.filter(|(place, _)| **place == Some(1)).map(|(_, id)| *id).collect()
    }
}
