//! Which of several held directions counts.

use cabinet_sdk::Buttons;
use cabinet_sdk::grid::Direction;
use serde::{Deserialize, Serialize};

const DIRECTION_BUTTONS: Buttons = Buttons(0b1111);

/// The order in which a player pressed the directions, and the one that they are going in.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Steering {
    held: Buttons,
    changes: u32,
    /// For each direction, the change at which it went down; 0 while it is up.
    pressed_at: [u32; 4],
    heading: Option<Direction>,
    /// A held direction across the heading.
    turn: Option<Direction>,
    turn_was_blocked: bool,
}

impl Steering {
    pub const IDLE: Self = Self {
        held: Buttons::NONE,
        changes: 0,
        pressed_at: [0; 4],
        heading: None,
        turn: None,
        turn_was_blocked: false,
    };

    /// Takes this tick's buttons, and gives the heading. A change of direction makes that the newest one.
    #[inline]
    pub fn steer(&mut self, held: Buttons) -> Option<Direction> {
        let held = held & DIRECTION_BUTTONS;
        if held != self.held {
            self.change_to(held);
        }
        self.heading
    }

    fn change_to(&mut self, held: Buttons) {
        (self.held, self.changes) = (held, self.changes + 1);
        for (way, at) in Direction::ALL.into_iter().zip(&mut self.pressed_at) {
            let since = if *at == 0 { self.changes } else { *at };
            *at = if held.holds(way.button()) { since } else { 0 };
        }
        (self.heading, self.turn) = (Direction::ALL.get(held.0.trailing_zeros() as usize).copied(), None);
        if held.0.count_ones() > 1 {
            self.heading = self.newest(|_| true);
            self.turn = self.heading.and_then(|heading| self.newest(|way| is_across(way, heading)));
        }
        self.turn_was_blocked = false;
    }

    /// Whether a direction across the heading is held too.
    pub fn has_turn(&self) -> bool {
        self.turn.is_some()
    }

    /// With two directions held, turns when the heading is blocked, and at each opening in a wall.
    #[inline]
    pub fn take_turn(&mut self, is_open: impl Fn(Direction) -> bool) -> Option<Direction> {
        let (heading, turn) = (self.heading?, self.turn?);
        let (is_heading_open, is_turn_open) = (is_open(heading), is_open(turn));
        let turns = is_turn_open && (self.turn_was_blocked || !is_heading_open);
        self.turn_was_blocked = if turns { !is_heading_open } else { !is_turn_open };
        if turns {
            std::mem::swap(&mut self.heading, &mut self.turn);
        }
        self.heading
    }

    /// Of those pressed together, the earliest in the list of buttons counts.
    fn newest(&self, counts: impl Fn(Direction) -> bool) -> Option<Direction> {
        let held = Direction::ALL.into_iter().zip(self.pressed_at).filter(|&(way, at)| at > 0 && counts(way));
        held.rev().max_by_key(|&(_, at)| at).map(|(way, _)| way)
    }
}

pub fn opposite(direction: Direction) -> Direction {
    Direction::ALL[direction as usize ^ 1]
}

pub fn is_across(one: Direction, other: Direction) -> bool {
    (one.offset().0 == 0) != (other.offset().0 == 0)
}
