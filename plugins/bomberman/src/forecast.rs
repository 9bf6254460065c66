//! When each tile will burn, if the players do nothing more.

use std::ops::Range;

use cabinet_sdk::Cost;
use cabinet_sdk::grid::{Cell, Grid};

use crate::Bomberman;
use crate::field::{Bomb, Field};
use crate::rules::Tick;

/// The flames to come, found by playing the bombs out on a copy of the field.
pub struct Forecast<'a> {
    game: &'a Bomberman,
    /// For each tile, from the start of its first new flame to the end of its last. Absent without bombs.
    blasts: Option<Grid<Option<Range<Tick>>>>,
}

impl<'a> Forecast<'a> {
    /// Counts `extra` as dropped too.
    pub fn new(game: &'a Bomberman, extra: Option<Bomb>, cost: &mut Cost) -> Self {
        let has_bombs = extra.is_some() || !game.field.bombs.is_empty();
        Self { game, blasts: has_bombs.then(|| play_out(game, extra, cost)) }
    }

    /// The ticks from a tile's first flame to the end of its last, counted from now.
    pub fn fire(&self, cell: Cell) -> Option<Range<Tick>> {
        let (now, square) = (self.game.tick, self.game.field.squares.get(cell)?);
        let coming = self.blasts.as_ref().and_then(|blasts| blasts[cell].clone());
        let ticks = if square.is_burning(now) {
            now..coming.map_or(square.burns_until, |ticks| ticks.end)
        } else {
            coming?
        };
        Some(ticks.start - now..ticks.end - now)
    }
}

fn play_out(game: &Bomberman, extra: Option<Bomb>, cost: &mut Cost) -> Grid<Option<Range<Tick>>> {
    let mut field = game.field.clone();
    if let Some(bomb) = extra {
        field.place(bomb);
    }
    let (width, height) = (field.squares.width(), field.squares.height());
    let mut blasts: Grid<Option<Range<Tick>>> = Grid::filled(width, height, None);
    cost.add((width * height) as usize / 4);

    let (mut now, flame_ticks) = (game.tick, game.rules.flame_ticks());
    while let Some(next) = next_change(&field, now) {
        now = next;
        cost.add(field.bombs.len());
        field.slide_bombs(&game.bombers);
        let Some(blast) = field.explode(now, flame_ticks) else { continue };
        cost.add(blast.burnt.len() + blast.bombs.len() * field.bombs.len() / 4);
        for cell in blast.burnt {
            blasts[cell].get_or_insert(now..now).end = now + flame_ticks;
            // A revealed bonus would stop a later arm, and so give itself away.
            field.squares[cell].bonus = None;
        }
    }
    blasts
}

/// The next tick in which a bomb moves or explodes.
fn next_change(field: &Field, now: Tick) -> Option<Tick> {
    let is_restless = |bomb: &Bomb| bomb.slide.is_some() || field.squares[bomb.cell()].is_burning(now + 1);
    field.bombs.iter().map(|bomb| if is_restless(bomb) { now + 1 } else { bomb.explodes_at }).min()
}
