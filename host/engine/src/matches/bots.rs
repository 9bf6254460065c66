//! A match's bots, taken together.

use anyhow::Result;
use cabinet_sdk::description::RuleValues;
use cabinet_sdk::{Buttons, Seat};

use super::plan::Plan;
use super::seated_bot::SeatedBot;
use super::throttle::{self, Load};
use crate::bot::RadioMessage;
use crate::journal::JournalledState;
use crate::report::Fault;
use crate::state::MatchState;
use crate::state::standing::RoundResult;

pub(super) struct Bots {
    /// In the order of their seats.
    pub seated: Vec<SeatedBot>,
    /// What was sent at the last think, for the next.
    radio: Vec<RadioMessage>,
}

/// What a front end wants of the bots' thinking.
#[derive(Clone, Copy, Debug, Default)]
pub struct Thinking {
    /// They keep what they draw, and the match keeps the state that they saw.
    pub is_watched: bool,
    /// One that would hold up real time skips some thinks. The match then may not repeat.
    pub is_throttled: bool,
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

    pub fn end_round(&mut self, state: &MatchState, result: &RoundResult, faults: &mut Vec<Fault>) {
        faults.extend(self.seated.iter_mut().filter_map(|bot| bot.end_round(state, result)));
    }

    /// Asks every bot, and then has each seat hold its answer. One that skips the think holds on.
    pub fn think(
        &mut self,
        live: &mut JournalledState,
        how: Thinking,
        faults: &mut Vec<Fault>,
    ) -> Result<()> {
        let mut loads: Vec<&mut Load> = Vec::new();
        if how.is_throttled {
            loads.extend(self.seated.iter_mut().map(|bot| &mut bot.load));
        }
        let period = live.state.stage()?.tick * live.state.plugin().info.think_every;
        throttle::share_out(period, &mut loads);
        let thinks = |bot: &&mut SeatedBot| !(how.is_throttled && bot.load.skips);

        for bot in self.seated.iter_mut().filter(thinks) {
            bot.bot.set_watched(how.is_watched);
            faults.extend(bot.ask(&live.state, &self.radio)?);
        }
        self.radio.clear();
        for bot in &mut self.seated {
            if !thinks(&bot) {
                bot.slow_since.get_or_insert(live.state.ticks());
                continue;
            }
            let started = how.is_throttled.then(Load::start);
            let answer = bot.answer(&live.state, &mut self.radio)?;
            started.into_iter().for_each(|started| bot.load.add_since(started));
            live.hold(bot.seat, answer.map_err(|fault| faults.push(fault)).unwrap_or(Buttons::NONE))?;
        }
        live.note_think(&self.radio)
    }
}
