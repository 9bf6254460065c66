//! A student against one opponent: how many matches count, and what they come to.

use std::cmp::Ordering;
use std::collections::HashMap;

use serde::Serialize;

use crate::attempts::{self, Attempt};
use crate::manifest::Results;
use crate::outcome::WinRecord;
use crate::schedule::{graded_laps, slots_of_each};
use crate::sequential::{interval, is_above, is_below};
use crate::series::Series;

/// Without `--matches`, a mark is looked at after this many laps at a time, once it has the fewest matches.
pub const LAPS_PER_STAGE: usize = 5;
const FEWEST_MATCHES: usize = 10;

#[derive(Debug, Serialize)]
pub struct Mark {
    pub against: String,
    #[serde(flatten)]
    pub tally: WinRecord,
    /// Of the points, rounded down to a tenth so that a fail never looks like a pass.
    pub percent: f64,
    pub pass_mark: f64,
    pub passed: bool,
    /// A 95% interval for the percentage that endless matches would give.
    pub low: f64,
    pub high: f64,
    /// What a bot that presses nothing got on the same seeds, if that has to be beaten.
    pub idle_percent: Option<f64>,
    /// Whether luck may have decided between pass and fail.
    pub too_close: bool,
}

#[derive(Default)]
pub struct Meeting {
    /// Those that count: whole laps, up to where the mark was sure.
    pub attempts: Vec<Attempt>,
    pub is_done: bool,
    /// How the idle bot did in place of each, if it has to be beaten.
    idle: Option<Vec<Attempt>>,
    pass_mark: f64,
}

impl Meeting {
    /// For each student, and each opponent. A twin's are empty.
    pub fn all(results: &Results) -> Vec<Vec<Self>> {
        let (manifest, attempts) = (&results.manifest, attempts::by_bot(results, Series::Counted));
        let (students, opponents) = (manifest.students().len(), manifest.opponents());
        let key = |it: &Attempt| (it.lap, it.slot, it.against);
        let idle =
            attempts.get(students).map(|all| HashMap::<_, _>::from_iter(all.iter().map(|it| (key(it), *it))));
        let pass_marks: Vec<_> = opponents.iter().map(|it| it.pass_mark.unwrap_or_default()).collect();
        let meet = |own: &[Attempt], slots: usize, against: usize| {
            // A pass mark of 0 asks for nothing, as long as another asks for something.
            let pass_mark = pass_marks[against];
            let idle = idle.as_ref().filter(|_| pass_mark > 0.0 || pass_marks.iter().all(|&it| it == 0.0));
            let mut meeting = Self { idle: idle.map(|_| Vec::new()), pass_mark, ..Self::default() };
            let own: Vec<_> = own.iter().filter(|it| it.against == against).copied().collect();
            let last_lap = graded_laps(manifest.matches_each(), &manifest.slots, slots);
            for (lap, played) in (1..).zip(own.chunk_by(|one, next| one.lap == next.lap)) {
                let in_place = idle.map_or(Some(Vec::new()), |idle| {
                    played.iter().map(|it| idle.get(&key(it)).copied()).collect()
                });
                let Some(in_place) = in_place.filter(|_| played[0].lap == lap && played.len() == slots)
                else {
                    break;
                };
                meeting.attempts.extend(played);
                meeting.idle.iter_mut().for_each(|idle| idle.extend(&in_place));
                let may_stop = manifest.matches_each().is_none() && lap % LAPS_PER_STAGE == 0;
                meeting.is_done = lap == last_lap
                    || (may_stop && meeting.attempts.len() >= FEWEST_MATCHES && meeting.is_sure());
                if meeting.is_done {
                    break;
                }
            }
            meeting
        };
        let slots = slots_of_each(&manifest.competitors, &manifest.slots);
        let row = |bot: usize| {
            (0..opponents.len()).map(|against| meet(&attempts[bot], slots[bot], against)).collect()
        };
        (0..students).map(row).collect()
    }

    /// By the matches so far.
    pub fn has_passed(&self) -> bool {
        let (own, idle) = self.tallies();
        own.percent() >= self.pass_mark && idle.is_none_or(|idle| own.half_points() > idle.half_points())
    }

    pub fn mark(&self, against: &str) -> Mark {
        let ((tally, idle), [low, high]) = (self.tallies(), interval(&self.shares()));
        let percent = |tally: WinRecord| f64::from(500 * tally.half_points() / tally.played().max(1)) / 10.0;
        // No number of matches proves two equal, but doing nothing is no close call.
        let course = |attempts: &[Attempt]| Vec::from_iter(attempts.iter().map(|it| (it.result, it.ticks)));
        let is_idle = self.idle.as_ref().is_some_and(|idle| course(idle) == course(&self.attempts));
        Mark {
            against: against.to_owned(),
            tally,
            percent: percent(tally),
            pass_mark: self.pass_mark,
            passed: self.is_done && self.has_passed(),
            low: (100.0 * low).floor(),
            high: (100.0 * high).ceil(),
            idle_percent: idle.map(percent),
            too_close: self.is_done && !is_idle && !self.is_sure(),
        }
    }

    fn is_sure(&self) -> bool {
        let (shares, leads, line) = (self.shares(), self.leads(), self.pass_mark / 100.0);
        match self.has_passed() {
            true => (line == 0.0 || is_above(&shares, line)) && leads.is_none_or(|it| is_above(&it, 0.5)),
            false => is_below(&shares, line) || leads.is_some_and(|it| is_below(&it, 0.5)),
        }
    }

    fn tallies(&self) -> (WinRecord, Option<WinRecord>) {
        (
            self.attempts.iter().map(|it| it.result).collect(),
            self.idle.as_ref().map(|idle| idle.iter().map(|it| it.result).collect()),
        )
    }

    fn shares(&self) -> Vec<f64> {
        self.attempts.iter().map(|it| share(it.result)).collect()
    }

    /// Over the idle bot in each match, from 0 to 1. They were level at a half.
    fn leads(&self) -> Option<Vec<f64>> {
        let pairs = self.attempts.iter().zip(self.idle.as_ref()?);
        Some(pairs.map(|(own, idle)| (1.0 + share(own.result) - share(idle.result)) / 2.0).collect())
    }
}

fn share(result: Ordering) -> f64 {
    f64::from(1 + result as i8) / 2.0
}
