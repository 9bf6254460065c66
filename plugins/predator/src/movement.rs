//! A tick: everyone moves at once.

use std::collections::{BTreeMap, BTreeSet};

use cabinet_sdk::grid::{Cell, Direction};
use cabinet_sdk::{Buttons, Rng, Seat};
use schemars::JsonSchema;
use serde::Serialize;

use crate::Predator;
use crate::piece::{Fate, Side};

/// What happens in a round.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// A predator caught a prey.
    Catch {
        /// The prey.
        seat: Seat,
        /// The predator.
        by: Seat,
        /// The column where the predator now stands.
        x: i32,
        /// The row where the predator now stands.
        y: i32,
    },
    /// The command `kill` took a piece off the board.
    Death {
        /// Whose piece.
        seat: Seat,
    },
    /// A command brought a piece back.
    Respawn {
        /// Whose piece.
        seat: Seat,
    },
    /// A command put a piece on another side, or in another team.
    SideChange {
        /// Whose piece.
        seat: Seat,
        /// What it is now.
        side: Side,
    },
}

/// One piece's move. It stays when `to` is `from`.
struct Aim {
    seat: Seat,
    direction: Option<Direction>,
    from: Cell,
    to: Cell,
}

impl Aim {
    fn stays(&self) -> bool {
        self.to == self.from
    }

    fn swaps_with(&self, other: &Self) -> bool {
        self.to == other.from && self.from == other.to
    }
}

/// Sorts cells as they are read.
fn reading_order(cell: Cell) -> (i32, i32) {
    (cell.y, cell.x)
}

impl Predator {
    pub(crate) fn advance(&mut self, held: &[Buttons], events: &mut Vec<Event>) {
        self.moves = self.moves.saturating_add(1);
        for piece in self.pieces_mut().iter_mut().flatten().filter(|piece| !piece.is_alive()) {
            (piece.fate, piece.from) = (Fate::Caught, piece.cell);
        }

        let (mut cats, mut mice) = (self.aims(Side::Predator, held), self.aims(Side::Prey, held));
        settle(&mut cats, &[], &mut self.rng);
        settle(&mut mice, &cats, &mut self.rng);
        for aim in cats.iter().chain(&mice) {
            let piece = self.piece_mut(aim.seat);
            (piece.from, piece.cell) = (aim.from, aim.to);
            piece.facing = aim.direction.unwrap_or(piece.facing);
        }

        for mouse in &mice {
            // A cat that meets the mouse halfway is there before one that waits for it at the end.
            let met = cats.iter().find(|cat| cat.swaps_with(mouse));
            if let Some(cat) = met.or_else(|| cats.iter().find(|cat| cat.to == mouse.to)) {
                events.push(self.catch(mouse.seat, cat.seat, cat.to));
            }
        }
    }

    pub(crate) fn catch(&mut self, seat: Seat, by: Seat, at: Cell) -> Event {
        let prey = self.piece_mut(seat);
        (prey.fate, prey.cell) = (Fate::JustCaught, at);
        Event::Catch { seat, by, x: at.x, y: at.y }
    }

    /// A side's aims, ordered by cell so that seats decide nothing.
    fn aims(&self, side: Side, held: &[Buttons]) -> Vec<Aim> {
        let mut aims = Vec::new();
        for piece in self.on_board().filter(|piece| piece.side == side) {
            let direction = held.get(piece.seat.index()).copied().and_then(Direction::first_held);
            let to = direction.and_then(|way| self.board.step(piece.cell, way)).unwrap_or(piece.cell);
            aims.push(Aim { seat: piece.seat, direction, from: piece.cell, to });
        }
        aims.sort_by_key(|aim| reading_order(aim.from));
        aims
    }
}

/// Holds back pieces of one side until no two share a cell or swap, and none walks into a hunter that stays.
fn settle(aims: &mut [Aim], hunters: &[Aim], rng: &mut Rng) {
    stop_swaps(aims);
    draw_lots(aims, rng);
    stop_queues(aims, hunters);
}

fn stop_swaps(aims: &mut [Aim]) {
    let steps: BTreeSet<_> =
        aims.iter().map(|aim| (reading_order(aim.from), reading_order(aim.to))).collect();
    for aim in aims.iter_mut().filter(|aim| steps.contains(&(reading_order(aim.to), reading_order(aim.from))))
    {
        aim.to = aim.from;
    }
}

fn draw_lots(aims: &mut [Aim], rng: &mut Rng) {
    let mut rivals_by_cell: BTreeMap<_, Vec<&mut Aim>> = BTreeMap::new();
    for aim in aims.iter_mut().filter(|aim| !aim.stays()) {
        rivals_by_cell.entry(reading_order(aim.to)).or_default().push(aim);
    }
    for mut rivals in rivals_by_cell.into_values().filter(|rivals| rivals.len() > 1) {
        rivals.swap_remove(rng.below(rivals.len()));
        rivals.into_iter().for_each(|loser| loser.to = loser.from);
    }
}

/// Whoever aims at a piece that stays must stay too, and so on down the queue.
fn stop_queues(aims: &mut [Aim], hunters: &[Aim]) {
    let mut held: Vec<Cell> =
        aims.iter().chain(hunters).filter(|aim| aim.stays()).map(|aim| aim.from).collect();
    let mut movers: BTreeMap<_, _> =
        aims.iter_mut().filter(|aim| !aim.stays()).map(|aim| (reading_order(aim.to), aim)).collect();
    while let Some(cell) = held.pop() {
        if let Some(blocked) = movers.remove(&reading_order(cell)) {
            blocked.to = blocked.from;
            held.push(blocked.from);
        }
    }
}
