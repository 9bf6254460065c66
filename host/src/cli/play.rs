use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::output::{Commentary, say_report};
use super::setup::{Outputs, Setup};
use crate::content;
use crate::matches::Audience;
use crate::picture::save_png;
use crate::sound::Speaker;
use crate::window::{self, Controls, Launcher, MatchScreen, Venue};

#[derive(Args)]
pub struct Play {
    #[command(flatten)]
    setup: Setup,
    /// Use this in place of the game's own controls.lua
    #[arg(long, value_name = "FILE")]
    controls: Option<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

impl Play {
    pub fn execute(self) -> Result<()> {
        let plan = self.setup.plan(Audience::Window)?;
        let controls = Controls::load(&plan.plugin, self.controls.as_deref())?;
        let title = format!("{} - Cabinet", plan.plugin.info.title);
        let game = self.outputs.start(plan, &[Some(self.setup.game.as_ref()), self.controls.as_deref()])?;
        let mut screen = MatchScreen::new(game, &controls, venue())?;
        let mut commentary = Commentary::default();
        let last_frame = window::show(&title, &mut screen, |screen| commentary.catch_up(screen.game()))?;
        say_report(&screen.finish()?, self.outputs.json)?;
        self.outputs.screenshot.map_or(Ok(()), |path| save_png(&last_frame, &path))
    }
}

pub fn launch() -> Result<()> {
    let mut launcher = Launcher::new(venue());
    window::show("Cabinet", &mut launcher, |_| {})?;
    launcher.close()
}

pub fn venue() -> Venue {
    Venue::new(content::home(), Speaker::open())
}
