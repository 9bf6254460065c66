//! What a state may be sent to a player as.

use anyhow::Result;
use cabinet_sdk::{Buttons, Seat};

use super::{MatchState, Progress};

/// Always the same, so that it tells nothing, and what is imagined doesn't flicker.
const SEED: u64 = 0;

impl MatchState {
    /// A copy with only what these seats all know, and the rest imagined. It holds no buttons, which might tell of a secret move.
    pub fn known_to(&self, seats: &[Seat]) -> Result<Self> {
        let (round, stage) = (self.round()?, self.stage()?);
        let imagined = seats.iter().try_fold(round.copy()?, |known, &seat| known.imagine(seat, SEED))?;
        let progress = Progress {
            number: self.progress.number,
            tick: self.progress.tick,
            held: vec![Buttons::NONE; self.held().len()],
            places: self.progress.places.clone(),
            additions: self.additions().seen_by(round, seats.first().copied().as_slice())?,
            ..Progress::default()
        };
        Ok(Self {
            seats: self.seats.clone(),
            round: Some((imagined, stage)),
            progress,
            ..Self::new(self.plugin.clone())
        })
    }
}
