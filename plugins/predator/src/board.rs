//! The walls, and the steps that they allow.

use std::sync::Arc;

use cabinet_sdk::grid::{Cell, Direction, Grid};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Board {
    /// Shared, so that copies of a round are cheap.
    walls: Arc<Grid<bool>>,
    wrap: bool,
}

impl Board {
    pub fn new(walls: Grid<bool>, wrap: bool) -> Self {
        Self { walls: Arc::new(walls), wrap }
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
        let mut to = from.step(direction);
        if self.wrap && !self.walls.contains(to) {
            to = Cell::new(to.x.rem_euclid(self.width()), to.y.rem_euclid(self.height()));
        }
        (to != from && self.is_floor(to)).then_some(to)
    }

    /// Every step from a cell, in the order of the buttons.
    pub fn steps(&self, from: Cell) -> impl Iterator<Item = (Direction, Cell)> {
        Direction::ALL.into_iter().filter_map(move |way| Some((way, self.step(from, way)?)))
    }

    /// The steps between two cells of the board if there were no walls.
    pub fn open_distance(&self, a: Cell, b: Cell) -> u32 {
        let along = |gap: i32, size: i32| if self.wrap { gap.min(size - gap) } else { gap };
        (along((a.x - b.x).abs(), self.width()) + along((a.y - b.y).abs(), self.height())).unsigned_abs()
    }
}
