//! A room with no window. Its host is a browser, and a match starts when all are ready.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use cabinet_engine::matches::Match;
use cabinet_engine::plugin::Plugin;
use cabinet_engine::report::Report;

use super::inbox::{Inbox, time_to_spare};
use crate::controls::Controls;
use crate::room::messages::{Choice, Message};
use crate::room::{Choices, GameSetup, Lobby, Room, Scene, Session};
use cabinet_system::stderr::warn;

pub struct Party {
    room: Room,
    games: Vec<Arc<Plugin>>,
    titles: Vec<(String, String)>,
    lobby: Lobby,
    session: Option<Session>,
    last_result: Option<Report>,
}

impl Party {
    /// There is at least one game. Every match has this seed and these rounds, where they are given.
    pub fn new(
        mut room: Room,
        games: Vec<Arc<Plugin>>,
        seed: Option<u64>,
        rounds: Option<u32>,
    ) -> Result<Self> {
        let titles = games.iter().map(|game| (game.info.name.clone(), game.info.title.clone())).collect();
        let lobby =
            open_lobby(&games[0], &mut room, |choices| (choices.seed, choices.rounds) = (seed, rounds))?;
        Ok(Self { room, games, titles, lobby, session: None, last_result: None })
    }

    /// Serves until stopped, and gives the result of the last match, if there was one.
    pub fn run(mut self, inbox: &Inbox, mut observe: impl FnMut(&Match)) -> Result<Option<Report>> {
        let mut advanced = Instant::now();
        loop {
            let was_watched = self.room.is_watched();
            for message in
                inbox.take(time_to_spare(&self.room, self.session.as_ref().filter(|_| was_watched)))
            {
                match message {
                    Message::Hello(arrival) => self.room.greet(arrival, |_| Ok(())),
                    Message::Request { token, request } => {
                        let choice =
                            self.room.take_request(&token, request).filter(|_| self.session.is_none());
                        choice.map_or(Ok(()), |choice| self.choose(choice))?;
                    }
                    Message::Line(_) => {}
                    Message::Stop => return Ok(self.last_result),
                }
            }
            let elapsed = std::mem::replace(&mut advanced, Instant::now()).elapsed();
            // A failure in a game spoils only that match, and the lobby tells of it.
            if let Err(failure) = self.advance(if was_watched { elapsed } else { Default::default() }) {
                warn(&failure);
                (self.session, self.lobby.trouble) = (None, Some(format!("{failure:#}")));
                self.unready();
            }
            self.session.iter().for_each(|session| observe(&session.match_));
        }
    }

    fn advance(&mut self, elapsed: std::time::Duration) -> Result<()> {
        if let Some(session) = &mut self.session {
            session.update(elapsed, &mut self.room, Vec::new(), |_| {})?;
            if session.is_idle() && !session.is_over() {
                session.open_round(&mut self.room)?;
            }
            // It is over, or too few are left to go on with it.
            if session.is_idle() || self.room.members.is_empty() {
                self.last_result = Some(session.match_.finish()?);
                self.session = None;
            }
        } else {
            self.lobby.follow(&mut self.room)?;
            let mut present = self.room.members.iter().filter(|member| !member.is_away()).peekable();
            if present.peek().is_some() && present.all(|member| member.is_ready) && self.lobby.preview.is_ok()
            {
                self.unready();
                self.lobby.trouble = None;
                self.session.insert(self.lobby.start(&self.room, None)?).open_round(&mut self.room)?;
            }
        }
        let scene = self.session.as_ref().map_or(Scene::Lobby(&self.lobby, &self.titles), Scene::Match);
        self.room.show(scene, |_| Ok(()))
    }

    /// A name that isn't on offer is passed over, as the page can't have sent it.
    fn choose(&mut self, choice: Choice) -> Result<()> {
        if let Some(game) = self.games.iter().find(|game| Some(&game.info.name) == choice.game.as_ref()) {
            let Choices { with_bots, seed, rounds, .. } = self.lobby.choices;
            let carry = |new: &mut Choices| (new.with_bots, new.seed, new.rounds) = (with_bots, seed, rounds);
            self.lobby = open_lobby(game, &mut self.room, carry)?;
        }
        self.lobby.choices.take(choice);
        self.lobby.trouble = None;
        self.lobby.refresh(&mut self.room)
    }

    fn unready(&mut self) {
        self.room.members.iter_mut().for_each(|member| member.is_ready = false);
    }
}

fn open_lobby(game: &Arc<Plugin>, room: &mut Room, adjust: impl FnOnce(&mut Choices)) -> Result<Lobby> {
    // A page has keys of its own, so it can do without the game's.
    let controls = Controls::load(game, None).inspect_err(|error| warn(error)).unwrap_or_default();
    let mut choices = Choices::new(game.clone(), GameSetup::default(), 0);
    choices.seat_keyboard(&[]);
    adjust(&mut choices);
    Lobby::new(choices, controls, room)
}
