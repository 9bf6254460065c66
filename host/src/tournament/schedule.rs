//! Who meets whom, in which seats and with which seed.

use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use cabinet_engine::matches::next_seed;
use cabinet_sdk::Rng;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::roster::Roster;
use super::seats::Slot;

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

/// Whole laps, as many as let two entrants meet `matches` times. All the matches of a lap share a seed.
pub fn fixtures(roster: &Roster, matches: u32, seed: u64) -> Result<Vec<Fixture>> {
    let (entrants, seats, matches) = (roster.bots.len(), roster.slots.len(), matches as usize);
    let (is_graded, has_sides) =
        (roster.entrants.iter().any(|it| it.pass_mark.is_some()), roster.slots[0].side.is_some());
    let names: Vec<_> = roster.entrants.iter().map(|entrant| entrant.name.as_str()).collect();
    let lineups = |chance: u64| match (has_sides, seats) {
        (_, 1) => Ok((0..entrants).map(|entrant| vec![entrant]).collect()),
        _ if is_graded => Ok(against_opponents(roster)),
        (true, _) => across_sides(roster),
        (false, 2) => Ok(rotated(pairs(entrants))),
        (false, _) => Ok(rotated(sample(&names, seats, chance))),
    };
    let per_lap = lineups(seed)?.len();
    let laps = match (has_sides, is_graded) {
        (true, _) => matches,
        (false, true) => matches.div_ceil(seats),
        (false, false) => (matches * entrants * (entrants - 1)).div_ceil(per_lap * seats * (seats - 1)),
    };
    check_size(laps.saturating_mul(per_lap.max(1)))?;
    let mut fixtures = Vec::new();
    for lap in 1..=laps {
        let chance = Rng::stream(seed, lap as u64).bits();
        let seed = next_seed(seed, chance);
        for lineup in lineups(chance)? {
            fixtures.push(Fixture { number: fixtures.len() + 1, lap, seed, lineup });
        }
    }
    Ok(fixtures)
}

fn check_size(matches: usize) -> Result<()> {
    ensure!(matches <= MOST_MATCHES, "that makes {matches} matches, and the limit is {MOST_MATCHES}");
    Ok(())
}

/// Each student in each slot that is open to them, with one opponent in all the others.
fn against_opponents(roster: &Roster) -> Vec<Vec<usize>> {
    let is_opponent = |&bot: &usize| roster.entrants[bot].pass_mark.is_some();
    let (opponents, students): (Vec<_>, Vec<_>) = (0..roster.bots.len()).partition(is_opponent);
    let competitor = |bot: usize, slot: &Slot| {
        roster.competitors.iter().position(|competitor| competitor.bot == bot && competitor.side == slot.side)
    };
    let lineup = |student: usize, opponent: usize, own: usize| {
        let slots = roster.slots.iter().enumerate();
        slots.map(|(index, slot)| competitor(if index == own { student } else { opponent }, slot)).collect()
    };
    let meetings =
        students.iter().flat_map(|&student| opponents.iter().map(move |&opponent| (student, opponent)));
    let lineups =
        |(student, opponent)| (0..roster.slots.len()).filter_map(move |own| lineup(student, opponent, own));
    meetings.flat_map(lineups).collect()
}

fn pairs(entrants: usize) -> Vec<Vec<usize>> {
    (0..entrants).flat_map(|one| (one + 1..entrants).map(move |other| vec![one, other])).collect()
}

/// Each entrant with those that follow it on a ring. Its place there comes from its own name, so a
/// newcomer changes only the few tables around it.
fn sample(names: &[&str], seats: usize, chance: u64) -> Vec<Vec<usize>> {
    let mut ring: Vec<_> = (0..names.len()).collect();
    ring.sort_by_cached_key(|&entrant| xxh3_64_with_seed(names[entrant].as_bytes(), chance));
    let table = |first: usize| (first..first + seats).map(|place| ring[place % ring.len()]).collect();
    (0..if seats == ring.len() { 1 } else { ring.len() }).map(table).collect()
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
            let names: Vec<_> = (0..entrants).map(|entrant| entrant.to_string()).collect();
            let lineups = rotated(sample(&Vec::from_iter(names.iter().map(String::as_str)), seats, 1));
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
