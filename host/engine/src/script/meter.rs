//! Counts a script's work, and stops the script when its budget is spent.
//!
//! Lua itself does most of the counting, in `lua/meter.h`, so a script fails at the same point on any computer.
#![expect(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ffi::{c_int, c_void};

use mlua::ffi::lua_State;

use super::stopwatch::Stopwatch;
use super::traceback::Traceback;

/// Instructions for one call into a script.
pub const DEFAULT_BUDGET: u64 = 1_000_000;

/// As `INSTRUCTION` in `meter.h`.
const FUEL_PER_INSTRUCTION: i64 = 128;
/// Fuel between two looks at the clock.
const STRIDE: i64 = 4096 * FUEL_PER_INSTRUCTION;
/// The first release counted instructions 100 at a time, and so allowed this many more.
const SLACK: u64 = 100;
/// More than any budget, and far from overflowing.
const MOST_WORK: u64 = 1 << 50;
const REFUSED_CALL_COST: u64 = 1_000;

/// As in `meter.h`.
#[repr(C)]
#[derive(Clone, Copy)]
struct Gauge {
    fuel: i64,
    alarm: i64,
    meter: *const c_void,
    has_had_emergency: c_int,
}

unsafe extern "C" {
    safe fn cabinet_gauge() -> &'static Cell<Gauge>;
}

#[derive(Debug)]
pub struct Meter {
    budget: u64,
    /// While the script runs, the thread's gauge holds this.
    fuel: Cell<i64>,
    stopwatch: Stopwatch,
    /// Whether the script has been told to stop, after which it can't run another instruction.
    has_halted: Cell<bool>,
    /// Where it was halted, or else where it last ran out of memory.
    stopped_at: RefCell<Traceback>,
}

impl Meter {
    pub fn new(budget: u64) -> Self {
        let (has_halted, stopped_at) = Default::default();
        let fuel = Cell::new(fuel_for(budget.saturating_add(SLACK)));
        let stopwatch = Stopwatch::new(budget as f64 / DEFAULT_BUDGET as f64);
        Self { budget, fuel, stopwatch, has_halted, stopped_at }
    }

    /// Gives the next call a whole budget.
    pub fn refill(&self) {
        self.fuel.set(fuel_for(self.budget.saturating_add(SLACK)));
        self.has_halted.set(false);
        self.stopped_at.take();
        self.stopwatch.restart();
    }

    /// Counts whatever Lua does on this thread during `work`.
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Running<'a>(&'a Meter, Gauge);
        impl Drop for Running<'_> {
            fn drop(&mut self) {
                self.0.fuel.set(cabinet_gauge().replace(self.1).fuel);
            }
        }
        let fuel = self.fuel.get();
        let gauge =
            Gauge { fuel, alarm: (fuel - STRIDE).max(0), meter: self.address(), has_had_emergency: 0 };
        let _running = Running(self, cabinet_gauge().replace(gauge));
        work()
    }

    /// The work done since the last refill.
    pub fn spent(&self) -> u64 {
        ((fuel_for(self.budget.saturating_add(SLACK)) - self.fuel()) / FUEL_PER_INSTRUCTION) as u64
    }

    pub fn left(&self) -> u64 {
        (self.fuel().max(0) / FUEL_PER_INSTRUCTION) as u64
    }

    /// Charges for native work that the running script has asked for.
    pub fn charge(&self, work: u64) -> mlua::Result<()> {
        add_work(work);
        self.complaint().map_or(Ok(()), |complaint| Err(mlua::Error::runtime(complaint)))
    }

    /// The error for a call that was refused, which is charged for the work that may have gone into it.
    pub fn refusal(&self, error: anyhow::Error) -> mlua::Error {
        let message = format!("{error:#}");
        add_work(REFUSED_CALL_COST + message.len() as u64 / 16);
        mlua::Error::runtime(message)
    }

    /// Why the script has to stop, if it has to.
    pub fn complaint(&self) -> Option<String> {
        if self.stopwatch.has_run_out() {
            return Some(
                "took too long and was stopped by the clock, so this result may not repeat".to_owned(),
            );
        }
        (self.fuel() < 0).then(|| format!("spent its budget of {} instructions", self.budget))
    }

    pub fn has_halted(&self) -> bool {
        self.has_halted.get()
    }

    /// Where the script was halted or ran out of memory, which it may try to hide with `pcall`.
    pub fn take_stop(&self) -> Traceback {
        self.stopped_at.take()
    }

    fn address(&self) -> *const c_void {
        std::ptr::from_ref(self).cast()
    }

    fn fuel(&self) -> i64 {
        let gauge = cabinet_gauge().get();
        if gauge.meter == self.address() { gauge.fuel } else { self.fuel.get() }
    }
}

/// Charges whichever script is running. It stops at its next instruction if it can't pay.
pub fn add_work(work: u64) {
    let floor = -fuel_for(MOST_WORK);
    cabinet_gauge().update(|gauge| Gauge { fuel: (gauge.fuel - fuel_for(work)).max(floor), ..gauge });
}

fn fuel_for(work: u64) -> i64 {
    work.min(MOST_WORK) as i64 * FUEL_PER_INSTRUCTION
}

#[unsafe(no_mangle)]
extern "C" fn cabinet_may_go_on(meter: &Meter) -> c_int {
    meter.stopwatch.look();
    let may_go_on = meter.fuel() >= 0 && !meter.stopwatch.has_run_out();
    let alarm = if may_go_on { (meter.fuel() - STRIDE).max(0) } else { i64::MAX };
    cabinet_gauge().update(|gauge| Gauge { alarm, ..gauge });
    may_go_on.into()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cabinet_note_stop(meter: &Meter, thread: *mut lua_State) {
    if !meter.has_halted.replace(cabinet_gauge().get().alarm == i64::MAX) {
        // SAFETY: Lua passes the thread that is about to unwind.
        meter.stopped_at.replace(unsafe { Traceback::of_thread(thread) });
    }
}
