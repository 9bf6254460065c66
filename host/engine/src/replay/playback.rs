use std::sync::Arc;

use anyhow::Result;

use super::recording::{RecordedRound, Recording};
use crate::plugin::Events;
use crate::state::{MatchInput, MatchState};

/// A recorded round, played forwards. It needs no bot and no mod.
pub struct Playback {
    state: MatchState,
    cursor: Cursor,
    events: Events,
}

/// A place among a round's inputs.
#[derive(Clone)]
pub(super) struct Cursor {
    pub round: Arc<RecordedRound>,
    next: usize,
}

impl Cursor {
    pub fn at_start(round: &Arc<RecordedRound>) -> Self {
        Self { round: round.clone(), next: 0 }
    }

    /// Moves past the inputs that came before the tick after these many.
    pub fn take_due(&mut self, ticks: u64) -> impl Iterator<Item = &MatchInput> {
        self.take_until(ticks, self.round.inputs.len())
    }

    /// The same, but only as far as the bots saw at that tick's think.
    pub fn take_seen(&mut self, ticks: u64) -> impl Iterator<Item = &MatchInput> {
        let seen = self.round.inputs_before_think.get(&ticks).copied();
        self.take_until(ticks, seen.unwrap_or(self.round.inputs.len()))
    }

    fn take_until(&mut self, ticks: u64, end: usize) -> impl Iterator<Item = &MatchInput> {
        let unread = &self.round.inputs[self.next..end];
        let due = unread.iter().take_while(|(tick, _)| *tick <= ticks).count();
        self.next += due;
        unread[..due].iter().map(|(_, input)| input)
    }
}

impl Playback {
    /// Stands at the start of the round at this index.
    pub fn new(recording: &Recording, index: usize) -> Result<Self> {
        Self::after(MatchState::new(recording.plugin.clone()), &recording.round(index)?)
    }

    /// Starts a round from where the one before it ended.
    pub fn after(mut state: MatchState, round: &Arc<RecordedRound>) -> Result<Self> {
        round.begin(&mut state)?;
        let mut playback = Self { state, cursor: Cursor::at_start(round), events: Events::default() };
        playback.catch_up().map(|()| playback)
    }

    /// Plays a whole round. At each think, `watch` is given the state that the bots saw.
    pub(super) fn watch_thinks(
        mut state: MatchState,
        round: &Arc<RecordedRound>,
        mut watch: impl FnMut(&MatchState) -> Result<()>,
    ) -> Result<MatchState> {
        round.begin(&mut state)?;
        let mut cursor = Cursor::at_start(round);
        loop {
            cursor.take_seen(state.ticks()).try_for_each(|input| state.apply(input))?;
            let is_last = state.ticks() >= round.ticks;
            if !is_last && state.ticks().is_multiple_of(state.plugin().info.think_every.into()) {
                watch(&state)?;
            }
            cursor.take_due(state.ticks()).try_for_each(|input| state.apply(input))?;
            state.take_events();
            if state.conclude()?.is_some() || is_last {
                return Ok(state);
            }
            state.tick()?;
        }
    }

    /// The round as it was recorded.
    pub fn recorded(&self) -> &RecordedRound {
        &self.cursor.round
    }

    /// An exact copy, to come back to.
    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { state: self.state.try_clone()?, cursor: self.cursor.clone(), events: self.events.clone() })
    }

    /// The match at this moment.
    pub fn state(&self) -> &MatchState {
        &self.state
    }

    /// What happened in the latest tick, and through the inputs that followed it.
    pub fn events(&self) -> &Events {
        &self.events
    }

    /// Whether the round or its recording has ended.
    pub fn is_over(&self) -> bool {
        self.state.places().is_some() || self.state.ticks() >= self.cursor.round.ticks
    }

    /// Plays one tick.
    pub fn tick(&mut self) -> Result<()> {
        self.state.tick()?;
        self.catch_up()
    }

    /// Plays on to a tick, or to the end if that comes first.
    pub fn play_to(&mut self, tick: u64) -> Result<()> {
        while self.state.ticks() < tick && !self.is_over() {
            self.tick()?;
        }
        Ok(())
    }

    pub(super) fn into_parts(self) -> (MatchState, Cursor) {
        (self.state, self.cursor)
    }

    fn catch_up(&mut self) -> Result<()> {
        self.cursor.take_due(self.state.ticks()).try_for_each(|input| self.state.apply(input))?;
        self.events = self.state.take_events();
        self.state.conclude().map(drop)
    }
}
