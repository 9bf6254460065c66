//! A match on a page: a film of one of its rounds, and who is who in it.

use std::cmp::Ordering;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cabinet_engine::replay::{FilmFormat, Playback, Recording};
use cabinet_sdk::{Places, Player};
use cabinet_system::files::open_replay;
use serde_json::{Value, json};

use crate::manifest::Results;
use crate::outcome::Outcome;

pub struct Clip<'a> {
    pub recording: Recording,
    /// The indices of each slot's seats, since a slot is a seat, or a team or a side.
    pub seats: Vec<Range<usize>>,
    outcome: &'a Outcome,
}

impl<'a> Clip<'a> {
    pub fn open(outcome: &'a Outcome, results: &Results, replay: &Path) -> Result<Self> {
        let find = |_: &_| results.plugin.clone().context("it is not installed");
        let recording = open_replay(replay, find)?;
        let first = recording.round(0)?;
        let teams = first.start.setup.players.chunk_by(Player::is_team_mate);
        let seats =
            teams.scan(0, |end, team| Some(std::mem::replace(end, *end + team.len())..*end)).collect();
        Ok(Self { recording, seats, outcome })
    }

    /// What `clip.html` shows of a round, from where the playback stands until a tick.
    pub fn show(&self, start: Playback, until: u64, format: FilmFormat) -> Result<Value> {
        let lines = start.state().scoreboard().players;
        let mut players = Vec::new();
        for ((player, result), seats) in self.outcome.results().zip(self.seats.clone()) {
            let ending = match result {
                _ if player.fault.is_some() => "fault",
                _ if self.outcome.players.len() == 1 => "",
                Ordering::Greater => "winner",
                Ordering::Equal => "draw",
                Ordering::Less => "",
            };
            players
                .push(json!({ "name": player.name, "side": player.side, "ending": ending, "seats": lines.get(seats) }));
        }
        let (round, rounds) = (start.state().round_number(), self.recording.rounds.len());
        let first = start.recorded().result.as_ref().and_then(|it| it.places.as_ref()).map(Places::winners);
        let has_won =
            |slot: &usize| first.iter().flatten().any(|seat| self.seats[*slot].contains(&seat.index()));
        let round_winners: Vec<_> = (0..players.len()).filter(has_won).collect();
        let film = format.film(start, until).context("it can't be drawn")?;
        Ok(json!({
            "players": players,
            "round": round,
            "rounds": rounds,
            "round_winner": round_winners.first().filter(|_| round_winners.len() == 1),
            "from": film.ticks[0],
            "film": serde_json::to_string(&film)?,
            "frames": STANDARD.encode(&film.frames),
        }))
    }
}
