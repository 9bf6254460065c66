//! Plays the engine's samples on this computer.

#[cfg(any(feature = "cpal", not(target_os = "linux")))]
#[path = "sound/cpal.rs"]
mod back_end;
#[cfg(not(any(feature = "cpal", not(target_os = "linux"))))]
#[path = "sound/pulse.rs"]
mod back_end;
mod speaker;

pub use speaker::Speaker;
