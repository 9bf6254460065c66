//! One tick of the round.

use cabinet_sdk::{Buttons, Places, Seat};
use schemars::JsonSchema;
use serde::Serialize;

use crate::Cervi;
use crate::field::Cell;
use crate::rules::{MAX_SPEED, MIN_ROTATION_SPEED};
use crate::worm::{Fate, STEPS_PER_TICK, Steer};

const MAX_WORMS: usize = 8;

/// What happens in a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// A worm hit something and is out.
    Crash {
        /// Whose worm crashed.
        seat: Seat,
        /// What it hit.
        cause: Cause,
        /// The owner of the trail, when the cause is a trail.
        #[serde(skip_serializing_if = "Option::is_none")]
        by: Option<Seat>,
    },
}

/// What a worm hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The edge of the field.
    Edge,
    /// A wall.
    Wall,
    /// A trail, perhaps its own.
    Trail,
}

impl Cervi {
    pub(crate) fn advance(&mut self, held: &[Buttons], events: &mut Vec<Event>) {
        self.ticks = self.ticks.saturating_add(1);
        let steering = std::array::from_fn(|index| held.get(index).copied().unwrap_or_default().into());
        let earlier_events = events.len();
        for _ in 0..STEPS_PER_TICK {
            // Everyone stamps before anyone probes, so seat order decides nothing. Only a worm in a
            // new cell probes: one that turned on the spot could feel its own trail.
            let mut moved = self.move_and_stamp(&steering);
            while moved != 0 {
                self.probe(moved.trailing_zeros() as usize, events);
                moved &= moved - 1;
            }
        }
        if events.len() > earlier_events {
            self.hurry_survivors(events.len() - earlier_events);
        }
    }

    pub(crate) fn is_over(&self) -> bool {
        self.worms.iter().filter(|worm| worm.is_alive()).count() <= 1
    }

    pub(crate) fn places(&self) -> Places {
        let Places(ranks) = Places::by_merit(self.worms.iter().map(|worm| worm.fate));
        let seated = ranks.into_iter().zip(&self.worms);
        Places(seated.map(|(rank, worm)| rank.filter(|_| worm.fate != Fate::Left)).collect())
    }

    /// Returns a bit for each worm that entered another cell.
    fn move_and_stamp(&mut self, steering: &[Steer; MAX_WORMS]) -> u8 {
        let mut moved = 0;
        for (index, (worm, steer)) in self.worms.iter_mut().zip(steering).enumerate() {
            if worm.is_alive() && worm.step(*steer) {
                moved |= 1 << index;
                if worm.pen_down {
                    self.field.stamp(worm.cell);
                    self.trails[index].extend_to(worm.position);
                }
            }
        }
        moved
    }

    fn probe(&mut self, index: usize, events: &mut Vec<Event>) {
        if let Some(hit) = self.worms[index].probes().into_iter().find(|cell| self.field.is_set(*cell)) {
            self.worms[index].fate = Fate::Crashed { tick: self.ticks };
            let (cause, by) = self.blame(hit);
            events.push(Event::Crash { seat: Seat::from_index(index), cause, by });
        }
    }

    #[cold]
    fn blame(&self, hit: Cell) -> (Cause, Option<Seat>) {
        if !self.field.contains(hit) {
            return (Cause::Edge, None);
        }
        if self.arena.walls.iter().any(|wall| wall.covers(hit)) {
            return (Cause::Wall, None);
        }
        let trails = Seat::all().zip(&self.trails);
        let nearest = trails.filter_map(|(seat, trail)| Some((trail.claim_on(hit)?, seat))).min();
        (Cause::Trail, nearest.map(|(_, seat)| seat))
    }

    fn hurry_survivors(&mut self, crashes: usize) {
        let (gain, loss) = (self.speed_up * crashes as f64, self.rotation_loss * crashes as f64);
        for worm in self.worms.iter_mut().filter(|worm| worm.is_alive()) {
            worm.target_speed = (worm.target_speed + gain).min(MAX_SPEED);
            worm.rotation_speed = (worm.rotation_speed - loss).max(MIN_ROTATION_SPEED);
        }
    }
}
