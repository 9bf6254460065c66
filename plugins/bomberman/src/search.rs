//! Ways across the map that keep out of the flames.

use std::collections::VecDeque;

use cabinet_sdk::Cost;
use cabinet_sdk::grid::{Cell, Direction, Grid};

use crate::bomber::Bomber;
use crate::field::Field;
use crate::forecast::Forecast;
use crate::position::{HALF_TILE, TILE};
use crate::rules::Tick;
use crate::steering::opposite;

/// Ticks to spare when leaving a tile that is about to burn, since a bot turns only when it thinks.
pub const MARGIN: Tick = 5;
/// What a bot pays for each tile searched.
const TILE_COST: usize = 4;
/// This far past the middle of a tile, a skid is about to leave it.
const BRAKING_POINT: i32 = TILE / 5;

/// A way to a tile.
#[derive(Clone, Copy)]
pub struct Way {
    pub end: Cell,
    /// Absent when the walker is there already.
    pub first_step: Option<Direction>,
    pub length: u32,
    /// The ticks until the walker has reached the end, at the least and at the most.
    earliest: Tick,
    latest: Tick,
}

impl Way {
    /// The same way, one tile longer.
    pub fn then(self, direction: Direction) -> Self {
        let first_step = self.first_step.or(Some(direction));
        Self { end: self.end.step(direction), first_step, length: self.length + 1, ..self }
    }
}

/// A breadth-first search for a walker who never stops to wait.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub field: &'a Field,
    pub forecast: &'a Forecast,
    pub walker: &'a Bomber,
    pub margin: Tick,
}

impl Search<'_> {
    /// What `goal` makes of the shortest way that it accepts. It crosses a bad bonus only if it must.
    pub fn find(&self, cost: &mut Cost, goal: impl Fn(Way) -> Option<Way>) -> Option<Way> {
        let (squares, end) = (&self.field.squares, self.walker.cell());
        let mut seen = Grid::filled(squares.width(), squares.height(), false);
        cost.add((squares.width() * squares.height()) as usize / 16);
        seen[end] = true;
        let mut clean = VecDeque::with_capacity(32);
        clean.push_back(Way { end, first_step: None, length: 0, earliest: 0, latest: 0 });
        let mut cursed = VecDeque::new();

        while let Some(way) = clean.pop_front().or_else(|| cursed.pop_front()) {
            cost.add(TILE_COST);
            if let Some(found) = goal(way) {
                return Some(found);
            }
            for direction in Direction::ALL {
                let cell = way.end.step(direction);
                let Some(square) = squares.get(cell).filter(|it| it.is_free() && !seen[cell]) else {
                    continue;
                };
                let Some(longer) = self.step(way, direction) else { continue };
                seen[cell] = true;
                let is_unwelcome = square.bonus.is_some_and(|bonus| !bonus.is_good());
                let queue = if is_unwelcome { &mut cursed } else { &mut clean };
                queue.push_back(longer);
            }
        }
        None
    }

    pub fn nearest_safe(&self, cost: &mut Cost) -> Option<Way> {
        self.find(cost, |way| self.ends_safely(way).then_some(way))
    }

    /// Whether the walker could stay at the end of a way for good.
    pub fn ends_safely(&self, way: Way) -> bool {
        self.forecast.fire(way.end).is_none_or(|fire| fire.end <= way.earliest)
    }

    /// One more step, unless the walker would meet a flame by taking it.
    fn step(&self, way: Way, direction: Direction) -> Option<Way> {
        let (mut longer, speed) = (way.then(direction), self.field.speed_on(way.end, self.walker));
        if way.length == 0 {
            let to_border = speed.ticks_to_pass(HALF_TILE - self.walker.position.past_centre(direction));
            (longer.earliest, longer.latest) = (to_border, to_border);
        } else {
            // Cutting a corner crosses a tile in half the time.
            longer.earliest += (HALF_TILE / speed.0) as Tick;
            longer.latest += speed.ticks_to_pass(TILE - 1);
        }
        (self.is_clear(way, longer.latest) && self.is_clear(longer, longer.latest)).then_some(longer)
    }

    /// The button that starts a way. At its end there is none, unless the walker has to brake on ice.
    pub fn button(&self, way: Way) -> Option<Direction> {
        let walker = self.walker;
        let is_leaving = self.field.will_skid(walker)
            && walker.position.past_centre(walker.facing) > BRAKING_POINT
            && !self.field.blocks(walker.cell().step(walker.facing));
        way.first_step.or(is_leaving.then(|| opposite(walker.facing))).map(|step| walker.mirrored(step))
    }

    /// Whether the end of a way is free of flames from the walker's arrival until this tick.
    fn is_clear(&self, way: Way, until: Tick) -> bool {
        let Some(fire) = self.forecast.fire(way.end) else { return true };
        // Whoever lives in a flame has a shield up, and may as well walk out.
        let is_shielded = way.length == 0 && fire.start == 0;
        is_shielded || until + self.margin <= fire.start || self.ends_safely(way)
    }
}
