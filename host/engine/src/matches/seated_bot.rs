//! One bot in a match: what it is told, and what becomes of its errors.

use anyhow::{Result, ensure};
use cabinet_sdk::description::RuleValues;
use cabinet_sdk::{Buttons, Seat};

use super::plan::Plan;
use super::seeds::Stream;
use super::throttle::Load;
use crate::bot::{Bot, BotSetup, BotSource, Moment, RadioMessage, bot_view};
use crate::report::Fault;
use crate::state::MatchState;
use crate::state::standing::RoundResult;
use crate::wording::shortened;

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
    pub(super) load: Load,
    owes_answer: bool,
}

impl SeatedBot {
    pub(crate) fn load(plan: &Plan, seat: Seat, source: &dyn BotSource, rules: &RuleValues) -> Result<Self> {
        let bot = source.load(&BotSetup {
            plugin: &plan.plugin,
            seat,
            rules,
            seed: Stream::Bot(seat).seed(plan.seed),
            budget: plan.budget,
            print_prefix: plan.print_prefix(&format!("{seat} {}", shortened(source.name(), 32))),
        })?;
        let (decisions, has_faulted, slow_since, load, owes_answer) = Default::default();
        Ok(Self { seat, bot, decisions, has_faulted, slow_since, load, owes_answer })
    }

    pub(crate) fn start_round(&mut self, state: &MatchState, rules: &RuleValues) -> Option<Fault> {
        (self.has_faulted, self.slow_since, self.load) = Default::default();
        let error = self.bot.start_round(rules).err()?;
        Some(self.fault(state, &error))
    }

    pub(crate) fn end_round(&mut self, state: &MatchState, result: &RoundResult) -> Option<Fault> {
        let error = (!self.has_faulted).then(|| self.bot.end_round(result, moment(state)))?.err()?;
        Some(self.fault(state, &error))
    }

    /// The error is the game's, and the fault the bot's.
    pub(crate) fn ask(&mut self, state: &MatchState, radio: &[RadioMessage]) -> Result<Option<Fault>> {
        let (round, seats, seat) = (state.round()?, state.seats(), self.seat);
        self.owes_answer = false;
        if self.has_faulted || !round.is_alive(seat)? {
            return Ok(None);
        }
        let me = &seats.get(seat)?.player;
        let is_team_mate =
            |other| other != seat && seats.get(other).is_ok_and(|it| it.player.is_team_mate(me));
        let heard = radio.iter().filter(|message| is_team_mate(message.seat));
        let view = bot_view(&state.view(Some(seat))?, seat, moment(state), heard)?;
        let asked = self.bot.ask(view, moment(state));
        (self.decisions, self.owes_answer) = (self.decisions + 1, asked.is_ok());
        Ok(asked.err().map(|error| self.fault(state, &error)))
    }

    pub(crate) fn answer(
        &mut self,
        state: &MatchState,
        radio: &mut Vec<RadioMessage>,
    ) -> Result<Result<Buttons, Fault>> {
        let round = state.round()?;
        let decision = if self.owes_answer { self.bot.answer(round, radio) } else { Ok(Buttons::NONE) };
        let cause = || decision.as_ref().err().map(|error| format!(": {error:#}")).unwrap_or_default();
        ensure!(!round.has_panicked(), "{} failed in a query{}", state.plugin().source, cause());
        Ok(decision.map_err(|error| self.fault(state, &error)))
    }

    fn fault(&mut self, state: &MatchState, error: &anyhow::Error) -> Fault {
        self.has_faulted = true;
        let (round, tick) = (state.round_number(), state.ticks());
        Fault { seat: self.seat, round, tick, message: format!("{error:#}") }
    }
}

fn moment(state: &MatchState) -> Moment {
    Moment { round: state.round_number(), tick: state.ticks(), seats: state.held().len() }
}
