//! Which of two is better, and whether a mark is reached, by a test that stays valid however often it is looked at.
//!
//! A gambler bets on each lap or match that an entrant's share of the points will pass some line. If on average
//! it doesn't, the chance of ever multiplying the purse by n is at most 1 / n (Ville's inequality).

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use anyhow::{Result, bail};
use serde::Serialize;

use crate::field::Competitor;
use crate::manifest::{Manifest, Results};
use crate::outcome::Outcome;

/// Results are looked at after this many laps at a time, so that the number of jobs changes nothing.
pub const LAPS_PER_STAGE: usize = 10;
/// The purse is split evenly among these, since nobody knows the best beforehand.
const STAKES: [f64; 5] = [0.1, 0.2, 0.4, 0.8, 1.6];
/// Wrong at most one time in 40 for each of the two, so one in 20 in all.
const PROOF: f64 = 40.0;
/// A share of the points below this, which is 35 Elo, is too small a lead to chase.
const CLOSE: f64 = 0.55;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Verdict {
    /// With none, they are too close to tell.
    pub better: Option<String>,
    /// How many it took.
    #[serde(skip)]
    pub laps: usize,
}

/// Whether the mean that these shares were drawn with is surely above the line. All are from 0 to 1.
pub fn is_above(shares: &[f64], line: f64) -> bool {
    is_proven(shares, |share| (share - line) / (2.0 * line).max(f64::EPSILON))
}

pub fn is_below(shares: &[f64], line: f64) -> bool {
    is_proven(shares, |share| (line - share) / (2.0 - 2.0 * line).max(f64::EPSILON))
}

/// The means that they don't rule out.
pub fn interval(shares: &[f64]) -> [f64; 2] {
    let lines: Vec<_> = (0..=1000).map(|step| f64::from(step) / 1000.0).collect();
    let low = lines.partition_point(|&line| is_above(shares, line)).saturating_sub(1);
    let high = lines.partition_point(|&line| !is_below(shares, line)).min(lines.len() - 1);
    [lines[low], lines[high]]
}

/// No gain may be below minus a half.
fn is_proven(shares: &[f64], gain: impl Fn(f64) -> f64) -> bool {
    let purse = |stake: &f64| shares.iter().map(|&share| 1.0 + stake * gain(share)).product::<f64>();
    STAKES.iter().map(purse).sum::<f64>() >= PROOF * STAKES.len() as f64
}

/// The two bots to compare: the only two, if both play every side, or else the two that share a side.
pub fn contenders(competitors: &[Competitor]) -> Result<[usize; 2]> {
    let mut sides = BTreeMap::<_, Vec<usize>>::new();
    competitors.iter().for_each(|it| sides.entry(&it.side).or_default().push(it.bot));
    let shared: BTreeSet<_> = sides.values().filter(|bots| bots.len() > 1).collect();
    match Vec::from_iter(shared)[..] {
        [bots] if bots.len() == 2 => Ok([bots[0], bots[1]]),
        [bots] => bail!("--until-sure compares two entrants, not {}", bots.len()),
        _ => bail!(
            "--until-sure compares two entrants on every side, or two on one side against one on the other"
        ),
    }
}

/// `None` while there is more to play, or if no verdict was asked for.
pub fn verdict(results: &Results) -> Option<Verdict> {
    let manifest = Some(&results.manifest).filter(|manifest| manifest.until_sure)?;
    // Matches that were finished ahead of their turn wait for those before them.
    let unbroken = (1..).map_while(|number| results.outcomes.get(&number)).collect::<Vec<_>>();
    let is_complete = unbroken.len() == manifest.matches;
    let laps: Vec<_> = unbroken.chunk_by(|one, next| one.lap == next.lap).collect();
    let stage_size = laps.first()?.len() * LAPS_PER_STAGE;
    let ready = if is_complete { laps.len() } else { unbroken.len() / stage_size * LAPS_PER_STAGE };
    let pair = contenders(&manifest.competitors).ok()?;
    let shares: Vec<_> = laps.iter().take(ready).map(|lap| share(lap, pair, manifest)).collect();
    let look = |laps: usize| Some((laps, decide(&shares[..laps])?));
    let mut looks =
        (LAPS_PER_STAGE..=shares.len()).step_by(LAPS_PER_STAGE).chain(is_complete.then_some(ready));
    let (laps, better) = looks.find_map(look).or(is_complete.then_some((ready, None)))?;
    let winner = better.and_then(|index| manifest.competitors.iter().find(|it| it.bot == pair[index]));
    Some(Verdict { better: winner.map(|competitor| competitor.name.to_string()), laps })
}

