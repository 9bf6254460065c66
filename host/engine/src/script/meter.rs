//! Counts a script's work, and stops the script when its budget is spent.
//!
//! Lua itself does most of the counting, in `lua/meter.h`, so a script fails at the same point on any computer.
#![expect(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ffi::{c_int, c_void};

use mlua::ffi::lua_State;

use super::errors::MEMORY_COMPLAINT;
use super::gauge::{FUEL_PER_INSTRUCTION, Gauge, add_work, cabinet_gauge, fuel_for};
use super::stopwatch::Stopwatch;
use super::traceback::Traceback;
use crate::system::System;

/// Instructions for one call into a script.
pub const DEFAULT_BUDGET: u64 = 1_000_000;

/// Fuel between two looks at the clock.
const STRIDE: i64 = 4096 * FUEL_PER_INSTRUCTION;
const REFUSED_CALL_COST: u64 = 1_000;

#[derive(Debug)]
pub struct Meter {
    budget: u64,
    /// While the script runs, the thread's gauge holds this.
    fuel: Cell<i64>,
    stopwatch: Stopwatch,
    /// Whether the script has been told to stop, after which it can't run another instruction.
    has_halted: Cell<bool>,
    /// Whether the memory limit forced a collection in its latest run.
    has_had_emergency: Cell<bool>,
    /// Whether that limit has taken the rest of a game's fuel.
    is_out_of_memory: Cell<bool>,
    /// Where it was halted, or else where it last ran out of memory.
    stopped_at: RefCell<Traceback>,
}

impl Meter {
    pub fn new(system: &'static dyn System, budget: u64) -> Self {
        let fuel = Cell::new(fuel_for(budget));
        let stopwatch = Stopwatch::new(system, budget as f64 / DEFAULT_BUDGET as f64);
        Self {
            budget,
            fuel,
            stopwatch,
            has_halted: Cell::new(false),
            has_had_emergency: Cell::new(false),
            is_out_of_memory: Cell::new(false),
            stopped_at: RefCell::default(),
        }
    }

    /// Gives the next call a whole budget.
    pub fn refill(&self) {
        self.fuel.set(fuel_for(self.budget));
        self.has_halted.set(false);
        self.is_out_of_memory.set(false);
        self.stopped_at.take();
        self.stopwatch.restart();
    }

    /// Counts whatever Lua does on this thread during `work`.
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Running<'a>(&'a Meter, Gauge);
        impl Drop for Running<'_> {
            fn drop(&mut self) {
                let gauge = cabinet_gauge().replace(self.1);
                self.0.fuel.set(gauge.fuel + gauge.reserve);
                self.0.has_had_emergency.set(gauge.has_had_emergency);
                self.0.is_out_of_memory.set(gauge.is_out_of_memory);
            }
        }
        let fuel = self.fuel.get();
        let gauge = Gauge {
            fuel,
            reserve: 0,
            meter: self.address(),
            has_had_emergency: false,
            has_halted: false,
            is_out_of_memory: false,
        };
        let _running = Running(self, cabinet_gauge().replace(with_one_stride(gauge)));
        work()
    }

    /// The work done since the last refill.
    pub fn spent(&self) -> u64 {
        ((fuel_for(self.budget) - self.fuel()) / FUEL_PER_INSTRUCTION) as u64
    }

    /// Charges for native work that the running script has asked for.
    #[inline]
    pub fn charge(&self, work: u64) -> mlua::Result<()> {
        add_work(work);
        if self.may_go_on() {
            Ok(())
        } else {
            Err(mlua::Error::runtime(self.complaint().unwrap_or_default()))
        }
    }

    #[inline]
    pub fn may_go_on(&self) -> bool {
        self.fuel() >= 0 && !self.stopwatch.has_run_out()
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
        if self.is_out_of_memory.get() {
            return Some(MEMORY_COMPLAINT.to_owned());
        }
        (self.fuel() < 0).then(|| format!("spent its budget of {} instructions", self.budget))
    }

    pub fn has_had_emergency(&self) -> bool {
        self.has_had_emergency.get()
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
        if gauge.meter == self.address() { gauge.fuel + gauge.reserve } else { self.fuel.get() }
    }
}

fn with_one_stride(gauge: Gauge) -> Gauge {
    let all = gauge.fuel + gauge.reserve;
    Gauge { fuel: all.min(STRIDE), reserve: all - all.min(STRIDE), ..gauge }
}

#[unsafe(no_mangle)]
extern "C" fn cabinet_may_go_on(meter: &Meter) -> c_int {
    meter.stopwatch.look();
    let may_go_on = meter.may_go_on();
    cabinet_gauge()
        .update(|gauge| if may_go_on { with_one_stride(gauge) } else { Gauge { has_halted: true, ..gauge } });
    may_go_on.into()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cabinet_note_stop(meter: &Meter, thread: *mut lua_State) {
    if !meter.has_halted.replace(cabinet_gauge().get().has_halted) {
        // SAFETY: Lua passes the thread that is about to unwind.
        meter.stopped_at.replace(unsafe { Traceback::of_thread(thread) });
    }
}
