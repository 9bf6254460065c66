//! The reader of Granatier's XML files, with one character for each tile.

use cabinet_sdk::grid::{Cell, Direction, Grid};
use cabinet_sdk::{Error, Result};
use roxmltree::{Document, Node, ParsingOptions};

use super::{Arena, MAX_SIDE};
use crate::surface::Surface;
use crate::tile::{Cover, Prize, Tile};

/// Several times what the largest arena has. It also bounds the parser's depth.
const MAX_NODES: u32 = 1000;
const BRICK_CHANCE: f64 = 75.0 / 101.0;
const START: char = 'p';
const WALL: char = '=';

pub fn parse(text: &str, warnings: &mut Vec<Error>) -> Result<Arena> {
    // XML allows nothing before its declaration, not even the blank line of a pasted file.
    let xml = text.trim_start();
    let skipped = text[..text.len() - xml.len()].matches('\n').count();
    let options = ParsingOptions { nodes_limit: MAX_NODES, ..ParsingOptions::default() };
    let document = Document::parse_with_options(xml, options)
        .map_err(|cause| Error::in_arena(skipped + cause.pos().row as usize, format!("bad XML: {cause}")))?;
    let line_of = |node: Node<'_, '_>| skipped + 1 + xml[..node.range().start].matches('\n').count();

    let root = document.root_element();
    let header_line = line_of(root);
    let side = |name| {
        let side = root.attribute(name).and_then(|value| value.trim().parse().ok());
        side.filter(|side| root.has_tag_name("Arena") && (1..=MAX_SIDE).contains(side)).ok_or_else(|| {
            Error::in_arena(header_line, format!("expected an <Arena> whose {name} is from 1 to {MAX_SIDE}"))
        })
    };
    let (height, width) = (side("rowCount")?, side("colCount")?);
    let (rows, others): (Vec<_>, Vec<_>) =
        root.children().filter(Node::is_element).partition(|node| node.has_tag_name("Row"));
    let mut warn = |node, message: String| warnings.push(Error::in_arena(line_of(node), message));
    if let Some(&other) = others.first() {
        warn(other, "elements other than <Row> are ignored".into());
    }
    if rows.len() != height as usize {
        warn(root, miscount("rowCount", height, rows.len()));
    }

    let mut signs = Grid::filled(width, height, WALL);
    for (y, &row) in (0..height).zip(&rows) {
        let row_signs = row.text().unwrap_or_default().chars();
        if row_signs.clone().count() != width as usize {
            warn(row, miscount("colCount", width, row_signs.clone().count()));
        }
        if let Some(sign) = row_signs.clone().take(width as usize).find(|&sign| cover(sign).is_none()) {
            warn(row, format!("the unknown tile {sign:?} is read as ground"));
        }
        (0..width).zip(row_signs).for_each(|(x, sign)| signs[Cell::new(x, y)] = sign);
    }

    let starts: Vec<_> = signs.cells().filter(|&cell| signs[cell] == START).collect();
    if starts.is_empty() {
        return Err(Error::in_arena(header_line, "no starting position: put a `p` in a row"));
    }
    let row_lines: Vec<_> = rows.iter().take(height as usize).map(|&row| line_of(row)).collect();
    let start_lines = starts.iter().map(|start| row_lines[start.y as usize]).collect();
    let tile = |cell| Tile {
        cover: cover(signs[cell]).unwrap_or(Cover::Fixed(Surface::Ground)),
        prize: Prize::Dealt,
    };
    let tiles = Grid::from_fn(width, height, tile);
    Ok(Arena { tiles, starts, start_lines, header_line, beyond: Surface::Hole, shuffles_starts: true })
}

fn miscount(name: &str, said: i32, found: usize) -> String {
    let remedy = if found < said as usize { "what is missing is wall" } else { "the surplus is ignored" };
    format!("{name} is {said}, but found {found}: {remedy}")
}

fn cover(sign: char) -> Option<Cover> {
    Some(Cover::Fixed(match sign {
        '_' | START => Surface::Ground,
        WALL => Surface::Wall,
        '+' => Surface::Bricks,
        'x' => return Some(Cover::BricksOrGround(BRICK_CHANCE)),
        ' ' => Surface::Hole,
        '-' => Surface::Ice,
        'o' => Surface::Mortar,
        'u' => Surface::Arrow(Direction::Up),
        'd' => Surface::Arrow(Direction::Down),
        'l' => Surface::Arrow(Direction::Left),
        'r' => Surface::Arrow(Direction::Right),
        _ => return None,
    }))
}
