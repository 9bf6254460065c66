//! What a seat sees, as arrays for an agent that learns.

use crate::grid::Cell;
use crate::{Point, Seat};

/// The shapes of a game's arrays, which are the same for every seat, arena and rule.
///
/// End the literal with `..Layout::DEFAULT`, and leave out any array that the game doesn't have.
#[derive(Clone, Debug)]
pub struct Layout {
    /// Raise this when a shape or a meaning changes, since an agent knows only what it was trained on.
    pub version: u32,
    /// The name of each plane of bytes, with its greatest value.
    pub planes: &'static [(&'static str, u8)],
    /// The cells in a row of a plane.
    pub width: u16,
    /// The rows of a plane.
    pub height: u16,
    /// The name of each thing that a ray tells of.
    pub rays: &'static [&'static str],
    /// How many rays there are.
    pub ray_count: u16,
    /// The name of each number of the vector.
    pub vector: &'static [&'static str],
}

impl Layout {
    /// Version 1, with no arrays.
    pub const DEFAULT: Self =
        Self { version: 1, planes: &[], width: 0, height: 0, rays: &[], ray_count: 0, vector: &[] };
}

/// The caller's own memory, all zeros, for [`Game::observe`](crate::Game::observe) to fill.
#[derive(Debug)]
#[non_exhaustive]
pub struct Observation<'a> {
    /// Plane after plane, each row after row. [`square_planes`] gives them their shape.
    pub planes: &'a mut [u8],
    /// For each thing that a ray tells of, a number from -1 to 1 for each ray.
    pub rays: &'a mut [f32],
    /// Numbers from -1 to 1.
    pub vector: &'a mut [f32],
}

impl<'a> Observation<'a> {
    /// One over these arrays, which have the lengths of the game's [`Layout`].
    pub fn new(planes: &'a mut [u8], rays: &'a mut [f32], vector: &'a mut [f32]) -> Self {
        Self { planes, rays, vector }
    }

    /// Takes so many values off the front of each array.
    #[inline]
    pub fn split_off(&mut self, [planes, rays, vector]: [usize; 3]) -> Self {
        Self {
            planes: self.planes.split_off_mut(..planes).unwrap_or_default(),
            rays: self.rays.split_off_mut(..rays).unwrap_or_default(),
            vector: self.vector.split_off_mut(..vector).unwrap_or_default(),
        }
    }
}

/// Planes that are indexed as `[plane][row][column]`.
pub fn square_planes<const SIDE: usize>(planes: &mut [u8]) -> &mut [[[u8; SIDE]; SIDE]] {
    planes.as_chunks_mut::<SIDE>().0.as_chunks_mut::<SIDE>().0
}

/// The nearest of some cells by their offsets from a player, for pointing at what the planes don't reach.
#[derive(Clone, Copy, Debug)]
pub struct Nearest(u64);

impl Nearest {
    /// None so far, which points at (0, 0).
    pub const NONE: Self = Self(u64::MAX << 32);

    /// This one, or the cell at this offset if it is fewer steps away. The order of asking decides no tie.
    #[inline]
    pub fn or(self, (across, down): (i32, i32)) -> Self {
        let steps = u64::from(across.unsigned_abs() + down.unsigned_abs());
        Self(self.0.min(steps << 32 | u64::from(across as u16) << 16 | u64::from(down as u16)))
    }

    /// Its offset in units of `reach`, shrunk if it must be to stay within -1 and 1.
    #[inline]
    pub fn pointer(self, reach: i32) -> (f32, f32) {
        let (across, down) = (i32::from((self.0 >> 16) as i16), i32::from(self.0 as i16));
        let scale = across.abs().max(down.abs()).max(reach) as f32;
        (across as f32 / scale, down as f32 / scale)
    }
}

/// What a seat sees of something that a mod has put on the board, in the game's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct SeenMark {
    /// Its centre.
    pub x: f32,
    /// Likewise.
    pub y: f32,
    /// Its extent.
    pub width: f32,
    /// Likewise.
    pub height: f32,
    /// Its owner's seat, or 0.
    pub owner: u16,
}

impl SeenMark {
    /// Its centre.
    pub fn center(&self) -> Point {
        Point::new(self.x, self.y)
    }

    /// Whose it is.
    pub fn owner(&self) -> Option<Seat> {
        Seat::new(self.owner)
    }

    /// The cells whose centres it covers, or else the one that it lies in.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let span = |middle: f32, extent: f32| {
            let (own, half) = (middle.round() as i32, extent / 2.0);
            own.min((middle - half).ceil() as i32)..=own.max((middle + half).floor() as i32)
        };
        let columns = span(self.x, self.width);
        span(self.y, self.height).flat_map(move |y| columns.clone().map(move |x| Cell::new(x, y)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_is_pointed_at_within_one() {
        assert_eq!(Nearest::NONE.pointer(4), (0.0, 0.0));
        assert_eq!(Nearest::NONE.or((3, 3)).or((-2, 1)).or((0, 9)).pointer(4), (-0.5, 0.25));
        assert_eq!(Nearest::NONE.or((5, -20)).pointer(4), (0.25, -1.0));
    }

    #[test]
    fn a_mark_covers_the_cells_whose_centres_are_in_it_and_at_least_one() {
        let cells = |x, width| SeenMark { x, y: 2.0, width, height: 0.1, owner: 0 }.cells().map(|it| it.x);
        assert_eq!(Vec::from_iter(cells(4.0, 3.0)), [3, 4, 5]);
        assert_eq!(Vec::from_iter(cells(4.5, 2.0)), [4, 5]);
        assert_eq!(Vec::from_iter(cells(4.3, 0.1)), [4]);
    }
}
