//! The one match loop. A front end feeds it buttons and shows what comes out.

mod births;
mod bots;
mod driver;
mod joining;
mod loader;
mod match_file;
mod mods;
mod parcel;
mod plan;
mod playable;
mod replacing;
mod request;
mod seated_bot;
mod seating;
mod seeds;
mod throttle;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use cabinet_sdk::description::{RoundSetup, RuleValues};
use cabinet_sdk::{Buttons, Seat};

use bots::Bots;
pub use bots::Thinking;
pub use driver::{Driver, SeatPlan};
pub use loader::Loader;
pub use match_file::MatchFile;
use mods::Mods;
pub use parcel::Parcel;
pub use plan::Plan;
use plan::SCORING;
pub use playable::Playable;
pub use request::{Audience, Request};
pub use seated_bot::SeatedBot;
pub use seating::{SeatRequest, find_bot};
use seeds::Stream;
pub use seeds::{is_secret, next_seed, random_seed};

use crate::content::Document;
use crate::journal::JournalledState;
use crate::plots::{Chart, PlotSheet, Plots};
use crate::plugin::{Events, Plugin};
use crate::report::{Fault, History, Report, RoundReport};
use crate::sound::Sound;
use crate::state::standing::RoundResult;
use crate::state::{MatchInput, MatchState, RoundStart};
use crate::system::Output;
use crate::trace::Trace;
use crate::wording::counted;

/// Where a match stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Waiting for [`Match::start_round`].
    Between,
    /// Waiting for [`Match::tick`].
    Playing,
    /// Waiting for [`Match::finish`] or [`Match::rematch`].
    Over,
}

/// Inputs that come from neither people, bots nor mods, such as the rest of a recorded round.
pub trait InputSource {
    /// Applies those that come before the state's next tick.
    fn feed(&mut self, state: &mut MatchState) -> Result<()>;
}

/// A match in play: its state, and the bots and mods that act on it.
pub struct Match {
    plan: Plan,
    live: JournalledState,
    mods: Mods,
    bots: Bots,
    /// In this round.
    births: u32,
    thinking: Thinking,
    /// The state at the latest think, while the bots are watched.
    seen: Option<MatchState>,
    other_inputs: Option<Box<dyn InputSource>>,
    rules: RuleValues,
    phase: Phase,
    total_ticks: u64,
    events: Events,
    events_are_old: bool,
    history: History,
    warnings: Vec<String>,
    trace: Option<Trace>,
    /// The match before a rematch.
    completed: Option<Report>,
}

impl Match {
    /// Loads every bot and mod, and refuses the match if one fails.
    pub fn new(plan: Plan) -> Result<Self> {
        let state = Self::seated(&plan)?;
        Self::with_state(plan, state)
    }

    /// The plan's game with the buttons that its mods add, for what has to know them before there is a match.
    pub fn game_with_buttons(plan: &Plan) -> Result<Arc<Plugin>> {
        let quiet = Plan { prints: false, ..plan.clone() };
        let (mods, _) = Mods::load(&quiet, &mut JournalledState::new(Self::seated(plan)?))?;
        plan.plugin.with_buttons(&mods.buttons())
    }

    fn seated(plan: &Plan) -> Result<MatchState> {
        let mut state = MatchState::new(plan.plugin.clone());
        for (seat, planned) in Seat::all().zip(&plan.seats) {
            state.apply(&MatchInput::Join(seat, planned.player.clone()))?;
        }
        for (seat, _) in Seat::all().zip(&plan.seats).filter(|(_, it)| matches!(it.driver, Driver::Nobody)) {
            state.apply(&MatchInput::Leave(seat))?;
        }
        Ok(state)
    }

    /// A match that is played for the host's own ends, so that its scripts print nothing.
    pub fn quiet(plan: Plan) -> Result<Self> {
        Self::new(Plan { prints: false, ..plan })
    }

    /// Plays on from a round that is under way. Seats that the plan gives to nobody are left to `others`.
    pub fn resume(plan: Plan, state: MatchState, others: Box<dyn InputSource>) -> Result<Self> {
        ensure!(state.has_round() && state.places().is_none(), "the round is over by then");
        let mut resumed =
            Self { phase: Phase::Playing, other_inputs: Some(others), ..Self::with_state(plan, state)? };
        resumed.bots.start_round(&resumed.live.state, &resumed.rules, &mut resumed.history.faults)?;
        Ok(resumed)
    }

