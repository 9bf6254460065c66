//! What tiles are made of.

use cabinet_sdk::grid::Direction;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Surface {
    Ground,
    Ice,
    Mortar,
    Arrow(Direction),
    Hole,
    Wall,
    Bricks,
}

impl Surface {
    /// Whether players, bombs and bonuses can rest on it.
    pub fn is_floor(self) -> bool {
        !matches!(self, Self::Hole | Self::Wall | Self::Bricks)
    }

    pub fn is_solid(self) -> bool {
        matches!(self, Self::Wall | Self::Bricks)
    }

    /// Whether it does something to a player or a bomb that is on it.
    pub fn is_terrain(self) -> bool {
        !matches!(self, Self::Ground | Self::Wall | Self::Bricks)
    }

    pub fn moves_bombs(self) -> bool {
        matches!(self, Self::Mortar | Self::Arrow(_) | Self::Hole)
    }

    /// How views spell it.
    pub fn symbol(self) -> u8 {
        match self {
            Self::Ground => b'.',
            Self::Wall => b'#',
            Self::Bricks => b'+',
            Self::Hole => b'o',
            Self::Ice => b'~',
            Self::Mortar => b'm',
            Self::Arrow(direction) => b"^v<>"[direction as usize],
        }
    }
}
