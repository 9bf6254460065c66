//! This computer's gamepads, whenever they are plugged in.

#[cfg(any(feature = "gilrs", not(target_os = "linux")))]
#[path = "gamepad/gilrs.rs"]
mod back_end;
#[cfg(not(any(feature = "gilrs", not(target_os = "linux"))))]
#[path = "gamepad/evdev.rs"]
mod back_end;
mod device;
mod layout;
mod lesson;
mod state;

use std::sync::Arc;

pub use self::state::PadNews;

/// Reports every pad's doings from other threads, for the rest of the process.
pub fn listen(report: impl Fn(PadNews) + Send + Sync + 'static) {
    std::thread::spawn(move || back_end::listen(Arc::new(report)));
}
