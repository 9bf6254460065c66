//! The field again, laid out for rays. With hundreds of rounds in training, they mostly wait for memory.

use super::Cell;

/// The side of a tile, and of a block of the coarse map.
const SIDE: i32 = 8;
/// The pixels beyond each edge that are kept, all set.
const MARGIN: i32 = 4 * SIDE;

#[derive(Clone, Debug)]
pub struct RayMap {
    pixels: Tiles,
    /// A bit for each block, set if anything is in it or in one beside it.
    near: Tiles,
}

/// Bits in squares of a word each, so that those around a point are in few lines of the cache.
#[derive(Clone, Debug)]
struct Tiles {
    columns: u32,
    words: Vec<u64>,
}

impl Tiles {
    /// With the bits from `first` up to `end` clear, and all others set.
    fn framed(first: i32, end: Cell) -> Self {
        let [columns, rows] = [end.x, end.y].map(|end| (end + first).max(0) / SIDE + 1);
        let clear =
            |tile: i32, end: i32| (0..SIDE).filter(move |at| (first..end).contains(&(tile * SIDE + at)));
        let across = Vec::from_iter((0..columns).map(|x| clear(x, end.x).map(|at| 1 << at).sum::<u64>()));
        let down = (0..rows).map(|y| clear(y, end.y).map(|at| 1 << (at * SIDE)).sum::<u64>());
        Self {
            columns: columns as u32,
            words: down.flat_map(|down| across.iter().map(move |it| !(it * down))).collect(),
        }
    }

    #[inline]
    fn place(&self, x: u32, y: u32) -> (usize, u32) {
        ((y / 8).wrapping_mul(self.columns).wrapping_add(x / 8) as usize, y % 8 * 8 + x % 8)
    }

    #[inline]
    fn get(&self, x: u32, y: u32) -> bool {
        let (word, bit) = self.place(x, y);
        self.words.get(word).is_none_or(|word| word >> bit & 1 == 1)
    }

    #[inline]
    fn set(&mut self, x: u32, y: u32) {
        let (word, bit) = self.place(x, y);
        self.words.get_mut(word).into_iter().for_each(|word| *word |= 1 << bit);
    }
}

impl RayMap {
    /// Of an empty field.
    pub fn new(width: i32, height: i32) -> Self {
        let end = Cell { x: width + MARGIN, y: height + MARGIN };
        let near = Tiles::framed(MARGIN / SIDE + 1, Cell { x: end.x / SIDE - 1, y: end.y / SIDE - 1 });
        Self { pixels: Tiles::framed(MARGIN, end), near }
    }

    /// For a cell of the field.
    #[inline]
    pub fn set(&mut self, cell: Cell) {
        let [x, y] = [cell.x, cell.y].map(|it| (it + MARGIN) as u32);
        if self.pixels.words[self.pixels.place(x, y).0] == 0 {
            (0..9).for_each(|at| self.near.set(x / 8 + at % 3 - 1, y / 8 + at / 3 - 1));
        }
        self.pixels.set(x, y);
    }

    /// How many equal steps from a point are free, up to `most`. The point itself is the first.
    /// It is within a few pixels of the field, and no step is longer than `stride`, which is 1 or 2.
    #[inline]
    pub fn free_steps(&self, (x, y): (f64, f64), (across, down): (f64, f64), stride: u32, most: u32) -> u32 {
        // In whole numbers, a step is two additions.
        const ONE: f64 = (1u64 << 32) as f64;
        let [x, y, across, down] = [x + 0.5, y + 0.5, across, down].map(|value| (value * ONE) as i64);
        let [mut x, mut y] = [x, y].map(|it| it + (i64::from(MARGIN) << 32));
        // So many steps to either side of one are within a block's side of it.
        let (reach, whole, mut first) = (i64::from(SIDE) >> stride.ilog2(), |it: i64| (it >> 32) as u32, 0);
        while first < most {
            if self.near.get(whole(x + reach * across) / 8, whole(y + reach * down) / 8)
                && let Some(hit) = (0..=2 * reach)
                    .find(|step| self.pixels.get(whole(x + step * across), whole(y + step * down)))
            {
                return most.min(first + hit as u32);
            }
            let steps = 2 * reach + 1;
            (x, y, first) = (x + steps * across, y + steps * down, first + steps as u32);
        }
        most
    }
}
