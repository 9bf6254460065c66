//! One tick of the round.

use cabinet_sdk::{Buttons, Seat};
use schemars::JsonSchema;
use serde::Serialize;

use crate::field::Cell;
use crate::rules::{MAX_SPEED, MIN_ROTATION_SPEED};
use crate::worm::{Fate, Head, STEPS_PER_TICK};
use crate::{Cervi, MAX_WORMS};

/// A worm's head after each step of a tick.
type Path = [Head; STEPS_PER_TICK as usize];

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
    /// A command brought a worm back.
    Respawn {
        /// Whose worm.
        seat: Seat,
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
    /// The command `kill`.
    Killed,
}

impl Cervi {
    pub(crate) fn advance(&mut self, held: &[Buttons], events: &mut Vec<Event>) {
        self.ticks = self.ticks.saturating_add(1);
        let earlier_events = events.len();
        let mut paths = [None; MAX_WORMS];
        let mut entries = self.move_all(held, &mut paths);
        let head = |index: usize, step: usize| paths[index].as_ref().expect("it has moved")[step];
        while let Some((step, worms)) = entries.pop_step() {
            // Everyone stamps before anyone probes, so seat order decides nothing. Only a worm in a
            // new cell probes: one that turned on the spot could feel its own trail.
            for index in worms.clone() {
                self.stamp(index, head(index, step));
            }
            for index in worms {
                if self.probe(index, head(index, step), events) {
                    entries.drop_worm(index);
                }
            }
        }
        if events.len() > earlier_events {
            self.hurry_survivors(events.len() - earlier_events);
        }
    }

    pub(crate) fn is_over(&self) -> bool {
        let living = Seat::all().zip(&self.worms).filter(|(_, worm)| worm.is_alive()).map(|(seat, _)| seat);
        self.time_limit.is_some_and(|limit| self.ticks >= limit)
            || (!self.open_ended && self.teams.is_decided(living))
    }

    /// Takes every worm through the whole tick as if nothing were in its way, which is far quicker
    /// than asking after each step.
    fn move_all(&mut self, held: &[Buttons], paths: &mut [Option<Path>]) -> Entries {
        let mut entries = [0; 16];
        for (index, (worm, path)) in self.worms.iter_mut().zip(paths).enumerate() {
            if worm.is_alive() {
                let path = path.insert(Path::default());
                worm.crawl(held.get(index).copied().unwrap_or_default().into(), |step, head, has_entered| {
                    entries[step] |= u8::from(has_entered) << index;
                    path[step] = head;
                    false
                });
            }
        }
        Entries(u128::from_le_bytes(entries))
    }

    fn stamp(&mut self, index: usize, head: Head) {
        if self.worms[index].pen_down {
            self.field.stamp(head.cell);
            self.trails[index].extend_to(head.position);
        }
    }

    /// Stops a worm there if its head feels anything, and says whether it did.
    fn probe(&mut self, index: usize, head: Head, events: &mut Vec<Event>) -> bool {
        let Some(hit) = head.probes().into_iter().find(|cell| self.field.is_set(*cell)) else { return false };
        (self.worms[index].head, self.worms[index].fate) = (head, Fate::Crashed { tick: self.ticks });
        let (cause, by) = self.blame(hit);
        events.push(Event::Crash { seat: Seat::from_index(index), cause, by });
        true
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

    pub(crate) fn hurry_survivors(&mut self, crashes: usize) {
        let (gain, loss) = (self.speed_up * crashes as f64, self.rotation_loss * crashes as f64);
        for worm in self.worms.iter_mut().filter(|worm| worm.is_alive()) {
            worm.target_speed = (worm.target_speed + gain).min(MAX_SPEED);
            worm.rotation_speed = (worm.rotation_speed - loss).max(MIN_ROTATION_SPEED);
        }
    }
}

/// The steps of a tick in which worms enter another cell: a byte for each step, a bit for each worm.
struct Entries(u128);

const _: () = assert!(MAX_WORMS == 8 && STEPS_PER_TICK <= 16);

impl Entries {
    /// Takes the earliest step, with its worms.
    fn pop_step(&mut self) -> Option<(usize, impl Iterator<Item = usize> + Clone + use<>)> {
        let step = (self.0 != 0).then(|| self.0.trailing_zeros() as usize / MAX_WORMS)?;
        let worms = (self.0 >> (step * MAX_WORMS)) as u8;
        self.0 ^= u128::from(worms) << (step * MAX_WORMS);
        let rests =
            std::iter::successors(Some(worms), |rest| Some(rest & (rest - 1)).filter(|rest| *rest != 0));
        Some((step, rests.map(|rest| rest.trailing_zeros() as usize)))
    }

    fn drop_worm(&mut self, worm: usize) {
        self.0 &= !u128::from_le_bytes([1 << worm; 16]);
    }
}
