//! The walls, and the steps that they allow.

use std::sync::{Arc, OnceLock};

use cabinet_sdk::grid::{Cell, Direction, Grid};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Board {
    /// Shared, so that copies of a round are cheap.
    walls: Arc<Grid<bool>>,
    wrap: bool,
    #[serde(skip)]
    padded: Arc<OnceLock<Grid<u8>>>,
}

/// How far beyond each edge [`Board::padded_walls`] goes.
pub const MARGIN: i32 = 4;

impl Board {
    pub fn new(walls: Grid<bool>, wrap: bool) -> Self {
        Self { walls: Arc::new(walls), wrap, padded: Arc::default() }
    }

    pub fn walls(&self) -> &Grid<bool> {
        &self.walls
    }

    pub fn width(&self) -> i32 {
        self.walls.width()
    }

    pub fn height(&self) -> i32 {
        self.walls.height()
    }

    pub fn set_wall(&mut self, cell: Cell, wall: bool) {
        Arc::make_mut(&mut self.walls)[cell] = wall;
        self.padded = Arc::default();
    }

    /// 1 for a wall, with a margin of what a step over the edge would meet.
    pub fn padded_walls(&self) -> &Grid<u8> {
        self.padded.get_or_init(|| {
            let is_wall = |Cell { x, y }| !self.is_floor(self.wrapped(Cell::new(x - MARGIN, y - MARGIN)));
            Grid::from_fn(self.width() + 2 * MARGIN, self.height() + 2 * MARGIN, |cell| is_wall(cell).into())
        })
    }

    pub fn is_floor(&self, cell: Cell) -> bool {
        self.walls.get(cell) == Some(&false)
    }

    pub fn floor(&self) -> impl Iterator<Item = Cell> {
        self.walls.cells().filter(|&cell| self.is_floor(cell))
    }

    /// A grid of the board's size.
    pub fn grid_of<T: Clone>(&self, value: T) -> Grid<T> {
        Grid::filled(self.width(), self.height(), value)
    }

    /// Where a step leads, unless a wall or an edge is in the way.
    #[inline]
    pub fn step(&self, from: Cell, direction: Direction) -> Option<Cell> {
        let to = self.wrapped(from.step(direction));
        (to != from && self.is_floor(to)).then_some(to)
    }

    /// The cell that one beyond the edge stands for, if the edges wrap round.
    #[inline]
    pub fn wrapped(&self, cell: Cell) -> Cell {
        match self.wrap && !self.walls.contains(cell) {
            true => Cell::new(cell.x.rem_euclid(self.width()), cell.y.rem_euclid(self.height())),
            false => cell,
        }
    }

    /// Every step from a cell, in the order of the buttons.
    pub fn steps(&self, from: Cell) -> impl Iterator<Item = (Direction, Cell)> {
        Direction::ALL.into_iter().filter_map(move |way| Some((way, self.step(from, way)?)))
    }

    /// The steps between two cells of the board if there were no walls.
    pub fn open_distance(&self, a: Cell, b: Cell) -> u32 {
        let (across, down) = self.offset(a, b);
        across.unsigned_abs() + down.unsigned_abs()
    }

    /// The shortest way from one cell of the board to another if there were no walls.
    #[inline]
    pub fn offset(&self, from: Cell, to: Cell) -> (i32, i32) {
        let along = |gap: i32, size: i32| {
            if self.wrap && 2 * gap.abs() > size { gap - size * gap.signum() } else { gap }
        };
        (along(to.x - from.x, self.width()), along(to.y - from.y, self.height()))
    }
}
