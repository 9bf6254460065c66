//! A tick: everyone moves at once.

use cabinet_sdk::grid::{Cell, Direction};
use cabinet_sdk::{Buttons, Rng, Seat};
use schemars::JsonSchema;
use serde::Serialize;

use crate::Predator;
use crate::board::Board;
use crate::piece::{Fate, Piece, Side};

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
    from: Cell,
    to: Cell,
}

impl Aim {
    /// Turns the piece the way that it wants to go.
    fn of(piece: &mut Piece, held: Buttons, board: &Board) -> Self {
        let direction = Direction::first_held(held);
        piece.facing = direction.unwrap_or(piece.facing);
        let ahead = board.step(piece.cell, piece.facing);
        Self { seat: piece.seat, from: piece.cell, to: direction.and(ahead).unwrap_or(piece.cell) }
    }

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

/// Rules out most cells at a glance, which spares a search of all the aims.
#[derive(Default)]
struct Sieve([u32; 32]);

impl Sieve {
    fn of(cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut sieve = Self::default();
        cells.into_iter().for_each(|cell| sieve.add_if(true, cell));
        sieve
    }

    /// With no branch, since whether a piece stays is hard to foresee.
    fn add_if(&mut self, is_wanted: bool, cell: Cell) {
        self.0[cell.y as usize % 32] |= u32::from(is_wanted) << (cell.x & 31);
    }

    fn may_hold(&self, cell: Cell) -> bool {
        self.0[cell.y as usize % 32] >> (cell.x & 31) & 1 == 1
    }
}

impl Predator {
    pub(crate) fn advance(&mut self, held: &[Buttons], events: &mut Vec<Event>) {
        self.moves = self.moves.saturating_add(1);
        let [mut cats, mut mice] = [(); 2].map(|()| Vec::with_capacity(self.pieces.len()));
        self.census.take();
        for piece in self.pieces.iter_mut().flatten() {
            piece.from = piece.cell;
            if piece.is_alive() {
                let aim =
                    Aim::of(piece, held.get(piece.seat.index()).copied().unwrap_or_default(), &self.board);
                if piece.side == Side::Predator { cats.push(aim) } else { mice.push(aim) }
            } else {
                piece.fate = Fate::Caught;
            }
        }

        settle(&mut cats, &[], &mut self.rng);
        settle(&mut mice, &cats, &mut self.rng);
        for aim in cats.iter().chain(&mice) {
            self.pieces[aim.seat.index()].iter_mut().for_each(|piece| piece.cell = aim.to);
        }

        let prowled = Sieve::of(cats.iter().flat_map(|cat| [cat.from, cat.to]));
        mice.retain(|mouse| prowled.may_hold(mouse.to));
        // By cell, so that seats decide nothing.
        mice.sort_by_key(|mouse| reading_order(mouse.from));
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
}

/// Holds back pieces of one side until no two share a cell or swap, and none walks into a hunter that stays.
fn settle(aims: &mut [Aim], hunters: &[Aim], rng: &mut Rng) {
    stop_swaps(aims);
    draw_lots(aims, rng);
    stop_queues(aims, hunters);
}

fn stop_swaps(aims: &mut [Aim]) {
    let mut left = Sieve::default();
    for index in 0..aims.len() {
        let (aim, earlier) = aims[..=index].split_last_mut().expect("the range is not empty");
        if left.may_hold(aim.to)
            && let Some(other) = earlier.iter_mut().find(|other| other.swaps_with(aim))
        {
            (aim.to, other.to) = (aim.from, other.from);
        }
        left.add_if(true, aim.from);
    }
}

/// The lots are drawn in the order of the cells, so that seats decide nothing.
fn draw_lots(aims: &mut [Aim], rng: &mut Rng) {
    let (mut wanted, mut contested) = (Sieve::default(), Vec::new());
    for aim in aims.iter() {
        if wanted.may_hold(aim.to) {
            contested.push(aim.to);
        }
        wanted.add_if(!aim.stays(), aim.to);
    }
    contested.sort_by_key(|&cell| reading_order(cell));
    for cell in contested {
        let mut rivals: Vec<_> = aims.iter_mut().filter(|aim| aim.to == cell && !aim.stays()).collect();
        if rivals.len() > 1 {
            rivals.sort_by_key(|aim| reading_order(aim.from));
            rivals.swap_remove(rng.below(rivals.len()));
            rivals.into_iter().for_each(|loser| loser.to = loser.from);
        }
    }
}

/// Whoever aims at a piece that stays must stay too, and so on down the queue.
fn stop_queues(aims: &mut [Aim], hunters: &[Aim]) {
    let mut held = Sieve::default();
    aims.iter().chain(hunters).for_each(|aim| held.add_if(aim.stays(), aim.from));
    let is_blocked = |aim: &Aim, aims: &[Aim], held: &Sieve| {
        (held.may_hold(aim.to) & !aim.stays())
            && aims.iter().chain(hunters).any(|other| other.from == aim.to && other.stays())
    };
    while let Some(index) = aims.iter().position(|aim| is_blocked(aim, aims, &held)) {
        aims[index].to = aims[index].from;
        held.add_if(true, aims[index].from);
    }
}
