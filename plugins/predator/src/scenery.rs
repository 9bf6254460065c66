//! The floor, the walls and the fog.

use cabinet_sdk::grid::{Cell, Direction, Grid};
use cabinet_sdk::{Canvas, Color, Rect};

use crate::board::Board;
use crate::sight::Sight;

const FLOOR: Color = Color::hex(0x3b4660);
const FLOOR_CHECK: Color = Color::hex(0x414d69);
const BRICK: Color = Color::hex(0x9a8478);
const MORTAR: Color = Color::hex(0x7d6a63);
const WALL_FRONT: Color = Color::hex(0x54454a);
const FOG: Color = Color::hex(0x0d1019);

/// The pixels that a cell needs for its pattern to be worth painting.
const DETAIL_SCALE: f32 = 12.0;

pub fn draw(board: &Board, sight: &Sight<'_>, canvas: &mut Canvas<'_>) {
    let mut lit = board.grid_of(sight.is_clear());
    if !sight.is_clear() {
        sight.for_each_cell(|cell| lit[cell] = true);
    }
    if canvas.scale() < DETAIL_SCALE {
        return draw_plain(board, &lit, canvas);
    }
    for cell in lit.cells() {
        if board.is_floor(cell) {
            let color = if (cell.x + cell.y) % 2 == 0 { FLOOR } else { FLOOR_CHECK };
            canvas.rect(Rect::around(cell, 1.0, 1.0), shaded(color, lit[cell]));
        } else {
            draw_wall(cell, board.is_floor(cell.step(Direction::Down)), lit[cell], canvas);
        }
    }
}

/// One rectangle for each run of like cells.
fn draw_plain(board: &Board, lit: &Grid<bool>, canvas: &mut Canvas<'_>) {
    for (y, (walls, lit)) in board.walls().rows().zip(lit.rows()).enumerate() {
        let mut start = 0;
        for end in 1..=walls.len() {
            if end == walls.len() || walls[end] != walls[start] || lit[end] != lit[start] {
                let run = Rect::new(start as f32 - 0.5, y as f32 - 0.5, (end - start) as f32, 1.0);
                canvas.rect(run, shaded(if walls[start] { MORTAR } else { FLOOR }, lit[start]));
                start = end;
            }
        }
    }
}

fn draw_wall(cell: Cell, shows_front: bool, lit: bool, canvas: &mut Canvas<'_>) {
    let mut part = |x: f32, y: f32, width, height, color| {
        let place = Rect::new(cell.x as f32 - 0.5 + x, cell.y as f32 - 0.5 + y, width, height);
        canvas.rect(place, shaded(color, lit));
    };
    part(0.0, 0.0, 1.0, 1.0, MORTAR);
    part(0.03, 0.03, 0.94, 0.44, BRICK);
    part(0.0, 0.53, 0.47, 0.44, BRICK);
    part(0.53, 0.53, 0.47, 0.44, BRICK);
    if shows_front {
        part(0.0, 0.8125, 1.0, 0.1875, WALL_FRONT);
    }
}

fn shaded(color: Color, lit: bool) -> Color {
    if lit { color } else { color.mix(FOG, 0.72) }
}
