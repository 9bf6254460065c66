//! `cabinet sweep`.

use anyhow::{Context, Result};
use cabinet_engine::wording::counted;
use cabinet_system::stderr::warn;
use cabinet_tournament::{REPORT, Results, SWEEP, Varied};
use clap::Args;

use super::league::{League, Outputs, note_files, note_troubles};
use super::output::{say, say_json, table};

#[derive(Args)]
#[command(
    mut_arg("players", |players| players.hide(false)),
    mut_arg("seats", |seats| seats.hide(true)),
    mut_arg("matches", |matches| matches.help("Matches for each combination [default: 10]")),
    mut_arg("update", |update| update.help("Bring that folder up to date with --vary and --matches, and play only what is new")),
    after_help = "\
Examples:
  cabinet sweep predator --vary radius=1,2,3 --matches 4 --out sight
  cabinet sweep meadow --vary meadow.meal=20,30,40 --ticks 1000 --out grass
  cabinet sweep cervi -p my.lua -p veteran --vary my.fear=0..8"
)]
pub struct Sweep {
    #[command(flatten)]
    league: League,
    /// A rule, MOD.OPTION or [BOT.]OPTION, with a list such as 1,2,3 or a range such as 1..8; repeatable
    #[arg(long, required = true, value_name = "NAME=VALUES")]
    vary: Vec<Varied>,
}

impl Sweep {
    pub fn execute(self) -> Result<()> {
        present(&self.league.sweep(self.vary)?, &self.league.outputs)
    }
}

pub fn present(results: &Results, outputs: &Outputs) -> Result<()> {
    let sweep = cabinet_tournament::Sweep::new(results).context("these are no sweep's results")?;
    note_troubles(results);
    if results.outcomes.len() < results.manifest.matches {
        let planned = counted(results.manifest.matches, "match");
        warn(format_args!("these are only {} of the sweep's {planned}", results.outcomes.len()));
    }
    note_files(results, outputs, &[("each match", SWEEP), ("report", REPORT)]);
    if outputs.json {
        return say_json(&sweep.json());
    }
    let rows = sweep.table();
    say(format_args!(
        "{}. Means, with their 95% intervals:\n\n{}",
        sweep.heading(),
        table(&rows[0], &rows[1..])
    ))
}
