//! Whether a player can still get away after a move.

use cabinet_sdk::{Buttons, Cost, Game, Rng, Seat};

use crate::Bomberman;
use crate::play::BOMB_BUTTON;
use crate::search::{MARGIN, Search};

/// From worst to best.
pub enum Outlook {
    Dead,
    Trapped,
    /// Its way out leaves no time to think.
    CloseCall,
    Safe,
}

/// Plays the move while the others stand still, on a field with no secrets.
pub fn outlook(game: &Bomberman, seat: Seat, held: Buttons, thinks: u32) -> Outlook {
    let mut game = Bomberman { rng: Rng::new(0), forecast: Default::default(), ..game.clone() };
    for cell in game.field.squares.cells() {
        game.field.squares[cell].bonus = game.field.squares[cell].open_bonus();
    }
    let (period, mut buttons) = (Bomberman::INFO.think_every, vec![Buttons::NONE; seat.index() + 1]);
    for tick in 0..thinks * period {
        buttons[seat.index()] = if tick % period == 0 { held } else { held & !BOMB_BUTTON };
        game.tick(&buttons, &mut Vec::new());
    }
    let Some(walker) = game.bomber(seat).ok().filter(|it| it.is_alive()) else { return Outlook::Dead };
    let escapes = |margin| {
        let search = Search { field: &game.field, forecast: game.forecast(), walker, margin };
        search.nearest_safe(&mut Cost::default()).is_some()
    };
    // It can turn only at each of its choices, so a way with corners needs that much to spare.
    match () {
        () if escapes(MARGIN + 3 * thinks * period) => Outlook::Safe,
        () if escapes(0) => Outlook::CloseCall,
        () => Outlook::Trapped,
    }
}
