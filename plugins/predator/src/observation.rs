//! What an agent is shown: the cells around it, and a few numbers.

use cabinet_sdk::grid::{Cell, Direction};
use cabinet_sdk::{Buttons, Layout, Nearest, Observation, SeenMark, square_planes};

use crate::Predator;
use crate::board::MARGIN;
use crate::piece::{Piece, Side};
use crate::sight;

const REACH: i32 = MARGIN;
const SIDE: usize = 2 * REACH as usize + 1;

type Plane = [[u8; SIDE]; SIDE];

pub const LAYOUT: Layout = Layout {
    planes: &[("wall", 1), ("ally", 1), ("opponent", 1), ("mark", 1)],
    width: SIDE as u16,
    height: SIDE as u16,
    vector: &[
        "predator",
        "x",
        "y",
        "facing_x",
        "facing_y",
        "sight",
        "time_gone",
        "prey_left",
        "opponent_x",
        "opponent_y",
        "mark_x",
        "mark_y",
    ],
    ..Layout::DEFAULT
};

pub fn observe(game: &Predator, me: &Piece, marks: &[SeenMark], into: Observation<'_>) {
    let (board, rules) = (&game.board, &game.rules);
    let [walls, allies, opponents, marked] = square_planes::<SIDE>(into.planes) else { return };
    let padded = board.padded_walls();
    for (row, y) in walls.iter_mut().zip(me.cell.y..) {
        row.copy_from_slice(&padded.row(y)[me.cell.x as usize..][..SIDE]);
    }

    let (mut opponent, mut mark) = (Nearest::NONE, Nearest::NONE);
    sight::for_each_other(game, me, |cell, side| {
        let offset = board.offset(me.cell, cell);
        put(if side == me.side { allies } else { opponents }, offset);
        opponent = if side == me.side { opponent } else { opponent.or(offset) };
    });
    for cell in marks.iter().flat_map(SeenMark::cells).filter(|&cell| board.walls().contains(cell)) {
        let offset = board.offset(me.cell, cell);
        put(marked, offset);
        mark = mark.or(offset);
    }

    let share = |part: usize, whole: usize| part as u16 as f32 / whole.max(1) as u16 as f32;
    let (facing, opponent, mark) = (me.facing.offset(), opponent.pointer(REACH), mark.pointer(REACH));
    into.vector.copy_from_slice(&[
        u8::from(me.side == Side::Predator).into(),
        me.cell.x as f32 / board.width() as f32,
        me.cell.y as f32 / board.height() as f32,
        facing.0 as f32,
        facing.1 as f32,
        if rules.radius == 0 { 1.0 } else { (rules.radius as f32 / REACH as f32).min(1.0) },
        if rules.max_moves == 0 { 0.0 } else { game.moves as f32 / rules.max_moves as f32 },
        share(game.census().prey_left, game.census().prey_seated),
        opponent.0,
        opponent.1,
        mark.0,
        mark.1,
    ]);
}

/// Whether a move ends where no cat in sight is, or can step.
pub fn is_out_of_reach(game: &Predator, me: &Piece, held: Buttons) -> bool {
    let to = Direction::first_held(held).and_then(|way| game.board.step(me.cell, way)).unwrap_or(me.cell);
    let mut is_threatened = false;
    sight::for_each_other(game, me, |cell, side| {
        is_threatened |= side != me.side && game.board.open_distance(cell, to) <= 1;
    });
    me.side == Side::Predator || !is_threatened
}

fn put(plane: &mut Plane, (across, down): (i32, i32)) {
    let cell = Cell::new(across + REACH, down + REACH);
    if let Some(value) = plane.get_mut(cell.y as usize).and_then(|row| row.get_mut(cell.x as usize)) {
        *value = 1;
    }
}
