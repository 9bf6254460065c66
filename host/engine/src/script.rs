//! Lua: the sandbox, and the games, bots, mods and controls that run in it.

mod bot;
mod call;
mod chunks;
mod compile;
mod controls;
mod data;
mod errors;
mod game;
mod gauge;
mod heap;
mod literal;
mod look_ahead;
mod maths;
mod meter;
mod modding;
mod modules;
mod overlay;
mod protocol;
mod queries;
mod sandbox;
mod starters;
mod stopwatch;
mod traceback;
mod wire;

pub use compile::check_syntax;
pub use controls::{Binding, Bindings, read_controls};
pub use game::{LuaGame, defines_game, name_for};
pub use meter::DEFAULT_BUDGET;
pub(crate) use modding::{Mod, ModSetup, lend_to_mods};
pub use protocol::{Arguments, Call, Protocol};
pub use sandbox::{Sandbox, SandboxConfig};
pub use starters::Starter;
