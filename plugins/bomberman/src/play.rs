//! One tick: drops, walks, falls, moving bombs, pickups, blasts and hits, in that order.

use cabinet_sdk::Buttons;
use cabinet_sdk::grid::Cell;

use crate::bomb::Bomb;
use crate::transport::Incident;
use crate::{Bomberman, Bonus, Event, deal};

pub const BOMB_BUTTON: Buttons = Buttons::nth(4);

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
        if is_anyone_cursed || self.field.has_terrain {
            self.for_each_living(|game, index| game.walk::<false>(index, held_by(index), events));
            self.for_each_living(|game, index| game.fall_if_over_hole(index, events));
        } else {
            self.for_each_living(|game, index| game.walk::<true>(index, held_by(index), events));
        }
        let are_bombs_restless = self.field.bombs.iter().any(|bomb| self.field.is_restless(bomb, self.tick));
        if are_bombs_restless {
            self.move_bombs(events);
        }
        if is_anyone_cursed || self.living().any(|it| self.field.has_bonus(it.cell())) {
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
        let (seat, cell, pressed) = (bomber.seat, bomber.cell(), held.holds(BOMB_BUTTON));
        if pressed && bomber.throw && self.field.throw(cell, bomber.facing, self.tick) {
            return events.push(Event::Throw { seat });
        }
        if !bomber.tries_to_drop(pressed) {
            return;
        }
        if self.field.place(Bomb::new(cell, Some(seat), bomber.power, self.tick + self.rules.fuse_ticks())) {
            bomber.bombs_out += 1;
            events.push(Event::Drop { seat, x: cell.x, y: cell.y });
        }
    }

    fn move_bombs(&mut self, events: &mut Vec<Event>) {
        let mut sunk = Vec::new();
        let report = |incident, bomb: &Bomb| {
            events.push(Event::of(incident, bomb));
            sunk.extend((incident == Incident::Sink).then_some(*bomb));
        };
        self.field.move_bombs(self.tick, &self.bombers, |field| field.random_target(&mut self.rng), report);
        sunk.iter().for_each(|bomb| self.return_slot(bomb));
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
        let takers: Vec<_> = self.living().filter(|it| it.cell() == cell).map(|it| it.seat).collect();
        let seat = takers[self.rng.below(takers.len())];
        let kind = deal::revealed(kind, &mut self.rng);
        self.field.squares[cell].bonus = None;
        self.tile_planes.take();
        events.push(Event::Pickup { seat, kind });
        self.give(seat.index(), kind, events);
    }

    pub(crate) fn give(&mut self, index: usize, kind: Bonus, events: &mut Vec<Event>) {
        self.bombers[index].receive(kind, self.tick, &self.rules);
        if kind == Bonus::Resurrect {
            self.resurrect(events);
        }
    }

    #[cold]
    fn explode(&mut self, events: &mut Vec<Event>) {
        let Some(blast) = self.field.explode(self.tick, &self.rules) else { return };
        self.tile_planes.take();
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
        if !square.is_burning(self.tick) {
            return;
        }
        if self.tick < bomber.shielded_until {
            // One shield sees a player through a whole chain, however slow.
            if self.rules.chain_ms > 0 {
                bomber.shielded_until = bomber.shielded_until.max(square.burns_until);
            }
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
