//! The one match loop. A front end feeds it buttons and shows what comes out.

mod comings_and_goings;
pub mod journal;
mod match_file;
mod plan;
mod referees;
mod report;
mod request;
mod revisions;
mod scheduler;
mod seated_bot;
mod seating;
pub mod standing;
mod table;
mod tape;
mod trace;

use std::cell::{Ref, RefCell};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use cabinet_sdk::description::{RoundSetup, RuleValues};
use cabinet_sdk::{Buttons, Places, Rng, Seat};

use journal::{Journal, Record};
pub use plan::{Driver, Entrant, Plan};
use referees::Referees;
pub use report::{Fault, Report, RoundReport};
pub use request::{Audience, Request};
pub use scheduler::Scheduler;
pub use seated_bot::SeatedBot;
pub use seating::SeatRequest;
pub use table::{Entry, Sitter, Table};
use tape::Reel;
pub use tape::{Bookmark, Tape};
use trace::Trace;

use crate::content::Document;
use crate::plugin::{Events, Plugin};
use crate::script::{Moment, Points, RadioMessage};

/// What a seed is drawn for. Each use has a stream of its own, so that none disturbs another.
#[derive(Clone, Copy)]
enum Chance {
    Round(u32),
    Bot(Seat),
    Mod { index: usize, round: u32 },
}

impl Chance {
    fn seed(self, match_seed: u64) -> u64 {
        let stream = match self {
            Self::Round(round) => u64::from(round),
            Self::Bot(seat) => 1 << 32 | u64::from(seat.number()),
            Self::Mod { index, round } => (2 + index as u64) << 32 | u64::from(round),
        };
        Rng::stream(match_seed, stream).bits()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Waiting for [`Match::start_round`].
    Between,
    Playing,
    Over,
}

pub struct Match {
    plan: Plan,
    table: Rc<RefCell<Table>>,
    referees: Referees,
    bots: Vec<SeatedBot>,
    /// What was sent at the last think, for the next.
    radio: Vec<RadioMessage>,
    rules: RuleValues,
    phase: Phase,
    /// What a restarted round goes back to.
    opening_scores: Vec<Points>,
    total_ticks: u64,
    /// What happened in the latest tick and since the one before.
    events: Events,
    events_are_old: bool,
    rounds: Vec<RoundReport>,
    faults: Vec<Fault>,
    warnings: Vec<String>,
    trace: Option<Trace>,
    reel: Option<Reel>,
    /// The match before a rematch.
    completed: Option<Report>,
}

impl Match {
    /// Loads every script, and refuses the match if one fails.
    pub fn new(plan: Plan) -> Result<Self> {
        let players = plan.entrants.iter().map(|entrant| entrant.player.clone());
        let table = Rc::new(RefCell::new(Table::new(plan.plugin.clone(), players)));
        let (referees, rules) = Referees::load(&plan, &table)?;
        Ok(Self {
            bots: SeatedBot::load_all(&plan, &rules)?,
            plan,
            table,
            referees,
            radio: Vec::new(),
            rules,
            phase: Phase::Between,
            opening_scores: Vec::new(),
            total_ticks: 0,
            events: Events::default(),
            events_are_old: false,
            rounds: Vec::new(),
            faults: Vec::new(),
            warnings: Vec::new(),
            trace: None,
            reel: None,
            completed: None,
        })
    }

    /// A match that is played for the host's own ends, so that its scripts print nothing.
    pub fn quiet(plan: Plan) -> Result<Self> {
        Self::new(Plan { prints: false, ..plan })
    }

    /// Writes a line of JSON to this file after each tick.
    pub fn trace_to(&mut self, path: &Path) -> Result<()> {
        self.trace = Some(Trace::create(path)?);
        Ok(())
    }

