//! How much of the field each worm can reach before any other.

use cabinet_sdk::Cost;
use cabinet_sdk::grid::{self, Direction, Grid};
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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Claim {
    Unseen,
    Blocked,
    Owned {
        worm: usize,
        steps: u32,
    },
    /// Reached by two worms at once.
    Shared,
}

/// A race from all the heads over the squares, `grain` pixels wide, that have nothing in them.
pub fn territory(worms: &[Worm], asker: usize, field: &Field, grain: i32, cost: &mut Cost) -> Territory {
    let (width, height) = field.size();
    let mut claims = Grid::filled((width - 1) / grain, (height - 1) / grain, Claim::Unseen);
    let is_free = |square: grid::Cell| {
        field.is_clear_around(
            Cell { x: square.x * grain + grain / 2, y: square.y * grain + grain / 2 },
            grain / 2,
        )
    };
    let living = worms.iter().enumerate().filter(|(_, worm)| worm.is_alive());
    let starts = living
        .flat_map(|(index, worm)| FAN.map(|angle| (index, first_square(worm, angle, field, grain, is_free))));
    let mut arrivals: Vec<_> = starts.filter_map(|(worm, square)| Some((worm, square?))).collect();
    let (mut squares, mut alone, mut reached) = (vec![0; worms.len()], true, Vec::new());

    for steps in 0.. {
        for (worm, square) in arrivals.drain(..) {
            match claims.get(square) {
                Some(Claim::Unseen) if is_free(square) => {
                    claims[square] = Claim::Owned { worm, steps };
                    reached.push(square);
                }
                Some(Claim::Unseen) => claims[square] = Claim::Blocked,
                Some(&Claim::Owned { worm: first, steps: when }) if first != worm => {
                    alone &= worm != asker && first != asker;
                    if when == steps {
                        claims[square] = Claim::Shared;
                    }
                }
                _ => {}
            }
        }
        if reached.is_empty() {
            break;
        }
        cost.add(reached.len() * (1 + grain as usize / 16));
        for square in reached.drain(..) {
            if let Claim::Owned { worm, .. } = claims[square] {
                squares[worm] += 1;
                arrivals.extend(Direction::ALL.map(|direction| (worm, square.step(direction))));
            }
        }
    }
    cost.add((claims.width() * claims.height()) as usize / 32 + worms.len() * grain as usize * 4);
    let grain = grain as u32;
    Territory { pixels: squares.iter().map(|count| count * grain * grain).collect(), alone }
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
