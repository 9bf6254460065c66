//! What every screen takes in and gives out.

use std::time::Duration;

use anyhow::Result;
use cabinet_sdk::{Image, Point};

use cabinet_room::controls::Key;
use cabinet_room::pad::PadButton;
use cabinet_room::pad::{PadEvent, PadInput};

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
    Pad(PadInput),
}

impl Input {
    /// In a menu, a gamepad's buttons stand for the arrows, Enter and Esc.
    pub fn for_menu(self) -> Self {
        let Self::Pad(PadInput { event: PadEvent::Pressed(button), .. }) = self else { return self };
        Self::Pressed(match button {
            PadButton::Up => Key::ArrowUp,
            PadButton::Down => Key::ArrowDown,
            PadButton::Left => Key::ArrowLeft,
            PadButton::Right => Key::ArrowRight,
            PadButton::South | PadButton::Start => Key::Enter,
            PadButton::East => Key::Escape,
            _ => return self,
        })
    }
}

/// What a screen needs next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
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
    fn update(&mut self, elapsed: Duration) -> Result<Flow>;
    /// Paints the whole frame.
    fn draw(&mut self, frame: &mut Image) -> Result<()>;
    /// Whether what moves on it is only decoration, for which the screen needn't stay awake.
    fn is_a_menu(&self) -> bool {
        false
    }
}
