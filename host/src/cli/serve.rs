use std::net::IpAddr;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use cabinet_engine::matches::{Audience, Driver, Plan};
use cabinet_engine::script::Protocol;
use clap::{Args, value_parser};

use super::output::{Commentary, say_report};
use super::setup::{Outputs, Setup};
use crate::serve::{Inbox, OwnScreen, Room, Server, Settings, secret};
use crate::stderr::note;
use crate::window::{self, SharedFrame, SpectatorScreen};

const LINE_PORT: u16 = 4444;

#[derive(Args)]
#[command(after_help = "\
Examples:
  cabinet serve bomberman --listen 0.0.0.0 --window
  cabinet serve predator --fair --port 4444")]
pub struct Serve {
    #[command(flatten)]
    setup: Setup,
    /// Arguments for the game's line protocol, which seat no bots
    words: Vec<String>,
    /// The port for socket clients, in a game with a line protocol; 0 for any [default: 4444]
    #[arg(long, value_name = "PORT")]
    port: Option<u16>,
    /// The port for browsers; 0 for any
    #[arg(long, value_name = "PORT", default_value_t = 8080)]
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
        let mut plan = self.setup.plan(Audience::Remote)?;
        let line_port = self.read_words(&mut plan)?;
        let (server, inbox) = Server::open(
            &plan.plugin,
            &self.setup.controls(&plan.plugin)?,
            self.listen,
            self.web_port,
            line_port,
        )?;
        if !self.window {
            return self.host(plan, &server, &inbox, None);
        }
        // A window needs the main thread.
        let (shared, title) = (SharedFrame::default(), format!("{} - Cabinet", plan.plugin.info.title));
        std::thread::scope(|scope| {
            let (this, server, shared) = (&self, &server, &shared);
            let room = scope.spawn(move || {
                let hosted = this.host(plan, server, &inbox, Some(shared.clone()));
                shared.close();
                hosted
            });
            let shown = window::show(&title, &mut shared.clone(), |_| {});
            server.stop();
            room.join().map_err(|_| anyhow!("the server's thread panicked"))?.and(shown.map(drop))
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

    fn host(
        &self,
        mut plan: Plan,
        server: &Server,
        inbox: &Inbox,
        shared: Option<SharedFrame>,
    ) -> Result<()> {
        let (links, protocol) = (server.links(), protocol(&plan)?);
        let link = links.first().context("this computer has no IPv4 address")?;
        let settings = Settings {
            fair: self.fair,
            idle: Duration::from_secs(self.idle.into()),
            stand_ins: plan.participants.is_empty() && self.words.is_empty(),
            watch_key: secret(),
        };
        // People come over the network, so `-p human` only keeps the stand-ins away.
        plan.participants.retain(|participant| matches!(participant.driver, Driver::Bot(_)));
        let mut welcome =
            format!("Serving {} with seed {}. Ctrl-C stops it.", plan.plugin.info.title, plan.seed);
        welcome += &format!("\n  Play in a browser:  {}", links.join("  "));
        welcome.extend(server.line.map(|address| format!("\n  Socket clients:     {address}")));
        welcome += &format!("\n  Watch everything:   {link}#watch={}", settings.watch_key);
        if self.listen.is_loopback() {
            welcome +=
                "\nOnly this computer can connect. Add --listen 0.0.0.0 to open it to the local network.";
        }

        let spectator = shared.map(|shared| SpectatorScreen::new(shared, link.clone())).transpose()?;
        let match_ = self.outputs.start(plan, &self.setup)?;
        let mut room = Room::new(match_, settings, protocol, spectator.map(screen))?;
        note(welcome);
        let mut commentary = Commentary::default();
        say_report(&room.run(inbox, |match_| commentary.catch_up(match_))?, self.outputs.json)?;
        self.outputs.save_picture(room.match_())
    }
}

fn screen(mut spectator: SpectatorScreen) -> OwnScreen {
    Box::new(move |match_, pacer, notice| spectator.paint(match_, pacer, notice))
}

fn protocol(plan: &Plan) -> Result<Option<Protocol>> {
    plan.plugin
        .content
        .game_script("protocol")?
        .map(|script| Protocol::load(&plan.plugin, &script))
        .transpose()
}
