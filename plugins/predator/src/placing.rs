//! Where pieces land: at the start, on joining or respawning, and in a bot's imagination.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use cabinet_sdk::grid::{Cell, Grid};
use cabinet_sdk::{Cost, Error, Player, Result, Rng, Seat, ensure};

use crate::Predator;
use crate::piece::{Fate, Piece, Side};
use crate::search::Flood;
use crate::sight::Sight;

impl Predator {
    pub(crate) fn place_all(&mut self, players: &[Player], mut starts: Vec<(Side, Cell)>) -> Result<()> {
        let mut without_start = Vec::new();
        for (seat, player) in Seat::all().zip(players) {
            let piece = Piece::new(seat, player, &self.rules)?;
            match starts.iter().position(|(side, _)| *side == piece.side) {
                Some(first) => self.admit(piece, starts.remove(first).1),
                None => without_start.push(piece),
            }
        }

        let mut free = self.free_cells();
        let (floor, wanted) = (self.board.floor().count(), players.len());
        ensure!(wanted <= floor, "the arena has {floor} floor cells, too few for {wanted} players");
        self.rng.shuffle(&mut free);
        // One side's pieces don't change what threatens that side.
        let (mut side, mut threatened) = (Side::Prey, self.within_two_steps_of(Side::Predator));
        for piece in without_start {
            if piece.side != side {
                (side, threatened) = (piece.side, self.within_two_steps_of(piece.side.opponent()));
            }
            let choice = free.iter().position(|&cell| !threatened[cell]).unwrap_or(0);
            self.admit(piece, free.swap_remove(choice));
        }
        Ok(())
    }

    pub(crate) fn place_latecomer(&mut self, seat: Seat, player: &Player) -> Result<()> {
        let piece = Piece::new(seat, player, &self.rules)?;
        let free = self.free_cells();
        if free.is_empty() {
            return Err(Error::new("the board has no free cell"));
        }
        let cell = free[self.rng.below(free.len())];
        self.admit(piece, cell);
        Ok(())
    }

    /// Any free cell that is more than two steps from the other side, or failing that, any at all.
    pub(crate) fn safe_cell(&mut self, side: Side) -> Option<Cell> {
        let (threatened, free) = (self.within_two_steps_of(side.opponent()), self.free_cells());
        let safe: Vec<_> = free.iter().copied().filter(|&cell| !threatened[cell]).collect();
        self.rng.pick(if safe.is_empty() { &free } else { &safe }).copied()
    }

    /// A warning, if a mouse starts where no cat can ever come.
    pub(crate) fn walled_apart(&self) -> Option<Error> {
        let cells = |side| self.on_board().filter(move |piece| piece.side == side).map(|piece| piece.cell);
        let cats: Vec<_> = cells(Side::Predator).collect();
        let mut flood = Flood::new(&self.board, &cats);
        let is_safe_for_good = |mouse| flood.steps_to(mouse, &mut Cost::default()).is_none();
        (!cats.is_empty() && cells(Side::Prey).any(is_safe_for_good))
            .then(|| Error::new("walls part a mouse from every cat, so it can't be caught"))
    }

    /// A copy that keeps only what the seat knows: who plays, what it sees, and how many prey are left.
    pub(crate) fn with_hidden_redrawn(&self, seat: Seat, mut rng: Rng) -> Self {
        let sight = Sight::new(self, &[seat]);

        // An unseen prey that would show if it were alive is known to be caught. Any other may be.
        let is_seen = |piece: &Piece| {
            sight.shows(piece) || piece.fate == Fate::JustCaught && sight.surrounds(piece.cell)
        };
        let in_doubt = |piece: &&Piece| piece.side == Side::Prey && !is_seen(piece) && !sight.tracks(piece);
        let mut fates: Vec<bool> = self.seated().filter(in_doubt).map(Piece::is_alive).collect();
        fates.sort_unstable();
        rng.shuffle(&mut fates);

        let unseen = self.on_board().filter(|piece| !sight.shows(piece)).count();
        let (mut pieces, mut hideouts) = (self.pieces.clone(), self.hideouts(&sight, unseen, &mut rng));
        for piece in pieces.iter_mut().flatten().filter(|piece| piece.seat != seat) {
            if is_seen(piece) {
                // Where it came from is hidden, unless it was watched on its way.
                if !sight.watched(piece) {
                    piece.put(piece.cell);
                }
                continue;
            }
            let alive = if in_doubt(&&*piece) { fates.pop() == Some(true) } else { piece.is_alive() };
            piece.fate = if alive { Fate::Alive } else { Fate::Caught };
            piece.put(alive.then(|| hideouts.pop()).flatten().unwrap_or(Cell::new(0, 0)));
        }
        Self {
            pieces,
            census: OnceCell::new(),
            rng,
            rules: self.rules.clone(),
            board: self.board.clone(),
            ..*self
        }
    }

    /// So many different cells of the floor under fog, drawn at random.
    fn hideouts(&self, sight: &Sight<'_>, wanted: usize, rng: &mut Rng) -> Vec<Cell> {
        let shown = self.on_board().filter(|piece| sight.tracks(piece));
        let mut taken: BTreeSet<_> = shown.map(|piece| (piece.cell.x, piece.cell.y)).collect();
        let is_hidden = |cell: &Cell| self.board.is_floor(*cell) && !sight.surrounds(*cell);
        let (width, height) = (self.board.width() as usize, self.board.height() as usize);

        // Guessing spares a walk over the whole board, unless few of its cells will do.
        let guesses =
            (0..4 * wanted + 16).map(|_| Cell::new(rng.below(width) as i32, rng.below(height) as i32));
        let mut found: Vec<_> =
            guesses.filter(is_hidden).filter(|cell| taken.insert((cell.x, cell.y))).take(wanted).collect();
        if found.len() < wanted {
            let mut rest: Vec<_> = self.board.walls().cells().filter(is_hidden).collect();
            while found.len() < wanted && !rest.is_empty() {
                let cell = rest.swap_remove(rng.below(rest.len()));
                found.extend(taken.insert((cell.x, cell.y)).then_some(cell));
            }
        }
        found
    }

    fn admit(&mut self, mut piece: Piece, cell: Cell) {
        piece.put(cell);
        self.prey_has_played |= piece.side == Side::Prey;
        let (index, pieces) = (piece.seat.index(), self.pieces_mut());
        pieces.resize(pieces.len().max(index + 1), None);
        pieces[index] = Some(piece);
    }

    pub(crate) fn free_cells(&self) -> Vec<Cell> {
        let mut taken = self.board.grid_of(false);
        self.on_board().for_each(|piece| taken[piece.cell] = true);
        self.board.floor().filter(|&cell| !taken[cell]).collect()
    }

    fn within_two_steps_of(&self, side: Side) -> Grid<bool> {
        let mut near = self.board.grid_of(false);
        for piece in self.on_board().filter(|piece| piece.side == side) {
            for (_, first) in self.board.steps(piece.cell) {
                near[first] = true;
                self.board.steps(first).for_each(|(_, second)| near[second] = true);
            }
        }
        near
    }
}
