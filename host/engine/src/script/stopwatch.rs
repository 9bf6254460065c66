//! The last guard, against any work that the budget fails to count.

use std::cell::Cell;
use std::time::Duration;

use crate::system::System;

/// For a default budget, which should take a twentieth of this at the most.
const ALLOWANCE: Duration = Duration::from_secs(2);
const LONG_CALL: Duration = Duration::from_millis(100);

/// Blames a script only for processor time, so that a busy or suspended computer faults none.
/// That clock is slow to read, so it is left alone until the wall clock has seen a long call.
#[derive(Debug)]
pub struct Stopwatch {
    system: &'static dyn System,
    allowance: Duration,
    started: Cell<Option<Duration>>,
    started_by_processor: Cell<Option<Duration>>,
    has_run_out: Cell<bool>,
}

impl Stopwatch {
    /// For so many default budgets.
    pub fn new(system: &'static dyn System, budgets: f64) -> Self {
        let (started, started_by_processor, has_run_out) = Default::default();
        Self {
            system,
            allowance: ALLOWANCE.mul_f64(budgets.max(1.0)),
            started,
            started_by_processor,
            has_run_out,
        }
    }

    /// It starts at the next look, so a short call reads no clock at all.
    pub fn restart(&self) {
        self.started.set(None);
        self.started_by_processor.set(None);
        self.has_run_out.set(false);
    }

    pub fn look(&self) {
        match (self.started.get(), self.started_by_processor.get()) {
            (None, _) => self.started.set(Some(self.system.now())),
            (Some(started), None) => self
                .started_by_processor
                .set((self.system.now() > started + LONG_CALL).then(|| self.system.processor_time())),
            (_, Some(started)) => {
                self.has_run_out.set(self.system.processor_time() > started + self.allowance)
            }
        }
    }

    pub fn has_run_out(&self) -> bool {
        self.has_run_out.get()
    }
}
