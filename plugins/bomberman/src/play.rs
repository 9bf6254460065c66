//! One tick: drops, walks, slides, pickups, blasts and hits, in that order.

use cabinet_sdk::grid::Cell;
use cabinet_sdk::{Buttons, Seat};
use schemars::JsonSchema;
use serde::Serialize;

use crate::field::Bomb;
use crate::{Bomberman, Bonus};

const BOMB_BUTTON: Buttons = Buttons::nth(4);

/// Something that happened.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// A player dropped a bomb.
    Drop {
        /// Who dropped it.
        seat: Seat,
        /// The column.
        x: i32,
        /// The row.
        y: i32,
    },
    /// A bomb exploded.
    Explode {
        /// Who dropped it; nil for a bomb that a command added.
        owner: Option<Seat>,
        /// The column.
        x: i32,
        /// The row.
        y: i32,
    },
    /// A blast destroyed bricks.
    Brick {
        /// The column.
        x: i32,
        /// The row.
        y: i32,
        /// The bomb's owner, if it had one.
        by: Option<Seat>,
    },
    /// A player picked up a bonus.
    Pickup {
        /// Who took it.
        seat: Seat,
        /// Which bonus.
        kind: Bonus,
    },
    /// A player kicked a bomb.
    Kick {
        /// Who kicked.
        seat: Seat,
    },
    /// A shield absorbed a blast.
    Shielded {
        /// Whose shield.
        seat: Seat,
    },
    /// A player died.
    Death {
        /// Who died.
        seat: Seat,
        /// The bomb's owner; nil for a wall, a command or a bomb without one.
        by: Option<Seat>,
    },
    /// A command brought a player back.
    Respawn {
        /// Who is back.
        seat: Seat,
    },
}

impl Bomberman {
    /// Each phase is done for everyone before the next, so that no seat is ahead of another.
    pub(crate) fn advance(&mut self, held: &[Buttons], events: &mut Vec<Event>) {
        self.tick += 1;
        let held_by = |index: usize| held.get(index).copied().unwrap_or_default();
        // Most ticks are only walking, and a glance rules out each of the other phases.
        let is_anyone_cursed = self.bombers.iter().any(|bomber| bomber.curse.is_some());
        if is_anyone_cursed || held.iter().any(|held| held.holds(BOMB_BUTTON)) {
            self.for_each_living(|game, index| game.drop_bomb(index, held_by(index), events));
        }
        self.for_each_living(|game, index| game.walk(index, held_by(index), events));
        let are_bombs_restless = self.field.bombs.iter().any(|bomb| self.field.is_restless(bomb, self.tick));
        if are_bombs_restless {
            self.field.slide_bombs(&self.bombers);
        }
        if is_anyone_cursed || self.bombers.iter().any(|it| self.field.squares[it.cell()].bonus.is_some()) {
            self.for_each_living(|game, index| game.update_bonuses(index, events));
        }
        if are_bombs_restless {
            self.explode(events);
        }
        if self.tick < self.field.burns_until {
            self.for_each_living(|game, index| game.burn(index, events));
        }
    }

    fn for_each_living(&mut self, mut act: impl FnMut(&mut Self, usize)) {
        for index in 0..self.bombers.len() {
            if self.bombers[index].is_alive() {
                act(self, index);
            }
        }
    }

    fn drop_bomb(&mut self, index: usize, held: Buttons, events: &mut Vec<Event>) {
        let bomber = &mut self.bombers[index];
        if !bomber.tries_to_drop(held.holds(BOMB_BUTTON)) {
            return;
        }
        let (seat, cell) = (bomber.seat, bomber.cell());
        if self.field.place(Bomb::new(cell, Some(seat), bomber.power, self.tick + self.rules.fuse_ticks())) {
            bomber.bombs_out += 1;
            events.push(Event::Drop { seat, x: cell.x, y: cell.y });
        }
    }

    fn update_bonuses(&mut self, index: usize, events: &mut Vec<Event>) {
        let bomber = &mut self.bombers[index];
        let cell = bomber.cell();
        bomber.curse.take_if(|_| self.tick >= bomber.curse_ends);
        if let Some(kind) = self.field.squares[cell].open_bonus() {
            self.hand_out(kind, cell, events);
        }
    }

    /// Players who reach a bonus together draw lots for it.
    #[cold]
    fn hand_out(&mut self, kind: Bonus, cell: Cell, events: &mut Vec<Event>) {
        let mut takers: Vec<_> = self.bombers.iter_mut().filter(|bomber| bomber.stands_on(cell)).collect();
        let taker = takers.swap_remove(self.rng.below(takers.len()));
        taker.receive(kind, self.tick, &self.rules);
        self.field.squares[cell].bonus = None;
        events.push(Event::Pickup { seat: taker.seat, kind });
    }

    #[cold]
    fn explode(&mut self, events: &mut Vec<Event>) {
        let Some(blast) = self.field.explode(self.tick, self.rules.flame_ticks()) else { return };
        for bomb in &blast.bombs {
            self.return_slot(bomb);
            events.push(Event::Explode { owner: bomb.owner, x: bomb.cell().x, y: bomb.cell().y });
        }
        events.extend(blast.bricks.iter().map(|&(Cell { x, y }, by)| Event::Brick { x, y, by }));
    }

    pub(crate) fn return_slot(&mut self, bomb: &Bomb) {
        if let Some(owner) = bomb.owner {
            self.bombers[owner.index()].bombs_out -= 1;
        }
    }

    fn burn(&mut self, index: usize, events: &mut Vec<Event>) {
        let bomber = &mut self.bombers[index];
        let (seat, square) = (bomber.seat, &self.field.squares[bomber.cell()]);
        if !square.is_burning(self.tick) || self.tick < bomber.shielded_until {
            return;
        }
        let is_spared =
            |owner| !self.rules.friendly_fire && owner != seat && self.teams.are_together(owner, seat);
        let Some(by) = square.flame_owners().find(|owner| !owner.is_some_and(is_spared)) else { return };
        if bomber.shields > 0 {
            bomber.shields -= 1;
            bomber.shielded_until = self.tick + self.rules.flame_ticks();
            events.push(Event::Shielded { seat });
        } else {
            bomber.die(self.tick);
            events.push(Event::Death { seat, by });
        }
    }
}
