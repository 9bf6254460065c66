//! Rolls an arena's random tiles into a round's map.

use cabinet_sdk::Rng;
use cabinet_sdk::grid::{Cell, Direction, Grid};

use crate::arena::Arena;
use crate::field::Square;
use crate::surface::Surface;
use crate::tile::{Prize, any_bonus};
use crate::{MAX_SEATS, Rules, deal};

/// The share of bricks that hid a bonus in the original game.
const USUAL_BONUS_CHANCE: f64 = 8.0 / 27.0;

pub fn roll(arena: &Arena, rules: &Rules, rng: &mut Rng) -> Grid<Square> {
    let (tiles, width, height) = (&arena.tiles, arena.tiles.width(), arena.tiles.height());
    let mut surfaces = Grid::from_fn(width, height, |cell| tiles[cell].cover.roll(rng));
    arena.starts.iter().for_each(|&start| clear(&mut surfaces[start]));
    for &start in arena.starts.iter().take(MAX_SEATS.into()) {
        let surroundings = Surroundings { arena, surfaces: &surfaces, start, power: rules.power as usize };
        for cell in surroundings.room_to_hide(rng) {
            clear(&mut surfaces[cell]);
        }
    }
    let is_dealt = |cell| tiles[cell].prize == Prize::Dealt && surfaces[cell] == Surface::Bricks;
    let mut dealt = deal::spread(tiles.cells().filter(|&cell| is_dealt(cell)).count(), rng).into_iter();
    Grid::from_fn(width, height, |cell| match is_dealt(cell) {
        true => Square::new(Surface::Bricks, dealt.next().flatten()),
        false => tiles[cell].roll_on(surfaces[cell], rules, rng),
    })
}

fn clear(surface: &mut Surface) {
    if *surface == Surface::Bricks {
        *surface = Surface::Ground;
    }
}

/// Puts a guess under every brick. It ignores the arena's letters, which would give fixed bonuses away.
pub fn guess_hidden_bonuses(squares: &mut Grid<Square>, rules: &Rules, rng: &mut Rng) {
    let chance = if rules.brick_bonus_chance > 0.0 { rules.brick_bonus_chance } else { USUAL_BONUS_CHANCE };
    for cell in squares.cells() {
        if squares[cell].surface == Surface::Bricks {
            squares[cell].bonus = any_bonus(chance, rng);
        }
    }
}

/// What lies around one start.
struct Surroundings<'a> {
    arena: &'a Arena,
    surfaces: &'a Grid<Surface>,
    start: Cell,
    power: usize,
}

impl Surroundings<'_> {
    /// The tiles to clear: the way out of a blast at the start that has the fewest bricks on it.
    /// Where no roll has such a way, all within reach, which may leave room to bomb from another tile.
    fn room_to_hide(&self, rng: &mut Rng) -> Vec<Cell> {
        let arms = Direction::ALL.map(|direction| self.arm(direction));
        let mut ways: Vec<_> = arms.iter().flat_map(|arm| self.ways_out(arm)).collect();
        rng.shuffle(&mut ways);
        let bricks = |along: &[Cell], hideout| {
            along.iter().chain([hideout]).filter(|&&it| self.surfaces[it] == Surface::Bricks).count()
        };
        match ways.iter().min_by_key(|(along, hideout)| (bricks(along, hideout), along.len())) {
            Some(&(along, hideout)) => [along, &[hideout]].concat(),
            None => arms.concat(),
        }
    }

    /// The tiles that a blast at the start could reach in one direction.
    fn arm(&self, direction: Direction) -> Vec<Cell> {
        let line = std::iter::successors(Some(self.start), |cell| Some(cell.step(direction)));
        line.skip(1).take(self.power).take_while(|&cell| self.may_be_floor(cell)).collect()
    }

    /// Each way that follows an arm, and the tile where it then steps out of the blast.
    fn ways_out<'a>(&'a self, arm: &'a [Cell]) -> impl Iterator<Item = (&'a [Cell], Cell)> {
        (0..arm.len()).flat_map(move |last| {
            let neighbours = Direction::ALL.into_iter().map(move |direction| arm[last].step(direction));
            let hideouts = neighbours.filter(|&cell| self.may_be_floor(cell) && !self.is_in_blast(cell));
            hideouts.map(move |hideout| (&arm[..=last], hideout))
        })
    }

    fn is_in_blast(&self, cell: Cell) -> bool {
        let (across, down) = (cell.x.abs_diff(self.start.x), cell.y.abs_diff(self.start.y));
        across.min(down) == 0 && across.max(down) as usize <= self.power
    }

    fn may_be_floor(&self, cell: Cell) -> bool {
        self.surfaces.get(cell).is_some_and(|surface| surface.is_floor())
            || self.arena.tiles.get(cell).is_some_and(|tile| tile.cover.may_be(Surface::Ground))
    }
}
