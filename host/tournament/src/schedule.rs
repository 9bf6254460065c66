//! Who meets whom, in which seats and with which seed.

use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use cabinet_engine::matches::next_seed;
use cabinet_sdk::Rng;
use cabinet_sdk::description::RuleValues;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::field::{Competitor, Field};
use crate::series::Series;
use crate::table::Slot;

const MOST_MATCHES: usize = 1_000_000;
/// For a student against an opponent, unless `--matches` says how many.
const MOST_FOR_A_MARK: usize = 100;
/// A practice seed is this many for each lap, and one for each slot. It so tells nothing of the tournament's.
const PRACTICE_SEEDS_A_LAP: u64 = 1000;

/// A match that is to be played.
#[derive(Clone, Debug)]
pub struct Fixture {
    /// From 1.
    pub number: usize,
    /// From 1. Within a lap, everyone plays equally often.
    pub lap: usize,
    pub seed: u64,
    /// The competitor at each slot.
    pub lineup: Vec<usize>,
    /// Of what is varied.
    pub values: RuleValues,
}

/// Whole laps, as many as let two entrants meet as often as was asked.
pub struct Schedule {
    tables: Tables,
    /// In a sweep, the values for each table.
    pub combinations: Vec<RuleValues>,
    per_lap: usize,
    laps: usize,
    practice_laps: usize,
    seed: u64,
}

enum Tables {
    /// The same in every lap, all on the lap's seed.
    Fixed(Vec<Vec<usize>>),
    /// Drawn for each lap from these entrants, with so many seats.
    Sampled(Vec<String>, usize),
    /// Each with the student's slot, which has a seed of its own in every lap.
    Graded(Vec<(usize, Vec<usize>)>),
}

impl Schedule {
    /// Only a graded one may leave the number of matches open.
    pub fn new(field: &Field, matches: Option<u32>, seed: u64) -> Result<Self> {
        let (entrants, seats) = (field.entrants.len(), field.slots.len());
        let tables = match (field.slots[0].side.is_some(), seats) {
            _ if field.entrants.iter().any(|it| it.pass_mark.is_some()) => {
                Tables::Graded(against_opponents(field))
            }
            (true, _) => Tables::Fixed(across_sides(field)?),
            (false, 1) => Tables::Fixed((0..entrants).map(|alone| vec![alone]).collect()),
            (false, 2) => Tables::Fixed(rotated(pairs(entrants))),
            (false, _) => Tables::Sampled(field.entrants.iter().map(|it| it.name.clone()).collect(), seats),
        };
        let (per_lap, asked) = (tables.of_lap(seed).len(), matches.unwrap_or(1) as usize);
        let fewest_slots =
            slots_of_each(&field.competitors, &field.slots).into_iter().filter(|&it| it > 0).min();
        let graded = |matches| graded_laps(matches, &field.slots, fewest_slots.unwrap_or(1));
        let (laps, practice_laps) = match tables {
            Tables::Graded(_) => (graded(matches), graded(None)),
            _ if field.slots[0].side.is_some() || seats == 1 => (asked, 0),
            _ => ((asked * entrants * (entrants - 1)).div_ceil(per_lap * seats * (seats - 1)), 0),
        };
        matches.map_or(Ok(()), |_| check_size(laps.saturating_mul(per_lap.max(1))))?;
        Ok(Self { tables, combinations: Vec::new(), per_lap, laps, practice_laps, seed })
    }

    /// The whole field, once a lap with each of these.
    pub fn sweep(field: &Field, combinations: Vec<RuleValues>, laps: usize, seed: u64) -> Result<Self> {
        let (per_lap, lineup) = (combinations.len(), Vec::from_iter(0..field.competitors.len()));
        check_size(laps.saturating_mul(per_lap))?;
        Ok(Self {
            tables: Tables::Fixed(vec![lineup; per_lap]),
            combinations,
            per_lap,
            laps,
            practice_laps: 0,
            seed,
        })
    }

    pub fn most_matches(&self) -> usize {
        self.laps * self.per_lap
    }

    pub fn laps(&self, series: Series) -> usize {
        if series == Series::Counted { self.laps } else { self.practice_laps }
    }

