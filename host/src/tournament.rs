//! Many matches between bots, and the ratings or the grades that follow from them.

mod clip;
mod feedback;
mod folder;
mod grades;
mod lineup;
mod manifest;
mod names;
mod outcome;
mod pages;
mod play;
mod publishing;
mod ratings;
mod report;
mod roster;
mod schedule;
mod seats;
mod sequential;
mod sheet;
mod standings;
mod update;
mod workers;

use std::num::NonZero;
use std::path::Path;
use std::sync::Mutex;

use anyhow::Result;
use cabinet_engine::matches::{Plan, SeatRequest};

pub use folder::Folder;
pub use grades::{Grades, Student};
use manifest::Manifest;
pub use manifest::{Format, Results};
pub use outcome::RankBy;
pub use publishing::{GRADES, PAGES, REPORT, merge};
pub use roster::Opponent;
use roster::Roster;
use schedule::Fixture;
pub use schedule::Shard;
pub use seats::Seats;
pub use standings::{Standing, Standings};
use workers::Workers;

pub struct Tournament {
    /// Every match is this one, with other players and another seed.
    base: Plan,
    roster: Roster,
    fixtures: Vec<Fixture>,
    rank_by: RankBy,
    workers: Workers,
    pub manifest: Manifest,
}

/// Where results are kept.
#[derive(Clone, Copy)]
pub struct Out<'a> {
    pub path: &'a Path,
    /// Whether it may hold an earlier state of the tournament, with other entrants or fewer matches.
    pub may_update: bool,
}

impl Tournament {
    /// Reads and tries out the entrants, and draws up the matches.
    pub fn new(
        plan: Plan,
        entrants: &[SeatRequest],
        format: &Format,
        jobs: Option<NonZero<usize>>,
    ) -> Result<Self> {
        let rounds = plan.rounds.or(Some(1));
        let base = Plan { participants: Vec::new(), rounds, prints: false, hides_names: true, ..plan };
        let (slots, workers) = (seats::slots(&base.plugin, format.seats.as_ref())?, Workers::new(jobs)?);
        let roster = Roster::new(&base, slots, entrants, &format.against, &workers)?;
        if format.until_sure {
            sequential::contenders(&roster.competitors)?;
        }
        let fixtures = schedule::fixtures(&roster, format.matches, base.seed)?;
        let manifest = Manifest::new(&base, &roster, format, fixtures.len())?;
        Ok(Self { base, roster, fixtures, rank_by: format.rank_by, workers, manifest })
    }

    /// Plays the shard's matches, except those that the folder already holds.
    pub fn play(self, shard: Shard, out: Option<Out<'_>>) -> Result<Results> {
        let mut results =
            Results { plugin: Some(self.base.plugin.clone()), ..Results::new(self.manifest.clone()) };
        let open =
            |out: Out<'_>| Folder::open(out.path, &mut results, out.may_update.then_some(&self.fixtures));
        let folder = out.map(open).transpose()?;
        let is_due = |fixture: &&Fixture| {
            shard.holds(fixture.number) && !results.outcomes.contains_key(&fixture.number)
        };
        let due: Vec<_> = self.fixtures.iter().filter(is_due).collect();
        let progress = workers::progress_bar(due.len(), "matches");
        let stage = |fixture: &Fixture| self.manifest.until_sure.then(|| sequential::stage(fixture.lap));
        for batch in due.chunk_by(|one, next| stage(one) == stage(next)) {
            if sequential::verdict(&results).is_some() {
                break;
            }
            let results = Mutex::new(&mut results);
            self.workers.map(batch, &progress, |fixture| {
                let replay = folder.as_ref().map(|folder| folder.replay(fixture.number));
                let outcome = self.play_fixture(fixture, replay.as_deref())?;
                let mut results = results.lock().expect("no job panics with the results in hand");
                folder.iter().try_for_each(|folder| folder.append(&outcome))?;
                results.outcomes.insert(outcome.number, outcome);
                Ok(())
            })?;
        }
        progress.finish_and_clear();
        // An update may have kept matches that a fresh run would have stopped before.
        if let Some(verdict) = sequential::verdict(&results) {
            results.outcomes.retain(|_, outcome| outcome.lap <= verdict.laps);
        }
        folder.map_or(Ok(()), |folder| publishing::publish(folder, &results, &self.workers))?;
        Ok(results)
    }
}
