//! Explosions and their chains.

use cabinet_sdk::Seat;
use cabinet_sdk::grid::{Cell, Direction};

use crate::bomb::Bomb;
use crate::field::Field;
use crate::rules::{Rules, Tick, ticks};
use crate::surface::Surface;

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
    pub fn explode(&mut self, now: Tick, rules: &Rules) -> Option<Blast> {
        let wave = self.take_due_bombs(now, rules)?;
        let (mut blast, mut next) = (Blast::default(), Some(wave));
        self.burns_until = now + rules.flame_ticks();
        while let Some(mut wave) = next {
            for bomb in &wave {
                self.ignite(bomb, now, rules, &mut blast.burnt);
            }
            blast.bombs.append(&mut wave);
            next = self.take_due_bombs(now, rules);
        }
        // The map changes only now, so that every blast of the tick met the same one.
        self.destroy(now, &mut blast);
        Some(blast)
    }

    /// Whether a bomb may move or explode in this tick.
    pub fn is_restless(&self, bomb: &Bomb, now: Tick) -> bool {
        self.is_moving(bomb) || bomb.explodes_at <= now || self.is_burning(bomb.cell(), now)
    }

    /// In reading order, so that the order of their drops decides nothing. A flame cuts a fuse short.
    fn take_due_bombs(&mut self, now: Tick, rules: &Rules) -> Option<Vec<Bomb>> {
        let is_due = |bomb: &mut Bomb| {
            if bomb.is_live() && self.squares[bomb.cell()].is_burning(now) {
                bomb.explodes_at = bomb.explodes_at.min(now + ticks(rules.chain_ms));
            }
            bomb.is_live() && bomb.explodes_at <= now
        };
        let mut due: Vec<Bomb> = self.bombs.extract_if(.., is_due).collect();
        due.sort_by_key(|bomb| (bomb.cell().y, bomb.cell().x));
        for bomb in &due {
            bomb.mark(&mut self.squares, false);
        }
        (!due.is_empty()).then_some(due)
    }

    fn ignite(&mut self, bomb: &Bomb, now: Tick, rules: &Rules, burnt: &mut Vec<Cell>) {
        let first = burnt.len();
        self.trace_flames(bomb, rules, |cell| burnt.push(cell));
        for &cell in &burnt[first..] {
            self.squares[cell].ignite(bomb.owner, now, self.burns_until);
        }
    }

    /// Visits each tile that a bomb's flames would reach now.
    pub fn trace_flames(&self, bomb: &Bomb, rules: &Rules, mut visit: impl FnMut(Cell)) {
        visit(bomb.cell());
        for direction in Direction::ALL {
            let mut cell = bomb.cell();
            for _ in 0..bomb.power {
                cell = cell.step(direction);
                let Some(square) = self.squares.get(cell).filter(|it| it.surface != Surface::Wall) else {
                    break;
                };
                visit(cell);
                if square.surface == Surface::Bricks || (rules.bonuses_stop_flames && square.bonus.is_some())
                {
                    break;
                }
            }
        }
    }

    fn destroy(&mut self, now: Tick, blast: &mut Blast) {
        // Bonuses go first, which spares those that the bricks are about to reveal.
        for &cell in &blast.burnt {
            let square = &mut self.squares[cell];
            if square.surface.is_floor() {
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
