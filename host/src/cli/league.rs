//! The flags that `tournament`, `grade`, `sweep` and `tune` share, and what they and `report` say of their matches.

use std::ffi::OsString;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use cabinet_engine::content::OffLimits;
use cabinet_engine::matches::{Audience, Plan, SeatRequest};
use cabinet_engine::wording::counted;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};

use super::setup::Setup;
use crate::installation::CATALOGUE;
use cabinet_system::Native;
use cabinet_system::stderr::note;
use cabinet_tournament::{
    Experiment, Folder, Format, Gradebook, Opponent, Out, RankBy, Results, Shard, TableSize, Tournament,
    Tuning, Varied,
};

const USUAL_MATCHES: u32 = 10;
const MOST_MATCHES_UNTIL_SURE: u32 = 2000;

#[derive(Args)]
#[command(
    mut_arg("players", |players| players.hide(true)),
    mut_arg("controls", |controls| controls.hide(true)),
    mut_arg("rounds", |rounds| rounds.help("The rounds of each match [default: 1]")),
    mut_arg("ticks", |ticks| ticks.help("Stop each match after N ticks")),
)]
pub struct League {
    #[command(flatten)]
    setup: Setup,
    /// The table; with 2v2, each entrant is a team of two [default: 2, or the sides of the game's default table]
    #[arg(long, value_name = "N|NvN|SIDE=N,...")]
    seats: Option<TableSize>,
    /// Matches for each pairing, rounded up so that seats rotate fully [default: 10; for `grade`, until the mark is sure]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    matches: Option<u32>,
    /// What a match is judged by
    #[arg(long, value_name = "WHAT", default_value = "places", ignore_case = true, value_parser = rank_by())]
    pub rank_by: RankBy,
    /// Matches to play at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Play only the Kth of N parts, for `cabinet report` to merge
    #[arg(long, value_name = "K/N", requires = "out", requires = "seed")]
    shard: Option<Shard>,
    #[command(flatten)]
    pub outputs: Outputs,
}

#[derive(Args)]
pub struct Outputs {
    /// Keep the results, the replays and the pages here, and go on from what it holds
    #[arg(long, value_name = "FOLDER")]
    pub out: Option<PathBuf>,
    /// Bring that folder up to date with these entrants and --matches, and play only what is new
    #[arg(long, requires = "out")]
    update: bool,
    /// Give the result as JSON
    #[arg(long)]
    pub json: bool,
}

impl League {
    pub fn play(
        &self,
        entrants: Vec<SeatRequest>,
        against: Vec<Opponent>,
        until_sure: bool,
        gradebook: Option<&Gradebook>,
    ) -> Result<Results> {
        let usual = if until_sure { MOST_MATCHES_UNTIL_SURE } else { USUAL_MATCHES };
        let matches = self.matches.or(against.is_empty().then_some(usual));
        let tournament =
            self.draw_up(entrants, &Format { matches, until_sure, against, ..self.format(None) })?;
        let word = if tournament.manifest.is_graded() { "refused" } else { "disqualified" };
        for out in &tournament.manifest.disqualified {
            note(format_args!("{word}: {}: {}", out.name, out.reason));
        }
        tournament.play(self.shard.unwrap_or(Shard::WHOLE), self.outputs.folder(gradebook))
    }

    pub fn sweep(&self, varied: Vec<Varied>) -> Result<Results> {
        ensure!(self.seats.is_none(), "a sweep plays one table; seat it with -p");
        let format = self.format(Some(Experiment::Sweep(varied)));
        let sweep = Tournament::sweep(self.plan(Audience::Headless)?, &format, self.jobs)?;
        sweep.play(self.shard.unwrap_or(Shard::WHOLE), self.outputs.folder(None))
    }

