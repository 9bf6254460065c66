//! When each tile will burn, if the players do nothing more.

use std::ops::Range;

use cabinet_sdk::Cost;
use cabinet_sdk::grid::{Cell, Grid};

use crate::Bomberman;
use crate::bomb::Bomb;
use crate::field::Field;
use crate::rules::Tick;

/// The flames to come, found by playing the bombs out on a copy of the field.
#[derive(Clone, Debug)]
pub struct Forecast {
    /// For each tile, the ticks from its first flame to the end of its last, counted from now.
    fires: Grid<Option<Range<Tick>>>,
    /// What a bot pays for it, whether or not another has asked before.
    pub cost: Cost,
}

impl Forecast {
    /// Counts `extra` as dropped too.
    pub fn new(game: &Bomberman, extra: Option<Bomb>) -> Self {
        let (squares, now) = (&game.field.squares, game.tick);
        let burning = |cell| squares[cell].is_burning(now).then(|| 0..squares[cell].burns_until - now);
        let fires = if now < game.field.burns_until {
            Grid::from_fn(squares.width(), squares.height(), burning)
        } else {
            Grid::filled(squares.width(), squares.height(), None)
        };
        let mut forecast = Self { fires, cost: Cost::default() };
        if extra.is_some() || !game.field.bombs.is_empty() {
            forecast.play_out(game, extra);
        }
        forecast
    }

    pub fn fire(&self, cell: Cell) -> Option<Range<Tick>> {
        self.fires.get(cell)?.clone()
    }

    pub fn fires(&self) -> impl Iterator<Item = (Cell, Range<Tick>)> {
        self.fires.cells().filter_map(|cell| Some((cell, self.fire(cell)?)))
    }

    fn play_out(&mut self, game: &Bomberman, extra: Option<Bomb>) {
        let mut field = game.field.clone();
        self.cost.add((field.squares.width() * field.squares.height()) as usize / 4);
        if let Some(bomb) = extra {
            field.place(bomb);
        }
        let (mut now, flame_ticks) = (game.tick, game.rules.flame_ticks());
        while let Some(next) = next_change(&field, now) {
            now = next;
            self.cost.add(field.bombs.len());
            field.move_bombs(now, &game.bombers, |_| None, |_, _| {});
            let Some(blast) = field.explode(now, &game.rules) else { continue };
            self.cost.add(blast.burnt.len() + blast.bombs.len() * field.bombs.len() / 4);
            let start = now - game.tick;
            for cell in blast.burnt {
                self.fires[cell].get_or_insert(start..start).end = start + flame_ticks;
                // A revealed bonus would stop a later arm, and so give itself away.
                field.squares[cell].bonus = None;
            }
        }
    }
}

/// The next tick in which a bomb moves or explodes.
fn next_change(field: &Field, now: Tick) -> Option<Tick> {
    field
        .bombs
        .iter()
        .map(|bomb| if field.is_restless(bomb, now + 1) { now + 1 } else { bomb.explodes_at })
        .min()
}
