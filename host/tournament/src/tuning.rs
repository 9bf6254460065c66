//! Finds good values for one entrant's options, and measures afresh what they gain.

mod findings;
mod search;
mod trials;

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use cabinet_engine::bot::with_options;
use cabinet_engine::matches::{Match, SeatRequest};
use cabinet_engine::options::as_typed;
use cabinet_engine::wording::unknown;
use cabinet_sdk::Rng;
use cabinet_sdk::description::RuleValues;
use cabinet_system::stderr::warn;
use serde_json::Value;

pub use self::findings::Tuning;
use self::search::{Judge, Point, Search};
pub use self::trials::Measure;
use self::trials::{Record, Trials, merits};
use crate::field::Competitor;
use crate::file_names::REPORT;
use crate::folder::Folder;
use crate::manifest::Results;
use crate::mean::{Mean, average};
use crate::outcome::RankBy;
use crate::runner::Runner;
use crate::schedule::{Fixture, check_size};
use crate::series::Series;
use crate::varied::Varied;
use crate::workers::progress_bar;
use crate::{Out, Tournament, Varies, lineup, publishing};

/// The turns that the best values and the defaults each play: to choose between them, and then for the claim.
const DUEL: usize = 12;
const CHECK: usize = 80;
/// Wins have saturated when no more than this share of the laps end otherwise than the rest.
const RARE: f64 = 0.05;

/// The search's matches.
struct Stages<'a> {
    trials: Trials<'a>,
    varied: &'a [Varied],
    rank_by: RankBy,
    survey: Vec<(Point, Record)>,
}

impl Judge for Stages<'_> {
    fn merits(&mut self, points: &[Point], turns: usize) -> Result<Vec<f64>> {
        let records = self
            .trials
            .play(&Vec::from_iter(points.iter().map(|it| search::values(self.varied, it))), turns)?;
        if self.survey.is_empty() {
            self.survey = points.iter().cloned().zip(records.clone()).collect();
        }
        Ok(merits(&records, self.rank_by))
    }
}

impl Tournament {
    /// The search depends only on the seed and the results, so it goes on from a folder by starting over.
    pub fn tune(mut self, entrant: &SeatRequest, out: Option<Out<'_>>) -> Result<(Tuning, Results)> {
        let varied =
            self.manifest.experiment.as_ref().context("a tuning varies something")?.varied()?.to_vec();
        let tuned = self.find_tuned(entrant)?;
        self.varies = Varies::Entrant(tuned);
        let (defaults, mut search) =
            (self.try_values(tuned, &varied)?, Search { varied: &varied, rng: Rng::new(self.base.seed) });
        let per_lap = self.tuned_lap(1).count();
        ensure!(per_lap > 0, "the first entrant meets no other; name an opponent for it");
        let turn = (self.manifest.matches_each().unwrap_or(1) as usize).div_ceil(per_lap);
        self.manifest.matches =
            (search.most_turns() + (2 + varied.len()) * DUEL + 2 * CHECK).saturating_mul(turn * per_lap);
        self.manifest.inputs.insert("tuned".to_owned(), self.field.entrants[tuned].name.clone().into());
        check_size(self.manifest.matches)?;

        let mut results = Results::new(self.manifest.clone());
        let folder = out.map(|out| Folder::open(out, &mut results, None)).transpose()?;
        let (series, progress) = (Series::Counted, progress_bar(self.manifest.matches, "matches"));
        let runner =
            Runner { tournament: &self, series, folder: folder.as_ref(), keeps_replays: false, progress };
        let trials = Trials { runner, results: &mut results, turn, laps: 0, matches: 0 };
        let rank_by = if self.field.slots.len() == 1 { RankBy::Score } else { self.rank_by };
        let stages = Stages { trials, varied: &varied, rank_by, survey: Vec::new() };
        let tuning = self.conclude(&mut search, stages, (self.field.entrants[tuned].name.clone(), defaults));
        let tuning = tuning.inspect_err(|_| folder.iter().for_each(|it| it.note_stop(&self.manifest)))?;
        self.name_the_unused(&results, &tuning.name);
        if let Some(folder) = folder {
            folder.write_logs(&results)?;
            publishing::write(
                &folder.own,
                &mut results,
                vec![(REPORT, tuning.page(&self.manifest.title)?.into())],
            )?;
        }
        Ok((tuning, results))
    }

    pub(crate) fn is_tuned(&self, competitor: usize) -> bool {
        matches!(self.varies, Varies::Entrant(tuned) if tuned == self.field.competitors[competitor].bot)
    }

    fn name_the_unused(&self, results: &Results, tuned: &str) {
        let players = results.outcomes.values().flat_map(|outcome| &outcome.players);
        let used = HashSet::<usize>::from_iter(players.map(|player| self.field.competitors[player.id].bot));
        for (_, entrant) in self.field.entrants.iter().enumerate().filter(|(bot, _)| !used.contains(bot)) {
            warn(format_args!("{} never meets {tuned}, and so had no part in this", entrant.name));
        }
    }

    /// A league's lap, as far as the tuned entrant has one slot in it.
    fn tuned_lap(&self, lap: usize) -> impl Iterator<Item = Fixture> {
        let is_in = |it: &Fixture| it.lineup.iter().filter(|&&id| self.is_tuned(id)).count() == 1;
        self.schedule.lap(Series::Counted, lap).filter(is_in)
    }

