//! The map under everything else.

use cabinet_sdk::grid::{Cell, Direction};
use cabinet_sdk::{Canvas, Color, Rect};

use crate::art::{terrain, tile};
use crate::field::Field;
use crate::surface::Surface;

pub fn draw(field: &Field, cell: Cell, canvas: &mut Canvas<'_>) {
    let beside = |direction| field.squares.get(cell.step(direction)).map(|square| square.surface);
    let is_block = |direction| beside(direction).is_some_and(Surface::is_solid);
    let variant = ((cell.x * 5 + cell.y * 3 + cell.x * cell.y / 3) % i32::from(tile::VARIANTS)) as u8;
    let place = Rect::around(cell, 1.0, 1.0);
    match field.surface(cell) {
        Surface::Wall => {
            let shows_front = beside(Direction::Down) != Some(Surface::Wall);
            canvas.sprite(shows_front, place, |sprite| tile::paint_wall(shows_front, sprite));
        }
        Surface::Bricks => canvas.sprite(variant, place, |sprite| tile::paint_bricks(variant, sprite)),
        Surface::Ice => canvas.sprite(variant, place, |sprite| terrain::paint_ice(variant, sprite)),
        Surface::Hole => {
            let shows_cliff = beside(Direction::Up).is_some_and(|above| above != Surface::Hole);
            canvas.sprite(shows_cliff, place, |sprite| terrain::paint_hole(shows_cliff, sprite));
        }
        surface @ (Surface::Ground | Surface::Mortar | Surface::Arrow(_)) => {
            let lawn = tile::Lawn {
                variant,
                pale: (cell.x + cell.y) % 2 == 0,
                shaded_from_above: is_block(Direction::Up),
                shaded_from_left: is_block(Direction::Left),
            };
            canvas.sprite((lawn, surface), place, |sprite| {
                lawn.paint(sprite);
                match surface {
                    Surface::Mortar => terrain::paint_mortar(sprite),
                    Surface::Arrow(direction) => terrain::paint_arrow(direction, sprite),
                    _ => {}
                }
            });
        }
    }
}

/// What stands for a surface where there is no room for its picture.
pub fn color(surface: Surface) -> Color {
    match surface {
        Surface::Ground => tile::LAWN,
        Surface::Wall => tile::STONE,
        Surface::Bricks => tile::BRICK,
        Surface::Hole => terrain::ABYSS,
        Surface::Ice => terrain::ICE,
        Surface::Mortar => terrain::BRONZE,
        Surface::Arrow(_) => terrain::SIGN,
    }
}
