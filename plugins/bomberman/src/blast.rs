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
        self.bombs.iter().any(|bomb| self.is_due(bomb, now)).then(|| self.set_off_chain(now, flame_ticks))
    }

    fn set_off_chain(&mut self, now: Tick, flame_ticks: Tick) -> Blast {
        let mut blast = Blast::default();
        self.burns_until = now + flame_ticks;
        while let Some(mut wave) = self.take_due_bombs(now) {
            for bomb in &wave {
                self.ignite(bomb, now, &mut blast.burnt);
            }
            blast.bombs.append(&mut wave);
        }
        // The map changes only now, so that every blast of the tick met the same one.
        self.destroy(now, &mut blast);
        blast
    }

    /// Whether a bomb moves or explodes in this tick.
    pub fn is_restless(&self, bomb: &Bomb, now: Tick) -> bool {
        bomb.slide.is_some() || self.is_due(bomb, now)
    }

    fn is_due(&self, bomb: &Bomb, now: Tick) -> bool {
        bomb.explodes_at <= now || self.is_burning(bomb.cell(), now)
    }

    /// In reading order, so that the order of their drops decides nothing.
    fn take_due_bombs(&mut self, now: Tick) -> Option<Vec<Bomb>> {
        let mut bombs = std::mem::take(&mut self.bombs);
        let mut due: Vec<Bomb> = bombs.extract_if(.., |bomb| self.is_due(bomb, now)).collect();
        self.bombs = bombs;
        due.sort_by_key(|bomb| (bomb.cell().y, bomb.cell().x));
        for bomb in &due {
            bomb.mark(&mut self.squares, false);
        }
        (!due.is_empty()).then_some(due)
    }

    fn ignite(&mut self, bomb: &Bomb, now: Tick, burnt: &mut Vec<Cell>) {
        let first = burnt.len();
        burnt.push(bomb.cell());
        for direction in Direction::ALL {
            self.trace_arm(bomb, direction, burnt);
        }
        for &cell in &burnt[first..] {
            self.squares[cell].ignite(bomb.owner, now, self.burns_until);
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
