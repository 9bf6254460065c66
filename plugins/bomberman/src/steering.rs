//! Which of several held directions counts.

use cabinet_sdk::Buttons;
use cabinet_sdk::grid::Direction;
use serde::{Deserialize, Serialize};

/// The order in which a player pressed the directions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Steering {
    held: Buttons,
    changes: u32,
    /// For each direction, the change at which it went down; 0 while it is up.
    pressed_at: [u32; 4],
    heading: Option<Direction>,
}

impl Steering {
    pub const IDLE: Self = Self { held: Buttons::NONE, changes: 0, pressed_at: [0; 4], heading: None };

    /// Takes this tick's buttons, and gives the newest direction among them.
    #[inline]
    pub fn steer(&mut self, held: Buttons) -> Option<Direction> {
        if held != self.held {
            (self.held, self.changes) = (held, self.changes + 1);
            for (way, at) in Direction::ALL.into_iter().zip(&mut self.pressed_at) {
                let since = if *at == 0 { self.changes } else { *at };
                *at = if held.holds(way.button()) { since } else { 0 };
            }
            // Of those pressed together, the earliest in the list of buttons counts.
            let newest = self.pressed_at.into_iter().fold(1, u32::max);
            self.heading =
                self.pressed_at.iter().position(|&at| at == newest).map(|index| Direction::ALL[index]);
        }
        self.heading
    }
}
