//! An arena as its file gives it, in either format.

mod granatier;
mod letters;

use cabinet_sdk::grid::{Cell, Grid};
use cabinet_sdk::{Error, Result, Rng};

use crate::surface::Surface;
use crate::tile::{Prize, Tile};

const MAX_SIDE: i32 = 128;

/// An arena before its roll.
#[derive(Clone)]
pub struct Arena {
    pub tiles: Grid<Tile>,
    /// At least one, and none in a wall or a hole.
    pub starts: Vec<Cell>,
    pub start_lines: Vec<usize>,
    header_line: usize,
    /// What lies beyond the edge.
    pub beyond: Surface,
    /// Whether players take any of the starts, and not the first ones.
    pub shuffles_starts: bool,
}

impl Arena {
    pub fn parse(text: &str, warnings: &mut Vec<Error>) -> Result<Self> {
        let opening = text.trim_start();
        if opening.starts_with("<?xml") || (opening.starts_with('<') && text.contains("<Row")) {
            granatier::parse(text, warnings)
        } else if opening.starts_with("[Arena]") && text.contains("FileName=") {
            Err(Error::in_arena(1, "this file only names an arena of Granatier's: give the .xml beside it"))
        } else {
            letters::parse(text, warnings)
        }
    }

    pub fn shuffle_starts(&mut self, rng: &mut Rng) {
        let mut starts: Vec<_> = self.starts.iter().copied().zip(self.start_lines.iter().copied()).collect();
        rng.shuffle(&mut starts);
        (self.starts, self.start_lines) = starts.into_iter().unzip();
    }

    /// Advice for an arena that counts on the rule `brick_bonus_chance`.
    pub fn no_bonus_hint(&self) -> Option<Error> {
        const HINT: &str = "this arena has bricks but no bonus: `--mod original` or the rule \
                            `brick_bonus_chance` hides some in them";
        let tiles = || self.tiles.rows().flatten().filter(|tile| !tile.cover.may_be(Surface::Wall));
        let is_bare = tiles().all(|tile| tile.prize == Prize::None);
        (is_bare && tiles().any(|tile| tile.cover.may_be(Surface::Bricks)))
            .then(|| Error::in_arena(self.header_line, HINT))
    }
}