    pub fn lap(&self, series: Series, lap: usize) -> impl Iterator<Item = Fixture> {
        let chance = move |slot: usize| Rng::stream(self.seed, (slot as u64) << 32 | lap as u64).bits();
        let seed = move |slot: usize| match series {
            Series::Counted => next_seed(self.seed, chance(slot)),
            Series::Practice => PRACTICE_SEEDS_A_LAP * lap as u64 + slot as u64 + 1,
        };
        let numbered = ((lap - 1) * self.per_lap + 1..).zip(self.tables.of_lap(chance(0)));
        let values =
            |number: usize| self.combinations.get((number - 1) % self.per_lap).cloned().unwrap_or_default();
        numbered.map(move |(number, (slot, lineup))| Fixture {
            number,
            lap,
            seed: seed(slot),
            lineup,
            values: values(number),
        })
    }
}

impl Tables {
    /// Each with the slot whose seed it takes.
    fn of_lap(&self, chance: u64) -> Vec<(usize, Vec<usize>)> {
        let on_one_seed = |lineups: Vec<_>| lineups.into_iter().map(|lineup| (0, lineup)).collect();
        match self {
            Self::Fixed(lineups) => on_one_seed(lineups.clone()),
            Self::Sampled(names, seats) => on_one_seed(rotated(sample(names, *seats, chance))),
            Self::Graded(tables) => tables.clone(),
        }
    }
}

/// The most laps for a student to whom `open` of the slots are open.
pub fn graded_laps(matches: Option<u32>, slots: &[Slot], open: usize) -> usize {
    match matches.map(|it| it as usize) {
        Some(matches) if slots[0].side.is_some() => matches,
        Some(matches) => matches.div_ceil(slots.len()),
        None => (MOST_FOR_A_MARK / open.max(1)).max(1),
    }
}

/// How many slots are open to each bot.
pub fn slots_of_each(competitors: &[Competitor], slots: &[Slot]) -> Vec<usize> {
    let mut open = vec![0; competitors.last().map_or(0, |last| last.bot + 1)];
    for competitor in competitors {
        open[competitor.bot] += slots.iter().filter(|slot| competitor.plays(slot)).count();
    }
    open
}

pub fn check_size(matches: usize) -> Result<()> {
    ensure!(matches <= MOST_MATCHES, "that makes {matches} matches, and the limit is {MOST_MATCHES}");
    Ok(())
}

/// Each student, and the idle bot, in each slot that is open to them, with one opponent in all the others.
fn against_opponents(field: &Field) -> Vec<(usize, Vec<usize>)> {
    let everyone = 0..field.competitors.len();
    if field.slots.len() == 1 {
        return everyone.map(|id| (0, vec![id])).collect();
    }
    let is_opponent = |&id: &usize| field.entrants[field.competitors[id].bot].pass_mark.is_some();
    let (opponents, students): (Vec<_>, Vec<_>) = everyone.partition(is_opponent);
    let mut tables = Vec::new();
    for student in students {
        for opponent in
            opponents.chunk_by(|&one, &next| field.competitors[one].bot == field.competitors[next].bot)
        {
            let in_slot = |slot| opponent.iter().copied().find(|&id| field.competitors[id].plays(slot));
            for own in
                (0..field.slots.len()).filter(|&own| field.competitors[student].plays(&field.slots[own]))
            {
                let mut lineup: Vec<_> = field.slots.iter().filter_map(in_slot).collect();
                lineup[own] = student;
                tables.push((own, lineup));
            }
        }
    }
    tables
}

fn pairs(entrants: usize) -> Vec<Vec<usize>> {
    (0..entrants).flat_map(|one| (one + 1..entrants).map(move |other| vec![one, other])).collect()
}

/// Each entrant with those that follow it on a ring. Its place there comes from its own name, so a
/// newcomer changes only the few tables around it.
fn sample(names: &[String], seats: usize, chance: u64) -> Vec<Vec<usize>> {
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
fn across_sides(field: &Field) -> Result<Vec<Vec<usize>>> {
    let sides: Vec<_> = field.slots.iter().map(|slot| field.candidates(slot)).collect();
    check_size(sides.iter().map(Vec::len).fold(1, usize::saturating_mul))?;
    // In so small a field, two on one side have no opponent in common unless bots meet themselves.
    let may_meet_itself = sides.iter().any(|side| side.len() <= sides.len());
    let bot = |id: usize| field.competitors[id].bot;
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

    pub(crate) fn holds(self, number: usize) -> bool {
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
            let lineups = rotated(sample(&names, seats, 1));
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
