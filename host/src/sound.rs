//! Synthesised sound. A [`Soundtrack`] follows a match, and tells a [`Speaker`] what to play.

#[cfg(any(feature = "cpal", not(target_os = "linux")))]
#[path = "sound/cpal.rs"]
mod back_end;
#[cfg(not(any(feature = "cpal", not(target_os = "linux"))))]
#[path = "sound/pulse.rs"]
mod back_end;
mod soundtrack;
mod speaker;

pub use soundtrack::Soundtrack;
pub use speaker::Speaker;
