//! An arena's two letters for a tile.

use cabinet_sdk::Rng;
use cabinet_sdk::grid::Direction;

use crate::field::Square;
use crate::surface::Surface;
use crate::{Bonus, Rules, deal};

/// The first letter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cover {
    Fixed(Surface),
    /// With the chance of bricks.
    BricksOrGround(f64),
}

/// The second letter. Any letter was once read as no bonus, so the newer ones have signs instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prize {
    None,
    Fixed(Bonus),
    AnyGood,
    AnyCurse,
    AnyOrNone,
    /// A share in the [`deal`].
    Dealt,
}

/// A tile before its roll.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tile {
    pub cover: Cover,
    pub prize: Prize,
}

impl Tile {
    /// Reads two letters in either case. An unknown bonus letter is no bonus, and is handed back.
    #[inline]
    pub fn parse(word: &str) -> Result<(Self, Option<char>), String> {
        let malformed = || format!("a tile is two letters, such as GN, not {}", quoted(word));
        let &[first, second] = word.as_bytes() else { return Err(malformed()) };
        let second = second.to_ascii_uppercase();
        let prize = Prize::from_letter(second);
        if prize.is_none() && !second.is_ascii_alphabetic() {
            return Err(malformed());
        }
        let cover = Cover::from_letter(first.to_ascii_uppercase()).ok_or_else(|| {
            format!("unknown surface in {}: the first letter is one of G W B R H I M ^ V < >", quoted(word))
        })?;
        Ok((Self { cover, prize: prize.unwrap_or(Prize::None) }, prize.is_none().then_some(second.into())))
    }

    /// The square that this tile becomes on a surface already rolled.
    pub fn roll_on(self, surface: Surface, rules: &Rules, rng: &mut Rng) -> Square {
        let bonus = match (surface, self.prize) {
            (Surface::Bricks, Prize::None) => any_bonus(rules.brick_bonus_chance, rng),
            (Surface::Bricks, Prize::Dealt) => deal::single(rng),
            (Surface::Wall | Surface::Hole, _) | (_, Prize::None | Prize::Dealt) => None,
            (_, Prize::Fixed(bonus)) => Some(bonus),
            (_, Prize::AnyGood) => rng.pick(Bonus::CLASSIC_GOOD).copied(),
            (_, Prize::AnyCurse) => rng.pick(Bonus::CLASSIC_CURSES).copied(),
            (_, Prize::AnyOrNone) => Bonus::CLASSIC.get(rng.below(Bonus::CLASSIC.len() + 1)).copied(),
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
            b'R' => Self::BricksOrGround(0.5),
            b'H' => Self::Fixed(Surface::Hole),
            b'I' => Self::Fixed(Surface::Ice),
            b'M' => Self::Fixed(Surface::Mortar),
            b'^' => Self::Fixed(Surface::Arrow(Direction::Up)),
            b'V' => Self::Fixed(Surface::Arrow(Direction::Down)),
            b'<' => Self::Fixed(Surface::Arrow(Direction::Left)),
            b'>' => Self::Fixed(Surface::Arrow(Direction::Right)),
            _ => return None,
        })
    }

    pub fn roll(self, rng: &mut Rng) -> Surface {
        match self {
            Self::Fixed(surface) => surface,
            Self::BricksOrGround(chance) if rng.chance(chance) => Surface::Bricks,
            Self::BricksOrGround(_) => Surface::Ground,
        }
    }

    pub fn may_be(self, surface: Surface) -> bool {
        match self {
            Self::Fixed(fixed) => fixed == surface,
            Self::BricksOrGround(_) => matches!(surface, Surface::Bricks | Surface::Ground),
        }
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
            b'^' => Self::Fixed(Bonus::Throw),
            b'%' => Self::Fixed(Bonus::Mirror),
            b'!' => Self::Fixed(Bonus::TooFast),
            b'+' => Self::Fixed(Bonus::Resurrect),
            b'?' => Self::Fixed(Bonus::Disguised),
            b'*' => Self::Dealt,
            _ => return None,
        })
    }
}

/// One of the classic eight, with this probability.
pub fn any_bonus(chance: f64, rng: &mut Rng) -> Option<Bonus> {
    if rng.chance(chance) { rng.pick(Bonus::CLASSIC).copied() } else { None }
}

/// The start of a user's text, fit for a message.
pub fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(24).collect::<String>())
}