    /// Writes a replay to this file. Ask before the first round.
    pub fn record_to(&mut self, path: &Path) -> Result<()> {
        let journal = &mut self.table.borrow_mut().journal;
        let mut open = journal.take().map_or_else(|| Journal::new(&self.plan), Ok)?;
        let added = open.add_file(path);
        *journal = Some(open);
        added
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The rules in force.
    pub fn rules(&self) -> &RuleValues {
        &self.rules
    }

    pub fn phase(&self) -> Phase {
        self.phase
    }

    pub fn table(&self) -> Ref<'_, Table> {
        self.table.borrow()
    }

    pub fn bots(&self) -> &[SeatedBot] {
        &self.bots
    }

    pub fn events(&self) -> &Events {
        &self.events
    }

    pub fn rounds(&self) -> &[RoundReport] {
        &self.rounds
    }

    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// What the game has warned of so far, each thing once.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The options that a mod declares, with their defaults; with no name, those of the scoring.
    pub fn declared_options(plugin: &Arc<Plugin>, name: Option<&str>) -> Result<RuleValues> {
        let request = Request { mods: name.map(str::to_owned).into_iter().collect(), ..Request::default() };
        let loaded = Self::quiet(request.plan_for(plugin.clone(), Audience::Remote)?)?;
        Ok(loaded.referees.options().last().unwrap_or_default())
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
        self.set_up(self.rounds.len() as u32 + 1).map(|(setup, _)| setup)
    }

