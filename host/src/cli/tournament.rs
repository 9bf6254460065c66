//! `cabinet tournament` and `cabinet report`.

use std::ffi::OsString;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use cabinet_engine::matches::{Audience, SeatRequest};
use clap::builder::{OsStringValueParser, TypedValueParser};
use clap::{Args, value_parser};

use super::output::{say, say_json, table};
use super::setup::Setup;
use crate::stderr::{note, warn};
use crate::tournament::{self, Folder, Format, RankBy, Results, Seats, Shard, Standing, Standings};

const USUAL_MATCHES: u32 = 10;
const MOST_MATCHES_UNTIL_SURE: u32 = 2000;

#[derive(Args)]
#[command(
    mut_arg("players", |players| players.hide(true)),
    mut_arg("controls", |controls| controls.hide(true)),
    mut_arg("rounds", |rounds| rounds.help("The rounds of each match [default: 1]")),
    mut_arg("ticks", |ticks| ticks.help("Stop each match after N ticks")),
)]
#[command(after_help = "\
Examples:
  cabinet tournament cervi class/ veteran --out league
  cabinet tournament bomberman old.lua new.lua --until-sure")]
pub struct Tournament {
    #[command(flatten)]
    setup: Setup,
    /// A bot's name, file or folder, or a folder of bots, then any of ,name= ,count=
    #[arg(required = true, value_name = "[SIDE=]ENTRANT", value_parser = OsStringValueParser::new().try_map(entrant))]
    entrants: Vec<SeatRequest>,
    /// The table; with 2v2, each entrant is a team of two [default: 2, or the sides of the game's default table]
    #[arg(long, value_name = "N|NvN|SIDE=N,...")]
    seats: Option<Seats>,
    /// Matches for each pairing, rounded up so that seats rotate fully [default: 10]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    matches: Option<u32>,
    /// What a match is judged by
    #[arg(long, value_name = "WHAT", default_value = "places", ignore_case = true)]
    rank_by: RankBy,
    /// Play two entrants until one is better or they are too close to tell; --matches is then the most
    #[arg(long, conflicts_with = "shard")]
    until_sure: bool,
    /// Matches to play at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Play only the Kth of N parts, for `cabinet report` to merge
    #[arg(long, value_name = "K/N", requires = "out", requires = "seed")]
    shard: Option<Shard>,
    #[command(flatten)]
    outputs: Outputs,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  cabinet report shard1 shard2 --out league")]
pub struct Report {
    /// The --out folder of a tournament, or of each of its shards
    #[arg(required = true, value_name = "FOLDER")]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

#[derive(Args)]
struct Outputs {
    /// Keep the results, the replays and report.html here, and go on from what it holds
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Give the standings as JSON
    #[arg(long)]
    json: bool,
}

impl Tournament {
    pub fn execute(mut self) -> Result<()> {
        ensure!(
            self.setup.players.is_empty(),
            "name the entrants without -p, and set the table with --seats"
        );
        let out = self.outputs.out.as_deref();
        // Both hold the seed.
        let secrets = [Some(self.setup.game.as_path()), out].into_iter().flatten().map(Path::to_owned);
        self.entrants.iter_mut().for_each(|entrant| entrant.apart_from.extend(secrets.clone()));
        let mut request = self.setup.request();
        request.seed = request.seed.or(out.map(Folder::seed).transpose()?.flatten());
        // This audience seats nobody by default, and each match gets its players later.
        let plan = self.setup.plan_from(&request, Audience::Remote)?;
        let usual = if self.until_sure { MOST_MATCHES_UNTIL_SURE } else { USUAL_MATCHES };
        let format = Format {
            seats: self.seats,
            matches: self.matches.unwrap_or(usual),
            rank_by: self.rank_by,
            until_sure: self.until_sure,
        };
        let tournament = tournament::Tournament::new(plan, &self.entrants, &format)?;
        for out in &tournament.manifest.disqualified {
            note(format_args!("disqualified: {}: {}", out.name, out.reason));
        }
        self.outputs.present(&tournament.play(self.shard.unwrap_or(Shard::WHOLE), self.jobs, out)?)
    }
}

impl Report {
    pub fn execute(self) -> Result<()> {
        self.outputs.present(&tournament::merge(&self.folders, self.outputs.out.as_deref())?)
    }
}

impl Outputs {
    fn present(&self, results: &Results) -> Result<()> {
        let standings = Standings::new(results);
        note_troubles(results)?;
        let (played, planned) = (standings.matches, results.manifest.matches);
        if played < planned && standings.verdict.is_none() {
            warn(format_args!("these are only {played} of the tournament's {planned} matches"));
        }
        if let Some(out) = &self.out {
            note(format_args!("report: {}", out.join(Folder::PAGE).display()));
        }
        if self.json { say_json(&standings) } else { say_standings(results, &standings) }
    }
}

/// Each competitor's first fault, and the first match that was void.
fn note_troubles(results: &Results) -> Result<()> {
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
    let void: Vec<_> = results.outcomes.values().filter_map(|outcome| outcome.void.as_ref()).collect();
    match (void.first(), void.len(), results.outcomes.len()) {
        (Some(cause), void, all) if void == all => bail!("every match broke down: {cause}"),
        (Some(cause), void, all) => warn(format_args!("{void} of {all} matches are void: {cause}")),
        (None, ..) => {}
    }
    Ok(())
}

fn say_standings(Results { manifest, .. }: &Results, standings: &Standings) -> Result<()> {
    let noun = if standings.matches == 1 { "match" } else { "matches" };
    say(format_args!("{}, seed {}: {} {noun}", manifest.title, manifest.seed, standings.matches))?;
    for side in standings.by_side() {
        let heading = ["#", "Bot", "Side", "Rating", "95% interval", "Won", "Drawn", "Lost", "Faults"];
        say(format_args!("\n{}", table(heading, (1..).zip(side).map(row))))?;
    }
    if !standings.disqualified.is_empty() {
        let names: Vec<_> = standings.disqualified.iter().map(|out| out.name.as_str()).collect();
        say(format_args!("\nDisqualified: {}", names.join(", ")))?;
    }
    standings.verdict.as_ref().map_or(Ok(()), |verdict| say(format_args!("\n{verdict}")))
}

fn row((rank, standing): (usize, &Standing)) -> [String; 9] {
    [
        rank.to_string(),
        standing.name.clone(),
        standing.side.clone().unwrap_or_default(),
        standing.rating.round().to_string(),
        format!("{} to {}", standing.low.round(), standing.high.round()),
        standing.wins.to_string(),
        standing.draws.to_string(),
        standing.losses.to_string(),
        if standing.faults > 0 { standing.faults.to_string() } else { String::new() },
    ]
}

/// A path that exists is taken as it is, since a student's file may be called anything.
fn entrant(text: OsString) -> Result<SeatRequest> {
    match Path::new(&text).exists() {
        true => Ok(SeatRequest::named(text)),
        false => Ok(SeatRequest { is_named: true, ..SeatRequest::parse(&text)? }),
    }
}
