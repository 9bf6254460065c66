//! An arena's two letters for a tile.

use cabinet_sdk::Rng;

use crate::field::{Square, Surface};
use crate::{Bonus, Rules};

/// The first letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cover {
    Fixed(Surface),
    BricksOrGround,
}

/// The second letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prize {
    None,
    Fixed(Bonus),
    AnyGood,
    AnyCurse,
    AnyOrNone,
}

/// A tile before its roll.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    pub cover: Cover,
    pub prize: Prize,
}

impl Tile {
    /// Reads two letters in either case. An unknown bonus letter is no bonus, and is handed back.
    #[inline]
    pub fn parse(word: &str) -> Result<(Self, Option<char>), String> {
        let &[first, second @ (b'A'..=b'Z' | b'a'..=b'z')] = word.as_bytes() else {
            return Err(format!("a tile is two letters, such as GN, not {}", quoted(word)));
        };
        let cover = Cover::from_letter(first.to_ascii_uppercase()).ok_or_else(|| {
            format!("unknown surface in {}: the first letter is G, W, B or R", quoted(word))
        })?;
        let second = second.to_ascii_uppercase();
        let prize = Prize::from_letter(second);
        Ok((Self { cover, prize: prize.unwrap_or(Prize::None) }, prize.is_none().then_some(second.into())))
    }

    /// The square that this tile becomes on a surface already rolled.
    pub fn roll_on(self, surface: Surface, rules: &Rules, rng: &mut Rng) -> Square {
        let bonus = match (surface, self.prize) {
            (Surface::Wall, _) | (Surface::Ground, Prize::None) => None,
            (Surface::Bricks, Prize::None) => any_bonus(rules.brick_bonus_chance, rng),
            (_, Prize::Fixed(bonus)) => Some(bonus),
            (_, Prize::AnyGood) => rng.pick(Bonus::GOOD).copied(),
            (_, Prize::AnyCurse) => rng.pick(Bonus::CURSES).copied(),
            (_, Prize::AnyOrNone) => Bonus::ALL.get(rng.below(Bonus::ALL.len() + 1)).copied(),
        };
        Square::new(surface, bonus)
    }
}

impl Cover {
    fn from_letter(letter: u8) -> Option<Self> {
        Some(match letter {
            b'G' => Self::Fixed(Surface::Ground),
            b'W' => Self::Fixed(Surface::Wall),
            b'B' => Self::Fixed(Surface::Bricks),
            b'R' => Self::BricksOrGround,
            _ => return None,
        })
    }

    pub fn roll(self, rng: &mut Rng) -> Surface {
        match self {
            Self::Fixed(surface) => surface,
            Self::BricksOrGround if rng.chance(0.5) => Surface::Bricks,
            Self::BricksOrGround => Surface::Ground,
        }
    }

    pub fn may_be(self, surface: Surface) -> bool {
        self == Self::Fixed(surface) || (self == Self::BricksOrGround && surface != Surface::Wall)
    }
}

impl Prize {
    fn from_letter(letter: u8) -> Option<Self> {
        Some(match letter {
            b'N' => Self::None,
            b'B' => Self::Fixed(Bonus::Bomb),
            b'P' => Self::Fixed(Bonus::Power),
            b'S' => Self::Fixed(Bonus::Speed),
            b'K' => Self::Fixed(Bonus::Kick),
            b'I' => Self::Fixed(Bonus::Shield),
            b'L' => Self::Fixed(Bonus::Slow),
            b'H' => Self::Fixed(Bonus::Hyperactive),
            b'W' => Self::Fixed(Bonus::Wet),
            b'G' => Self::AnyGood,
            b'D' => Self::AnyCurse,
            b'R' => Self::AnyOrNone,
            _ => return None,
        })
    }
}

/// One of the eight, with this probability.
pub fn any_bonus(chance: f64, rng: &mut Rng) -> Option<Bonus> {
    if rng.chance(chance) { rng.pick(&Bonus::ALL).copied() } else { None }
}

/// The start of a user's text, fit for a message.
pub fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(24).collect::<String>())
}
