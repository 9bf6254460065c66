use std::net::IpAddr;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use cabinet_engine::matches::{Audience, Driver, Plan, Request};
use cabinet_engine::script::Protocol;
use clap::{Args, value_parser};

use super::output::{Commentary, say_report};
use super::play;
use super::setup::{Outputs, Setup};
use crate::installation::CATALOGUE;
use crate::room::{GamePage, Room};
use crate::serve::{Inbox, OwnScreen, Party, Server, Settings, SingleGame, WEB_PORT};
use crate::sound::Effects;
use crate::window::{self, SharedFrame, SpectatorScreen};
use cabinet_system::stderr::{note, warn};

const LINE_PORT: u16 = 4444;

#[derive(Args)]
#[command(mut_arg("game", |game| {
    let help = "A game's name, a plugin library or a YAML match file; with none, a room with a lobby opens";
    game.index(1).required(false).default_value("").hide_default_value(true).help(help)
}))]
#[command(after_help = "\
Examples:
  cabinet serve --listen 0.0.0.0
  cabinet serve bomberman --listen 0.0.0.0 --window
  cabinet serve predator --fair --port 4444")]
pub struct Serve {
    #[command(flatten)]
    setup: Setup,
    /// Arguments for the game's line protocol, which seat no bots
    #[arg(index = 2)]
    words: Vec<String>,
    /// The port for socket clients, in a game with a line protocol; 0 for any [default: 4444]
    #[arg(long, value_name = "PORT")]
    port: Option<u16>,
    /// The port for browsers; 0 for any
    #[arg(long, value_name = "PORT", default_value_t = WEB_PORT)]
    web_port: u16,
    /// The address to listen on; 0.0.0.0 opens the server to the local network
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    listen: IpAddr,
    /// Make socket clients' moves wait for the next tick
    #[arg(long)]
    fair: bool,
    /// How long a piece may go unsteered before it gives up its place
    #[arg(long, value_name = "SECONDS", default_value_t = 300, value_parser = value_parser!(u32).range(1..))]
    idle: u32,
    /// Show the game on this screen too, with a QR code to join by
    #[arg(long)]
    window: bool,
    #[command(flatten)]
    outputs: Outputs,
}

impl Serve {
    pub fn execute(self) -> Result<()> {
        if self.setup.game.as_os_str().is_empty() {
            return self.open_room();
        }
        let mut plan = self.setup.plan(Audience::Remote)?;
        let (line_port, room) = (self.read_words(&mut plan)?, Room::default());
        let (server, inbox) = Server::open(&room, self.listen, self.web_port, line_port)?;
        if !self.window {
            return self.host(plan, room, &server, &inbox, None);
        }
        // A window needs the main thread.
        let (shared, title) = (SharedFrame::default(), format!("{} - Cabinet", plan.plugin.info.title));
        std::thread::scope(|scope| {
            let (this, server, shared) = (&self, &server, &shared);
            let thread = scope.spawn(move || {
                let hosted = this.host(plan, room, server, &inbox, Some(shared.clone()));
                shared.close();
                hosted
            });
            let shown = window::show(
                &title,
                shared.clone(),
                |_| {},
                |_, _| {
                    server.stop();
                    thread.join().map_err(|_| anyhow!("the server's thread panicked"))?
                },
            );
            // The window may have failed.
            server.stop();
            shown
        })
    }

    /// Applies the protocol's own arguments, and gives the port for socket clients if the game has any.
    fn read_words(&self, plan: &mut Plan) -> Result<Option<u16>> {
        let Some(protocol) = protocol(plan)? else {
            let name = &plan.plugin.info.name;
            ensure!(
                self.words.is_empty(),
                "{name} has no line protocol, so it takes no arguments such as '{}'",
                self.words[0]
            );
            return Ok(None);
        };
        let arguments =
            if self.words.is_empty() { Default::default() } else { protocol.arguments(&self.words)? };
        for (name, value) in &arguments.rules {
            if !plan.rules.contains_key(name) {
                plan.set(name, value).context("in the protocol's arguments")?;
            }
        }
        Ok(Some(self.port.or(arguments.port).unwrap_or(LINE_PORT)))
    }

    /// With no game named, people choose one in a lobby.
    fn open_room(&self) -> Result<()> {
        let Request { seed, rounds, .. } = self.setup.request();
        ensure!(
            self.setup.is_for_any_game() && !self.outputs.has_files() && !self.fair,
            "name a game for those flags; without one, its players, arena and mods are chosen in the lobby"
        );
        if self.window {
            return play::launch_with(|launcher| launcher.invite(self.listen, &[self.web_port]));
        }
        let ((games, errors), room) = (CATALOGUE.all(), Room::default());
        errors.iter().for_each(warn);
        let (server, inbox) = Server::open(&room, self.listen, self.web_port, None)?;
        let directions = server.directions(&room)?;
        let party = Party::new(room, games, seed, rounds)?;
        note(format_args!(
            "The room is open, and the first to join chooses the game. Ctrl-C closes it.\n{directions}"
        ));
        let mut commentary = Commentary::default();
        let last_match = party.run(&inbox, |match_| commentary.catch_up(match_))?;
        last_match.map_or(Ok(()), |report| say_report(&report, self.outputs.json))
    }

    fn host(
        &self,
        mut plan: Plan,
        mut room: Room,
        server: &Server,
        inbox: &Inbox,
        shared: Option<SharedFrame>,
    ) -> Result<()> {
        let (plugin, protocol) = (plan.plugin.clone(), protocol(&plan)?);
        let settings = Settings {
            fair: self.fair,
            idle: Duration::from_secs(self.idle.into()),
            stand_ins: plan.participants.is_empty() && self.words.is_empty(),
        };
        // People come over the network, so `-p human` only keeps the stand-ins away.
        plan.participants.retain(|participant| matches!(participant.driver, Driver::Bot(_)));
        let welcome = format!(
            "Serving {} with seed {}. Ctrl-C stops it.\n{}",
            plugin.info.title,
            plan.seed,
            server.directions(&room)?
        );

        let spectator = shared.map(|shared| SpectatorScreen::new(shared, server.link()?)).transpose()?;
        let (controls, match_) = (self.setup.controls(&plugin)?, self.outputs.start(plan, &self.setup)?);
        let effects = Effects::load(&plugin).inspect_err(|error| warn(error)).unwrap_or_default();
        room.offer(GamePage::new(&plugin, Some(&match_), &controls, effects, None))?;
        let mut served = SingleGame::new(room, match_, settings, protocol, spectator.map(screen))?;
        note(welcome);
        let mut commentary = Commentary::default();
        say_report(&served.run(inbox, |match_| commentary.catch_up(match_))?, self.outputs.json)?;
        self.outputs.save_picture(served.match_())
    }
}

fn screen(mut spectator: SpectatorScreen) -> OwnScreen {
    Box::new(move |session, room| spectator.paint(session, room))
}

fn protocol(plan: &Plan) -> Result<Option<Protocol>> {
    plan.plugin
        .content
        .game_script("protocol")?
        .map(|script| Protocol::load(&plan.plugin, &script))
        .transpose()
}
