//! The last resort against loops of costly library calls, whose work no budget can count.

use std::cell::Cell;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

/// Instructions for one call into a script.
pub const DEFAULT_BUDGET: u64 = 1_000_000;

/// A call may take this long for each instruction of its budget, many times what plain Lua needs.
const NANOS_PER_INSTRUCTION: u64 = 100;
/// Beyond that, a script has this much for its whole life.
const OVERTIME: Duration = Duration::from_secs(1);

/// Blames a script only for processor time, so that a busy or suspended computer faults none.
/// That clock is slow to read, so it is left alone until the wall clock has seen a long call.
#[derive(Debug)]
pub struct Stopwatch {
    allowance: Duration,
    started: Cell<Instant>,
    started_by_processor: Cell<Option<ThreadTime>>,
    overtime_before: Cell<Duration>,
    overtime_now: Cell<Duration>,
}

impl Stopwatch {
    pub fn new(budget: u64) -> Self {
        Self {
            allowance: Duration::from_nanos(budget.max(DEFAULT_BUDGET).saturating_mul(NANOS_PER_INSTRUCTION)),
            started: Cell::new(Instant::now()),
            started_by_processor: Cell::default(),
            overtime_before: Cell::default(),
            overtime_now: Cell::default(),
        }
    }

    pub fn restart(&self) {
        self.overtime_before.set(self.overtime_before.get() + self.overtime_now.take());
        self.started.set(Instant::now());
        self.started_by_processor.set(self.started_by_processor.get().map(|_| ThreadTime::now()));
    }

    pub fn look(&self) {
        if self.started.get().elapsed() > self.allowance {
            let started = self.started_by_processor.get().unwrap_or_else(ThreadTime::now);
            self.started_by_processor.set(Some(started));
            self.overtime_now.set(started.elapsed().saturating_sub(self.allowance));
        }
    }

    pub fn has_run_out(&self) -> bool {
        !self.overtime_now.get().is_zero() && self.overtime_before.get() + self.overtime_now.get() > OVERTIME
    }
}
