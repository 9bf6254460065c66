//! Plays one fixture, whatever its bots get up to.

use std::path::Path;

use anyhow::Result;
use cabinet_engine::content::CannotWrite;
use cabinet_engine::matches::{Match, Plan};

use super::Tournament;
use super::lineup::{plan, worded};
use super::outcome::Outcome;
use super::schedule::Fixture;

impl Tournament {
    /// Fails only if something can't be written, and the match is then still to be played. One that breaks down is void.
    pub(super) fn play_fixture(&self, fixture: &Fixture, replay: Option<&Path>) -> Result<Outcome> {
        let mut outcome = Outcome::new(fixture, &self.roster.competitors);
        let mut match_ = self.seat(fixture, &mut outcome);
        if let (Ok(match_), Some(path)) = (&mut match_, replay) {
            match_.record_to(path)?;
        }
        match match_.and_then(|mut match_| match_.play_out(|_| {}).and_then(|()| match_.finish())) {
            Ok(report) => outcome.judge(&report, &self.roster.slots, self.rank_by),
            Err(error) if error.is::<CannotWrite>() => return Err(error),
            Err(error) => outcome.void = Some(worded(&error)),
        }
        Ok(outcome)
    }

    /// A bot that loaded when it was tried out may still fail to now. That is a fault, and it sits idle.
    fn seat(&self, fixture: &Fixture, outcome: &mut Outcome) -> Result<Match> {
        let with = |plays: &dyn Fn(usize) -> bool| {
            let holder = |slot: usize| {
                let competitor = &self.roster.competitors[fixture.lineup[slot]];
                (competitor.name.as_str(), plays(slot).then(|| &self.roster.bots[competitor.bot]))
            };
            Match::new(Plan { seed: fixture.seed, ..plan(&self.base, &self.roster.slots, holder) })
        };
        let blame =
            |error: anyhow::Error| if error.is::<CannotWrite>() { Err(error) } else { Ok(worded(&error)) };
        with(&|_| true).or_else(|error| {
            blame(error)?;
            with(&|_| false)?;
            for (index, player) in outcome.players.iter_mut().enumerate() {
                player.fault = with(&|slot| slot == index).err().map(blame).transpose()?;
            }
            with(&|slot| outcome.players[slot].fault.is_none())
        })
    }
}
