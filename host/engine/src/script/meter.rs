//! Counts a script's work, and stops the script when its budget is spent.
//!
//! Instructions and allocations are counted, so a script fails at the same point on any computer.
#![expect(unsafe_code)]

use std::cell::Cell;
use std::ffi::{CStr, c_int, c_void};
use std::ptr::null_mut;
use std::rc::Rc;

use mlua::{Lua, ffi};

use super::stopwatch::Stopwatch;

pub const MEMORY_LIMIT: usize = 64 << 20;

/// Instructions between two looks at the budget.
pub const STRIDE: c_int = 100;
/// Building strings and tables is work that the count of instructions would miss.
const BYTES_PER_INSTRUCTION: usize = 128;
const REFUSED_CALL_COST: u64 = 1_000;
/// A refused allocation sets off a full collection.
const REFUSED_ALLOCATION_COST: u64 = 100_000;

#[derive(Debug)]
pub struct Meter {
    budget: u64,
    spent: Cell<u64>,
    allocated: Cell<usize>,
    stopwatch: Stopwatch,
    /// mlua's allocator, which keeps the memory limit.
    inner: (ffi::lua_Alloc, *mut c_void),
}

/// A Lua state with a meter on it.
pub struct MeteredLua {
    pub lua: Lua,
    pub meter: Rc<Meter>,
    main_thread: *mut ffi::lua_State,
}

impl MeteredLua {
    pub fn new(lua: Lua, budget: u64) -> mlua::Result<Self> {
        lua.set_memory_limit(MEMORY_LIMIT)?;
        let (main_thread, mut inner_data) = (lua.state(), null_mut());
        // SAFETY: the state is live.
        let inner_allocator = unsafe { ffi::lua_getallocf(main_thread, &mut inner_data) };
        let meter = Rc::new(Meter {
            budget,
            spent: Cell::default(),
            allocated: Cell::default(),
            stopwatch: Stopwatch::new(budget),
            inner: (inner_allocator, inner_data),
        });
        // SAFETY: the meter outlives its use here, because `drop` takes it off the state.
        unsafe { ffi::lua_setallocf(main_thread, allocate, Rc::as_ptr(&meter).cast_mut().cast()) };
        Ok(Self { lua, meter, main_thread })
    }

    /// Gives the next call a whole budget.
    pub fn refill(&self) {
        let meter = &self.meter;
        meter.spent.set(0);
        meter.allocated.set(0);
        meter.stopwatch.restart();
        // SAFETY: the state is live. Coroutines inherit the hook.
        unsafe { ffi::lua_sethook(self.main_thread, Some(hook), ffi::LUA_MASKCOUNT, STRIDE) };
    }
}

impl Drop for MeteredLua {
    fn drop(&mut self) {
        let (allocator, data) = self.meter.inner;
        // SAFETY: the state is live, and mlua expects its own allocator when it closes it.
        unsafe {
            ffi::lua_sethook(self.main_thread, None, 0, 0);
            ffi::lua_setallocf(self.main_thread, allocator, data);
        }
    }
}

impl Meter {
    /// The meter on a thread's state.
    ///
    /// # Safety
    ///
    /// The state must be a [`MeteredLua`]'s, which outlives the result.
    pub unsafe fn of<'a>(thread: *mut ffi::lua_State) -> &'a Self {
        let mut meter = null_mut();
        // SAFETY: `MeteredLua::new` made the meter the allocator's data.
        unsafe {
            ffi::lua_getallocf(thread, &mut meter);
            &*meter.cast()
        }
    }

    /// The work done since the last refill.
    pub fn spent(&self) -> u64 {
        self.spent.get().saturating_add((self.allocated.get() / BYTES_PER_INSTRUCTION) as u64)
    }

    pub fn left(&self) -> u64 {
        self.budget.saturating_sub(self.spent())
    }

    /// Charges for native work.
    pub fn charge(&self, work: u64) -> mlua::Result<()> {
        self.add(work);
        self.complaint().map_or(Ok(()), |complaint| Err(mlua::Error::runtime(complaint)))
    }

    /// The error for a call that was refused, which is charged for the work that may have gone into it.
    pub fn refusal(&self, error: anyhow::Error) -> mlua::Error {
        self.add(REFUSED_CALL_COST);
        mlua::Error::runtime(format!("{error:#}"))
    }

    /// Why the script has to stop, if it has to.
    pub fn complaint(&self) -> Option<String> {
        self.is_exhausted().then(|| match self.stopwatch.has_run_out() {
            true => "spent too long in library calls".to_owned(),
            false => format!("spent its budget of {} instructions", self.budget),
        })
    }

    fn is_exhausted(&self) -> bool {
        self.spent() > self.budget || self.stopwatch.has_run_out()
    }

    pub fn add(&self, work: u64) {
        self.spent.set(self.spent.get().saturating_add(work));
    }

    pub fn watch_the_clock(&self) {
        self.stopwatch.look();
    }
}

unsafe extern "C" fn allocate(meter: *mut c_void, block: *mut c_void, old: usize, new: usize) -> *mut c_void {
    // SAFETY: `MeteredLua::new` installed this function with a live meter.
    let meter = unsafe { &*meter.cast::<Meter>() };
    // SAFETY: the arguments are Lua's own, passed on to the allocator that it had before.
    let moved = unsafe { (meter.inner.0)(meter.inner.1, block, old, new) };
    if moved.is_null() && new > 0 {
        meter.add(REFUSED_ALLOCATION_COST);
    } else {
        meter.allocated.set(meter.allocated.get().saturating_add(new));
    }
    moved
}

/// mlua's own hook would let a script catch the error and carry on.
unsafe extern "C-unwind" fn hook(thread: *mut ffi::lua_State, _: *mut ffi::lua_Debug) {
    const STOP: &CStr = c"out of budget";
    // SAFETY: the hook is only set while the allocator's data is a live meter, and the error
    // jumps over no value that needs dropping.
    unsafe {
        let meter = Meter::of(thread);
        meter.add(STRIDE as u64);
        meter.watch_the_clock();
        if meter.is_exhausted() {
            // From now on every instruction fails, so no `pcall` gets the script anywhere.
            ffi::lua_sethook(thread, Some(hook), ffi::LUA_MASKCOUNT, 1);
            ffi::lua_pushstring(thread, STOP.as_ptr());
            ffi::lua_error(thread);
        }
    }
}
