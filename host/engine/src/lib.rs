//! Cabinet on any system: games, scripts, matches and replays.
//!
//! It opens no file, process or library, and reads no clock. It is handed a [`System`] for those, and a
//! [`Loader`](matches::Loader) for games. Turn a [`Request`](matches::Request) into a plan, and step the [`Match`](matches::Match).
//!
//! ```
//! use cabinet_engine::matches::{Audience, Loader, Match, Request};
//!
//! fn play(loader: &dyn Loader) -> anyhow::Result<()> {
//!     let plan = Request::default().plan(loader.game("cervi".as_ref())?, Audience::Headless, loader)?;
//!     let mut match_ = Match::new(plan)?;
//!     match_.play_out(|_| {})?;
//!     println!("{:?}", match_.finish()?.rounds[0].places);
//!     Ok(())
//! }
//! ```

pub mod audio;
pub mod bot;
pub mod console;
pub mod content;
pub mod journal;
pub mod marks;
pub mod matches;
mod nursery;
pub mod observation;
pub mod options;
pub mod pacing;
pub mod picture;
pub mod plots;
pub mod plugin;
pub mod prediction;
pub mod reload;
pub mod replay;
pub mod report;
pub mod script;
pub mod sheet;
pub mod sound;
pub mod sprite;
pub mod state;
mod system;
mod trace;
pub mod training;
pub mod wording;
pub mod yaml;

pub use system::{Output, System, SystemFault};
