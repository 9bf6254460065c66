//! Shortest ways. A search's time and memory follow the cells that it reaches, whatever the board's size.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use cabinet_sdk::Cost;
use cabinet_sdk::grid::{Cell, Direction};
use serde::Serialize;

use crate::board::Board;

/// What a bot pays for each cell that a search expands.
const CELL_COST: usize = 4;
const PAGE_SIDE: usize = 16;

#[derive(Serialize)]
pub struct Route {
    /// The first step; absent at the goal itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    button: Option<Direction>,
    length: u32,
}

/// A shortest route that keeps off the obstacles, by A*. The goal itself may be one of them.
pub fn route(board: &Board, start: Cell, goal: Cell, obstacles: &[Cell], cost: &mut Cost) -> Option<Route> {
    if !board.is_floor(goal) {
        return None;
    }
    let mut steps = Steps::new(board);
    for &cell in obstacles.iter().filter(|&&cell| cell != goal).chain([&start]) {
        steps.lower(cell, 0);
    }
    // Of equally promising cells the nearest to the goal goes first, so open ground is crossed directly.
    let entry = |cell: Cell, length: u32, first: Option<usize>| {
        let rest = board.open_distance(cell, goal);
        Reverse((length + rest, rest, first, cell.x, cell.y))
    };
    let mut frontier = BinaryHeap::from([entry(start, 0, None)]);
    while let Some(Reverse((estimate, rest, first, x, y))) = frontier.pop() {
        let (cell, length) = (Cell::new(x, y), estimate - rest);
        if cell == goal {
            return Some(Route { button: first.map(|index| Direction::ALL[index]), length });
        }
        cost.add(CELL_COST);
        for (direction, next) in board.steps(cell) {
            if steps.lower(next, length + 1) {
                frontier.push(entry(next, length + 1, first.or(Some(direction as usize))));
            }
        }
    }
    None
}

/// The steps of the way that goes across and then down, if no wall is on it. None can be shorter, so it saves a search.
pub fn direct_steps(board: &Board, start: Cell, goal: Cell, cost: &mut Cost) -> Option<u32> {
    let (across, down) = board.is_floor(goal).then(|| board.offset(start, goal))?;
    let (mut cell, steps) = (start, across.unsigned_abs() + down.unsigned_abs());
    cost.add(steps as usize / 8);
    while cell != goal {
        let (x, y) = if cell.x == goal.x { (0, down.signum()) } else { (across.signum(), 0) };
        cell = Some(board.wrapped(Cell::new(cell.x + x, cell.y + y))).filter(|&next| board.is_floor(next))?;
    }
    Some(steps)
}

/// The steps from the nearest of some cells. It spreads only as far as it is asked about.
pub struct Flood<'a> {
    board: &'a Board,
    steps: Steps,
    frontier: VecDeque<(Cell, u32)>,
}

impl<'a> Flood<'a> {
    pub fn new(board: &'a Board, from: &[Cell]) -> Self {
        let (mut steps, mut frontier) = (Steps::new(board), VecDeque::with_capacity(32));
        frontier.extend(
            from.iter().filter(|&&cell| board.is_floor(cell) && steps.lower(cell, 0)).map(|&cell| (cell, 0)),
        );
        Self { board, steps, frontier }
    }

    pub fn steps_to(&mut self, target: Cell, cost: &mut Cost) -> Option<u32> {
        if !self.board.is_floor(target) {
            return None;
        }
        while self.steps.get(target).is_none() {
            let (cell, length) = self.frontier.pop_front()?;
            cost.add(CELL_COST);
            for (_, next) in self.board.steps(cell) {
                if self.steps.lower(next, length + 1) {
                    self.frontier.push_back((next, length + 1));
                }
            }
        }
        self.steps.get(target)
    }
}

/// The fewest steps found to each cell, in square pages that are made on first use.
struct Steps {
    pages: Vec<Option<Box<[u32; PAGE_SIDE * PAGE_SIDE]>>>,
    pages_across: usize,
}

impl Steps {
    const UNREACHED: u32 = u32::MAX;

    fn new(board: &Board) -> Self {
        let pages = |cells: i32| (cells as usize).div_ceil(PAGE_SIDE);
        let pages_across = pages(board.width());
        Self { pages: vec![None; pages_across * pages(board.height())], pages_across }
    }

    fn get(&self, cell: Cell) -> Option<u32> {
        let (page, slot) = self.locate(cell);
        Some(self.pages[page].as_ref()?[slot]).filter(|&steps| steps != Self::UNREACHED)
    }

    /// Records the steps if they are the fewest yet, and says whether they were.
    fn lower(&mut self, cell: Cell, steps: u32) -> bool {
        let (page, slot) = self.locate(cell);
        let best = &mut self.pages[page].get_or_insert_with(|| Box::new([Self::UNREACHED; _]))[slot];
        let fewer = steps < *best;
        *best = steps.min(*best);
        fewer
    }

    fn locate(&self, cell: Cell) -> (usize, usize) {
        let (x, y) = (cell.x as usize, cell.y as usize);
        (y / PAGE_SIDE * self.pages_across + x / PAGE_SIDE, y % PAGE_SIDE * PAGE_SIDE + x % PAGE_SIDE)
    }
}
