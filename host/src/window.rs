//! The window: screens that know nothing of the display, and the shell that shows them.

mod app;
mod awake;
mod board;
mod countdown;
mod display;
mod inspector;
mod invitation;
mod keys_screen;
mod launcher;
mod match_screen;
mod menu;
mod overlays;
mod qr_code;
mod replay_screen;
mod scoreboard;
mod screen;
mod settings;
mod shell;
mod spectator_screen;
mod text;
mod theme;

pub use app::AppContext;
pub use launcher::Launcher;
pub use match_screen::MatchScreen;
pub use replay_screen::ReplayScreen;
pub use screen::{Flow, Input, Screen};
pub use shell::show;
pub use spectator_screen::{SharedFrame, SpectatorScreen};

use cabinet_room::controls::{Controls, Key, keys};
