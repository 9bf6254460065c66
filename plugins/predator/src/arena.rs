//! Reads an arena's text.

use cabinet_sdk::grid::{Cell, Grid};
use cabinet_sdk::{Error, Result, numbered_lines};

use crate::piece::Side;

/// The most rows, and the most cells in a row.
const MAX_SIDE: usize = 256;

#[derive(Clone)]
pub struct Arena {
    pub walls: Grid<bool>,
    /// In reading order.
    pub starts: Vec<(Side, Cell)>,
}

impl Arena {
    pub fn parse(text: &str) -> Result<Self> {
        let rows = read_rows(text)?;
        let first = rows.first().ok_or_else(|| Error::in_arena(1, "the arena has no rows"))?;
        let tile = |cell: Cell| rows[cell.y as usize].as_bytes()[cell.x as usize].to_ascii_uppercase();
        let walls = Grid::from_fn(first.len() as i32, rows.len() as i32, |cell| tile(cell) == b'#');
        let start = |cell| match tile(cell) {
            b'C' => Some((Side::Predator, cell)),
            b'M' => Some((Side::Prey, cell)),
            _ => None,
        };
        Ok(Self { starts: walls.cells().filter_map(start).collect(), walls })
    }
}

/// The lines that hold tiles, all checked and of one length.
fn read_rows(text: &str) -> Result<Vec<&str>> {
    let mut rows = Vec::new();
    for (number, line) in numbered_lines(text) {
        let row = without_comment(line).trim();
        if !row.is_empty() {
            check_row(row, &rows).map_err(|cause| Error::in_arena(number, cause))?;
            rows.push(row);
        }
    }
    Ok(rows)
}

fn without_comment(line: &str) -> &str {
    [";", "//"].into_iter().fold(line, |line, mark| line.split_once(mark).map_or(line, |(kept, _)| kept))
}

fn check_row(row: &str, above: &[&str]) -> Result<(), String> {
    let (length, width) = (row.len(), above.first().map_or(row.len(), |first| first.len()));
    if let Some((tile, place)) = row.chars().zip(1..).find(|(tile, _)| !".#CMcm".contains(*tile)) {
        let hint = if row.contains('#') { "; a comment starts with `;`, since # is a wall" } else { "" };
        Err(format!("unknown tile {tile:?} in cell {place}; valid: . # C M{hint}"))
    } else if length > MAX_SIDE {
        Err(format!("this row has {length} cells; the most is {MAX_SIDE}"))
    } else if length != width {
        Err(format!("this row has {length} cells, but the first has {width}"))
    } else if above.len() == MAX_SIDE {
        Err(format!("an arena has at most {MAX_SIDE} rows"))
    } else {
        Ok(())
    }
}
