//! Granatier's mix of bonuses: under three bricks in ten a good one, and under a fourth a bad one.

use cabinet_sdk::Rng;

use crate::Bonus;

const GOOD_SHARE: f64 = 0.3;
const BAD_SHARE: f64 = 0.1;
const DISGUISE_CHANCE: f64 = 1.0 / 11.0;

/// What goes under so many bricks, in reading order. Each quarter gets the same, so no corner is left poor.
pub fn spread(bricks: usize, rng: &mut Rng) -> Vec<Option<Bonus>> {
    let [good, bad] = [GOOD_SHARE, BAD_SHARE].map(|share| (share * bricks as f64 / 4.0).round() as usize);
    let (mut bonuses, mut may_resurrect) = (Vec::with_capacity(bricks), true);
    for quarter in 1..=4 {
        let first = bonuses.len();
        for place in 0..quarter * bricks / 4 - first {
            let bonus = (place < good + bad).then(|| draw(place < good, may_resurrect, rng));
            may_resurrect &= bonus != Some(Bonus::Resurrect);
            bonuses.push(bonus);
        }
        rng.shuffle(&mut bonuses[first..]);
    }
    bonuses
}

/// The same odds for a tile on its own.
pub fn single(rng: &mut Rng) -> Option<Bonus> {
    rng.chance(GOOD_SHARE + BAD_SHARE).then(|| draw(is_lucky(rng), false, rng))
}

/// What a bonus turns out to be. A disguised one is drawn only now, so nothing could give it away.
pub fn revealed(bonus: Bonus, rng: &mut Rng) -> Bonus {
    if bonus == Bonus::Disguised { plain(is_lucky(rng), rng) } else { bonus }
}

fn is_lucky(rng: &mut Rng) -> bool {
    rng.chance(GOOD_SHARE / (GOOD_SHARE + BAD_SHARE))
}

fn draw(is_good: bool, may_resurrect: bool, rng: &mut Rng) -> Bonus {
    if !is_good && may_resurrect && rng.below(Bonus::CURSES.len() + 1) == 0 {
        Bonus::Resurrect
    } else if rng.chance(DISGUISE_CHANCE) {
        Bonus::Disguised
    } else {
        plain(is_good, rng)
    }
}

fn plain(is_good: bool, rng: &mut Rng) -> Bonus {
    let kinds = if is_good { Bonus::GOOD } else { Bonus::CURSES };
    kinds[rng.below(kinds.len())]
}
