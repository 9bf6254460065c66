//! This computer's gamepads, whenever they are plugged in.

#[cfg(any(feature = "gilrs", not(target_os = "linux")))]
#[path = "gamepad/gilrs.rs"]
mod back_end;
#[cfg(not(any(feature = "gilrs", not(target_os = "linux"))))]
#[path = "gamepad/evdev.rs"]
mod back_end;
mod state;

use std::sync::Arc;

use cabinet_room::pad::PadInput;

/// Reports every pad's doings from other threads, for the rest of the process.
pub fn listen(report: impl Fn(PadInput) + Send + Sync + 'static) {
    std::thread::spawn(move || back_end::listen(Arc::new(report)));
}
