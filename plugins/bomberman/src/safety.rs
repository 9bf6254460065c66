//! Whether a player can still get away after a move.

use std::collections::HashSet;

use cabinet_sdk::{Buttons, Cost, Game, Rng, Seat};

use crate::Bomberman;
use crate::play::BOMB_BUTTON;
use crate::position::TILE;
use crate::search::{MARGIN, Search};

/// A move that is no longer than this can stop in any tile, so any way across the map can be walked.
const SHORT_MOVE: i32 = TILE / 3;
/// For the search among longer ones.
const MOST_MOVES: usize = 2000;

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
    // Or the round could end, and the bombs with it, before they have caught the player.
    game.rules.open_ended = true;
    for cell in game.field.squares.cells() {
        game.field.squares[cell].bonus = game.field.squares[cell].open_bonus();
    }
    play(&mut game, seat, held, thinks);
    let Some(walker) = game.bomber(seat).ok().filter(|it| it.is_alive()) else { return Outlook::Dead };
    let ticks = thinks * Bomberman::INFO.think_every;
    let escapes = |margin| {
        let search = Search { field: &game.field, forecast: game.forecast(), walker, margin };
        search.nearest_safe(&mut Cost::default()).is_some()
    };
    let is_short = game.field.speed_on(walker.cell(), walker).0 * ticks as i32 <= SHORT_MOVE;
    // It can turn only at each of its choices, so a way with corners needs that much to spare.
    match () {
        () if is_short && escapes(MARGIN + 3 * ticks) => Outlook::Safe,
        () if !is_short && outlasts(&game, seat, thinks, &mut HashSet::new()) => Outlook::Safe,
        () if escapes(0) => Outlook::CloseCall,
        () => Outlook::Trapped,
    }
}

fn play(game: &mut Bomberman, seat: Seat, held: Buttons, thinks: u32) {
    let (period, mut buttons) = (Bomberman::INFO.think_every, vec![Buttons::NONE; seat.index() + 1]);
    for tick in 0..thinks * period {
        buttons[seat.index()] = if tick % period == 0 { held } else { held & !BOMB_BUTTON };
        game.tick(&buttons, &mut Vec::new());
    }
}

/// Whether some run of whole moves lasts until no bomb and no flame is left. `tried` has the ticks and places that don't.
fn outlasts(game: &Bomberman, seat: Seat, thinks: u32, tried: &mut HashSet<(u32, [u64; 2])>) -> bool {
    let Some(walker) = game.bomber(seat).ok().filter(|it| it.is_alive()) else { return false };
    let is_quiet = game.field.bombs.is_empty() && game.tick >= game.field.burns_until;
    if game.is_over() || (is_quiet && !game.field.will_skid(walker)) {
        return true;
    }
    let place = <[f64; 2]>::from(walker.position.in_tiles()).map(f64::to_bits);
    let mut moves = [Buttons::NONE].into_iter().chain((0..4).map(Buttons::nth));
    tried.len() < MOST_MOVES
        && tried.insert((game.tick, place))
        && moves.any(|held| {
            let mut next = game.clone();
            play(&mut next, seat, held, thinks);
            outlasts(&next, seat, thinks, tried)
        })
}
