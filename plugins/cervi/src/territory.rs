//! How much of the field each worm can reach before any other.

use cabinet_sdk::Cost;
use cabinet_sdk::grid;
use serde::Serialize;

use crate::field::{Cell, Field};
use crate::worm::{PAST_HEAD, Vector, Worm};

/// Where a worm sets out, in radians from its heading. Its own square is never free, for its trail.
const FAN: [f64; 5] = [0.0, -0.4, 0.4, -0.8, 0.8];

#[derive(Serialize)]
pub struct Territory {
    /// By seat.
    pixels: Vec<u32>,
    /// Whether the asker's ground borders on nobody else's.
    alone: bool,
}

#[derive(Clone, Copy)]
enum Claim {
    Unseen,
    Free,
    /// It has something in it, or two worms reached it at once.
    Closed,
    Owned {
        worm: u16,
        steps: u32,
    },
}

/// A race over the squares, `grain` pixels wide, that have nothing in them.
struct Race<'a> {
    field: &'a Field,
    grain: i32,
    /// Row after row, with a closed square on each side, so that a step is one addition.
    claims: Vec<Claim>,
    stride: usize,
    reached: Vec<usize>,
    asker: u16,
    alone: bool,
}

impl Race<'_> {
    #[inline(always)]
    fn arrive(&mut self, square: usize, worm: u16, steps: u32) {
        if matches!(self.claims[square], Claim::Unseen) {
            self.look_around(square);
        }
        match self.claims[square] {
            Claim::Free => {
                self.claims[square] = Claim::Owned { worm, steps };
                self.reached.push(square);
            }
            Claim::Owned { worm: first, steps: when } if first != worm => {
                self.alone &= worm != self.asker && first != self.asker;
                if when == steps {
                    self.claims[square] = Claim::Closed;
                }
            }
            _ => {}
        }
    }

    /// One pass over the rows tells of several squares side by side.
    fn look_around(&mut self, square: usize) {
        let (grain, side) = (self.grain as usize, self.grain | 1);
        let (x, y, at_once) = (
            square % self.stride - 1,
            square / self.stride - 1,
            (Field::COLUMNS - side) as usize / grain + 1,
        );
        let first = x - x % at_once;
        let mut columns = self.field.columns(Cell { x: (first * grain) as i32, y: (y * grain) as i32 }, side);
        for claim in &mut self.claims[square - x + first..][..at_once.min(self.stride - 2 - first)] {
            *claim = if columns.trailing_zeros() >= side as u32 { Claim::Free } else { Claim::Closed };
            columns >>= grain;
        }
    }
}

/// All the heads set out at once.
pub fn territory(worms: &[Worm], asker: usize, field: &Field, grain: i32, cost: &mut Cost) -> Territory {
    let (width, height) = field.size();
    let [across, down] = [width, height].map(|pixels| ((pixels - 1) / grain) as usize);
    let stride = across + 2;
    let mut claims = vec![Claim::Closed; stride * (down + 2)];
    claims.chunks_mut(stride).skip(1).take(down).for_each(|row| row[1..=across].fill(Claim::Unseen));
    let mut race =
        Race { field, grain, claims, stride, reached: Vec::new(), asker: asker as u16, alone: true };
    let is_free = |square: grid::Cell| {
        let center = Cell { x: square.x * grain + grain / 2, y: square.y * grain + grain / 2 };
        field.is_clear_around(center, grain / 2)
    };
    for (number, worm) in (0..).zip(worms).filter(|(_, worm)| worm.is_alive()) {
        let starts = FAN.into_iter().filter_map(|angle| first_square(worm, angle, field, grain, is_free));
        starts
            .for_each(|start| race.arrive((start.y as usize + 1) * stride + start.x as usize + 1, number, 0));
    }
    let (mut squares, mut frontier) = (vec![0; worms.len()], Vec::new());
    while !race.reached.is_empty() {
        std::mem::swap(&mut frontier, &mut race.reached);
        cost.add(frontier.len() * (1 + grain as usize / 16));
        for square in frontier.drain(..) {
            if let Claim::Owned { worm, steps } = race.claims[square] {
                squares[usize::from(worm)] += 1;
                for next in [square - stride, square + stride, square - 1, square + 1] {
                    race.arrive(next, worm, steps + 1);
                }
            }
        }
    }
    cost.add(across * down / 32 + worms.len() * grain as usize * 4);
    let grain = grain as u32;
    Territory { pixels: squares.iter().map(|count| count * grain * grain).collect(), alone: race.alone }
}

/// The first free square on a clear line from the head, if there is one nearby.
fn first_square(
    worm: &Worm,
    angle: f64,
    field: &Field,
    grain: i32,
    is_free: impl Fn(grid::Cell) -> bool,
) -> Option<grid::Cell> {
    let direction = worm.head.heading.rotated(Vector::towards(angle));
    let line = (PAST_HEAD..4 * grain as u32)
        .map(|distance| worm.head.position.moved(direction, distance.into()).cell());
    let squares = line
        .take_while(|&cell| !field.is_set(cell))
        .map(|cell| grid::Cell::new(cell.x / grain, cell.y / grain));
    squares.step_by(grain as usize / 2).find(|&square| is_free(square))
}
