//! Plays one fixture, whatever its entrants get up to.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use cabinet_engine::SystemFault;
use cabinet_engine::matches::{Match, Phase, Plan};
use cabinet_engine::options::in_words;
use cabinet_engine::plots::Reading;
use cabinet_system::files::output;

use crate::lineup::{parties, plan, set_options, worded};
use crate::outcome::Outcome;
use crate::schedule::Fixture;
use crate::sweep::varied;
use crate::{Tournament, Varies};

impl Tournament {
    /// Fails if the game, a mod, an opponent or the computer does. No mark or rating may come from the rest alone.
    pub(crate) fn play_fixture(&self, fixture: &Fixture, replay: Option<&Path>) -> Result<Outcome> {
        let mut outcome = Outcome::new(fixture, &self.field.competitors);
        let (is_sweep, mut plots) = (matches!(self.varies, Varies::Table(_)), BTreeMap::new());
        let match_ = match &self.varies {
            Varies::Table(targets) => {
                varied(Plan { seed: fixture.seed, ..self.base.clone() }, targets, &fixture.values)
                    .and_then(Match::new)
            }
            _ => self.seat(fixture, &mut outcome),
        };
        let played = match_.and_then(|mut match_| {
            let seats = parties(&match_.plan().seats);
            replay.map_or(Ok(()), |path| match_.record_to(output(path)?))?;
            match_.play_out(|match_| {
                for plot in match_.plots().iter().filter(|_| is_sweep && match_.phase() != Phase::Playing) {
                    plots.extend(
                        plot.points.last().map(|&(_, value)| ((plot.seat, plot.name.clone()), value)),
                    );
                }
            })?;
            match_.finish().map(|report| (report, seats))
        });
        let stopped = |outcome: &Outcome| {
            let names: Vec<_> = outcome.players.iter().map(|player| &*player.name).collect();
            let with = if fixture.values.is_empty() {
                String::new()
            } else {
                format!(" with {}", in_words(&fixture.values, ", "))
            };
            format!("stopped in the match of {}{with} on seed {}", names.join(" and "), fixture.seed)
        };
        let (report, seats) = played.with_context(|| stopped(&outcome))?;
        outcome.judge(&report, &seats, self.rank_by);
        outcome.plots = plots.into_iter().map(|((seat, name), value)| (seat, Reading(name, value))).collect();
        outcome.is_cut =
            self.manifest.experiment.is_some() && report.rounds.iter().all(|round| round.places.is_none());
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
            let mut plan = Plan { seed: fixture.seed, ..plan(&self.base, &self.field.slots, entrant_in) };
            for (own, &id) in parties(&plan.seats).into_iter().zip(&fixture.lineup) {
                if self.is_tuned(id) {
                    set_options(&mut plan, &own, &fixture.values);
                }
            }
            Match::new(plan)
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
