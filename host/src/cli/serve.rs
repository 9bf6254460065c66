mod hosting;

use std::net::IpAddr;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use cabinet_engine::matches::{Audience, Plan, Request};
use cabinet_engine::script::Protocol;
use cabinet_engine::wording::counted;
use cabinet_room::{LineClients, Room, RoomSettings, ServedRoom};
use cabinet_system::Native;
use cabinet_system::stderr::{note, warn};
use clap::{Args, value_parser};

use self::hosting::{Offer, keep_open, page_controls, with_only_bots};
use super::output::say_report;
use super::play;
use super::setup::{Outputs, Setup};
use crate::installation::CATALOGUE;
use crate::serve::{PublicUrl, Reach, Rooms, Server, WEB_PORT};
use crate::web_engine;
use crate::window::{self, SharedFrame, SpectatorScreen};

const LINE_PORT: u16 = 4444;
/// With a lobby there is a host to send people out, and so no limit unless one is given.
const IDLE_SECONDS: u32 = 300;
/// Time enough to send a link, or to come back.
const EMPTY_ROOM: Duration = Duration::from_secs(120);

#[derive(Args)]
#[command(mut_arg("game", |game| {
    let help = "A game's name, Lua file, folder or library; a mode's name; or a YAML match file; with none, a room with a lobby opens";
    game.index(1).required(false).default_value("").hide_default_value(true).help(help)
}))]
#[command(after_help = "\
Examples:
  cabinet serve --listen 0.0.0.0
  cabinet serve bomberman --listen 0.0.0.0 --window
  cabinet serve --public https://play.example.org/cabinet --rooms 50
  cabinet serve predator --fair --port 4444")]
pub struct Serve {
    #[command(flatten)]
    setup: Setup,
    /// Arguments for the game's line protocol, which seat no bots
    #[arg(index = 2)]
    words: Vec<String>,
    /// The port for socket clients, or for browsers where there are none; 0 for any [default: 4444]
    #[arg(long, value_name = "PORT")]
    port: Option<u16>,
    /// The port for browsers; 0 for any [default: 8080]
    #[arg(long, value_name = "PORT")]
    web_port: Option<u16>,
    /// The address to listen on; 0.0.0.0 opens the server to the local network
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    listen: IpAddr,
    /// The address that people use, behind a proxy. A room is then entered only by its secret link
    #[arg(long, value_name = "URL")]
    public: Option<PublicUrl>,
    /// That proxy's address, whose X-Forwarded-For is believed [default: this computer]
    #[arg(long, value_name = "ADDRESS", requires = "public")]
    proxy: Option<IpAddr>,
    /// Let visitors open up to N rooms of their own
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1000), conflicts_with_all = ["window", "fair", "words", "json", "record", "trace", "screenshot"])]
    rooms: Option<u16>,
    /// Make socket clients' moves wait for the next tick
    #[arg(long)]
    fair: bool,
    /// How long a piece may go unsteered before it gives up its place [default: 300 with a game, else no limit]
    #[arg(long, value_name = "SECONDS", value_parser = value_parser!(u32).range(1..))]
    idle: Option<u32>,
    /// Show the game on this screen too, with a QR code to join by
    #[arg(long)]
    window: bool,
    #[command(flatten)]
    outputs: Outputs,
}

