//! What an agent is shown: the tiles around it, and its own state.

use cabinet_sdk::grid::Cell;
use cabinet_sdk::{Layout, Nearest, Observation, SeenMark, square_planes};

use crate::bomber::Bomber;
use crate::rules::{MAX_SPEED, Tick};
use crate::surface::Surface;
use crate::{Bomberman, Bonus};

const REACH: i32 = 5;
const SIDE: usize = 2 * REACH as usize + 1;
/// A tile's danger while it burns. Each [`DANGER_STEP`] that a fuse has left takes one off, down to 1.
const BURNING: u8 = 12;
const DANGER_STEP: Tick = 25;
/// The bombs, power and shields that count as 1.
const PLENTY: u32 = 10;

type Plane = [[u8; SIDE]; SIDE];

pub const LAYOUT: Layout = Layout {
    planes: &[
        ("wall", 1),
        ("bricks", 1),
        ("hole", 1),
        ("terrain", 6),
        ("good_bonus", 1),
        ("other_bonus", 1),
        ("bomb", 1),
        ("danger", BURNING),
        ("enemy", 1),
        ("team_mate", 1),
        ("mark", 1),
    ],
    width: SIDE as u16,
    height: SIDE as u16,
    vector: &[
        "x",
        "y",
        "offset_x",
        "offset_y",
        "facing_x",
        "facing_y",
        "bombs_left",
        "power",
        "speed",
        "shields",
        "kick",
        "throw",
        "cursed",
        "mirrored",
        "time_gone",
        "enemy_x",
        "enemy_y",
        "mark_x",
        "mark_y",
    ],
    ..Layout::DEFAULT
};

pub fn observe(game: &Bomberman, me: &Bomber, marks: &[SeenMark], into: Observation<'_>) {
    let Some((ground, [bombs, danger, enemies, mates, marked])) =
        square_planes::<SIDE>(into.planes).split_last_chunk_mut()
    else {
        return;
    };
    let (field, here) = (&game.field, me.cell());
    let raise = |plane: &mut Plane, cell: Cell, value: u8| {
        let row = plane.get_mut((cell.y - here.y + REACH) as usize);
        if let Some(old) = row.and_then(|row| row.get_mut((cell.x - here.x + REACH) as usize)) {
            *old = value.max(*old);
        }
    };
    show_tiles(game, here, ground, danger);
    for bomb in field.bombs.iter().filter(|bomb| bomb.takes_room() || bomb.is_live()) {
        let steps = bomb.explodes_at.saturating_sub(game.tick).div_ceil(DANGER_STEP);
        let urgency = BURNING - steps.clamp(1, Tick::from(BURNING) - 1) as u8;
        raise(bombs, bomb.cell(), 1);
        field.trace_flames(bomb, &game.rules, |cell| raise(danger, cell, urgency));
    }
    for other in game.living().filter(|other| other.seat != me.seat) {
        raise(if game.teams.are_together(me.seat, other.seat) { mates } else { enemies }, other.cell(), 1);
    }
    let marked_cells = || marks.iter().flat_map(SeenMark::cells).filter(|&cell| field.squares.contains(cell));
    marked_cells().for_each(|cell| raise(marked, cell, 1));

    let (enemy, mark) = (game.enemies_of(me.seat).map(Bomber::cell), marked_cells());
    let (enemy, mark) = (pointer(here, enemy), pointer(here, mark));
    let (plenty, flag) =
        (|count: u32| count.min(PLENTY) as f32 / PLENTY as f32, |is: bool| u8::from(is).into());
    let (offset, facing) = (me.position.off_centre(), me.facing.offset());
    into.vector.copy_from_slice(&[
        here.x as f32 / field.squares.width() as f32,
        here.y as f32 / field.squares.height() as f32,
        offset.0,
        offset.1,
        facing.0 as f32,
        facing.1 as f32,
        plenty(me.bombs.saturating_sub(me.bombs_out)),
        plenty(me.power),
        (me.speed().tiles_a_second() as f32 / MAX_SPEED as f32).min(1.0),
        plenty(me.shields),
        flag(me.kick),
        flag(me.throw),
        flag(me.curse.is_some()),
        flag(me.curse == Some(Bonus::Mirror)),
        game.tick as f32 / game.rules.last_tick() as f32,
        enemy.0,
        enemy.1,
        mark.0,
        mark.1,
    ]);
}

/// Fills the first six planes, and the flames.
fn show_tiles(game: &Bomberman, here: Cell, planes: &mut [Plane], danger: &mut Plane) {
    let (field, corner) = (&game.field, Cell::new(here.x - REACH, here.y - REACH));
    let on_board = |first: i32, size: i32| first.max(0)..(first + SIDE as i32).min(size);
    let (columns, rows) =
        (on_board(corner.x, field.squares.width()), on_board(corner.y, field.squares.height()));
    let (beyond, value) = plane_of(field.surface(Cell::new(-1, -1)));
    planes[beyond] = [[value; SIDE]; SIDE];
    let [walls, bricks, holes, terrain, good, other] = planes else { return };
    for y in rows {
        let squares = &field.squares.row(y)[columns.start as usize..columns.end as usize];
        let row = (y - corner.y) as usize;
        let tiles = || squares.iter().zip((columns.start - corner.x) as usize..SIDE);
        // No branch depends on a common tile, since the processor can't foresee bricks.
        for (square, column) in tiles() {
            walls[row][column] = u8::from(square.surface == Surface::Wall);
            bricks[row][column] = u8::from(square.surface == Surface::Bricks);
            if square.bonus.is_some() & (square.surface != Surface::Bricks) {
                let open = square.open_bonus().map(Bonus::is_good);
                (good[row][column], other[row][column]) =
                    (u8::from(open == Some(true)), u8::from(open == Some(false)));
            }
        }
        for (square, column) in tiles().take_while(|_| field.has_terrain) {
            let (plane, value) = plane_of(square.surface);
            (holes[row][column], terrain[row][column]) = (u8::from(plane == 2), value * u8::from(plane == 3));
        }
        for (square, column) in tiles().take_while(|_| game.tick < field.burns_until) {
            danger[row][column] = BURNING * u8::from(square.is_burning(game.tick));
        }
    }
}

fn plane_of(surface: Surface) -> (usize, u8) {
    match surface {
        Surface::Wall => (0, 1),
        Surface::Bricks => (1, 1),
        Surface::Hole => (2, 1),
        Surface::Ground => (3, 0),
        Surface::Ice => (3, 1),
        Surface::Mortar => (3, 2),
        Surface::Arrow(direction) => (3, 3 + direction as u8),
    }
}

fn pointer(from: Cell, cells: impl Iterator<Item = Cell>) -> (f32, f32) {
    let offsets = cells.map(|cell| (cell.x - from.x, cell.y - from.y));
    offsets.fold(Nearest::NONE, Nearest::or).pointer(REACH)
}
