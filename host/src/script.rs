//! Lua: the sandbox, and the bots, mods and controls that run in it.

mod bot;
mod briefing;
mod console;
mod controls;
mod imagination;
mod maths;
mod meter;
mod modding;
mod overlay;
mod pattern;
mod protocol;
mod sandbox;
mod stopwatch;
mod wire;

pub use bot::Bot;
pub use briefing::{ADDED_KEYS, Moment, RadioMessage};
pub use console::Console;
pub use controls::{Binding, read_controls};
pub use modding::{Mod, ModSetup, Points, Referee, Ruling};
pub use overlay::Mark;
pub use protocol::{Call, Protocol};
pub use sandbox::{DEFAULT_BUDGET, Sandbox, Terms};
