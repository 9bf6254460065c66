//! The window: screens that know nothing of the display, and the shell that shows them.

mod board;
mod display;
mod inspector;
mod keyboard;
mod keys_screen;
mod launcher;
mod match_screen;
mod menu;
mod overlays;
mod poster;
mod replay_screen;
mod scoreboard;
mod settings;
mod shell;
mod theme;
mod venue;
mod watcher;

use std::time::Duration;

use anyhow::Result;
use cabinet_sdk::{Image, Point};

pub use launcher::Launcher;
pub use match_screen::MatchScreen;
pub use poster::{Poster, Relay};
pub use replay_screen::ReplayScreen;
pub use shell::show;
pub use venue::Venue;

use crate::controls::{Controls, Key, keys};

/// Something that a person did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    Pressed(Key),
    Released(Key),
    /// The mouse's button went down here, in pixels.
    Clicked(Point),
    /// The wheel turned this many lines, downwards if positive.
    Scrolled(isize),
    /// The mouse is here, in pixels, with its button down.
    Dragged(Point),
    FocusLost,
}

/// What a screen needs next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wish {
    /// Something is moving: draw every frame.
    Animate,
    /// Draw once, because something changed.
    Redraw,
    /// Nothing has changed.
    Rest,
    Close,
}

pub trait Screen {
    fn input(&mut self, input: Input) -> Result<()>;
    /// Lets this much real time pass.
    fn update(&mut self, elapsed: Duration) -> Result<Wish>;
    /// Paints the whole frame.
    fn draw(&mut self, frame: &mut Image) -> Result<()>;
}