    pub fn tune(&self, entrants: &[SeatRequest], varied: Vec<Varied>) -> Result<(Tuning, Results)> {
        ensure!(
            self.shard.is_none(),
            "each stage of a tuning needs all of the one before, so it has no shards"
        );
        let tournament = self.draw_up(entrants.to_vec(), &self.format(Some(Experiment::Tune(varied))))?;
        tournament.tune(&entrants[0], self.outputs.folder(None))
    }

    fn draw_up(&self, mut entrants: Vec<SeatRequest>, format: &Format) -> Result<Tournament> {
        ensure!(
            self.setup.players.is_empty(),
            "name the entrants without -p, and set the table with --seats"
        );
        // Both hold the seed.
        let secrets = [Some(self.setup.game.as_path()), self.outputs.out.as_deref()];
        let secrets = OffLimits::new(&Native, secrets.into_iter().flatten());
        entrants.iter_mut().for_each(|entrant| entrant.apart_from.extend(&secrets));
        // This audience seats nobody by default, and each match gets its players later.
        Tournament::new(self.plan(Audience::Remote)?, &entrants, format, self.jobs, &*CATALOGUE)
    }

    fn plan(&self, audience: Audience) -> Result<Plan> {
        let mut request = self.setup.request();
        request.seed = request.seed.or(self.outputs.out.as_deref().map(Folder::seed).transpose()?.flatten());
        self.setup.plan_from(&request, audience)
    }

    fn format(&self, experiment: Option<Experiment>) -> Format {
        Format {
            seats: self.seats.clone(),
            matches: self.matches.or(Some(USUAL_MATCHES)),
            rank_by: self.rank_by,
            until_sure: false,
            against: Vec::new(),
            setup: self.setup.as_typed(),
            time: CATALOGUE.installation().program_settings.time,
            experiment,
        }
    }
}

impl Outputs {
    pub fn folder<'a>(&'a self, gradebook: Option<&'a Gradebook>) -> Option<Out<'a>> {
        self.out.as_deref().map(|path| Out { path, may_update: self.update, gradebook })
    }
}

/// Says where these files are.
pub fn note_files(results: &Results, outputs: &Outputs, files: &[(&str, &str)]) {
    for (out, (what, name)) in outputs.out.iter().cycle().zip(files) {
        note(format_args!("{what}: {}", out.join(results.name_of(name)).display()));
    }
}

/// Identical entrants, matches with no result, and each competitor's first fault.
pub fn note_troubles(results: &Results) {
    for group in &results.manifest.identical {
        note(format_args!("identical code: {}", group.join(", ")));
    }
    if let cut @ 1.. = results.outcomes.values().filter(|outcome| outcome.is_cut).count() {
        note(format_args!(
            "--ticks has cut {cut} of the {} short, and each counts as a draw",
            counted(results.outcomes.len(), "match")
        ));
    }
    let mut is_noted = vec![false; results.manifest.competitors.len()];
    for outcome in results.outcomes.values() {
        for player in &outcome.players {
            if let Some(fault) = &player.fault
                && !std::mem::replace(&mut is_noted[player.id], true)
            {
                note(format_args!("fault: {}, first in match {}: {fault}", player.name, outcome.number));
            }
        }
    }
}

fn rank_by() -> impl TypedValueParser<Value = RankBy> {
    let values = [
        PossibleValue::new("places").alias("place").help("The rivals outlasted, over all rounds"),
        PossibleValue::new("score").help("The points that scoring gave"),
        PossibleValue::new("speed")
            .help("Places, and then how soon a match was won, or how late it was lost"),
    ];
    PossibleValuesParser::new(values).map(|name| match &*name.to_lowercase() {
        "score" => RankBy::Score,
        "speed" => RankBy::Speed,
        _ => RankBy::Places,
    })
}

/// A path that exists is taken as it is, since a student's file may be called anything.
pub fn entrant(text: OsString) -> Result<SeatRequest> {
    match Path::new(&text).exists() {
        true => Ok(SeatRequest::named(text)),
        false => Ok(SeatRequest { is_named: true, ..SeatRequest::parse(&text)? }),
    }
}
