use std::path::PathBuf;

use anyhow::{Result, ensure};
use cabinet_engine::wording::counted;
use clap::Args;

use super::output::{say, say_json};
use crate::check::{self, Verdict};
use crate::installation::CATALOGUE;

#[derive(Args)]
#[command(after_help = "\
Examples:
  cabinet check cervi my.lua class/
  cabinet check target/release/libcabinet_coins.so")]
pub struct Check {
    /// A game's name or a plugin library
    game: String,
    /// Bots, mods and arenas, or folders of bots; with none, the game itself is checked
    files: Vec<PathBuf>,
    /// The instructions that a bot may spend on one think [default: 1000000]
    #[arg(long, value_name = "N", requires = "files")]
    budget: Option<u64>,
    /// Give the verdicts as JSON
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn execute(self) -> Result<()> {
        let plugin = CATALOGUE.find(&self.game)?;
        let mut verdicts = Vec::new();
        let pending: Box<dyn Iterator<Item = Verdict>> = match self.files.is_empty() {
            true => Box::new(check::conformance(&plugin)?),
            false => Box::new(check::files(&plugin, &self.files, self.budget)),
        };
        for verdict in pending {
            if !self.json {
                show(&verdict)?;
            }
            verdicts.push(verdict);
        }
        if self.json {
            say_json(&verdicts)?;
        }
        let failed = verdicts.iter().filter(|verdict| !verdict.ok).count();
        ensure!(failed == 0, "{failed} of {} failed", counted(verdicts.len(), "check"));
        Ok(())
    }
}

fn show(verdict: &Verdict) -> Result<()> {
    say(format_args!(
        "{:6} {}: {}",
        if verdict.ok { "ok" } else { "FAILED" },
        verdict.subject,
        verdict.summary
    ))?;
    verdict.problems.iter().try_for_each(|problem| say(format_args!("       {problem}")))?;
    verdict.warnings.iter().try_for_each(|warning| say(format_args!("       warning: {warning}")))
}
