use anyhow::Result;
use cabinet_engine::matches::{Audience, Match};
use cabinet_room::RoomSettings;
use cabinet_system::files::save_png;
use clap::Args;

use super::output::{Commentary, say_report};
use super::setup::{Outputs, Setup};
use crate::installation;
use crate::sound::Speaker;
use crate::window::{self, AppContext, Launcher, MatchScreen};

#[derive(Args)]
#[command(after_help = "\
Examples:
  cabinet play cervi -p human -p human -p veteran
  cabinet play bomberman --arena duel --mod sudden_death --set bombs=3
  cabinet play predator -p prey=human -p predator=rookie,count=2")]
pub struct Play {
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    outputs: Outputs,
}

impl Play {
    pub fn execute(self) -> Result<()> {
        let plan = self.setup.plan(Audience::Window)?;
        let controls = self.setup.controls(&*Match::game_with_buttons(&plan)?)?;
        let title = format!("{} - Cabinet", plan.title());
        let match_ = self.outputs.start(plan, &self.setup)?;
        let screen = MatchScreen::new(match_, &controls, app())?;
        let mut commentary = Commentary::default();
        let observe = |screen: &MatchScreen| commentary.catch_up(screen.match_());
        window::show(&title, screen, observe, |mut screen, last_frame| {
            say_report(&screen.finish()?, self.outputs.json)?;
            self.outputs.screenshot.map_or(Ok(()), |path| save_png(&last_frame, &path))
        })
    }
}

pub fn launch() -> Result<()> {
    launch_with(RoomSettings::default(), |_| Ok(()))
}

pub fn launch_with(settings: RoomSettings, prepare: impl FnOnce(&mut Launcher) -> Result<()>) -> Result<()> {
    let mut launcher = Launcher::new(app().with_room(settings));
    prepare(&mut launcher)?;
    window::show("Cabinet", launcher, |_| {}, |launcher, _| launcher.close())
}

pub fn app() -> AppContext {
    AppContext::new(installation::home(), Speaker::open())
}
