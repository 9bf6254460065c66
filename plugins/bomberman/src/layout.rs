//! What makes an arena that reads well unfit to play on.

use cabinet_sdk::Error;
use cabinet_sdk::grid::{Cell, Direction, Grid};

use crate::arena::Arena;
use crate::field::Square;
use crate::surface::Surface;

/// Warnings about the starts that so many players take.
pub fn doubts(arena: &Arena, squares: &Grid<Square>, players: usize, power: u32) -> Vec<Error> {
    let (starts, mut doubts) = (&arena.starts[..players.min(arena.starts.len())], Vec::new());
    let Some(&first) = starts.first() else { return doubts };
    let mut warn = |index: usize, text: String| doubts.push(Error::in_arena(arena.start_lines[index], text));
    if players > starts.len() {
        let text = format!("{players} players have to share the starts, of which there are {}", starts.len());
        warn(starts.len() - 1, text);
    }
    let connected = flood(squares, first, |it| it.is_floor() || it == Surface::Bricks, usize::MAX);
    for (index, &start) in starts.iter().enumerate() {
        let name = |Cell { x, y }| format!("`{y} {x}`");
        if starts[..index].contains(&start) {
            warn(index, format!("the start {} is listed twice, so players share it", name(start)));
        } else if !connected.contains(&start) {
            warn(index, format!("walls part the start {} from {}", name(start), name(first)));
        }
        if !has_room_to_bomb(squares, start, power) {
            warn(index, format!("the start {} has no room to drop a bomb and hide from it", name(start)));
        }
    }
    doubts
}

fn has_room_to_bomb(squares: &Grid<Square>, start: Cell, power: u32) -> bool {
    let is_out_of_reach = |bomb: Cell, hideout: Cell| {
        let (across, down) = (bomb.x.abs_diff(hideout.x), bomb.y.abs_diff(hideout.y));
        across.min(down) > 0 || across.max(down) > power
    };
    // Any more tiles than this can't all lie within one blast.
    let room = flood(squares, start, Surface::is_floor, power as usize + 2);
    let is_safe =
        |bomb| squares[bomb].surface.moves_bombs() || room.iter().any(|&it| is_out_of_reach(bomb, it));
    room.iter().copied().any(is_safe)
}

/// The tiles that can be reached, until there are at least `enough`.
fn flood(squares: &Grid<Square>, from: Cell, is_open: impl Fn(Surface) -> bool, enough: usize) -> Vec<Cell> {
    let (mut seen, mut found, mut next) =
        (Grid::filled(squares.width(), squares.height(), false), vec![from], 0);
    seen[from] = true;
    while next < found.len() && found.len() < enough {
        for cell in Direction::ALL.map(|direction| found[next].step(direction)) {
            if squares.get(cell).is_some_and(|it| is_open(it.surface))
                && !std::mem::replace(&mut seen[cell], true)
            {
                found.push(cell);
            }
        }
        next += 1;
    }
    found
}
