//! Who meets whom, in which seats and with which seed.

use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use cabinet_engine::matches::next_seed;
use cabinet_sdk::Rng;

use super::roster::Roster;

const MOST_MATCHES: usize = 1_000_000;

/// A match that is to be played.
#[derive(Debug)]
pub struct Fixture {
    /// From 1.
    pub number: usize,
    /// From 1. Within a lap, everyone plays equally often.
    pub lap: usize,
    pub seed: u64,
    /// The competitor at each slot.
    pub lineup: Vec<usize>,
}

/// Whole laps, as many as let two entrants meet `matches` times.
pub fn fixtures(roster: &Roster, matches: u32, seed: u64) -> Result<Vec<Fixture>> {
    let (entrants, seats) = (roster.bots.len(), roster.slots.len());
    let has_sides = roster.slots[0].side.is_some();
    let lineups = |chance: u64| match (has_sides, seats) {
        (true, _) => across_sides(roster),
        (false, 2) => Ok(rotated(pairs(entrants))),
        (false, _) => Ok(rotated(sample(entrants, seats, &mut Rng::new(chance)))),
    };
    let per_lap = lineups(seed)?.len();
    let laps = match has_sides {
        true => matches as usize,
        false => (matches as usize * entrants * (entrants - 1)).div_ceil(per_lap * seats * (seats - 1)),
    };
    check_size(laps.saturating_mul(per_lap))?;
    let mut fixtures = Vec::new();
    for lap in 1..=laps {
        let chance = Rng::stream(seed, lap as u64).bits();
        for lineup in lineups(chance)? {
            let seed = next_seed(seed, chance_for(roster, &lineup, chance));
            fixtures.push(Fixture { number: fixtures.len() + 1, lap, seed, lineup });
        }
    }
    Ok(fixtures)
}

fn check_size(matches: usize) -> Result<()> {
    ensure!(matches <= MOST_MATCHES, "that makes {matches} matches, and the limit is {MOST_MATCHES}");
    Ok(())
}

/// The same bots get the same seed within a lap, however they are seated.
fn chance_for(roster: &Roster, lineup: &[usize], chance: u64) -> u64 {
    let mut bots: Vec<_> = lineup.iter().map(|&id| roster.competitors[id].bot as u64).collect();
    bots.sort_unstable();
    bots.into_iter().fold(chance, |chance, bot| Rng::stream(chance, bot).bits())
}

fn pairs(entrants: usize) -> Vec<Vec<usize>> {
    (0..entrants).flat_map(|one| (one + 1..entrants).map(move |other| vec![one, other])).collect()
}

/// Deals tables from a shuffled ring of the entrants, until the deal comes out even.
fn sample(entrants: usize, seats: usize, chance: &mut Rng) -> Vec<Vec<usize>> {
    let mut ring: Vec<_> = (0..entrants).collect();
    chance.shuffle(&mut ring);
    let tables = (1..entrants).find(|tables| (tables * seats).is_multiple_of(entrants)).unwrap_or(entrants);
    let table = |number| (0..seats).map(|seat| ring[(number * seats + seat) % entrants]).collect();
    (0..tables).map(table).collect()
}

fn rotated(tables: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
    let turns =
        |table: Vec<usize>| (0..table.len()).map(move |turn| [&table[turn..], &table[..turn]].concat());
    tables.into_iter().flat_map(turns).collect()
}

/// Every way to fill the sides.
fn across_sides(roster: &Roster) -> Result<Vec<Vec<usize>>> {
    let sides: Vec<_> = roster.slots.iter().map(|slot| roster.candidates(slot)).collect();
    check_size(sides.iter().map(Vec::len).fold(1, usize::saturating_mul))?;
    // In so small a field, two on one side have no opponent in common unless bots meet themselves.
    let may_meet_itself = sides.iter().any(|side| side.len() <= sides.len());
    let bot = |id: usize| roster.competitors[id].bot;
    let mut lineups = vec![Vec::new()];
    for side in &sides {
        let extended = |lineup: &Vec<usize>| {
            let may_join =
                |id: &&usize| may_meet_itself || lineup.iter().all(|&other| bot(other) != bot(**id));
            side.iter().filter(may_join).map(|&id| [lineup.as_slice(), &[id]].concat()).collect::<Vec<_>>()
        };
        lineups = lineups.iter().flat_map(extended).collect();
    }
    Ok(lineups)
}

/// One of several equal parts of a tournament: `K/N`.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    part: usize,
    parts: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { part: 1, parts: 1 };

    pub(super) fn holds(self, number: usize) -> bool {
        (number - 1) % self.parts == self.part - 1
    }
}

impl FromStr for Shard {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = |text: &str| text.trim().parse().ok();
        let shard =
            text.split_once('/').and_then(|(k, n)| Some(Self { part: number(k)?, parts: number(n)? }));
        shard.filter(|shard| (1..=shard.parts).contains(&shard.part)).context("write K/N, with K from 1 to N")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_gives_everyone_every_seat_equally_often() {
        for (entrants, seats) in
            (3..20).flat_map(|entrants| (3..=entrants).map(move |seats| (entrants, seats)))
        {
            let lineups = rotated(sample(entrants, seats, &mut Rng::new(1)));
            for (entrant, seat) in
                (0..entrants).flat_map(|entrant| (0..seats).map(move |seat| (entrant, seat)))
            {
                let sittings = lineups.iter().filter(|lineup| lineup[seat] == entrant).count();
                assert_eq!(sittings * entrants, lineups.len());
            }
            assert!(lineups.iter().all(|lineup| !lineup[1..].contains(&lineup[0])));
        }
    }
}
