//! How long a worm would live by one turn and a straight run.

use std::f64::consts::PI;

use crate::field::{Cell, Field};
use crate::worm::{Head, SECONDS_PER_STEP, STEPS_PER_TICK, Steer, Worm};

/// How much of the new trail a closing circle can meet.
const CLOSING_CELLS: usize = 12;
/// Only this near its start can a worm meet those cells.
const CLOSING_RANGE: i32 = 16;
const TICKS_PER_LEAP: u32 = 2;

/// The ticks lived, up to `ticks`, if no other worm moved.
pub fn survival(worm: Worm, field: &Field, steer: Steer, turn_ticks: u32, ticks: u32) -> u32 {
    if !worm.is_alive() {
        return 0;
    }
    let turn_ticks = if steer == Steer::Straight { 0 } else { turn_ticks };
    // One turn and a straight run can meet their own new trail only where the circle closes.
    let may_close = worm.pen_down && top_distance(&worm, turn_ticks) > PI * worm.turning_radius();
    let mut run = Run { worm, field, ticks: 0, new_trail: may_close.then(Vec::new) };
    _ = run.lasts(steer, turn_ticks) && run.lasts(Steer::Straight, ticks);
    run.ticks
}

/// The farthest that a worm could go in so many ticks.
fn top_distance(worm: &Worm, ticks: u32) -> f64 {
    worm.speed.max(worm.target_speed) * SECONDS_PER_STEP * f64::from(ticks * STEPS_PER_TICK)
}

struct Run<'a> {
    worm: Worm,
    field: &'a Field,
    ticks: u32,
    /// Its first cells, if the worm may come back to them.
    new_trail: Option<Vec<Cell>>,
}

impl Run<'_> {
    /// Leaps over open ground, and takes single steps near anything.
    fn lasts(&mut self, steer: Steer, until: u32) -> bool {
        let mut leap = None;
        while self.ticks < until {
            if until - self.ticks >= TICKS_PER_LEAP && self.may_leap() {
                self.worm.head = self.worm.head.moved_like(*leap.get_or_insert_with(|| self.leap(steer)));
                self.ticks += TICKS_PER_LEAP;
            } else if (0..STEPS_PER_TICK).any(|_| self.worm.step(steer) && self.crashes()) {
                return false;
            } else {
                self.ticks += 1;
            }
        }
        true
    }

    /// Leaps are all alike only at a steady speed.
    fn may_leap(&self) -> bool {
        // One more for the rounding, and two for the probes.
        let reach = top_distance(&self.worm, TICKS_PER_LEAP) as i32 + 3;
        self.worm.speed >= self.worm.target_speed
            && self.new_trail.as_ref().is_none_or(|trail| !self.is_near(trail, CLOSING_RANGE + reach))
            && self.field.is_clear_around(self.worm.head.cell, reach)
    }

    /// Where a leap takes a head from the origin.
    fn leap(&self, steer: Steer) -> Head {
        let mut worm = Worm { head: Head::ORIGIN, ..self.worm };
        (0..TICKS_PER_LEAP * STEPS_PER_TICK).for_each(|_| _ = worm.step(steer));
        worm.head
    }

    fn crashes(&mut self) -> bool {
        let head = self.worm.head;
        if let Some(trail) = self.new_trail.as_mut().filter(|trail| trail.len() < CLOSING_CELLS) {
            trail.push(head.cell);
        }
        let near_trail = self.new_trail.as_ref().filter(|trail| self.is_near(trail, CLOSING_RANGE));
        let closes = |probe| near_trail.is_some_and(|trail| trail.iter().any(|cell| cell.stamps(probe)));
        head.probes().into_iter().any(|probe| self.field.is_set(probe) || closes(probe))
    }

    fn is_near(&self, trail: &[Cell], range: i32) -> bool {
        let Cell { x, y } = self.worm.head.cell;
        trail.first().is_none_or(|start| (x - start.x).abs().max((y - start.y).abs()) < range)
    }
}
