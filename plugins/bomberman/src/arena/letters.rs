//! The reader of our own format, with two letters for each tile.

use cabinet_sdk::grid::{Cell, Grid};
use cabinet_sdk::{Error, Result, numbered_lines};

use super::{Arena, MAX_SIDE};
use crate::surface::Surface;
use crate::tile::{Cover, Tile, quoted};

pub fn parse(text: &str, warnings: &mut Vec<Error>) -> Result<Arena> {
    let lines = numbered_lines(text).map(Line::new).filter(|line| !line.text.is_empty());
    let mut reader = Reader { lines, last_line: 1, unknown_letters: Vec::new(), warnings };
    let (rows, columns) = reader.size()?;
    let header_line = reader.last_line;
    let tiles = reader.tiles(rows, columns)?;
    let (starts, start_lines) = reader.starts(&tiles)?.into_iter().unzip();
    Ok(Arena { tiles, starts, start_lines, header_line, beyond: Surface::Wall, shuffles_starts: false })
}

/// A line without its comment and outer spaces.
#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    text: &'a str,
}

impl<'a> Line<'a> {
    fn new((number, text): (usize, &'a str)) -> Self {
        Self { number, text: text.split_once('#').map_or(text, |(before, _)| before).trim() }
    }

    fn words(self) -> impl Iterator<Item = &'a str> {
        self.text.split_whitespace()
    }

    /// The line's numbers, if it is exactly `N` of them.
    fn numbers<const N: usize>(self) -> Option<[i32; N]> {
        let numbers: Option<Vec<i32>> = self.words().take(N + 1).map(whole_number).collect();
        numbers?.try_into().ok()
    }

    fn is_row_of_tiles(self) -> bool {
        self.words().all(|word| matches!(Tile::parse(word), Ok((_, None))))
    }

    /// Short words such as "Hi" and "vs" spell tiles too, but hardly three in a row.
    fn may_be_title(self) -> bool {
        !self.is_row_of_tiles() || self.words().count() < 3 && !self.text.ends_with('N')
    }

    fn error(self, message: impl std::fmt::Display) -> Error {
        Error::in_arena(self.number, message)
    }
}

/// A number too long to hold is still a number, and beyond every limit.
fn whole_number(word: &str) -> Option<i32> {
    let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| word.parse().unwrap_or(i32::MAX))
}

struct Reader<'w, Lines> {
    lines: Lines,
    last_line: usize,
    unknown_letters: Vec<char>,
    warnings: &'w mut Vec<Error>,
}

impl<'a, Lines: Iterator<Item = Line<'a>>> Reader<'_, Lines> {
    fn next_line(&mut self) -> Option<Line<'a>> {
        self.lines.next().inspect(|line| self.last_line = line.number)
    }

    /// Skips any title, and reads the rows and columns.
    fn size(&mut self) -> Result<(i32, i32)> {
        let mut last_title = None;
        while let Some(line) = self.next_line().filter(|line| line.may_be_title()) {
            let Some([rows, columns]) = line.numbers() else {
                last_title = Some(line.number);
                continue;
            };
            if [rows, columns].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
                return Ok((rows, columns));
            }
            let found = quoted(line.text);
            return Err(line.error(format!("rows and columns are each from 1 to {MAX_SIDE}, not {found}")));
        }
        let message = "expected the size above the tiles: rows, then columns, such as `13 15`";
        Err(Error::in_arena(last_title.unwrap_or(self.last_line), message))
    }

    fn tiles(&mut self, rows: i32, columns: i32) -> Result<Grid<Tile>> {
        let mut tiles = Vec::with_capacity((rows * columns) as usize);
        for row in 0..rows {
            let is_row = |line: &Line<'_>| line.words().any(|word| whole_number(word).is_none());
            let line = self.next_line().filter(is_row).ok_or_else(|| {
                Error::in_arena(self.last_line, format!("missing rows: the size says {rows}, found {row}"))
            })?;
            self.row(line, columns as usize, &mut tiles)?;
        }
        Ok(Grid::from_fn(columns, rows, |cell| tiles[(cell.y * columns + cell.x) as usize]))
    }

    fn row(&mut self, line: Line<'_>, columns: usize, tiles: &mut Vec<Tile>) -> Result<()> {
        let (mut words, before) = (line.words(), tiles.len());
        for word in words.by_ref().take(columns) {
            let (tile, unknown) = Tile::parse(word).map_err(|cause| line.error(cause))?;
            tiles.push(tile);
            if let Some(letter) = unknown.filter(|letter| !self.unknown_letters.contains(letter)) {
                self.unknown_letters.push(letter);
                self.warnings.push(line.error(format!("unknown bonus letter {letter} is read as no bonus")));
            }
        }
        let found = tiles.len() - before + words.count();
        if found != columns {
            let fault = if found < columns { "short" } else { "long" };
            let size = format!("the size (rows, then columns) says {columns} tiles");
            return Err(line.error(format!("this row is too {fault}: {size}, found {found}")));
        }
        Ok(())
    }

    /// Each with the number of its line.
    fn starts(&mut self, tiles: &Grid<Tile>) -> Result<Vec<(Cell, usize)>> {
        let (mut starts, mut announced) = (Vec::new(), None);
        while let Some(line) = self.next_line() {
            match line.numbers() {
                Some([count]) if starts.is_empty() && announced.is_none() => announced = Some((line, count)),
                _ => starts.push((start(line, tiles)?, line.number)),
            }
        }
        if starts.is_empty() {
            let message = "no starting position: add a row and a column below the tiles, such as `1 1`";
            return Err(Error::in_arena(self.last_line, message));
        }
        if let Some((line, count)) = announced.filter(|&(_, count)| count as usize != starts.len()) {
            let found = starts.len();
            self.warnings.push(line.error(format!("the count of positions is {count}, but found {found}")));
        }
        Ok(starts)
    }
}

fn start(line: Line<'_>, tiles: &Grid<Tile>) -> Result<Cell> {
    let (rows, columns, found) = (tiles.height(), tiles.width(), || quoted(line.text));
    let cause = match line.numbers().map(|[row, column]| Cell::new(column, row)) {
        None if line.is_row_of_tiles() => format!("too many rows: the size says {rows}"),
        None => format!("a position is a row and a column, such as `1 1`, not {}", found()),
        Some(cell) => match tiles.get(cell).map(|tile| tile.cover) {
            None => format!(
                "the position {} is outside the map: the row is 0 to {}, then the column 0 to {}",
                found(),
                rows - 1,
                columns - 1
            ),
            Some(Cover::Fixed(surface @ (Surface::Wall | Surface::Hole))) => {
                let what = if surface == Surface::Wall { "wall" } else { "hole" };
                format!("the position {} (row, then column, from 0) is in a {what}", found())
            }
            Some(_) => return Ok(cell),
        },
    };
    Err(line.error(cause))
}