impl Serve {
    pub fn execute(self) -> Result<()> {
        if self.rooms.is_some() || self.setup.game.as_os_str().is_empty() {
            return self.open_rooms();
        }
        let mut plan = self.setup.plan(Audience::Remote)?;
        let line_port = self.read_words(&mut plan)?;
        let room = Room::new(&Native, &*CATALOGUE, self.room_settings(self.idle.or(Some(IDLE_SECONDS))));
        let server =
            Server::open(Rooms::one(&room), &self.reach(), self.web_port(line_port.is_some())?, line_port)?;
        if !self.window {
            return self.host(plan, room, &server, None);
        }
        // A window needs the main thread.
        let (shared, title) = (SharedFrame::default(), format!("{} - Cabinet", plan.title()));
        std::thread::scope(|scope| {
            let (this, server, shared) = (&self, &server, &shared);
            let thread = scope.spawn(move || {
                let hosted = this.host(plan, room, server, Some(shared.clone()));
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
            ensure!(!self.fair, "{name} has no line protocol, so it has no socket clients for --fair");
            return Ok(None);
        };
        let arguments =
            if self.words.is_empty() { Default::default() } else { protocol.arguments(&self.words)? };
        for (name, value) in &arguments.rules {
            if !plan.rules.contains_key(name) {
                plan.set(name, value).context("in the protocol's arguments")?;
            }
        }
        let asked = self.port.or(arguments.port);
        Ok(if self.public.is_some() && !self.fair { asked } else { asked.or(Some(LINE_PORT)) })
    }

    /// With no socket clients there is one port, which either flag names.
    fn web_port(&self, has_sockets: bool) -> Result<u16> {
        let port = self.port.filter(|_| !has_sockets);
        ensure!(
            port.zip(self.web_port).is_none_or(|(port, web_port)| port == 0 || port == web_port),
            "there are no socket clients here, so --port and --web-port name the same port: give only one"
        );
        Ok(self.web_port.or(port).unwrap_or(WEB_PORT))
    }

    fn room_settings(&self, idle_seconds: Option<u32>) -> RoomSettings {
        let Request { seed, rounds, .. } = self.setup.request();
        let idle = idle_seconds.map(|seconds| Duration::from_secs(seconds.into()));
        RoomSettings {
            has_screen: self.window,
            idle,
            seed,
            rounds,
            is_secret: self.public.is_some() || self.rooms.is_some(),
            closes_after: self.rooms.map(|_| EMPTY_ROOM),
            runs_in_pages: web_engine::runs_in_pages(),
        }
    }

    fn reach(&self) -> Reach {
        Reach { listen: self.listen, public: self.public.clone(), proxy: self.proxy }
    }

    /// With no game named, people choose one in a lobby.
    fn open_rooms(&self) -> Result<()> {
        let is_named = !self.setup.game.as_os_str().is_empty();
        ensure!(
            is_named || self.setup.is_for_any_game() && !self.outputs.has_files() && !self.fair,
            "name a game for those flags; without one, its players, arena and mods are chosen in the lobby"
        );
        let (settings, port) =
            (self.room_settings(self.idle.or(is_named.then_some(IDLE_SECONDS))), self.web_port(false)?);
        if self.window {
            ensure!(
                !self.outputs.json,
                "the launcher prints no result; name a game for --json, or leave out --window"
            );
            return play::launch_with(settings, |launcher| launcher.invite(self.reach(), &[port]));
        }
        let offer = match is_named {
            true => Offer::Match(Box::new((self.setup.plan(Audience::Remote)?, self.setup.clone()))),
            false => {
                let (games, errors) = CATALOGUE.playables();
                errors.iter().for_each(warn);
                Offer::Lobby(games)
            }
        };
        // With several rooms, this one only shows that they can be opened.
        let served = offer.start(settings)?;
        let Some(most) = self.rooms else {
            let server = Server::open(Rooms::one(&served.room), &self.reach(), port, None)?;
            let directions = server.directions(Some(&served.room))?;
            note(format_args!(
                "The room is open, and the first to join chooses the game. Ctrl-C closes it.\n{directions}"
            ));
            return self.run(served, None);
        };
        drop(served);
        let rooms = Rooms::up_to(most.into(), Box::new(move || offer.clone().start_apart(settings)));
        let server = Server::open(rooms, &self.reach(), port, None)?;
        note(format_args!(
            "Visitors may open {}. Ctrl-C closes them.\n{}",
            counted(most.into(), "room"),
            server.directions(None)?
        ));
        server.wait_for_ctrl_c()
    }

    fn host(&self, plan: Plan, room: Room, server: &Server, shared: Option<SharedFrame>) -> Result<()> {
        let line_clients = protocol(&plan)?
            .filter(|_| server.line.is_some())
            .map(|protocol| LineClients::new(protocol, self.fair));
        let (title, directions) = (plan.title(), server.directions(Some(&room))?);
        let welcome = format!("Serving {title} with seed {}. Ctrl-C stops it.\n{directions}", plan.seed);
        let spectator = shared.map(|shared| SpectatorScreen::new(shared, server.link(&room)?)).transpose()?;
        let with_stand_ins = plan.seats.is_empty() && self.words.is_empty();
        let controls = page_controls(&plan, &self.setup)?;
        let match_ = self.outputs.start(with_only_bots(plan), &self.setup)?;
        let served = ServedRoom::with_match(room, match_, &controls, with_stand_ins, line_clients)?;
        note(welcome);
        self.run(served, spectator)
    }

    /// Runs the room until it is closed, and gives its result.
    fn run(&self, mut served: ServedRoom, spectator: Option<SpectatorScreen>) -> Result<()> {
        keep_open(&mut served, spectator)?;
        served.result()?.map_or(Ok(()), |report| say_report(&report, self.outputs.json))?;
        served.match_().map_or(Ok(()), |match_| self.outputs.save_picture(match_))
    }
}

fn protocol(plan: &Plan) -> Result<Option<Protocol>> {
    plan.plugin
        .content
        .game_script("protocol")?
        .map(|script| Protocol::load(&plan.plugin, &script))
        .transpose()
}
