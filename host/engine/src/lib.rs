//! Cabinet without a window, a network or a command line: games, scripts, matches and replays.
//!
//! Describe an [`Installation`], find a game in its [`Catalogue`](plugin::Catalogue), turn a
//! [`Request`](matches::Request) into a plan, and step the [`Match`](matches::Match).
//!
//! ```no_run
//! use cabinet_engine::Installation;
//! use cabinet_engine::matches::{Audience, Match, Request};
//! use cabinet_engine::plugin::Catalogue;
//!
//! let catalogue = Catalogue::new(Installation { plugin_folder: Some("plugins".into()), ..Installation::default() });
//! let mut match_ = Match::new(Request::default().plan(catalogue.find("cervi")?, Audience::Headless)?)?;
//! match_.play_out(|_| {})?;
//! println!("{:?}", match_.finish()?.rounds[0].places);
//! # anyhow::Ok(())
//! ```

pub mod bot;
mod console;
pub mod content;
mod installation;
pub mod journal;
pub mod marks;
pub mod matches;
pub mod observation;
pub mod pacing;
pub mod picture;
pub mod plugin;
pub mod program;
pub mod reload;
pub mod replay;
pub mod report;
pub mod script;
pub mod sound;
pub mod state;
mod system_fault;
mod trace;
pub mod training;
pub mod warden;
pub mod wording;
pub mod yaml;

pub use installation::Installation;
pub use system_fault::SystemFault;
