//! Native help for bots, from the walls and the visible pieces alone.

use cabinet_sdk::grid::{Cell, Direction};
use cabinet_sdk::{Cost, Result, Seat, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Predator;
use crate::piece::Piece;
use crate::search::{self, Flood, Route};
use crate::sight::Sight;

/// Every cell of the largest board.
const MAX_CELLS: usize = 256 * 256;
/// What a bot pays for a look around, however many pieces the fog hides.
const LOOK_COST: usize = 20;

/// A question from a bot.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Query {
    /// The first button and the length of a shortest way to a cell, around walls and pieces in the way;
    /// nil if there is none.
    Path {
        /// The goal's column.
        x: i32,
        /// The goal's row.
        y: i32,
    },
    /// The steps that no wall or visible piece is in the way of, each as {button, x, y}. Given a cell,
    /// each also has its `distance` to that cell around walls, if there is a way.
    Moves {
        /// The cell's column.
        x: Option<i32>,
        /// The cell's row.
        y: Option<i32>,
    },
    /// For each cell of `to`, the steps around walls from the nearest of `from`; nil where there is no way.
    Distances {
        /// A list of {x, y}.
        from: Vec<Cell>,
        /// A list of {x, y}.
        to: Vec<Cell>,
    },
    /// Whether a cell is free of fog.
    Visible {
        /// The column.
        x: i32,
        /// The row.
        y: i32,
    },
    /// The board as one string for each row, with `.` for floor and `#` for a wall.
    Tiles {},
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Answer {
    Path(Option<Route>),
    Moves(Vec<Move>),
    Distances(Vec<Option<u32>>),
    Visible(bool),
    Tiles(Vec<String>),
}

#[derive(Serialize)]
pub struct Move {
    button: Direction,
    x: i32,
    y: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    distance: Option<u32>,
}

impl Query {
    pub(crate) fn answer(self, game: &Predator, seat: Seat, cost: &mut Cost) -> Result<Answer> {
        let (me, sight, board) = (game.piece(seat)?, Sight::new(game, &[seat]), &game.board);
        cost.add(LOOK_COST);
        Ok(match self {
            Self::Path { x, y } => {
                let obstacles = obstacles(me, &sight, cost);
                Answer::Path(search::route(board, me.cell, Cell::new(x, y), &obstacles, cost))
            }
            Self::Moves { x, y } => {
                ensure!(x.is_some() == y.is_some(), "moves takes both x and y, or neither");
                let obstacles = obstacles(me, &sight, cost);
                let open = board.steps(me.cell).filter(|(_, cell)| !obstacles.contains(cell));
                let (goal, mut flood) = (x.zip(y).map(|(x, y)| Cell::new(x, y)), None);
                let mut distance = |cell, goal| {
                    search::direct_steps(board, cell, goal, cost).or_else(|| {
                        flood.get_or_insert_with(|| Flood::new(board, &[goal])).steps_to(cell, cost)
                    })
                };
                let step = |(button, cell @ Cell { x, y })| Move {
                    button,
                    x,
                    y,
                    distance: goal.and_then(|goal| distance(cell, goal)),
                };
                Answer::Moves(open.map(step).collect())
            }
            Self::Distances { from, to } => {
                ensure!(
                    from.len().max(to.len()) <= MAX_CELLS,
                    "from and to take at most {MAX_CELLS} cells each"
                );
                cost.add(from.len() + to.len());
                let mut flood = Flood::new(board, &from);
                Answer::Distances(to.into_iter().map(|cell| flood.steps_to(cell, cost)).collect())
            }
            Self::Visible { x, y } => Answer::Visible(sight.sees(Cell::new(x, y))),
            Self::Tiles {} => {
                cost.add((board.width() * board.height()) as usize / 4);
                let spell = |row: &[bool]| row.iter().map(|&wall| if wall { '#' } else { '.' }).collect();
                Answer::Tiles(board.walls().rows().map(spell).collect())
            }
        })
    }
}

/// The cells of the visible pieces that this one can't step onto.
fn obstacles(me: &Piece, sight: &Sight<'_>, cost: &mut Cost) -> Vec<Cell> {
    let in_the_way = sight.pieces().into_iter().filter(|other| other.seat != me.seat && !me.hunts(other));
    let cells: Vec<Cell> = in_the_way.map(|other| other.cell).collect();
    cost.add(cells.len());
    cells
}
