use anyhow::Result;
use cabinet_engine::matches::Audience;
use clap::Args;

use super::output::{Commentary, say_losses, say_report};
use super::setup::{Outputs, Setup};

#[derive(Args)]
#[command(after_help = "\
Examples:
  cabinet run cervi -p my.lua -p rookie --rounds 200
  cabinet run bomberman --seed 7 --record best.replay --json")]
pub struct Run {
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    outputs: Outputs,
}

impl Run {
    pub fn execute(self) -> Result<()> {
        let plan = self.setup.plan(Audience::Headless)?;
        self.setup.check_controls(&plan.plugin)?;
        let mut match_ = self.outputs.start(plan, &self.setup)?;
        let mut commentary = Commentary::default();
        match_.play_out(|match_| commentary.catch_up(match_))?;
        let report = match_.finish()?;
        say_report(&report, self.outputs.json)?;
        if !self.outputs.json {
            say_losses(&report)?;
        }
        self.outputs.save_picture(&match_)
    }
}
