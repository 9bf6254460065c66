//! A match as an environment for agents that learn: an episode is a round, and a reward a change of score.

mod batch;
mod log;
mod packed;
mod task;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use cabinet_sdk::{Buttons, Observation, Rng, Seat};
use serde_json::Value;

pub use self::batch::{Batch, Order, Rows};
pub use self::log::{End, Log};
pub use self::task::{Changes, Recorder, Settings, Task};
use crate::bot::{Moment, Queries, bot_view};
use crate::matches::{Match, Phase, Plan};
use crate::observation::{Scene, action_mask};
use crate::plugin::{Events, Packed};
use crate::state::MatchState;
use crate::state::standing::RoundResult;

/// How an agent stands after a step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Agent {
    /// What its score has gained in the step.
    pub reward: f64,
    /// Whether its seat is in the round just now, and still its to steer.
    pub is_alive: bool,
    /// Whether it is dead, and has nothing more to come in this episode.
    pub is_out: bool,
    /// Whether the round has ended in its favour.
    pub has_won: bool,
    score: f64,
    /// Its score before the episode.
    opening_score: f64,
}

impl Agent {
    /// The sum of the episode's rewards so far.
    pub fn episode_return(&self) -> f64 {
        self.score - self.opening_score
    }
}

/// One match after another, a round at a time.
pub struct Environment {
    task: Arc<Task>,
    match_: Match,
    agents: Vec<Agent>,
    /// 1 for each that is alive.
    alive_by_seat: Vec<u8>,
    /// By agent, its seat's number if it is alive, or else 0.
    living: Vec<u16>,
    log: Log,
    /// Whether the next episode needs a match of its own, whatever `rounds` says.
    needs_new_match: bool,
    /// Those of the latest step, if the task keeps them.
    events: Events,
    /// The steps after which an episode is truncated.
    pub max_cycles: Option<u64>,
    /// By agent, with the rounds that it has imagined since the last step.
    queries: BTreeMap<usize, Queries>,
    /// How many of the match's warnings and faults have been passed on.
    told: (usize, usize),
    untold: Vec<String>,
}

// SAFETY: a match isn't `Send` because of its Lua states and their `Rc`s. It alone owns them, an
// environment lends out none, and nothing of theirs stays in a thread-local between two calls.
#[expect(unsafe_code)]
unsafe impl Send for Environment {}

impl Environment {
    /// At the start of the first round of the match with this seed.
    pub fn new(task: Arc<Task>, seed: u64) -> Result<Self> {
        let mut started = Self::before_a_round(task, seed, true)?;
        started.start_round().map(|()| started)
    }

    /// The same, but it prints and records nothing. It shows that the task can be played, and awaits a reset.
    pub fn trial(task: Arc<Task>, seed: u64) -> Result<Self> {
        let mut trial = Self::before_a_round(task, seed, false)?;
        trial.start_round().and_then(|()| trial.close()).map(|()| trial)
    }

    /// Plays a log again, which is the one way to give bots and mods the same memories. It prints and records nothing.
    pub fn restore(task: Arc<Task>, log: &Log) -> Result<Self> {
        let mut restored = Self::before_a_round(task, log.seed, false)?;
        for episode in &log.episodes {
            restored.start_round()?;
            for actions in episode.chunks(restored.agents.len()) {
                restored
                    .play(actions)
                    .context("the copy went another way: does each program keep to its seed?")?;
            }
        }
        (restored.log.is_closed, restored.log.is_seeded) = (log.is_closed, log.is_seeded);
        // Or all copies would play the same games.
        restored.needs_new_match = !log.is_seeded;
        log.end.map_or(Ok(()), |end| restored.end_episode(end))?;
        restored.take_warnings();
        Ok(restored)
    }

    fn before_a_round(task: Arc<Task>, seed: u64, is_original: bool) -> Result<Self> {
        let mut match_ = Match::new(Plan { seed, prints: is_original, ..task.plan.clone() })?;
        match task.record.as_ref().filter(|_| is_original) {
            Some(new_replay) => match_.record_to(new_replay(seed)?)?,
            None => match_.skip_hashes(),
        }
        let scores = match_.state().seats().by_seat();
        let agent = |seat: &Seat| Agent { score: scores[seat.index()].score.0, ..Agent::default() };
        let (agents, log) = (task.seats.iter().map(agent).collect(), Log { seed, ..Log::default() });
        let (alive_by_seat, living) = (vec![0; task.plan.seats.len()], vec![0; task.seats.len()]);
        let (needs_new_match, events, max_cycles, queries, told, untold) = Default::default();
        Ok(Self {
            task,
            match_,
            agents,
            alive_by_seat,
            living,
            log,
            needs_new_match,
            events,
            max_cycles,
            queries,
            told,
            untold,
        })
    }