    /// The field is sorted by name, so the first entrant may be anywhere in it.
    fn find_tuned(&self, entrant: &SeatRequest) -> Result<usize> {
        let (file, side) = (entrant.who.display().to_string(), entrant.side.as_deref());
        if let Some(out) = self.field.disqualified.first() {
            bail!("{} doesn't load: {}", out.name, out.reason);
        }
        let is_it = |competitor: &&Competitor| {
            let own = &self.field.entrants[competitor.bot];
            let is_on_side = side.is_none_or(|side| {
                competitor.side.as_deref().is_some_and(|it| it.eq_ignore_ascii_case(side))
            });
            own.file == file
                && own.set == entrant.set
                && is_on_side
                && entrant.name.as_ref().is_none_or(|it| *it == own.name)
        };
        self.field
            .competitors
            .iter()
            .find(is_it)
            .map(|it| it.bot)
            .context("the first entrant is the one to tune, so it is one bot")
    }

    /// Refuses what the bot doesn't declare or can't take, and gives its defaults.
    fn try_values(&self, tuned: usize, varied: &[Varied]) -> Result<RuleValues> {
        let (slots, name) = (&self.field.slots, &self.field.entrants[tuned].name);
        let own =
            slots.iter().position(|slot| self.field.candidates(slot).into_iter().any(|id| self.is_tuned(id)));
        let options_with = |values: RuleValues| {
            let bot = self.field.bots[tuned].clone().map(|bot| with_options(bot, &values));
            let match_ = Match::new(lineup::plan(&self.base, slots, |slot| {
                (name, bot.as_ref().filter(|_| Some(slot) == own))
            }))?;
            anyhow::Ok(match_.bots().first().map(|seated| seated.bot.options()).unwrap_or_default())
        };
        let (declared, mut defaults) = (options_with(RuleValues::new())?, RuleValues::new());
        ensure!(
            !declared.is_empty(),
            "{name} declares no options; begin it with: local o = options {{ {} = 2 }}",
            varied[0].name
        );
        for it in varied {
            let default = declared
                .get(&it.name)
                .ok_or_else(|| unknown(&format!("option of {name}"), &it.name, declared.keys()))?;
            defaults.insert(it.name.clone(), default.clone());
            for value in it.samples() {
                let tried = options_with(RuleValues::from_iter([(it.name.clone(), value.clone())]));
                tried.with_context(|| format!("--vary {}={}", it.name, as_typed(&value)))?;
            }
        }
        Ok(defaults)
    }

    fn conclude(
        &self,
        search: &mut Search<'_>,
        mut stages: Stages<'_>,
        (name, defaults): (String, RuleValues),
    ) -> Result<Tuning> {
        let mut best = search::values(stages.varied, &search.run(&mut stages)?);
        // The best is also played with each option put back, since one that changes nothing should stay as it was.
        let put_back = |(name, default): (&String, &Value)| {
            best.clone().into_iter().chain([(name.clone(), default.clone())]).collect()
        };
        let rivals = [defaults.clone(), best.clone()].into_iter().chain(defaults.iter().map(put_back));
        let duel = stages.trials.play(&Vec::from_iter(rivals), DUEL)?;
        // What the claim is about is settled before its seeds are played.
        let (by, merits) = (measure(&duel[0], &duel[1], stages.rank_by), merits(&duel, stages.rank_by));
        for ((name, default), merit) in defaults.iter().zip(&merits[2..]) {
            if [merits[0], *merit].contains(&merits[1]) {
                best[name] = default.clone();
            }
        }
        let check = if best == defaults {
            vec![duel[0].clone(); 2]
        } else {
            stages.trials.play(&[defaults.clone(), best.clone()], CHECK)?
        };
        stages.trials.runner.progress.finish_and_clear();
        let Mean { mean: gain, low, high, count: seeds } = check[1].gain(&check[0], by);
        let figure = |(option, varied)| findings::figure(varied, option, &stages.survey, by);
        Ok(Tuning {
            best,
            gain,
            low,
            high,
            found: low > 0.0,
            by,
            defaults,
            before: average(&check[0].shown(by)),
            after: average(&check[1].shown(by)),
            seeds,
            matches: stages.trials.matches,
            faults: stages.trials.faults(),
            seed: self.base.seed,
            name,
            figures: stages.varied.iter().enumerate().map(figure).collect(),
        })
    }
}

/// Wins, unless they have saturated: then whichever of speed and score shows the surer gain.
fn measure(usual: &Record, best: &Record, rank_by: RankBy) -> Measure {
    let wins = [usual.of(Measure::Wins), best.of(Measure::Wins)].concat();
    let others = |common: &f64| wins.iter().filter(|it| *it != common).count() as f64;
    let is_saturated = wins.iter().take(20).any(|common| others(common) <= RARE * wins.len() as f64);
    let [by_wins, by_speed, by_score] =
        [Measure::Wins, Measure::Speed, Measure::Score].map(|it| best.gain(usual, it));
    let sureness = |gain: Mean| gain.mean / (gain.high - gain.mean + 1e-9);
    match rank_by {
        RankBy::Score => Measure::Score,
        RankBy::Speed if is_saturated => Measure::Speed,
        RankBy::Speed => Measure::Wins,
        RankBy::Places
            if !is_saturated || by_wins.low > 0.0 || (by_speed.mean, by_score.mean) == (0.0, 0.0) =>
        {
            Measure::Wins
        }
        RankBy::Places if sureness(by_score) > sureness(by_speed) => Measure::Score,
        RankBy::Places => Measure::Speed,
    }
}
