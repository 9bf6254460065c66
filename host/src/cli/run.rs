use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::output::{Commentary, say_report};
use super::setup::{Outputs, Setup};
use crate::matches::Audience;
use crate::window::Controls;

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    setup: Setup,
    /// Check this controls file, as `play` would
    #[arg(long, value_name = "FILE")]
    controls: Option<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

impl Run {
    pub fn execute(self) -> Result<()> {
        let plan = self.setup.plan(Audience::Headless)?;
        self.controls.as_deref().map(|path| Controls::load(&plan.plugin, Some(path))).transpose()?;
        let mut game =
            self.outputs.start(plan, &[Some(self.setup.game.as_ref()), self.controls.as_deref()])?;
        let mut commentary = Commentary::default();
        game.play_out(|game| commentary.catch_up(game))?;
        let report = game.finish()?;
        say_report(&report, self.outputs.json)?;
        self.outputs.save_picture(&game)
    }
}