    /// Starts the next episode: with a seed, the first round of that match.
    pub fn reset(&mut self, seed: Option<u64>) -> Result<()> {
        if seed.is_none() && !self.is_last_round() && !self.needs_new_match {
            return self.start_round();
        }
        self.close()?;
        // With fewer bits, long runs from different seeds would meet, and then play the same matches.
        let next = || match self.log.is_seeded {
            true => Rng::stream(self.log.seed, u64::MAX).bits() >> 16,
            false => self.task.plan.plugin.system().random_bits() >> 16,
        };
        let (is_seeded, seed) = (seed.is_some() || self.log.is_seeded, seed.unwrap_or_else(next));
        let (untold, max_cycles) = (self.take_warnings(), self.max_cycles);
        *self = Self { untold, max_cycles, ..Self::new(self.task.clone(), seed)? };
        self.log.is_seeded = is_seeded;
        Ok(())
    }

    /// For the episodes from the next reset on.
    pub(crate) fn change_task(&mut self, task: Arc<Task>) {
        (self.task, self.needs_new_match) = (task, true);
    }

    /// Has each agent take one of the game's actions, by its index.
    pub fn step(&mut self, actions: &[u8]) -> Result<()> {
        // A match that has failed can't be trusted with another round.
        self.play(actions).inspect_err(|_| self.log.is_closed = true)?;
        let is_late = self.end().is_none() && self.max_cycles.is_some_and(|most| self.steps() >= most);
        if is_late { self.end_episode(End::Truncated) } else { Ok(()) }
    }

    /// Ends the match, and so its replay.
    pub fn close(&mut self) -> Result<()> {
        self.log.end.get_or_insert(End::Truncated);
        self.log.is_closed = true;
        if self.task.record.is_some() { self.match_.finish().map(drop) } else { self.match_.cut_round() }
    }

    /// Overwrites the arrays with each agent's observation, one after another.
    pub fn observe(&self, into: Observation<'_>) -> Result<()> {
        self.task.observer.observe(&self.scene()?, &self.living, into)
    }

    /// The same for so many seats, the bots' too. Those that the table lacks get zeros.
    pub fn observe_all_seats(&self, count: usize, into: Observation<'_>) -> Result<()> {
        let mut living = Vec::from_iter(
            Seat::all().zip(&self.alive_by_seat).map(|(seat, &alive)| seat.number() * u16::from(alive)),
        );
        living.resize(count, 0);
        self.task.observer.observe(&self.scene()?, &living, into)
    }

    /// For each agent and action, whether no other is safer.
    pub fn action_masks(&self) -> Result<Vec<bool>> {
        let round = self.state().round()?;
        let masks = self
            .task
            .seats
            .iter()
            .map(|&seat| action_mask(&self.task.plan.plugin, round, seat, self.task.settings.repeat));
        Ok(masks.collect::<Result<Vec<_>>>()?.concat())
    }

    /// What a bot in this agent's seat would be told, or with none, a spectator.
    pub fn view(&self, agent: Option<usize>) -> Result<Packed> {
        let Some(seat) = agent.map(|agent| self.task.seats[agent]) else { return self.state().view(None) };
        bot_view(self.state().view(Some(seat))?, seat, Moment::of(self.state()), [])
    }

    /// Answers as a program in this agent's seat is answered, but with no budget.
    pub fn ask(&mut self, agent: usize, query: &Value) -> Result<Packed> {
        let (state, seat) = (self.match_.state(), self.task.seats[agent]);
        let queries = self.queries.entry(agent).or_insert_with(|| {
            let moment = Moment::of(state);
            let stream = u64::from(moment.round) << 48 | moment.tick << 16 | u64::from(seat.number());
            let seed = Rng::stream(self.log.seed, stream).bits();
            let mut queries = Queries::new(state.plugin().clone(), seat, seed, u64::MAX);
            queries.begin_think(moment);
            queries.additions = state.additions().clone();
            queries
        });
        queries.one(query, state.round()?)
    }

    /// The round, the seats and the scores.
    pub fn state(&self) -> &MatchState {
        self.match_.state()
    }

    /// In the order of their seats.
    pub fn agents(&self) -> &[Agent] {
        &self.agents
    }

    /// In this episode.
    pub fn steps(&self) -> u64 {
        (self.log.episodes.last().map_or(0, Vec::len) / self.agents.len()) as u64
    }

