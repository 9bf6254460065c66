//! The fuel of whichever script is running on this thread, which Lua's C and the host both burn.
#![expect(unsafe_code)]

use std::cell::Cell;
use std::ffi::c_void;

/// As `INSTRUCTION` in `meter.h`.
pub const FUEL_PER_INSTRUCTION: i64 = 128;
/// More than any budget, and far from overflowing.
const MOST_WORK: u64 = 1 << 50;

/// As in `meter.h`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Gauge {
    pub fuel: i64,
    pub reserve: i64,
    pub meter: *const c_void,
    pub has_had_emergency: bool,
    pub has_halted: bool,
    pub is_out_of_memory: bool,
}

unsafe extern "C" {
    pub safe fn cabinet_gauge() -> &'static Cell<Gauge>;
}

/// Charges whichever script is running. It stops at its next instruction if it can't pay.
pub fn add_work(work: u64) {
    let floor = -fuel_for(MOST_WORK);
    cabinet_gauge().update(|gauge| Gauge { fuel: (gauge.fuel - fuel_for(work)).max(floor), ..gauge });
}

pub fn fuel_for(work: u64) -> i64 {
    work.min(MOST_WORK) as i64 * FUEL_PER_INSTRUCTION
}
