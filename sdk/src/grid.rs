//! Cells, directions and boards, for games played on a grid.

use std::ops::{Index, IndexMut};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Buttons, Point};

/// A square of a grid, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Cell {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

impl Cell {
    /// The cell in this column and row.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The neighbour in a direction, which may be off the grid.
    pub const fn step(self, direction: Direction) -> Self {
        let (dx, dy) = direction.offset();
        Self::new(self.x.wrapping_add(dx), self.y.wrapping_add(dy))
    }
}

impl From<Cell> for Point {
    fn from(cell: Cell) -> Self {
        Self::new(cell.x as f32, cell.y as f32)
    }
}

/// One of the four ways, named and ordered like the buttons `up`, `down`, `left` and `right`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    /// All four, in the order of their buttons.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// The change in `x` and `y` of one step.
    pub const fn offset(self) -> (i32, i32) {
        const OFFSETS: &[(i32, i32); 4] = &[(0, -1), (0, 1), (-1, 0), (1, 0)];
        OFFSETS[self as usize]
    }

    /// This direction's button, in a game whose list starts with the four.
    pub const fn button(self) -> Buttons {
        Buttons::nth(self as usize)
    }

    /// The earliest direction that is held.
    pub fn first_held(held: Buttons) -> Option<Self> {
        Self::ALL.get(held.0.trailing_zeros() as usize).copied()
    }
}

/// A value for each cell of a board. Indexing off the board panics; [`Grid::get`] doesn't.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grid<T> {
    width: i32,
    height: i32,
    values: Vec<T>,
}

impl<T> Grid<T> {
    /// A grid with the value that `value_at` gives for each cell, asked in reading order.
    pub fn from_fn(width: i32, height: i32, mut value_at: impl FnMut(Cell) -> T) -> Self {
        let (width, height) = (width.max(0), height.max(0));
        let mut values = Vec::with_capacity(width as usize * height as usize);
        for y in 0..height {
            values.extend((0..width).map(|x| value_at(Cell::new(x, y))));
        }
        Self { width, height, values }
    }

    /// A grid with the same value everywhere.
    pub fn filled(width: i32, height: i32, value: T) -> Self
    where
        T: Clone,
    {
        let (width, height) = (width.max(0), height.max(0));
        Self { width, height, values: vec![value; width as usize * height as usize] }
    }

    /// The number of columns.
    pub fn width(&self) -> i32 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> i32 {
        self.height
    }

    /// Whether the cell is on the board.
    pub fn contains(&self, cell: Cell) -> bool {
        // A negative number wraps round to a huge one.
        (cell.x as u32) < self.width as u32 && (cell.y as u32) < self.height as u32
    }

    /// The value of a cell on the board.
    pub fn get(&self, cell: Cell) -> Option<&T> {
        self.values.get(self.position(cell)?)
    }

    /// Every cell, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<T> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| Cell::new(x, y)))
    }

    /// Every row, from the top.
    pub fn rows(&self) -> impl Iterator<Item = &[T]> {
        self.values.chunks(self.width.max(1) as usize)
    }

    /// The values of a row of the board.
    pub fn row(&self, y: i32) -> &[T] {
        &self.values[y as usize * self.width as usize..][..self.width as usize]
    }

    fn position(&self, cell: Cell) -> Option<usize> {
        self.contains(cell).then(|| cell.y as usize * self.width as usize + cell.x as usize)
    }
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    fn index(&self, cell: Cell) -> &T {
        self.get(cell).expect("the cell is on the board")
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        let position = self.position(cell).expect("the cell is on the board");
        &mut self.values[position]
    }
}
