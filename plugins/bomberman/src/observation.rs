//! What an agent is shown: the tiles around it, and its own state.

use cabinet_sdk::grid::{Cell, Grid};
use cabinet_sdk::{Layout, Nearest, Observation, SeenMark, square_planes};

use crate::bomb::Bomb;
use crate::bomber::Bomber;
use crate::field::Field;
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
        square_planes::<SIDE>(into.planes).split_first_chunk_mut()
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
    game.tile_planes.get_or_init(|| TilePlanes::new(field)).cut_out(here, ground);
    if game.tick < field.burns_until {
        show_flames(game, here, danger);
    }
    let may_show = |bomb: &&Bomb| {
        let (across, down) = (bomb.cell().x.abs_diff(here.x), bomb.cell().y.abs_diff(here.y));
        across.min(down) <= REACH as u32 && across.max(down) <= bomb.power.saturating_add(REACH as u32)
    };
    for bomb in field.bombs.iter().filter(may_show).filter(|bomb| bomb.takes_room() || bomb.is_live()) {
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

/// The first six planes, as a byte for each tile, with a margin of what lies beyond the edge.
#[derive(Clone, Debug)]
pub struct TilePlanes(Grid<u8>);

impl TilePlanes {
    /// For each plane, how far to shift a byte and which bits are then its own.
    const BITS: [(u8, u8); 6] = [(0, 1), (1, 1), (2, 1), (3, 7), (6, 1), (7, 1)];
    /// So many are copied at once, which takes one instruction.
    const WIDE: usize = 16;

    fn new(field: &Field) -> Self {
        let (width, height) = (field.squares.width(), field.squares.height());
        let beyond = Self::bits(field.surface(Cell::new(-1, -1)), None);
        let mut grid = Grid::filled(width + Self::WIDE as i32, height + 2 * REACH, beyond);
        for (row, y) in field.squares.rows().zip(REACH..) {
            for (square, x) in row.iter().zip(REACH..) {
                grid[Cell::new(x, y)] = Self::bits(square.surface, square.open_bonus());
            }
        }
        Self(grid)
    }

    fn bits(surface: Surface, bonus: Option<Bonus>) -> u8 {
        let (plane, value) = match surface {
            Surface::Wall => (0, 1),
            Surface::Bricks => (1, 1),
            Surface::Hole => (2, 1),
            Surface::Ground => (3, 0),
            Surface::Ice => (3, 1),
            Surface::Mortar => (3, 2),
            Surface::Arrow(direction) => (3, 3 + direction as u8),
        };
        value << Self::BITS[plane].0
            | bonus.map_or(0, |it| 1 << Self::BITS[if it.is_good() { 4 } else { 5 }].0)
    }

    fn cut_out(&self, here: Cell, planes: &mut [Plane; 6]) {
        // Each row runs on into the next, which then writes over that.
        let mut window = [0; SIDE * SIDE + Self::WIDE];
        for row in 0..SIDE {
            let tiles = &self.0.row(here.y + row as i32)[here.x as usize..][..Self::WIDE];
            window[row * SIDE..][..Self::WIDE].copy_from_slice(tiles);
        }
        let words: [u64; 16] = std::array::from_fn(|index| u64::from_le_bytes(window.as_chunks().0[index]));
        for (plane, (shift, mask)) in planes.iter_mut().zip(Self::BITS) {
            let bytes = words.map(|word| (word >> shift & u64::from_le_bytes([mask; 8])).to_le_bytes());
            plane.as_flattened_mut().copy_from_slice(&bytes.as_flattened()[..SIDE * SIDE]);
        }
    }
}

fn show_flames(game: &Bomberman, here: Cell, danger: &mut Plane) {
    let (squares, corner) = (&game.field.squares, Cell::new(here.x - REACH, here.y - REACH));
    let on_board = |first: i32, size: i32| first.max(0)..(first + SIDE as i32).min(size);
    let columns = on_board(corner.x, squares.width());
    for y in on_board(corner.y, squares.height()) {
        let row = &mut danger[(y - corner.y) as usize][(columns.start - corner.x) as usize..];
        for (value, square) in
            row.iter_mut().zip(&squares.row(y)[columns.start as usize..columns.end as usize])
        {
            *value = BURNING * u8::from(square.is_burning(game.tick));
        }
    }
}

fn pointer(from: Cell, cells: impl Iterator<Item = Cell>) -> (f32, f32) {
    let offsets = cells.map(|cell| (cell.x - from.x, cell.y - from.y));
    offsets.fold(Nearest::NONE, Nearest::or).pointer(REACH)
}
