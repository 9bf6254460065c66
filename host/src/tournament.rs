//! Many matches between bots, and the ratings that follow from them.

mod folder;
mod lineup;
mod manifest;
mod outcome;
mod page;
mod play;
mod ratings;
mod roster;
mod schedule;
mod seats;
mod sequential;
mod standings;

use std::num::NonZero;
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Result, ensure};
use cabinet_engine::matches::{Plan, SeatRequest};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::iter::{ParallelBridge, ParallelIterator};

pub use folder::{Folder, merge};
use manifest::Manifest;
pub use manifest::{Format, Results};
pub use outcome::RankBy;
use roster::Roster;
use schedule::Fixture;
pub use schedule::Shard;
pub use seats::Seats;
pub use standings::{Standing, Standings};

/// As much as a main thread has, so that a bot may recurse as deeply here as in `cabinet run`.
const STACK_BYTES: usize = 8 << 20;

pub struct Tournament {
    /// Every match is this one, with other players and another seed.
    base: Plan,
    roster: Roster,
    fixtures: Vec<Fixture>,
    rank_by: RankBy,
    pub manifest: Manifest,
}

impl Tournament {
    /// Reads and tries out the entrants, and draws up the matches.
    pub fn new(plan: Plan, entrants: &[SeatRequest], format: &Format) -> Result<Self> {
        let base = Plan { participants: Vec::new(), rounds: plan.rounds.or(Some(1)), prints: false, ..plan };
        let slots = seats::slots(&base.plugin, format.seats.as_ref())?;
        let roster = Roster::new(&base, slots, entrants)?;
        let entered = roster.bots.len();
        ensure!(!format.until_sure || entered == 2, "--until-sure compares two entrants, not {entered}");
        let is_like_for_like = roster.slots.iter().all(|slot| roster.candidates(slot).len() == entered);
        ensure!(
            !format.until_sure || is_like_for_like,
            "--until-sure needs both entrants to play every side"
        );
        let fixtures = schedule::fixtures(&roster, format.matches, base.seed)?;
        let manifest = Manifest::new(&base, &roster, format, fixtures.len());
        Ok(Self { base, roster, fixtures, rank_by: format.rank_by, manifest })
    }

    /// Plays the shard's matches, except those that the folder already holds.
    pub fn play(self, shard: Shard, jobs: Option<NonZero<usize>>, out: Option<&Path>) -> Result<Results> {
        let mut results =
            Results { plugin: Some(self.base.plugin.clone()), ..Results::new(self.manifest.clone()) };
        let folder = out.map(|path| Folder::open(path, &mut results)).transpose()?;
        let is_due = |fixture: &&Fixture| {
            shard.holds(fixture.number) && !results.outcomes.contains_key(&fixture.number)
        };
        let due: Vec<_> = self.fixtures.iter().filter(is_due).collect();
        let jobs = jobs.map_or_else(std::thread::available_parallelism, Ok)?.get().min(due.len().max(1));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(STACK_BYTES).build()?;
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} matches, {eta} left")?;
        let progress = ProgressBar::new(due.len() as u64).with_style(style);
        let stage = |fixture: &Fixture| self.manifest.until_sure.then(|| sequential::stage(fixture.lap));
        for batch in due.chunk_by(|one, next| stage(one) == stage(next)) {
            if sequential::verdict(&results).is_some() {
                break;
            }
            pool.install(|| self.play_batch(batch, folder.as_ref(), &mut results, &progress))?;
        }
        progress.finish_and_clear();
        folder.map_or(Ok(()), |folder| folder.publish(&results))?;
        Ok(results)
    }

    fn play_batch(
        &self,
        batch: &[&Fixture],
        folder: Option<&Folder>,
        results: &mut Results,
        progress: &ProgressBar,
    ) -> Result<()> {
        let results = Mutex::new(results);
        batch.iter().par_bridge().try_for_each(|fixture| {
            let replay = folder.map(|folder| folder.replay(fixture.number));
            let outcome = self.play_fixture(fixture, replay.as_deref())?;
            let mut results = results.lock().expect("no job panics with the results in hand");
            folder.map_or(Ok(()), |folder| folder.append(&outcome))?;
            results.outcomes.insert(outcome.number, outcome);
            progress.inc(1);
            Ok(())
        })
    }
}
