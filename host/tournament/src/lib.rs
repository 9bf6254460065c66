//! Many matches between bots, and the ratings, grades or measurements that follow from them.
#![expect(missing_docs, reason = "it serves Cabinet's own command line; it is not an API")]

mod attempts;
mod cells;
mod clip;
mod command;
mod digest;
mod feedback;
mod field;
mod figure;
mod file_names;
mod folder;
mod gradebook;
mod grades;
mod handouts;
mod labels;
mod lineup;
mod logs;
mod manifest;
mod marks;
mod mean;
mod names;
mod outcome;
mod pages;
mod play;
mod publishing;
mod ratings;
mod report;
mod runner;
mod schedule;
mod sequential;
mod series;
mod standings;
mod submissions;
mod sweep;
mod table;
mod tuning;
mod update;
mod varied;
mod wanted;
mod workers;

use std::num::NonZero;
use std::path::Path;

use anyhow::Result;
use cabinet_engine::matches::{Loader, Plan, SeatRequest};

use field::Field;
pub use field::Opponent;
pub use figure::Figure;
pub use file_names::{GRADES, PAGES, REPORT, SWEEP};
pub use folder::Folder;
pub use gradebook::Gradebook;
pub use grades::{Grades, Student};
pub use handouts::TypedSetup;
use manifest::Manifest;
pub use manifest::{Format, Results};
pub use mean::Mean;
pub use outcome::RankBy;
pub use publishing::merge;
use runner::Runner;
use schedule::Schedule;
pub use schedule::Shard;
use series::Series;
pub use standings::{Standing, Standings};
pub use submissions::Submission;
pub use sweep::Sweep;
use sweep::Target;
pub use table::TableSize;
pub use tuning::{Measure, Tuning};
pub use varied::{Experiment, Varied};
use wanted::Wanted;
use workers::Workers;

pub struct Tournament {
    /// Every match is this one, with another seed, and other players or values.
    base: Plan,
    field: Field,
    schedule: Schedule,
    varies: Varies,
    rank_by: RankBy,
    workers: Workers,
    pub manifest: Manifest,
}

/// What a fixture's values are for.
enum Varies {
    Nothing,
    /// A sweep's: one of these each.
    Table(Vec<Target>),
    /// A tuning's: this entrant's options.
    Entrant(usize),
}

/// Where results are kept.
#[derive(Clone, Copy)]
pub struct Out<'a> {
    pub path: &'a Path,
    /// Whether it may hold an earlier state of the tournament, with other entrants or fewer matches.
    pub may_update: bool,
    /// To be filled in with the grades.
    pub gradebook: Option<&'a Gradebook>,
}

impl Tournament {
    /// Reads and tries out the entrants, and draws up the matches.
    pub fn new(
        plan: Plan,
        entrants: &[SeatRequest],
        format: &Format,
        jobs: Option<NonZero<usize>>,
        loader: &dyn Loader,
    ) -> Result<Self> {
        let rounds = plan.rounds.or(Some(1));
        let base = Plan { seats: Vec::new(), rounds, prints: false, hides_names: true, ..plan };
        let (slots, workers) = (table::slots(&base, format.seats.as_ref())?, Workers::new(jobs)?);
        let field = Field::new(
            &base,
            slots,
            entrants,
            (&format.against, format.experiment.is_some()),
            &workers,
            loader,
        )?;
        if format.until_sure {
            sequential::contenders(&field.competitors)?;
        }
        let schedule = Schedule::new(&field, format.matches, base.seed)?;
        let manifest = Manifest::new(&base, &field, format, schedule.most_matches());
        Ok(Self {
            base,
            field,
            schedule,
            varies: Varies::Nothing,
            rank_by: format.rank_by,
            workers,
            manifest,
        })
    }

    /// Plays the shard's matches, except those that the folder already holds.
    pub fn play(self, shard: Shard, out: Option<Out<'_>>) -> Result<Results> {
        let mut results =
            Results { plugin: Some(self.base.plugin.clone()), ..Results::new(self.manifest.clone()) };
        let Some(out) = out else {
            return self.play_series(Series::Counted, shard, &mut results, None).map(|()| results);
        };
        out.gradebook.map_or(Ok(()), |book| book.check(&Grades::new(&results)))?;
        let folder = Folder::open(out, &mut results, Some(&self.schedule))?;
        let mut play = |series| self.play_series(series, shard, &mut results, Some(&folder));
        Series::ALL.into_iter().try_for_each(&mut play).inspect_err(|_| folder.note_stop(&self.manifest))?;
        publishing::publish(folder, &mut results, out.gradebook, &self.workers).map(|()| results)
    }

    fn play_series(
        &self,
        series: Series,
        shard: Shard,
        results: &mut Results,
        folder: Option<&Folder>,
    ) -> Result<()> {
        let noun = if series == Series::Counted { "matches" } else { "practice matches" };
        let runner = Runner {
            tournament: self,
            series,
            folder,
            keeps_replays: true,
            progress: workers::progress_bar(0, noun),
        };
        for laps in wanted::stages(&self.manifest, series, self.schedule.laps(series)) {
            let Some(wanted) = Wanted::now(results, series, shard) else { break };
            let is_due = |it: &schedule::Fixture| {
                wanted.includes(it, &self.manifest) && !results.of(series).contains_key(&it.number)
            };
            let due: Vec<_> = laps.flat_map(|lap| self.schedule.lap(series, lap)).filter(is_due).collect();
            runner.progress.inc_length(due.len() as u64);
            runner.play(&due, results)?;
        }
        runner.progress.finish_and_clear();
        // An update may have kept matches that a fresh run would have stopped before.
        if let Some(verdict) = sequential::verdict(results) {
            results.outcomes.retain(|_, outcome| outcome.lap <= verdict.laps);
        }
        Ok(())
    }
}
