//! Explosions and their chains.

use cabinet_sdk::Seat;
use cabinet_sdk::grid::{Cell, Direction};

use crate::field::{Bomb, Field, Surface};
use crate::rules::Tick;

/// All that exploded in one tick.
#[derive(Default)]
pub struct Blast {
    pub bombs: Vec<Bomb>,
    /// A tile is listed once for each bomb that reached it.
    pub burnt: Vec<Cell>,
    /// The bricks destroyed, and by whom.
    pub bricks: Vec<(Cell, Option<Seat>)>,
}

impl Field {
    /// Sets off the bombs that are due or in a flame, and those that they reach.
    pub fn explode(&mut self, now: Tick, flame_ticks: Tick) -> Option<Blast> {
        let mut wave = self.take_due_bombs(now)?;
        let mut blast = Blast::default();
        loop {
            for bomb in &wave {
                self.ignite(bomb, now + flame_ticks, &mut blast.burnt);
            }
            blast.bombs.append(&mut wave);
            let Some(next) = self.take_due_bombs(now) else { break };
            wave = next;
        }
        // The map changes only now, so that every blast of the tick met the same one.
        self.destroy(now, &mut blast);
        Some(blast)
    }

    /// In reading order, so that the order of their drops decides nothing.
    fn take_due_bombs(&mut self, now: Tick) -> Option<Vec<Bomb>> {
        let is_due = |bomb: &Bomb| bomb.explodes_at <= now || self.squares[bomb.cell()].is_burning(now);
        let first = self.bombs.iter().position(is_due)?;
        let mut due: Vec<Bomb> = self.bombs.extract_if(first.., |bomb| is_due(bomb)).collect();
        due.sort_by_key(|bomb| (bomb.cell().y, bomb.cell().x));
        for bomb in &due {
            bomb.mark(&mut self.squares, false);
        }
        Some(due)
    }

    fn ignite(&mut self, bomb: &Bomb, until: Tick, burnt: &mut Vec<Cell>) {
        let first = burnt.len();
        burnt.push(bomb.cell());
        for direction in Direction::ALL {
            self.trace_arm(bomb, direction, burnt);
        }
        for &cell in &burnt[first..] {
            let square = &mut self.squares[cell];
            (square.burns_until, square.lit_by) = (until, bomb.owner);
        }
    }

    fn trace_arm(&self, bomb: &Bomb, direction: Direction, burnt: &mut Vec<Cell>) {
        let mut cell = bomb.cell();
        for _ in 0..bomb.power {
            cell = cell.step(direction);
            let Some(square) = self.squares.get(cell).filter(|it| it.surface != Surface::Wall) else { break };
            burnt.push(cell);
            if square.surface == Surface::Bricks || square.bonus.is_some() {
                break;
            }
        }
    }

    fn destroy(&mut self, now: Tick, blast: &mut Blast) {
        // Bonuses go first, which spares those that the bricks are about to reveal.
        for &cell in &blast.burnt {
            let square = &mut self.squares[cell];
            if square.surface == Surface::Ground {
                square.bonus = None;
            }
        }
        for &cell in &blast.burnt {
            let square = &mut self.squares[cell];
            if square.surface == Surface::Bricks {
                (square.surface, square.crumbled_at) = (Surface::Ground, Some(now));
                blast.bricks.push((cell, square.lit_by));
            }
        }
    }
}