/// How well the first contender did in a lap against the second, from 0 to 1. They had the same seed and seats.
fn share(lap: &[&Outcome], pair: [usize; 2], manifest: &Manifest) -> f64 {
    let bot = |id: usize| manifest.competitors[id].bot;
    let longest = lap.iter().map(|outcome| outcome.ticks).max().unwrap_or(0);
    let (mut lead, mut spared, mut played) = (0, 0, 0);
    for outcome in
        lap.iter().filter(|it| it.players.iter().any(|other| bot(other.id) != bot(it.players[0].id)))
    {
        for (player, result) in outcome.results().filter(|(player, _)| pair.contains(&bot(player.id))) {
            let sign = if bot(player.id) == pair[0] { 1 } else { -1 };
            lead += sign * result as i64;
            spared += sign * outcome.ticks_to_spare((player, result), longest);
            played += 1;
        }
    }
    let gap = if manifest.by_speed { spared.signum() as f64 } else { lead as f64 / f64::from(played) };
    0.5 + gap / 2.0
}

/// From the first entrant's share of each lap: which is better, that neither is by much, or nothing yet.
fn decide(shares: &[f64]) -> Option<Option<usize>> {
    if is_above(shares, 0.5) {
        Some(Some(0))
    } else if is_below(shares, 0.5) {
        Some(Some(1))
    } else {
        let is_close =
            is_proven(shares, |share| CLOSE - share) && is_proven(shares, |share| CLOSE - (1.0 - share));
        is_close.then_some(None)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.better {
            Some(name) => write!(f, "{name} is better, with 95% confidence."),
            None => f.write_str("They are too close to tell."),
        }
    }
}

#[cfg(test)]
mod tests {
    use cabinet_sdk::Rng;

    use super::*;

    /// Of 200 contests, those that name the first entrant and those that name the second.
    fn named(first_wins: f64) -> [usize; 2] {
        let (mut chance, mut named) = (Rng::new(1), [0; 2]);
        for _ in 0..200 {
            let mut half = || f64::from(u8::from(chance.chance(first_wins))) / 2.0;
            let shares: Vec<_> = (0..1000).map(|_| half() + half()).collect();
            let mut looks = (LAPS_PER_STAGE..=shares.len()).step_by(LAPS_PER_STAGE);
            if let Some(Some(better)) = looks.find_map(|laps| decide(&shares[..laps])) {
                named[better] += 1;
            }
        }
        named
    }

    #[test]
    fn an_interval_holds_the_true_mean_whenever_it_is_looked_at() {
        let mut chance = Rng::new(1);
        for mean in [0.05, 0.5, 0.7] {
            let misses = (0..200).filter(|_| {
                let shares: Vec<_> = (0..100).map(|_| f64::from(u8::from(chance.chance(mean)))).collect();
                (1..=10)
                    .map(|look| interval(&shares[..10 * look]))
                    .any(|[low, high]| !(low..=high).contains(&mean))
            });
            assert!(misses.count() <= 10, "{mean}");
        }
        let [low, high] = interval(&[0.0, 1.0].repeat(50));
        assert!(low > 0.34 && high < 0.66, "{low} to {high}");
    }

    #[test]
    fn equals_are_seldom_told_apart_and_a_real_lead_is_found() {
        assert!(named(0.5).iter().sum::<usize>() <= 10);
        assert_eq!((named(0.62), named(0.38)), ([200, 0], [0, 200]));
    }
}
