//! A match's bots, taken together.

use std::time::Duration;

use anyhow::Result;
use cabinet_sdk::description::RuleValues;
use cabinet_sdk::{Buttons, Seat};

use super::plan::Plan;
use super::seated_bot::SeatedBot;
use super::throttle;
use crate::bot::RadioMessage;
use crate::journal::JournalledState;
use crate::report::Fault;
use crate::state::MatchState;
use crate::state::standing::RoundResult;

/// How long live play waits for all the programs together, which is too short to be seen.
const PATIENCE: Duration = Duration::from_millis(2);

pub(super) struct Bots {
    /// In the order of their seats.
    pub seated: Vec<SeatedBot>,
    /// What was sent at the last think, for the next.
    radio: Vec<RadioMessage>,
    /// What came with late answers, which counts as sent at the next think.
    late_radio: Vec<RadioMessage>,
}

/// What a front end wants of the bots' thinking.
#[derive(Clone, Copy, Debug, Default)]
pub struct Thinking {
    /// They keep what they draw, and the match keeps the state that they saw.
    pub is_watched: bool,
    /// Nobody waits: one that would hold up real time skips some thinks. The match then may not repeat.
    pub is_throttled: bool,
}

impl Thinking {
    fn deadline(self, state: &MatchState) -> Option<Duration> {
        self.is_throttled.then(|| state.plugin().system().now() + PATIENCE)
    }
}

impl Bots {
    pub fn load(plan: &Plan, rules: &RuleValues) -> Result<Self> {
        let seated = plan.bots().map(|(seat, source)| SeatedBot::start(plan, seat, &**source, rules));
        let mut seated: Vec<_> = seated.collect::<Result<_>>()?;
        seated.iter_mut().try_for_each(|seated| seated.bot.finish())?;
        Ok(Self { seated, radio: Vec::new(), late_radio: Vec::new() })
    }

    /// Seats a bot, in place of any that has its seat.
    pub fn insert(&mut self, bot: SeatedBot) {
        self.remove(bot.seat);
        self.seated.insert(self.seated.partition_point(|other| other.seat < bot.seat), bot);
    }

    pub fn remove(&mut self, seat: Seat) {
        self.seated.retain(|bot| bot.seat != seat);
    }

    pub fn start_round(
        &mut self,
        state: &MatchState,
        rules: &RuleValues,
        faults: &mut Vec<Fault>,
    ) -> Result<()> {
        self.radio.clear();
        self.late_radio.clear();
        self.seated.iter_mut().try_for_each(|bot| bot.start_round(state, rules).map(|it| faults.extend(it)))
    }

    pub fn end_round(
        &mut self,
        live: &mut JournalledState,
        result: &RoundResult,
        how: Thinking,
        faults: &mut Vec<Fault>,
    ) -> Result<()> {
        let deadline = how.deadline(&live.state);
        // A newborn has no result of its own.
        let players = Vec::from_iter(live.state.seats().iter().map(|seated| seated.seat));
        for bot in self.seated.iter_mut().filter(|bot| players.contains(&bot.seat)) {
            faults.extend(bot.end_round(&live.state, result, deadline)?);
            faults.extend(bot.plot(live)?);
        }
        Ok(())
    }

    /// Asks every bot, and then has each seat hold its answer. One that skips the think or is late holds on.
    pub fn think(
        &mut self,
        live: &mut JournalledState,
        how: Thinking,
        faults: &mut Vec<Fault>,
    ) -> Result<()> {
        if how.is_throttled {
            let period = live.state.stage()?.tick * live.state.plugin().info.think_every;
            throttle::share_out(period, &mut Vec::from_iter(self.seated.iter_mut().map(|bot| &mut bot.load)));
        }
        let thinks = |bot: &&mut SeatedBot| !(how.is_throttled && bot.load.skips);

        for bot in self.seated.iter_mut().filter(thinks) {
            bot.bot.set_watched(how.is_watched);
            faults.extend(bot.ask(&live.state, &self.radio, how.is_throttled)?);
        }
        self.radio.clear();
        self.radio.append(&mut self.late_radio);
        let (deadline, now) = (how.deadline(&live.state), live.state.ticks());
        let system = live.state.plugin().system();
        for bot in &mut self.seated {
            if !thinks(&bot) || bot.asked_at.is_some_and(|then| then < now) {
                bot.slow_since.get_or_insert(now);
            }
            if thinks(&bot) && !(bot.asked_at.is_some() && bot.is_busy(deadline)) {
                let started = how.is_throttled.then(|| system.processor_time());
                hold_answer(bot, live, &mut self.radio, faults)?;
                started
                    .into_iter()
                    .for_each(|started| bot.load.add(system.processor_time().saturating_sub(started)));
            }
        }
        live.note_think(&self.radio)
    }

    /// In live play, takes the answers that have come late, and asks the programs as soon as a think's
    /// view is known. They then have the time until its tick.
    pub fn between_ticks(&mut self, live: &mut JournalledState, faults: &mut Vec<Fault>) -> Result<()> {
        let now = live.state.ticks();
        for bot in self.seated.iter_mut().filter(|bot| bot.is_program) {
            if bot.asked_at.is_some_and(|then| then < now) && !bot.is_busy(Some(Duration::ZERO)) {
                hold_answer(bot, live, &mut self.late_radio, faults)?;
            }
            if now.is_multiple_of(live.state.plugin().info.think_every.into()) {
                faults.extend(bot.ask(&live.state, &self.radio, true)?);
            }
        }
        Ok(())
    }
}

fn hold_answer(
    bot: &mut SeatedBot,
    live: &mut JournalledState,
    radio: &mut Vec<RadioMessage>,
    faults: &mut Vec<Fault>,
) -> Result<()> {
    let answer = bot.answer(&live.state, radio)?;
    faults.extend(bot.plot(live)?);
    live.hold(bot.seat, answer.map_err(|fault| faults.push(fault)).unwrap_or(Buttons::NONE))
}