    /// Sets up the next round, or the present one again if it hasn't ended.
    pub fn start_round(&mut self) -> Result<()> {
        let number = self.rounds.len() as u32 + 1;
        self.abandon_round();
        self.opening_scores = self.table.borrow().scores();
        let (setup, arena) = self.set_up(number)?;
        let (rules, scores) = (setup.rules.clone(), self.table().scores());
        let begun = self.table.borrow_mut().apply(Entry::Round { number, setup, scores });
        begun.map_err(|error| {
            error.downcast_ref().map(|refusal| anyhow!(arena.blame(refusal))).unwrap_or(error)
        })?;
        for warning in self.table.borrow().warnings().iter().map(|warning| arena.blame(warning)) {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
        self.rules = rules;
        self.phase = Phase::Playing;
        self.radio.clear();
        (self.events, self.events_are_old) = (Events::default(), false);
        let round = self.table().shared_round()?;
        let entered = self.bots.iter_mut().map(|bot| bot.enter(&round, &self.rules, number));
        self.faults.extend(entered.flatten());
        self.referees.round_start(&mut self.events)?;
        self.settle()
    }

    /// Sets what a seat holds from the next tick on.
    pub fn hold(&mut self, seat: Seat, buttons: Buttons) -> Result<()> {
        self.table.borrow_mut().hold(seat, buttons)
    }

    /// Plays one tick: the bots think, the game moves, the mods react.
    pub fn tick(&mut self) -> Result<()> {
        ensure!(self.phase == Phase::Playing, "no round is under way");
        self.forget_old_events();
        if !self.bots.is_empty()
            && self.table().tick().is_multiple_of(self.plan.plugin.info.think_every.into())
        {
            self.think()?;
        }
        self.table.borrow_mut().advance()?;
        self.total_ticks += 1;
        self.referees.tick(&mut self.events)?;
        if let Some(trace) = &mut self.trace {
            trace.write(&self.table.borrow(), &self.events)?;
        }
        self.events_are_old = true;
        self.table.borrow_mut().release_one_shots();
        self.feed_reel()?;
        self.settle()
    }

    /// Starts over with the same players and another seed. A trace goes on, and a replay ends.
    pub fn rematch(&mut self) -> Result<()> {
        let (completed, seed) = (Some(self.finish()?), Chance::Round(0).seed(self.plan.seed) >> 32);
        let fresh = Self::new(Plan { seed, ..self.plan.clone() })?;
        *self = Self { completed, trace: self.trace.take(), total_ticks: self.total_ticks, ..fresh };
        Ok(())
    }

    /// Like [`finish`](Self::finish), but a rematch that is cut short gives the result of the match before.
    pub fn result(&mut self) -> Result<Report> {
        let earlier = self.completed.take().filter(|_| self.phase != Phase::Over);
        self.finish().map(|latest| earlier.unwrap_or(latest))
    }

    /// Ends the match where it stands, and gives its result.
    pub fn finish(&mut self) -> Result<Report> {
        if self.phase == Phase::Playing {
            self.close_round(None)?;
        }
        self.phase = Phase::Over;
        if let Some(mut journal) = self.table.borrow_mut().journal.take() {
            journal.note(&Record::MatchEnd).and_then(|()| journal.flush())?;
        }
        self.trace.as_mut().map_or(Ok(()), Trace::flush)?;
        Ok(Report::new(&self.plan, &self.table(), &self.rounds, &self.faults))
    }

    /// Leaves what has happened so far out of the next tick's [`events`](Self::events).
    pub fn forget_events(&mut self) {
        self.events_are_old = true;
    }

    /// Drops a round that is under way, and the points that it brought.
    pub fn abandon_round(&mut self) {
        if self.phase == Phase::Playing {
            self.table.borrow_mut().set_scores(&self.opening_scores);
            self.phase = Phase::Between;
        }
    }

    /// Puts the last round away, and gives the setup of another with the arena that is in it.
    fn set_up(&mut self, number: u32) -> Result<(RoundSetup, Document)> {
        self.table.borrow_mut().clear();
        let (rules, generated) = self.referees.set_up(&self.plan, number)?;
        let arena = generated.unwrap_or_else(|| self.plan.arena.clone());
        let players = self.table().players().into_iter().map(|(_, player)| player).collect();
        let seed = Chance::Round(number).seed(self.plan.seed);
        Ok((RoundSetup { seed, rules, arena: arena.text.to_string(), players }, arena))
    }

    fn forget_old_events(&mut self) {
        if std::mem::take(&mut self.events_are_old) {
            self.events.clear();
        }
    }

    fn think(&mut self) -> Result<()> {
        let mut table = self.table.borrow_mut();
        let moment = Moment { round: table.round_number(), tick: table.tick(), seats: table.held().len() };
        let heard = std::mem::take(&mut self.radio);
        for bot in &mut self.bots {
            match bot.think(&table, moment, &heard, &mut self.radio)? {
                Ok(buttons) => table.hold(bot.seat, buttons)?,
                Err(fault) => {
                    table.hold(bot.seat, Buttons::NONE)?;
                    self.faults.push(fault);
                }
            }
        }
        Ok(())
    }

    /// Ends the round, and perhaps the match, if the time has come.
    fn settle(&mut self) -> Result<()> {
        let outcome = self.table.borrow_mut().conclude()?;
        if let Some(places) = outcome {
            self.referees.round_end(&places)?;
            self.close_round(Some(places))?;
            let played = self.rounds.len() as u32;
            let is_last = self.plan.rounds.map_or(self.table().is_finished(), |rounds| played >= rounds);
            self.phase = if is_last { Phase::Over } else { Phase::Between };
        }
        if self.is_out_of_ticks() {
            self.finish()?;
        }
        Ok(())
    }

    /// Whether `--ticks` has run out.
    pub fn is_out_of_ticks(&self) -> bool {
        self.plan.ticks.is_some_and(|most| self.total_ticks >= most)
    }

    fn close_round(&mut self, places: Option<Places>) -> Result<()> {
        let mut table = self.table.borrow_mut();
        let (number, report) =
            (table.round_number(), RoundReport { ticks: table.tick(), places, hash: table.round()?.hash()? });
        let faults = &self.faults[self.faults.partition_point(|fault| fault.round < number)..];
        table.note(|| Record::RoundEnd(report.clone(), faults.to_vec()))?;
        table.journal.as_mut().map_or(Ok(()), Journal::flush)?;
        self.rounds.push(report);
        self.trace.as_mut().map_or(Ok(()), Trace::flush)
    }
}
