//! The map as it stands, and the bombs on it.

use cabinet_sdk::Seat;
use cabinet_sdk::grid::{Cell, Grid};
use serde::{Deserialize, Serialize};

use crate::Bonus;
use crate::bomb::{Bomb, Motion};
use crate::rules::Tick;
use crate::surface::Surface;

/// One tile of the map.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Square {
    pub surface: Surface,
    /// Open on a floor, hidden under bricks.
    pub bonus: Option<Bonus>,
    /// Whether a bomb is here, or has started to slide here.
    pub has_bomb: bool,
    /// The first tick in which it no longer burns.
    pub burns_until: Tick,
    /// Whose flame was the last here.
    pub lit_by: Option<Seat>,
    /// Whose flames have joined in the present fire: a bit for each seat's number, and bit 0 for nobody's.
    owners: u16,
    /// When its bricks were destroyed.
    pub crumbled_at: Option<Tick>,
}

impl Square {
    pub fn new(surface: Surface, bonus: Option<Bonus>) -> Self {
        Self { surface, bonus, has_bomb: false, burns_until: 0, lit_by: None, owners: 0, crumbled_at: None }
    }

    pub fn open_bonus(&self) -> Option<Bonus> {
        self.bonus.filter(|_| self.surface.is_floor())
    }

    pub fn is_free(&self) -> bool {
        self.surface.is_floor() && !self.has_bomb
    }

    pub fn is_burning(&self, now: Tick) -> bool {
        now < self.burns_until
    }

    pub fn ignite(&mut self, owner: Option<Seat>, now: Tick, until: Tick) {
        let earlier = if self.is_burning(now) { self.owners } else { 0 };
        (self.burns_until, self.lit_by, self.owners) =
            (until, owner, earlier | 1 << owner.map_or(0, Seat::number));
    }

    /// Whose flames have joined in the present fire, the last to come first.
    pub fn flame_owners(&self) -> impl Iterator<Item = Option<Seat>> {
        let all = (0..u16::BITS as u16).filter(|number| self.owners >> number & 1 == 1).map(Seat::new);
        std::iter::once(self.lit_by).chain(all)
    }
}

/// Everything but the players.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Field {
    pub squares: Grid<Square>,
    pub bombs: Vec<Bomb>,
    /// The first tick in which nothing burns, which spares most ticks the search for flames.
    pub burns_until: Tick,
    /// Whether there may be any terrain, which spares plain arenas the search for that.
    pub has_terrain: bool,
    /// What lies beyond the edge.
    beyond: Surface,
}

impl Field {
    pub fn new(squares: Grid<Square>, beyond: Surface) -> Self {
        let has_terrain = beyond.is_terrain() || squares.rows().flatten().any(|it| it.surface.is_terrain());
        Self { squares, bombs: Vec::new(), burns_until: 0, has_terrain, beyond }
    }

    pub fn surface(&self, cell: Cell) -> Surface {
        self.squares.get(cell).map_or(self.beyond, |square| square.surface)
    }

    pub fn is_icy(&self, cell: Cell) -> bool {
        self.has_terrain && self.surface(cell) == Surface::Ice
    }

    /// Whether a tile stops what runs into it. A hole doesn't, though it isn't free either.
    pub fn blocks(&self, cell: Cell) -> bool {
        self.squares.get(cell).map_or(self.beyond.is_solid(), |it| it.surface.is_solid() || it.has_bomb)
    }

    /// Whether a tile is a floor without a bomb.
    pub fn is_free(&self, cell: Cell) -> bool {
        self.squares.get(cell).is_some_and(Square::is_free)
    }

    pub fn has_bomb(&self, cell: Cell) -> bool {
        self.squares.get(cell).is_some_and(|square| square.has_bomb)
    }

    pub fn has_bonus(&self, cell: Cell) -> bool {
        self.squares.get(cell).is_some_and(|square| square.bonus.is_some())
    }

    pub fn is_burning(&self, cell: Cell, now: Tick) -> bool {
        now < self.burns_until && self.squares[cell].is_burning(now)
    }

    /// Puts a bomb down if its tile is free, and says whether it was.
    pub fn place(&mut self, bomb: Bomb) -> bool {
        let is_free = self.is_free(bomb.cell());
        if is_free {
            bomb.mark(&mut self.squares, true);
            self.bombs.push(bomb);
        }
        is_free
    }

    /// Takes away the bombs on a tile, but not those above it.
    pub fn remove_bombs(&mut self, cell: Cell) -> Vec<Bomb> {
        let is_down = |bomb: &Bomb| bomb.takes_room() || bomb.motion == Motion::Landed;
        let bombs: Vec<_> = self.bombs.extract_if(.., |bomb| bomb.cell() == cell && is_down(bomb)).collect();
        bombs.iter().for_each(|bomb| bomb.mark(&mut self.squares, false));
        bombs
    }
}
