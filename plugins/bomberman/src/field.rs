//! The map as it stands, and the bombs on it.

use cabinet_sdk::Seat;
use cabinet_sdk::grid::{Cell, Direction, Grid};
use serde::{Deserialize, Serialize};

use crate::Bonus;
use crate::bomber::Bomber;
use crate::position::{Position, Speed};
use crate::rules::Tick;

/// What a tile is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Surface {
    Ground,
    Wall,
    Bricks,
}

/// One tile of the map.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Square {
    pub surface: Surface,
    /// Open on ground, hidden under bricks.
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
        self.bonus.filter(|_| self.surface == Surface::Ground)
    }

    pub fn is_free(&self) -> bool {
        self.surface == Surface::Ground && !self.has_bomb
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

/// A bomb that has yet to explode.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Bomb {
    pub position: Position,
    /// Nobody owns a bomb that a command added.
    pub owner: Option<Seat>,
    pub power: u32,
    pub explodes_at: Tick,
    pub slide: Option<Slide>,
}

/// The motion of a kicked bomb.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Slide {
    pub direction: Direction,
    pub speed: Speed,
}

impl Bomb {
    pub fn new(cell: Cell, owner: Option<Seat>, power: u32, explodes_at: Tick) -> Self {
        Self { position: Position::centre_of(cell), owner, power, explodes_at, slide: None }
    }

    pub fn cell(&self) -> Cell {
        self.position.cell
    }

    /// The tile that it is sliding into, which it claims on leaving the centre of its own so that
    /// nothing can meet it there.
    fn claim(&self) -> Option<Cell> {
        let direction = self.slide?.direction;
        (self.position.past_centre(direction) > 0).then(|| self.cell().step(direction))
    }

    pub fn mark(&self, squares: &mut Grid<Square>, has_bomb: bool) {
        for cell in std::iter::once(self.cell()).chain(self.claim()) {
            squares[cell].has_bomb = has_bomb;
        }
    }
}

/// Everything but the players.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Field {
    pub squares: Grid<Square>,
    pub bombs: Vec<Bomb>,
    /// The first tick in which nothing burns, which spares most ticks the search for flames.
    pub burns_until: Tick,
}

impl Field {
    pub fn new(squares: Grid<Square>) -> Self {
        Self { squares, bombs: Vec::new(), burns_until: 0 }
    }

    /// Whether a tile is ground without a bomb. Outside the map is solid.
    pub fn is_free(&self, cell: Cell) -> bool {
        self.squares.get(cell).is_some_and(Square::is_free)
    }

    pub fn has_bomb(&self, cell: Cell) -> bool {
        self.squares.get(cell).is_some_and(|square| square.has_bomb)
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

    pub fn remove_bomb(&mut self, cell: Cell) -> Option<Bomb> {
        let index = self.bombs.iter().position(|bomb| bomb.cell() == cell)?;
        let bomb = self.bombs.remove(index);
        bomb.mark(&mut self.squares, false);
        Some(bomb)
    }

    /// Sends off the bomb that rests on a tile, if there is one and it has room to go.
    pub fn kick(&mut self, cell: Cell, slide: Slide, bombers: &[Bomber]) -> bool {
        let has_room = bomb_may_enter(&self.squares, cell.step(slide.direction), bombers);
        let resting = self.bombs.iter_mut().find(|bomb| bomb.cell() == cell && bomb.slide.is_none());
        resting.filter(|_| has_room).map(|bomb| bomb.slide = Some(slide)).is_some()
    }

    /// Moves the kicked bombs on by one tick.
    pub fn slide_bombs(&mut self, bombers: &[Bomber]) {
        for bomb in &mut self.bombs {
            let Some(Slide { direction, speed }) = bomb.slide else { continue };
            bomb.mark(&mut self.squares, false);
            let passes_centre = bomb.position.past_centre(direction) + speed.0 > 0;
            if passes_centre && !bomb_may_enter(&self.squares, bomb.cell().step(direction), bombers) {
                bomb.position = Position::centre_of(bomb.cell());
                bomb.slide = None;
            } else {
                bomb.position.advance(direction, speed.0);
            }
            bomb.mark(&mut self.squares, true);
        }
    }
}

fn bomb_may_enter(squares: &Grid<Square>, cell: Cell, bombers: &[Bomber]) -> bool {
    squares.get(cell).is_some_and(Square::is_free) && !bombers.iter().any(|bomber| bomber.stands_on(cell))
}
