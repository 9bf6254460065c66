//! A whole state as bytes, for the same release to restore on any computer.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Announcements, Counts, MatchState, Progress, Seats};
use crate::plugin::{Packed, Plugin};

#[derive(Serialize, Deserialize)]
struct Saved {
    game: String,
    revision: u32,
    round: Option<Packed>,
    seats: Seats,
    progress: Progress,
    announcements: Announcements,
    opening_announcements: Announcements,
    counts: Counts,
}

impl MatchState {
    /// All of it, hidden things too.
    pub fn save(&self) -> Result<Vec<u8>> {
        let saved = Saved {
            game: self.plugin.info.name.clone(),
            revision: self.plugin.info.revision,
            round: self.round.as_ref().map(|(round, _)| round.save()).transpose()?,
            seats: self.seats.clone(),
            progress: self.progress.clone(),
            announcements: self.announcements.clone(),
            opening_announcements: self.opening_announcements.clone(),
            counts: self.counts.clone(),
        };
        Ok(rmp_serde::to_vec_named(&saved)?)
    }

    /// One that plays on just as the saved one would.
    pub fn restore(plugin: Arc<Plugin>, bytes: &[u8]) -> Result<Self> {
        let Saved { game, revision, round, seats, progress, announcements, opening_announcements, counts } =
            rmp_serde::from_slice(bytes).context("that is no saved match")?;
        let is_of_game = (&game, revision) == (&plugin.info.name, plugin.info.revision);
        ensure!(is_of_game, "that match was saved by revision {revision} of {game}");
        let has_all_buttons = round.is_none()
            || progress.filtered.iter().chain([&progress.held]).all(|it| it.len() == seats.by_seat().len());
        ensure!(seats.are_in_order() && has_all_buttons, "the saved match is damaged");
        let staged = |saved: Packed| {
            plugin.game.restore_round(&saved).and_then(|round| round.stage().map(|stage| (round, stage)))
        };
        let round = round.map(staged).transpose()?;
        Ok(Self { plugin, seats, round, progress, announcements, opening_announcements, counts })
    }
}
