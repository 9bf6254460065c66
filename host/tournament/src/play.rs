//! Plays one fixture, whatever its entrants get up to.

use std::path::Path;

use anyhow::{Context, Result, bail};
use cabinet_engine::SystemFault;
use cabinet_engine::matches::{Match, Plan};
use cabinet_system::files::output;

use crate::Tournament;
use crate::lineup::{plan, worded};
use crate::outcome::Outcome;
use crate::schedule::Fixture;

impl Tournament {
    /// Fails if the game, a mod, an opponent or the computer does. No mark or rating may come from the rest alone.
    pub(crate) fn play_fixture(&self, fixture: &Fixture, replay: Option<&Path>) -> Result<Outcome> {
        let mut outcome = Outcome::new(fixture, &self.field.competitors);
        let played = self.seat(fixture, &mut outcome).and_then(|mut match_| {
            replay.map_or(Ok(()), |path| match_.record_to(output(path)?))?;
            match_.play_out(|_| {}).and_then(|()| match_.finish())
        });
        let stopped = |outcome: &Outcome| {
            let names: Vec<_> = outcome.players.iter().map(|player| &*player.name).collect();
            format!("stopped in the match of {} on seed {}", names.join(" and "), fixture.seed)
        };
        outcome.judge(&played.with_context(|| stopped(&outcome))?, &self.field.slots, self.rank_by);
        for player in &outcome.players {
            let entrant = &self.field.entrants[self.field.competitors[player.id].bot];
            if let (Some(_), Some(fault)) = (entrant.pass_mark, &player.fault) {
                bail!("{}: the opponent {} has a fault: {fault}", stopped(&outcome), player.name);
            }
        }
        Ok(outcome)
    }

    /// A bot that loaded when it was tried out may still fail to now. That is a fault, and it sits idle.
    fn seat(&self, fixture: &Fixture, outcome: &mut Outcome) -> Result<Match> {
        let with = |plays: &dyn Fn(usize) -> bool| {
            let entrant_in = |slot: usize| {
                let competitor = &self.field.competitors[fixture.lineup[slot]];
                (&*competitor.name, self.field.bots[competitor.bot].as_ref().filter(|_| plays(slot)))
            };
            Match::new(Plan { seed: fixture.seed, ..plan(&self.base, &self.field.slots, entrant_in) })
        };
        SystemFault::sift(with(&|_| true))?.or_else(|_| {
            with(&|_| false)?;
            for (index, player) in outcome.players.iter_mut().enumerate() {
                player.fault =
                    SystemFault::sift(with(&|slot| slot == index))?.err().map(|error| worded(&error));
            }
            with(&|slot| outcome.players[slot].fault.is_none())
        })
    }
}
