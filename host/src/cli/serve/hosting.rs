//! Starts a room with what is to be on in it, and keeps it going.

use std::sync::mpsc;
use std::time::Instant;

use anyhow::{Context, Result};
use cabinet_engine::matches::{Driver, Match, Plan, Playable, random_seed};
use cabinet_engine::plugin::Plugin;
use cabinet_room::controls::Controls;
use cabinet_room::{Door, Lobby, LocalPlayers, PageControls, Room, RoomSettings, ServedRoom, Session};
use cabinet_system::Native;
use cabinet_system::stderr::warn;

use crate::cli::output::Commentary;
use crate::cli::setup::Setup;
use crate::installation::CATALOGUE;
use crate::window::SpectatorScreen;

/// What is on in each room.
#[derive(Clone)]
pub enum Offer {
    Lobby(Vec<Playable>),
    Match(Box<(Plan, Setup)>),
}

impl Offer {
    pub fn start(&self, settings: RoomSettings) -> Result<ServedRoom> {
        let mut room = Room::new(&Native, &*CATALOGUE, settings);
        match self {
            Self::Lobby(games) => {
                // A page has keys of its own, so it can do without the game's.
                let controls = |game: &Plugin| {
                    Controls::load(game, None)
                        .inspect_err(|error| warn(error))
                        .unwrap_or_default()
                        .for_page(&game.info)
                };
                let lobby = Lobby::of_games(games.clone(), Box::new(controls), &mut room)?;
                Ok(ServedRoom::with_lobby(room, lobby))
            }
            Self::Match(both) => {
                let (plan, setup) = &**both;
                let seed = settings.seed.or(plan.file.seed).unwrap_or_else(|| random_seed(&Native));
                let match_ = Match::new(with_only_bots(Plan { seed, ..plan.clone() }))?;
                ServedRoom::with_match(
                    room,
                    match_,
                    &page_controls(plan, setup)?,
                    plan.seats.is_empty(),
                    None,
                )
            }
        }
    }

    /// On a thread of its own, where it can fail or be slow without harm to the others.
    pub fn start_apart(self, settings: RoomSettings) -> Result<Door> {
        let (sender, door) = mpsc::channel();
        std::thread::Builder::new().stack_size(8 << 20).spawn(move || {
            let served = self.start(settings).and_then(|mut served| {
                sender.send(served.room.door())?;
                keep_open(&mut served, None)
            });
            served.err().iter().for_each(warn);
        })?;
        door.recv().context("a room failed to start")
    }
}

/// Steps a room by the clock until it is closed.
pub fn keep_open(served: &mut ServedRoom, mut spectator: Option<SpectatorScreen>) -> Result<()> {
    let (mut commentary, mut stepped) = (Commentary::default(), Instant::now());
    let mut paint =
        |session: &Session, room: &Room| spectator.as_mut().map_or(Ok(()), |it| it.paint(session, room));
    while !served.room.is_closed() {
        let before = std::mem::replace(&mut stepped, Instant::now());
        served.step(stepped - before, LocalPlayers { paint: Some(&mut paint), ..LocalPlayers::default() })?;
        served.match_().into_iter().for_each(|match_| commentary.catch_up(match_));
        served.wait(stepped.elapsed());
    }
    Ok(())
}

/// People come over the network, so `-p human` only keeps the stand-ins away.
pub fn with_only_bots(mut plan: Plan) -> Plan {
    plan.seats.retain(|seat| matches!(seat.driver, Driver::Bot(_)));
    plan
}

pub fn page_controls(plan: &Plan, setup: &Setup) -> Result<PageControls> {
    let game = Match::game_with_buttons(&with_only_bots(plan.clone()))?;
    Ok(setup.controls(&game)?.for_page(&game.info))
}
