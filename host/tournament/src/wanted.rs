//! Which of the schedule's matches are still to be played, by the results so far.

use std::ops::RangeInclusive;

use crate::attempts::{self, Attempt};
use crate::manifest::{Manifest, Results};
use crate::marks::{self, Meeting};
use crate::schedule::{Fixture, Shard, graded_laps, slots_of_each};
use crate::sequential;
use crate::series::Series;

const PRACTICE_LAPS_PER_STAGE: usize = 2;

pub enum Wanted {
    League(Shard),
    /// For each bot, and each opponent, the last lap in which they are to meet.
    Graded(Vec<Vec<usize>>),
}

/// The laps that are played between two looks at the results. The number of jobs so changes nothing.
pub fn stages(
    manifest: &Manifest,
    series: Series,
    laps: usize,
) -> impl Iterator<Item = RangeInclusive<usize>> {
    let size = match series {
        Series::Practice => PRACTICE_LAPS_PER_STAGE,
        Series::Counted if manifest.until_sure => sequential::LAPS_PER_STAGE,
        Series::Counted if manifest.matches_each().is_none() => marks::LAPS_PER_STAGE,
        Series::Counted => laps.max(1),
    };
    (1..=laps).step_by(size).map(move |first| first..=laps.min(first + size - 1))
}

impl Wanted {
    /// `None` if nothing is.
    pub fn now(results: &Results, series: Series, shard: Shard) -> Option<Self> {
        let manifest = &results.manifest;
        if !manifest.is_graded() {
            let is_open = series == Series::Counted && sequential::verdict(results).is_none();
            return is_open.then_some(Self::League(shard));
        }
        let (meetings, practice) = (Meeting::all(results), attempts::by_bot(results, Series::Practice));
        let (slots, opponents) =
            (slots_of_each(&manifest.competitors, &manifest.slots), manifest.opponents());
        let last_lap = |(bot, against): (usize, usize)| {
            let marked = manifest.entrants[bot].twin_of.unwrap_or(bot);
            let meeting = &meetings[marked][against];
            let (is_wanted, matches) = match series {
                Series::Counted => (marked == bot && !meeting.is_done, manifest.matches_each()),
                Series::Practice => (lacks_example(meeting, &practice[bot], against), None),
            };
            if is_wanted && shard.holds(marked + 1) {
                graded_laps(matches, &manifest.slots, slots[bot])
            } else {
                0
            }
        };
        let row = |bot| Vec::from_iter((0..opponents.len()).map(|against| last_lap((bot, against))));
        let mut laps: Vec<_> = (0..manifest.students().len()).map(row).collect();
        // The idle bot, and an opponent that plays alone, keep up with the students.
        let furthest: Vec<_> =
            (0..opponents.len()).map(|it| laps.iter().map(|row| row[it]).max().unwrap_or(0)).collect();
        laps.extend((series == Series::Counted).then(|| furthest.clone()));
        laps.resize(manifest.first_opponent(), vec![0; opponents.len()]);
        laps.extend(furthest.iter().map(|&lap| vec![lap]));
        furthest.iter().any(|&lap| lap > 0).then_some(Self::Graded(laps))
    }

    pub fn includes(&self, fixture: &Fixture, manifest: &Manifest) -> bool {
        let bots = || fixture.lineup.iter().map(|&id| manifest.competitors[id].bot);
        match (self, bots().min().zip(bots().max())) {
            (Self::Graded(laps), Some((bot, alone))) if bot == alone => {
                laps[bot].iter().any(|&last| fixture.lap <= last)
            }
            (Self::Graded(laps), Some((bot, opponent))) => {
                fixture.lap <= laps[bot][opponent - manifest.first_opponent()]
            }
            (Self::League(shard), _) => shard.holds(fixture.number),
            (Self::Graded(_), None) => false,
        }
    }
}

/// Whether a kind of setback has counted against a student, which practice has yet to show.
fn lacks_example(meeting: &Meeting, practice: &[Attempt], against: usize) -> bool {
    let has_lost = meeting.attempts.iter().any(|it| it.result.is_lt());
    let matters =
        |it: &&Attempt| it.result.is_lt() || (it.result.is_eq() && !has_lost && !meeting.has_passed());
    let is_shown = |counted: &Attempt| {
        practice
            .iter()
            .any(|it| (it.against, it.result, it.has_fault) == (against, counted.result, counted.has_fault))
    };
    !meeting.attempts.iter().filter(matters).all(is_shown)
}
