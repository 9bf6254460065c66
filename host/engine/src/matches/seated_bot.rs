//! One bot in a match: what it is told, and what becomes of its errors.

use std::time::Duration;

use anyhow::{Result, ensure};
use cabinet_sdk::description::RuleValues;
use cabinet_sdk::{Buttons, Seat};

use super::plan::Plan;
use super::seeds::Stream;
use super::throttle::Load;
use crate::bot::{Bot, BotSetup, BotSource, Moment, Question, RadioMessage, bot_view};
use crate::journal::JournalledState;
use crate::report::Fault;
use crate::state::MatchState;
use crate::state::standing::RoundResult;
use crate::system::{System, SystemFault};
use crate::wording::shortened;

/// With fewer bots, collecting after each think costs about as much as it saves.
const CROWD: usize = 48;

/// A bot in its seat.
pub struct SeatedBot {
    /// Where it sits.
    pub seat: Seat,
    /// The bot itself.
    pub bot: Box<dyn Bot>,
    /// Its thinks in the whole match.
    pub decisions: u64,
    /// After a fault it sits out the rest of the round.
    pub has_faulted: bool,
    /// The tick at which it first skipped a think in this round, for want of time.
    pub slow_since: Option<u64>,
    system: &'static dyn System,
    pub(super) load: Load,
    pub(super) is_program: bool,
    /// The tick of the think whose answer it owes.
    pub(super) asked_at: Option<u64>,
}

impl SeatedBot {
    pub(crate) fn load(plan: &Plan, seat: Seat, source: &dyn BotSource, rules: &RuleValues) -> Result<Self> {
        let mut seated = Self::start(plan, seat, source, rules)?;
        seated.bot.finish().map(|()| seated)
    }

    /// Doesn't wait for a program to get ready.
    pub(crate) fn start(plan: &Plan, seat: Seat, source: &dyn BotSource, rules: &RuleValues) -> Result<Self> {
        Self::start_with(plan, (seat, Stream::Bot(seat)), (source, source.options()), rules)
    }

    pub(super) fn start_with(
        plan: &Plan,
        (seat, chance): (Seat, Stream),
        (source, options): (&dyn BotSource, RuleValues),
        rules: &RuleValues,
    ) -> Result<Self> {
        let bot = source.load(&BotSetup {
            is_in_crowd: plan.seats.len().max(seat.number().into()) > CROWD,
            plugin: &plan.plugin,
            seat,
            rules,
            options,
            seed: chance.seed(plan.seed),
            budget: plan.budget,
            print_prefix: plan.print_prefix(&format!("{seat} {}", shortened(source.name(), 32))),
        })?;
        let (decisions, has_faulted, slow_since, load, asked_at) = Default::default();
        Ok(Self {
            seat,
            bot,
            system: plan.plugin.system(),
            decisions,
            has_faulted,
            slow_since,
            load,
            is_program: source.is_program(),
            asked_at,
        })
    }

    pub(crate) fn start_round(&mut self, state: &MatchState, rules: &RuleValues) -> Result<Option<Fault>> {
        (self.has_faulted, self.slow_since, self.load, self.asked_at) = Default::default();
        let started = self.bot.start_round(rules);
        self.blame(state, started).map(Result::err)
    }

    pub(crate) fn end_round(
        &mut self,
        state: &MatchState,
        result: &RoundResult,
        deadline: Option<Duration>,
    ) -> Result<Option<Fault>> {
        if self.has_faulted {
            return Ok(None);
        }
        let told = self.bot.end_round(result, Moment::of(state));
        let ended = told.and_then(|()| if self.is_busy(deadline) { Ok(()) } else { self.bot.finish() });
        self.blame(state, ended).map(Result::err)
    }

    /// With no deadline, it is waited for and so never too busy.
    pub(super) fn is_busy(&mut self, deadline: Option<Duration>) -> bool {
        deadline.is_some_and(|deadline| self.bot.is_busy(deadline.saturating_sub(self.system.now())))
    }

    /// The error is the game's or the computer's, and the fault the bot's.
    pub(crate) fn ask(
        &mut self,
        state: &MatchState,
        radio: &[RadioMessage],
        is_live: bool,
    ) -> Result<Option<Fault>> {
        let (round, seats, seat) = (state.round()?, state.seats(), self.seat);
        if self.has_faulted || self.asked_at.is_some() || !round.is_alive(seat)? {
            return Ok(None);
        }
        let me = &seats.get(seat)?.player;
        let is_team_mate =
            |other| other != seat && seats.get(other).is_ok_and(|it| it.player.is_team_mate(me));
        let heard = radio.iter().filter(|message| is_team_mate(message.seat));
        let view = bot_view(state.view(Some(seat))?, seat, Moment::of(state), heard)?;
        let asked = self.bot.ask(Question {
            view,
            moment: Moment::of(state),
            round,
            additions: state.additions(),
            is_live,
        });
        (self.decisions, self.asked_at) = (self.decisions + 1, asked.is_ok().then(|| state.ticks()));
        self.blame(state, asked).map(Result::err)
    }

    pub(crate) fn answer(
        &mut self,
        state: &MatchState,
        radio: &mut Vec<RadioMessage>,
    ) -> Result<Result<Buttons, Fault>> {
        let round = state.round()?;
        let decision = self.asked_at.take().map_or(Ok(Buttons::NONE), |_| self.bot.answer(round, radio));
        let cause = || decision.as_ref().err().map(|error| format!(": {error:#}")).unwrap_or_default();
        ensure!(!round.has_panicked(), "{} failed in a query{}", state.plugin().source, cause());
        self.blame(state, decision)
    }

    /// Takes down what it has plotted.
    #[inline]
    pub(super) fn plot(&mut self, live: &mut JournalledState) -> Result<Option<Fault>> {
        for reading in self.bot.take_readings() {
            if let refusal @ Err(_) = live.plot(Some(live.state.seats().founder_of(self.seat)), reading)? {
                return self.blame(&live.state, refusal).map(Result::err);
            }
        }
        Ok(None)
    }

    /// A bot's error is its fault, unless it is the computer's.
    fn blame<T>(&mut self, state: &MatchState, outcome: Result<T>) -> Result<Result<T, Fault>> {
        self.has_faulted |= outcome.is_err();
        Ok(SystemFault::sift(outcome)?.map_err(|error| Fault::new(state, self.seat, &error)))
    }
}
