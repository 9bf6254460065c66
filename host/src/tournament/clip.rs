//! A match on a page: a film of one of its rounds, and who is who in it.

use std::cmp::Ordering;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cabinet_engine::replay::{Camera, Playback, Recording};
use cabinet_engine::wording::quoted;
use cabinet_sdk::{Player, Seat};
use serde_json::{Value, json};

use super::manifest::Results;
use super::outcome::{Outcome, replay_name};
use crate::installation::CATALOGUE;

pub struct Clip<'a> {
    pub recording: Recording,
    outcome: &'a Outcome,
}

impl<'a> Clip<'a> {
    pub fn open(outcome: &'a Outcome, results: &Results, folder: &Path) -> Result<Self> {
        let find = |name: &str| results.plugin.clone().map_or_else(|| CATALOGUE.find(name), Ok);
        Ok(Self { recording: Recording::open(&replay_of(outcome.number, folder), find)?, outcome })
    }

    /// The indices of each slot's seats, since a slot is a seat, or a team or a side.
    pub fn seats(&self) -> Vec<Range<usize>> {
        let teams = self.recording.rounds[0].start.setup.players.chunk_by(Player::is_team_mate);
        teams.scan(0, |end, team| Some(std::mem::replace(end, *end + team.len())..*end)).collect()
    }

    /// What `clip.html` shows of a round, from where the playback stands until a tick.
    pub fn show(&self, start: Playback, until: u64, camera: Camera) -> Result<Value> {
        let seat = |index: usize| {
            let (seat, state) = (Seat::from_index(index), start.state());
            let color = state.status(seat)?.color;
            Ok(json!({ "number": seat, "color": format!("#{:02x}{:02x}{:02x}", color.r, color.g, color.b) }))
        };
        let mut players = Vec::new();
        for ((player, result), seats) in self.outcome.results().zip(self.seats()) {
            let ending = match result {
                _ if player.fault.is_some() => "fault",
                _ if self.outcome.players.len() == 1 => "",
                Ordering::Greater => "winner",
                Ordering::Equal => "draw",
                Ordering::Less => "",
            };
            let seats: Vec<_> = seats.map(seat).collect::<Result<_>>()?;
            players.push(json!({ "finish": player, "ending": ending, "seats": seats }));
        }
        let (round, rounds) = (start.state().round_number(), self.recording.rounds.len());
        let film = camera.film(start, until).context("it can't be drawn")?;
        Ok(json!({
            "players": players,
            "round": round,
            "rounds": rounds,
            "from": film.ticks[0],
            "film": serde_json::to_string(&film)?,
            "sheet": STANDARD.encode(&film.sheet),
        }))
    }
}

/// One that works in any folder, if `folder` is a whole path.
pub fn replay_command(number: usize, folder: &Path) -> String {
    format!("cabinet replay {}", quoted(replay_of(number, folder)))
}

fn replay_of(number: usize, folder: &Path) -> PathBuf {
    folder.join(replay_name(number))
}
