//! Which of several held directions counts.

use cabinet_sdk::Buttons;
use cabinet_sdk::grid::Direction;
use serde::{Deserialize, Serialize};

/// The order in which a player pressed the directions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Steering {
    held: Buttons,
    newest_first: [Direction; 4],
    heading: Option<Direction>,
}

impl Steering {
    pub const IDLE: Self = Self { held: Buttons::NONE, newest_first: Direction::ALL, heading: None };

    /// Takes this tick's buttons, and gives the newest direction among them.
    pub fn steer(&mut self, held: Buttons) -> Option<Direction> {
        if held != self.held {
            let pressed = held & !self.held;
            let rank = |way: &Direction| if pressed.holds(way.button()) { *way as usize } else { usize::MAX };
            // The sort is stable, so the directions that aren't new keep their order.
            self.newest_first.sort_by_key(rank);
            self.heading = self.newest_first.into_iter().find(|way| held.holds(way.button()));
            self.held = held;
        }
        self.heading
    }
}
