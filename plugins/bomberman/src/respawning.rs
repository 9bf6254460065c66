//! Where a player comes back.

use cabinet_sdk::Seat;
use cabinet_sdk::grid::Cell;

use crate::forecast::Forecast;
use crate::{Bomberman, Event};

/// An enemy this many tiles away is no threat to a newcomer.
const FAR: u32 = 8;

impl Bomberman {
    /// Ground that no bomb threatens, a start if it can be, as far from the enemies as matters.
    pub(crate) fn safe_place(&self, seat: Seat) -> Option<Cell> {
        let forecast = Forecast::new(self, None);
        let own_start = self.starts[seat.index() % self.starts.len()];
        let merit = |&cell: &Cell| {
            let is_safe = self.field.is_free(cell) && forecast.fire(cell).is_none();
            let is_taken = self.living().any(|other| other.seat != seat && other.cell() == cell);
            let gap = self.enemies_of(seat).map(|enemy| steps(enemy.cell(), cell)).fold(FAR, u32::min);
            (is_safe, !is_taken, self.starts.contains(&cell), gap, cell == own_start)
        };
        self.all_ground().max_by_key(merit)
    }

    /// Brings the dead back where they died, or else at their start.
    pub(crate) fn resurrect(&mut self, events: &mut Vec<Event>) {
        for index in 0..self.bombers.len() {
            let bomber = &self.bombers[index];
            let wanted =
                if self.field.surface(bomber.cell()).is_floor() { bomber.cell() } else { bomber.start };
            if !bomber.is_alive()
                && !bomber.has_left
                && let Some(cell) = self.ground_nearest(wanted)
            {
                events.push(Event::Respawn { seat: bomber.seat });
                self.bombers[index].resurrect(cell, &self.rules);
            }
        }
    }

    pub(crate) fn ground_nearest(&self, wanted: Cell) -> Option<Cell> {
        self.all_ground().min_by_key(|&cell| steps(wanted, cell))
    }

    fn all_ground(&self) -> impl Iterator<Item = Cell> {
        self.field.squares.cells().filter(|&cell| self.field.surface(cell).is_floor())
    }
}

fn steps(from: Cell, to: Cell) -> u32 {
    from.x.abs_diff(to.x) + from.y.abs_diff(to.y)
}
