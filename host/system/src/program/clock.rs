//! A program's time: what it has for each task, and what is left in its bank.

use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::settings::TimeLimits;
use super::usage::this_thread;

const TO_BUILD: Duration = Duration::from_secs(120);
const TO_GET_READY: Duration = Duration::from_secs(10);
/// A program that starts afresh has at least its bank divided by this, for the slow first thinks.
const FRESH_BANK_DIVISOR: u32 = 10;
/// What it may compute around each turn, as it reads the question and goes back to wait.
const GRACE: Duration = Duration::from_millis(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    Build,
    GetReady,
    Think,
}

/// A task under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    pub started: Instant,
    /// The thread of Cabinet's that waits for it.
    pub waiter: u32,
    task: Task,
}

pub struct Clock {
    limits: Option<TimeLimits>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    turn: Option<Turn>,
    spent: Duration,
    bank: Duration,
    /// How long its finished turns have lasted, with their grace.
    granted: Duration,
    is_called_off: bool,
}

impl Clock {
    pub fn new(limits: Option<TimeLimits>) -> Self {
        let bank = limits.map(|limits| limits.bank).unwrap_or_default();
        Self { limits, state: Mutex::new(State { bank, ..State::default() }) }
    }

    /// Makes it the program's turn while this thread waits for it.
    pub fn time<T>(&self, task: Task, wait: impl FnOnce() -> T) -> T {
        self.state().turn = Some(Turn { started: Instant::now(), waiter: this_thread(), task });
        let result = wait();
        let mut state = self.state();
        let (spent, turn) = (std::mem::take(&mut state.spent), state.turn.take());
        state.granted += turn.map_or(Duration::ZERO, |turn| turn.started.elapsed() + GRACE);
        match (self.limits, task) {
            (Some(limits), Task::Think) => {
                state.bank = state.bank.saturating_sub(spent.saturating_sub(limits.allowance))
            }
            (Some(limits), _) => state.bank = state.bank.max(limits.bank / FRESH_BANK_DIVISOR),
            (None, _) => {}
        }
        result
    }

    pub fn turn(&self) -> Option<Turn> {
        self.state().turn
    }

    /// The time in which it has had a right to compute, if there are limits.
    pub fn granted(&self) -> Option<Duration> {
        let state = self.state();
        self.limits.map(|_| state.granted + state.turn.map_or(Duration::ZERO, |turn| turn.started.elapsed()))
    }

    /// Adds to a turn's time if it is still on, and complains if that is more than it has.
    pub fn charge(&self, turn: Turn, time: Duration) -> Option<String> {
        let (mut state, TimeLimits { allowance, bank }) = (self.state(), self.limits?);
        state.turn.filter(|now| *now == turn)?;
        state.spent = (state.spent + time).min(turn.started.elapsed());
        match turn.task {
            Task::Build if state.spent > TO_BUILD => Some(format!("its build took more than {TO_BUILD:?}")),
            Task::GetReady if state.spent > TO_GET_READY => {
                Some(format!("ran out of time: it was not ready within {TO_GET_READY:?}"))
            }
            Task::Think if state.spent > allowance + state.bank => Some(format!(
                "ran out of time: a think may take {} ms, and its bank of {} ms is spent",
                allowance.as_millis(),
                bank.as_millis()
            )),
            _ => None,
        }
    }

    /// Nobody wants the program's answers any more.
    pub fn call_off(&self) {
        self.state().is_called_off = true;
    }

    pub fn is_called_off(&self) -> bool {
        self.state().is_called_off
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("keeping time doesn't panic")
    }
}