    fn with_state(mut plan: Plan, state: MatchState) -> Result<Self> {
        let mut live = JournalledState::new(state);
        let (mods, rules) = Mods::load(&plan, &mut live)?;
        // A round that is under way has its buttons already.
        if !live.state.has_round() {
            plan.plugin = plan.plugin.with_buttons(&mods.buttons())?;
            live.state.change_game(plan.plugin.clone());
        }
        Ok(Self {
            warnings: mods.take_warnings(),
            bots: Bots::load(&plan, &rules)?,
            births: 0,
            plan,
            live,
            mods,
            thinking: Thinking::default(),
            seen: None,
            other_inputs: None,
            rules,
            phase: Phase::Between,
            total_ticks: 0,
            events: Events::default(),
            events_are_old: false,
            history: History::default(),
            trace: None,
            completed: None,
        })
    }

    /// The options that a mod declares, with their defaults; with no name, those of the scoring.
    pub fn declared_options(
        plugin: &Arc<Plugin>,
        name: Option<&str>,
        loader: &dyn Loader,
    ) -> Result<RuleValues> {
        let request = Request { mods: name.map(Into::into).into_iter().collect(), ..Request::default() };
        let loaded = Self::quiet(request.plan(plugin.clone(), Audience::Remote, loader)?)?;
        Ok(loaded.mods.options().last().unwrap_or_default())
    }

    /// Each mod's name and options, with the values in force.
    pub fn options_of_mods(&self) -> impl Iterator<Item = (&str, RuleValues)> {
        self.plan.mods.iter().map(|script| &*script.name).zip(self.mods.options())
    }

    /// Writes a line of JSON after each tick.
    pub fn trace_to(&mut self, output: Output) {
        (self.trace, self.live.untraced) = (Some(Trace::new(output)), Some(Vec::new()));
    }

    /// Writes a line of CSV for each point that is plotted.
    pub fn plot_to(&mut self, output: Output) {
        self.live.plot_sheet = Some(PlotSheet::new(output));
    }

    /// The latest round's.
    pub fn plots(&self) -> &Plots {
        &self.live.plots
    }

