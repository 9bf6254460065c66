//! A bot, run on all that a recorded seat saw. The match goes on as recorded, whatever it answers.

use std::sync::Arc;

use anyhow::{Context, Result};
use cabinet_sdk::{Buttons, Seat};

use super::playback::Playback;
use super::recording::{RecordedRound, Recording};
use crate::bot::{BotSource, Inspection};
use crate::matches::{Plan, SeatedBot};
use crate::report::Fault;
use crate::state::MatchState;
use crate::state::standing::RoundResult;

/// About 100 MiB of them.
const MOST_SHAPES: usize = 2_000_000;

/// What came of it.
pub struct Rerun {
    /// Whose place it took.
    pub seat: Seat,
    /// The bot's.
    pub name: String,
    /// The instructions that it had for a think.
    pub budget: u64,
    /// In order, if they were to be kept.
    pub thinks: Vec<Think>,
    /// The first think at which it would do something else.
    pub first_difference: Option<Think>,
    /// Its failures.
    pub faults: Vec<Fault>,
    shapes: usize,
}

/// One decision, beside the recorded one.
#[derive(Clone, Debug)]
pub struct Think {
    /// The round's number.
    pub round: u32,
    /// The `view.tick`.
    pub tick: u64,
    /// What it answers now.
    pub buttons: Buttons,
    /// What the seat held.
    pub recorded: Buttons,
    /// Its overlay, prints and budget just after.
    pub inspection: Inspection,
}

impl Rerun {
    /// Runs it from the match's start, with the chance that the seat had. `is_watched` keeps each think.
    pub fn new(
        recording: &Recording,
        (seat, source): (Seat, &dyn BotSource),
        budget: u64,
        is_watched: bool,
    ) -> Result<Self> {
        let played =
            (0..recording.rounds.len()).filter(|&index| recording.rounds[index].seats.contains(&seat));
        let first =
            played.clone().next().with_context(|| format!("nobody is in seat {seat} of this replay"))?;
        let rules = &recording.round(first)?.start.setup.rules.clone();
        let plan = Plan {
            budget,
            prints: !is_watched,
            ..Plan::bare(recording.plugin.clone(), recording.header.seed)
        };
        let mut bot = SeatedBot::load(&plan, seat, source, rules)?;
        bot.bot.set_watched(is_watched);
        let (thinks, first_difference, faults, shapes) = Default::default();
        let mut rerun =
            Self { seat, name: source.name().to_owned(), budget, thinks, first_difference, faults, shapes };
        for index in played {
            rerun.play_round(
                &mut bot,
                &recording.round(index)?,
                MatchState::new(recording.plugin.clone()),
                is_watched,
            )?;
        }
        Ok(rerun)
    }

    /// The latest think of a round, as of a tick.
    pub fn think_at(&self, round: u32, tick: u64) -> Option<&Think> {
        let so_far = self.thinks.partition_point(|think| (think.round, think.tick) <= (round, tick));
        self.thinks[..so_far].last().filter(|think| think.round == round)
    }

    /// Whether the bot drew more than can be kept, so that its later thinks have no overlay.
    pub fn has_lost_overlays(&self) -> bool {
        self.shapes > MOST_SHAPES
    }

    fn play_round(
        &mut self,
        bot: &mut SeatedBot,
        round: &Arc<RecordedRound>,
        fresh: MatchState,
        is_watched: bool,
    ) -> Result<()> {
        let think_every = fresh.plugin().info.think_every.into();
        let mut rules = Some(&round.start.setup.rules);
        let end = Playback::watch_thinks(fresh, round, |state| {
            let tick = state.ticks();
            self.faults.extend(rules.take().map_or(Ok(None), |rules| bot.start_round(state, rules))?);
            if state.seats().is_taken(self.seat) && state.round()?.is_alive(self.seat)? {
                let heard = tick.checked_sub(think_every).and_then(|before| round.radio.get(&before));
                self.faults.extend(bot.ask(state, heard.map_or(&[], Vec::as_slice), false)?);
                let answer = bot.answer(state, &mut Vec::new())?;
                let think = Think {
                    round: state.round_number(),
                    tick,
                    buttons: answer.map_err(|fault| self.faults.push(fault)).unwrap_or(Buttons::NONE),
                    recorded: state.held()[self.seat.index()],
                    inspection: if is_watched { bot.bot.inspect() } else { Inspection::default() },
                };
                self.note(think, is_watched);
            }
            Ok(())
        })?;
        self.faults.extend(rules.map_or(Ok(None), |rules| bot.start_round(&end, rules))?);
        self.faults
            .extend(RoundResult::of(&end).map_or(Ok(None), |result| bot.end_round(&end, &result, None))?);
        Ok(())
    }

    fn note(&mut self, mut think: Think, is_kept: bool) {
        self.shapes += think.inspection.overlay.len();
        if self.has_lost_overlays() {
            think.inspection.overlay = Vec::new();
        }
        if think.buttons != think.recorded && self.first_difference.is_none() {
            self.first_difference = Some(think.clone());
        }
        self.thinks.extend(is_kept.then_some(think));
    }
}
