//! A match's bots, taken together.

use anyhow::{Result, ensure};
use cabinet_sdk::description::RuleValues;
use cabinet_sdk::{Buttons, Seat};

use super::plan::Plan;
use super::seeds::Stream;
use crate::bot::{Bot, BotSetup, BotSource, Moment, RadioMessage, bot_view};
use crate::journal::JournalledState;
use crate::report::Fault;
use crate::state::MatchState;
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
    owes_answer: bool,
}

impl SeatedBot {
    pub(super) fn load(plan: &Plan, seat: Seat, source: &dyn BotSource, rules: &RuleValues) -> Result<Self> {
        let bot = source.load(&BotSetup {
            plugin: &plan.plugin,
            seat,
            rules,
            seed: Stream::Bot(seat).seed(plan.seed),
            budget: plan.budget,
            print_prefix: plan.print_prefix(&format!("{seat} {}", shortened(source.name(), 32))),
        })?;
        Ok(Self { seat, bot, decisions: 0, has_faulted: false, owes_answer: false })
    }

    pub(super) fn start_round(&mut self, state: &MatchState, rules: &RuleValues) -> Option<Fault> {
        self.has_faulted = false;
        let error = self.bot.start_round(rules).err()?;
        Some(self.fault(state, &error))
    }

    /// The error is the game's, and the fault the bot's.
    fn ask(&mut self, state: &MatchState, radio: &[RadioMessage]) -> Result<Option<Fault>> {
        let (round, seats, seat) = (state.round()?, state.seats(), self.seat);
        self.owes_answer = false;
        if self.has_faulted || !round.is_alive(seat)? {
            return Ok(None);
        }
        let me = &seats.get(seat)?.player;
        let is_team_mate =
            |other| other != seat && seats.get(other).is_ok_and(|it| it.player.is_team_mate(me));
        let heard = radio.iter().filter(|message| is_team_mate(message.seat));
        let moment = Moment { round: state.round_number(), tick: state.ticks(), seats: state.held().len() };
        let asked = self.bot.ask(bot_view(&state.view(Some(seat))?, seat, moment, heard)?, moment);
        (self.decisions, self.owes_answer) = (self.decisions + 1, asked.is_ok());
        Ok(asked.err().map(|error| self.fault(state, &error)))
    }

    fn answer(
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
        Fault {
            seat: self.seat,
            round: state.round_number(),
            tick: state.ticks(),
            message: format!("{error:#}"),
        }
    }
}

pub(super) struct Bots {
    /// In the order of their seats.
    pub seated: Vec<SeatedBot>,
    /// What was sent at the last think, for the next.
    radio: Vec<RadioMessage>,
}

impl Bots {
    pub fn load(plan: &Plan, rules: &RuleValues) -> Result<Self> {
        let seated = plan.bots().map(|(seat, source)| SeatedBot::load(plan, seat, &**source, rules));
        Ok(Self { seated: seated.collect::<Result<_>>()?, radio: Vec::new() })
    }

    /// Seats a bot, in place of any that has its seat.
    pub fn insert(&mut self, bot: SeatedBot) {
        self.remove(bot.seat);
        self.seated.insert(self.seated.partition_point(|other| other.seat < bot.seat), bot);
    }

    pub fn remove(&mut self, seat: Seat) {
        self.seated.retain(|bot| bot.seat != seat);
    }

    pub fn start_round(&mut self, state: &MatchState, rules: &RuleValues, faults: &mut Vec<Fault>) {
        self.radio.clear();
        faults.extend(self.seated.iter_mut().filter_map(|bot| bot.start_round(state, rules)));
    }

    /// Asks every bot, and then has each seat hold its answer.
    pub fn think(&mut self, live: &mut JournalledState, faults: &mut Vec<Fault>) -> Result<()> {
        for bot in &mut self.seated {
            faults.extend(bot.ask(&live.state, &self.radio)?);
        }
        self.radio.clear();
        for bot in &mut self.seated {
            let answer = bot.answer(&live.state, &mut self.radio)?;
            live.hold(bot.seat, answer.map_err(|fault| faults.push(fault)).unwrap_or(Buttons::NONE))?;
        }
        Ok(())
    }
}
