//! What games in Lua have done on this thread, so that a bot can be made to pay for what it asks of them.

use std::cell::Cell;

thread_local!(static DONE: Cell<u64> = const { Cell::new(0) });

/// In instructions.
pub(crate) fn note_work(work: u64) {
    DONE.set(DONE.get().wrapping_add(work));
}

/// The result of a call, and the work that it took. A native game's counts as none.
#[inline]
pub(crate) fn work_of<T>(call: impl FnOnce() -> T) -> (T, u64) {
    let before = DONE.get();
    (call(), DONE.get().wrapping_sub(before))
}
