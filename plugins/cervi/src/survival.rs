//! How long a worm would live by one turn and a straight run.

use std::f64::consts::PI;

use crate::field::{Cell, Field};
use crate::worm::{Head, SECONDS_PER_STEP, STEPS_PER_TICK, Steer, Worm};

/// How much of the new trail a closing circle can meet.
const CLOSING_CELLS: usize = 12;
/// Only this near its start can a worm meet those cells.
const CLOSING_RANGE: i32 = 16;
/// At the top speed, this is about as far as [`Field::is_clear_around`] can look.
const TICKS_PER_LEAP: u32 = 5;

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

/// 0 if a worm crashes in so many ticks of steering, 2 if it can then live half a second, and else 1.
pub fn outlook(mut worm: Worm, field: &Field, steer: Steer, ticks: u32) -> u8 {
    const HALF_A_SECOND: u32 = 50;
    if survival(worm, field, steer, ticks, ticks) < ticks {
        return 0;
    }
    (0..ticks).for_each(|_| _ = worm.crawl(steer, |_, _, _| false));
    let mut ways = [Steer::Straight, Steer::Left, Steer::Right].into_iter();
    1 + u8::from(ways.any(|way| survival(worm, field, way, HALF_A_SECOND, HALF_A_SECOND) == HALF_A_SECOND))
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
        let mut moves = None;
        while self.ticks < until {
            let ticks = TICKS_PER_LEAP.min(until - self.ticks);
            // Ticks are all alike only at a steady speed.
            let is_steady = self.worm.speed >= self.worm.target_speed;
            let moves = is_steady.then(|| *moves.get_or_insert_with(|| self.moves(steer)));
            if ticks == TICKS_PER_LEAP && moves.is_some_and(|[_, whole_leap]| self.leap(whole_leap, ticks)) {
                continue;
            }
            for _ in 0..ticks {
                if moves.is_some_and(|[one_tick, _]| self.leap(one_tick, 1)) {
                    continue;
                }
                if self.crashes_in_tick(steer) {
                    return false;
                }
                self.ticks += 1;
            }
        }
        true
    }

    /// Where a tick and a leap take a head from the origin.
    fn moves(&self, steer: Steer) -> [Head; 2] {
        let mut worm = Worm { head: Head::ORIGIN, ..self.worm };
        worm.crawl(steer, |_, _, _| false);
        [worm.head, (1..TICKS_PER_LEAP).fold(worm.head, |head, _| head.moved_like(worm.head))]
    }

    /// Moves on by some ticks at once, if nothing is near the way.
    #[inline]
    fn leap(&mut self, from_origin: Head, ticks: u32) -> bool {
        let (start, end) = (self.worm.head, self.worm.head.moved_like(from_origin));
        let middle =
            Cell::at(start.position.x.midpoint(end.position.x), start.position.y.midpoint(end.position.y));
        // One more for the rounding, and two for the probes.
        let reach = (top_distance(&self.worm, ticks) / 2.0) as i32 + 3;
        let may_close =
            self.new_trail.as_ref().is_some_and(|trail| is_near(middle, trail, CLOSING_RANGE + reach));
        let is_open = !may_close && self.field.is_clear_around(middle, reach);
        if is_open {
            (self.worm.head, self.ticks) = (end, self.ticks + ticks);
        }
        is_open
    }

    fn crashes_in_tick(&mut self, steer: Steer) -> bool {
        let mut worm = self.worm;
        let crashes = worm.crawl(steer, |_, head, has_entered| has_entered && self.crashes_at(head));
        self.worm = worm;
        crashes
    }

    fn crashes_at(&mut self, head: Head) -> bool {
        if let Some(trail) = self.new_trail.as_mut().filter(|trail| trail.len() < CLOSING_CELLS) {
            trail.push(head.cell);
        }
        let near_trail = self.new_trail.as_ref().filter(|trail| is_near(head.cell, trail, CLOSING_RANGE));
        let closes = |probe| near_trail.is_some_and(|trail| trail.iter().any(|cell| cell.stamps(probe)));
        head.probes().into_iter().any(|probe| self.field.is_set(probe) || closes(probe))
    }
}

fn is_near(Cell { x, y }: Cell, trail: &[Cell], range: i32) -> bool {
    trail.first().is_none_or(|start| (x - start.x).abs().max((y - start.y).abs()) < range)
}