    /// All that the latest step brought, hidden or not, if the task keeps it.
    pub fn events(&self) -> &Events {
        &self.events
    }

    /// How the episode has ended, if it has.
    pub fn end(&self) -> Option<End> {
        self.log.end
    }

    /// All that it takes to [`restore`](Self::restore) it.
    pub fn log(&self) -> &Log {
        &self.log
    }

    /// The warnings and the bots' faults since this was last asked.
    pub fn take_warnings(&mut self) -> Vec<String> {
        let (warnings, faults) = (self.match_.warnings(), self.match_.faults());
        let told = std::mem::replace(&mut self.told, (warnings.len(), faults.len()));
        self.untold.extend_from_slice(&warnings[told.0..]);
        self.untold.extend(faults[told.1..].iter().map(|fault| format!("a bot sits out the round: {fault}")));
        std::mem::take(&mut self.untold)
    }

    fn scene(&self) -> Result<Scene<'_>> {
        let state = self.state();
        Ok(Scene { round: state.round()?, stage: state.stage()?, additions: state.additions() })
    }

    fn is_last_round(&self) -> bool {
        self.log.is_closed || self.log.episodes.len() >= self.task.settings.rounds as usize
    }

    fn start_round(&mut self) -> Result<()> {
        self.match_.cut_round()?;
        self.match_.start_round()?;
        self.queries.clear();
        self.events.clear();
        self.log.episodes.push(Vec::new());
        self.log.end = None;
        self.match_.state().round()?.are_alive(&mut self.alive_by_seat)?;
        for ((agent, living), seat) in self.agents.iter_mut().zip(&mut self.living).zip(&self.task.seats) {
            // What a mod gives as the round starts is part of the first reward.
            let (is_alive, score) = (self.alive_by_seat[seat.index()] != 0, agent.score);
            *agent = Agent { is_alive, score, opening_score: score, ..Agent::default() };
            *living = seat.number() * u16::from(is_alive);
        }
        Ok(())
    }

    fn play(&mut self, actions: &[u8]) -> Result<()> {
        ensure!(self.end().is_none(), "the episode is over: call reset()");
        let (game, match_) = (&self.task.plan.plugin.info, &mut self.match_);
        self.log.episodes.last_mut().context("no episode has begun")?.extend_from_slice(actions);
        if !self.queries.is_empty() {
            self.queries.clear();
        }
        self.events.clear();
        for _ in 0..self.task.settings.repeat {
            if match_.phase() != Phase::Playing {
                break;
            }
            let held = |((&living, &seat), &action): ((&u16, &Seat), &u8)| {
                (
                    seat,
                    std::hint::select_unpredictable(
                        living != 0,
                        game.actions[usize::from(action)],
                        Buttons::NONE,
                    ),
                )
            };
            match_.hold_all(self.living.iter().zip(&self.task.seats).zip(actions).map(held))?;
            for _ in 0..game.think_every {
                if match_.phase() == Phase::Playing {
                    match_.tick()?;
                    if self.task.settings.events == Some(true) {
                        self.events.extend(match_.events());
                    }
                }
            }
        }
        self.follow_agents()?;
        let is_over = self.match_.phase() != Phase::Playing || self.agents.iter().all(|agent| agent.is_out);
        if is_over { self.end_episode(End::Terminated) } else { Ok(()) }
    }

    fn follow_agents(&mut self) -> Result<()> {
        let (state, task) = (self.match_.state(), &self.task);
        let (round, scores) = (state.round()?, state.seats().by_seat());
        round.are_alive(&mut self.alive_by_seat)?;
        for ((agent, living), &seat) in self.agents.iter_mut().zip(&mut self.living).zip(&task.seats) {
            let (score, is_alive) = (scores[seat.index()].score.0, self.alive_by_seat[seat.index()] != 0);
            if agent.is_alive & !is_alive {
                agent.is_out |= task.ends_with_death(round, seat)?;
            }
            (agent.reward, agent.score, agent.is_alive) =
                (score - agent.score, score, is_alive & !agent.is_out);
            *living = seat.number() * u16::from(agent.is_alive);
        }
        if let Some(result) = RoundResult::of(state).filter(|result| !result.draw) {
            let agents = self.agents.iter_mut().zip(&task.seats);
            agents.for_each(|(agent, seat)| agent.has_won = result.winners.contains(seat));
        }
        Ok(())
    }

    fn end_episode(&mut self, end: End) -> Result<()> {
        self.log.end = Some(end);
        if self.is_last_round() { self.close() } else { self.match_.cut_round() }
    }
}