    /// What a screen shows of them. While people play, a bot's are shown only through its eyes.
    pub fn chart(&self, eyes: Option<Seat>) -> Option<Chart<'_>> {
        let (is_open, now) = (self.plan.humans().next().is_none(), self.state().ticks());
        self.plots().chart(|seat| eyes.map_or(is_open, |eyes| eyes == seat), now, now)
    }

    /// Writes a replay. Ask before the first round.
    pub fn record_to(&mut self, output: Output) -> Result<()> {
        self.live.record_to(output, self.plan.seed, self.plan.title())
    }

    /// Leaves each round's `hash` empty. One takes longer than setting up a round.
    pub fn skip_hashes(&mut self) {
        self.history.skips_hashes = true;
    }

    /// What the match is made from, with whoever has come and gone since.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The rules in force.
    pub fn rules(&self) -> &RuleValues {
        &self.rules
    }

    /// What wins the match, in a sentence.
    pub fn goal(&self) -> String {
        match (self.plan.rounds, self.mods.goal()) {
            // The scoring's own goal is about when the match ends, which a count of rounds overrules.
            (rounds, Some((index, goal))) if rounds.is_none() || self.plan.mods[index].name != SCORING => {
                goal.to_owned()
            }
            (Some(rounds), _) => {
                format!("Whoever has the most points after {} wins.", counted(rounds as usize, "round"))
            }
            (None, _) => self.mods.scoring().map_or("", |index| self.plan.mods[index].summary()).to_owned(),
        }
    }

    /// The effects that the mods have defined, by name.
    pub fn sounds(&self) -> BTreeMap<String, Sound> {
        self.mods.sounds()
    }

    /// What the match is waiting for.
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// The round, the seats and the scores.
    pub fn state(&self) -> &MatchState {
        &self.live.state
    }

    /// In the order of their seats.
    pub fn bots(&self) -> &[SeatedBot] {
        &self.bots.seated
    }

    /// How they are to think from now on.
    pub fn thinking(&mut self) -> &mut Thinking {
        &mut self.thinking
    }

    /// The state that they saw at their latest think, while they are watched.
    pub fn seen(&self) -> Option<&MatchState> {
        self.seen.as_ref()
    }

    /// Names the bot in this seat as one that can't keep up.
    pub fn slowness_of(&self, seat: Seat) -> String {
        let name = &self.plan.seats[self.state().seats().founder_of(seat).index()].player.name;
        format!("{name} in seat {seat} can't keep up, and thinks less often")
    }

    /// What happened in the latest tick and since the one before.
    pub fn events(&self) -> &Events {
        &self.events
    }

    /// The rounds that have ended, with their places by seat.
    pub fn rounds(&self) -> &[RoundReport] {
        &self.history.rounds
    }

    /// The bots' failures so far.
    pub fn faults(&self) -> &[Fault] {
        &self.history.faults
    }

    /// What the game and the mods have given cause to warn of so far, each thing once.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Whether it was [`resume`](Self::resume)d, and so has no first tick to go back to.
    pub fn is_resumed(&self) -> bool {
        self.other_inputs.is_some()
    }

    /// Whether the plan's ticks have run out.
    pub fn is_out_of_ticks(&self) -> bool {
        self.plan.ticks.is_some_and(|most| self.total_ticks >= most)
    }

    /// Plays on to the end with nobody's help, showing each tick to `watch`.
    pub fn play_out(&mut self, mut watch: impl FnMut(&Self)) -> Result<()> {
        while self.phase != Phase::Over {
            self.step()?;
            watch(self);
        }
        Ok(())
    }

    /// Plays a tick, or between rounds, starts the next.
    pub fn step(&mut self) -> Result<()> {
        if self.phase == Phase::Between { self.start_round() } else { self.tick() }
    }

    /// What the next round would be made from, once the mods have had their say.
    pub fn next_setup(&mut self) -> Result<RoundSetup> {
        self.set_up().map(|(start, _)| start.setup)
    }

    /// Sets up the next round, or the present one again if it hasn't ended.
    pub fn start_round(&mut self) -> Result<()> {
        self.clear_round();
        self.live.state.checkpoint();
        self.begin_round().inspect_err(|_| self.live.state.roll_back())?;
        self.phase = Phase::Playing;
        (self.events, self.events_are_old, self.live.plots) = Default::default();
        self.tell_options();
        self.bots.start_round(&self.live.state, &self.rules, &mut self.history.faults)?;
        self.mods.round_start(&mut self.live, &mut self.events)?;
        self.warn(self.mods.take_warnings());
        self.settle()
    }

    /// Puts the latest round away. One that hasn't ended leaves nothing behind: no points, faults or verdicts.
    pub fn clear_round(&mut self) {
        if self.phase == Phase::Playing {
            self.live.state.roll_back();
            self.history.abandon_round();
            self.live.untraced.iter_mut().for_each(Vec::clear);
            self.phase = Phase::Between;
        }
        self.live.state.put_round_away();
        self.drop_newborns();
        self.seen = None;
    }

    /// Ends the round where it stands, with no result. Its points count, and the next round is a new one.
    pub fn cut_round(&mut self) -> Result<()> {
        if self.phase == Phase::Playing {
            self.close_round()?;
            self.phase = Phase::Between;
        }
        Ok(())
    }

    /// Sets what a seat holds from the next tick on.
    pub fn hold(&mut self, seat: Seat, buttons: Buttons) -> Result<()> {
        self.live.hold(seat, buttons)
    }

    /// The same for several.
    #[inline]
    pub fn hold_all(&mut self, held: impl Iterator<Item = (Seat, Buttons)>) -> Result<()> {
        self.live.hold_all(held)
    }

    /// Plays one tick: the bots think, the game moves, the mods react.
    pub fn tick(&mut self) -> Result<()> {
        ensure!(self.phase == Phase::Playing, "no round is under way");
        self.forget_old_events();
        if !self.bots().is_empty()
            && self.state().ticks().is_multiple_of(self.plan.plugin.info.think_every.into())
        {
            self.think()?;
        }
        // A replay ends a round as soon as its inputs do, so one that a filter ends must have no more ticks.
        if self.mods.filter_buttons(&mut self.live, &mut self.events)?
            && self.live.state.conclude()?.is_some()
        {
            return self.settle();
        }
        self.trace.iter_mut().for_each(|trace| trace.before_tick(&self.live.state));
        self.live.tick()?;
        self.total_ticks += 1;
        self.other_inputs.as_mut().map_or(Ok(()), |inputs| inputs.feed(&mut self.live.state))?;
        self.mods.tick(&mut self.live, &mut self.events)?;
        self.events_are_old = true;
        self.settle()
    }

    /// Starts over with the same players and another seed. A trace goes on, and a replay ends.
    pub fn rematch(&mut self) -> Result<()> {
        let (completed, seed) =
            (Some(self.result()?), next_seed(self.plan.seed, Stream::Round(0).seed(self.plan.seed)));
        self.clear_round();
        let mut fresh = Self::new(Plan { seed, ..self.plan.clone() })?;
        fresh.live.plot_sheet = self.live.plot_sheet.take();
        *self = Self { completed, trace: self.trace.take(), total_ticks: self.total_ticks, ..fresh };
        self.live.untraced = self.trace.is_some().then(Vec::new);
        Ok(())
    }

    /// Like [`finish`](Self::finish), but a rematch that is cut short gives the result of the match before.
    pub fn result(&mut self) -> Result<Report> {
        let earlier = self.completed.take().filter(|_| self.phase != Phase::Over);
        self.finish().map(|latest| earlier.unwrap_or(latest))
    }

    /// Ends the match where it stands, and gives its result.
    pub fn finish(&mut self) -> Result<Report> {
        self.cut_round()?;
        self.phase = Phase::Over;
        self.live.end_match()?;
        self.trace.as_mut().map_or(Ok(()), Trace::flush)?;
        Ok(self.history.report(&self.plan.plugin.info.name, self.state().seats(), self.plan.seed))
    }

    /// How the next round starts, and the arena that is in it.
    fn set_up(&mut self) -> Result<(RoundStart, Document)> {
        let number = self.rounds().len() as u32 + 1;
        let (rules, generated) = self.mods.set_up(&self.plan, number, &mut self.live)?;
        let arena = generated.unwrap_or_else(|| self.plan.arena.clone());
        let setup = RoundSetup {
            seed: Stream::Round(number).seed(self.plan.seed),
            rules,
            arena: arena.text.to_string(),
            revision: self.plan.plugin.info.revision,
            ..RoundSetup::default()
        };
        Ok((
            RoundStart { hides_names: self.plan.hides_names, ..self.state().next_round(number, setup) },
            arena,
        ))
    }

    fn begin_round(&mut self) -> Result<()> {
        let (start, arena) = self.set_up()?;
        let rules = start.setup.rules.clone();
        self.live.apply(MatchInput::Round(start)).map_err(|error| {
            error.downcast_ref().map(|refusal| anyhow!(arena.blame(refusal))).unwrap_or(error)
        })?;
        self.rules = rules;
        self.plan.seats.truncate(self.live.state.held().len());
        self.warn(self.state().warnings().iter().map(|warning| arena.blame(warning)).collect());
        Ok(())
    }

    fn think(&mut self) -> Result<()> {
        self.seen = self.thinking.is_watched.then(|| self.state().try_clone()).transpose()?;
        self.bots.think(&mut self.live, self.thinking, &mut self.history.faults)?;
        let now = Some(self.state().ticks());
        let newly_slow = self.bots().iter().filter(|bot| bot.slow_since == now);
        self.warn(newly_slow.map(|bot| self.slowness_of(bot.seat)).collect());
        Ok(())
    }

    fn warn(&mut self, warnings: Vec<String>) {
        for warning in warnings {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }

    fn forget_old_events(&mut self) {
        if std::mem::take(&mut self.events_are_old) {
            self.events.clear();
        }
    }

    /// Ends the round, and perhaps the match, if the time has come.
    fn settle(&mut self) -> Result<()> {
        if !self.live.nursery.unseated.is_empty() {
            self.seat_newborns()?;
        }
        if self.plan.plugin.may_plot {
            self.live.take_readings()?;
        }
        let is_over = self.live.state.conclude()?.is_some();
        if !is_over && self.trace.is_none() && !self.thinking.is_throttled && !self.is_out_of_ticks() {
            return Ok(());
        }
        self.follow_up()
    }

    /// What most ticks have none of.
    #[cold]
    fn follow_up(&mut self) -> Result<()> {
        let result = RoundResult::of(self.state());
        result.iter().try_for_each(|result| self.mods.round_end(result, &mut self.live))?;
        if let Some(trace) = self.trace.as_mut().filter(|_| self.events_are_old || result.is_some()) {
            let actions = self.live.untraced.replace(Vec::new()).unwrap_or_default();
            trace.write(&self.live.state, &actions, &self.events)?;
        }
        if let Some(result) = result {
            self.bots.end_round(&mut self.live, &result, self.thinking, &mut self.history.faults)?;
            self.close_round()?;
            let played = self.rounds().len() as u32;
            let is_last = self.plan.rounds.map_or(self.state().is_last_round(), |rounds| played >= rounds);
            self.phase = if is_last { Phase::Over } else { Phase::Between };
        }
        if self.is_out_of_ticks() {
            self.finish()?;
        }
        if self.thinking.is_throttled && self.phase == Phase::Playing {
            self.bots.between_ticks(&mut self.live, &mut self.history.faults)?;
        }
        Ok(())
    }

    fn close_round(&mut self) -> Result<()> {
        self.warn(self.mods.take_warnings());
        let (round, faults) = self.history.close_round(&self.live.state)?;
        self.live.end_round(round, faults)?;
        self.trace.as_mut().map_or(Ok(()), Trace::flush)
    }
}
