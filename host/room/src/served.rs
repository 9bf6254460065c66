//! A room that nobody works from a keyboard: it goes from match to match by itself.

use std::time::Duration;

use anyhow::Result;
use cabinet_engine::matches::{Match, Phase};
use cabinet_engine::report::Report;

use crate::activity::Activity;
use crate::game_page::{GamePage, PageControls, effects_of};
use crate::lobby::Lobby;
use crate::room::Room;
use crate::seating::Seating;
use crate::session::{LineClients, LocalPlayers, Session};
use crate::step::Next;

/// The longest wait, after which idle and absent members are looked for.
const REST: Duration = Duration::from_millis(500);

pub struct ServedRoom {
    pub room: Room,
    lobby: Option<Lobby>,
    session: Option<Session>,
    last_result: Option<Report>,
}

impl ServedRoom {
    /// Its host is a browser, and a match starts when all are ready.
    pub fn with_lobby(room: Room, lobby: Lobby) -> Self {
        Self { room, lobby: Some(lobby), session: None, last_result: None }
    }

    /// For one game, with no lobby. `with_stand_ins` has its default bots take the chairs that people leave empty.
    pub fn with_match(
        mut room: Room,
        match_: Match,
        controls: &PageControls,
        with_stand_ins: bool,
        line_clients: Option<LineClients>,
    ) -> Result<Self> {
        let mut trial = match_.plan().clone();
        effects_of(&trial.plugin).err().inspect(|error| room.system.warn(error));
        (room.reserved_seats, room.most_players) = (trial.seats.len(), trial.plugin.info.max_seats.into());
        room.offer(GamePage::new(&room.id, &trial.playable(), Some(&match_), controls, None))?;
        // The first round waits until somebody is there, so a quiet copy of it is tried out now.
        let seating = Seating::open(&trial, with_stand_ins, room.loader)?;
        trial.seats.extend(seating.stand_ins(&room).cloned());
        if trial.seats.len() >= trial.plugin.info.min_seats.into() {
            Match::quiet(trial)?.start_round()?;
        }
        let mut session = Session::new(match_, seating, None);
        session.line_clients = line_clients;
        Ok(Self { room, lobby: None, session: Some(session), last_result: None })
    }

    /// The one that is being played.
    pub fn match_(&self) -> Option<&Match> {
        self.session.as_ref().map(|session| &session.match_)
    }

    /// Blocks until a message comes, or a step has something else to do. The last one began `spent` ago.
    pub fn wait(&mut self, spent: Duration) {
        let (room, session) = (&self.room, self.session.as_ref().filter(|it| it.is_running(&self.room)));
        let until_due = session.and_then(|session| session.pacer.until_due(session.match_.state()));
        let is_shown = room.is_watched() || room.settings.has_screen;
        let until_frame = is_shown.then(|| room.next_frame.saturating_sub(room.now()));
        let longest =
            [until_due, until_frame].into_iter().flatten().fold(REST, Duration::min).saturating_sub(spent);
        if !room.is_closed && room.first_message.is_none() {
            self.room.first_message = room.inbox.recv_timeout(longest).ok();
        }
    }

    /// With a lobby, a failure in a game spoils only that match, and the lobby tells of it.
    pub fn step(&mut self, elapsed: Duration, local: LocalPlayers<'_>) -> Result<()> {
        match (self.try_step(elapsed, local), &mut self.lobby) {
            (Err(failure), Some(lobby)) => {
                self.room.system.warn(&failure);
                (self.session, lobby.trouble) = (None, Some(format!("{failure:#}")));
                self.room.unready();
                Ok(())
            }
            (outcome, _) => outcome,
        }
    }

    /// That of the last match that was played to its end, or else of one cut short.
    pub fn result(&mut self) -> Result<Option<Report>> {
        let Some(session) = self.session.as_mut().filter(|_| self.last_result.is_none()) else {
            return Ok(self.last_result.take());
        };
        // Even a server that nobody came to has players to list, and a picture.
        if session.match_.phase() == Phase::Between && !session.match_.state().has_round() {
            session.open_round_for_socket(&mut self.room)?;
        }
        session.match_.result().map(Some)
    }

    fn try_step(&mut self, elapsed: Duration, local: LocalPlayers<'_>) -> Result<()> {
        let lobby = self.lobby.as_mut().map_or(Activity::Choosing, Activity::Lobby);
        let next = self.room.step(self.session.as_mut().map_or(lobby, Activity::Match), elapsed, local)?;
        match (next, &mut self.lobby) {
            (Next::Start, Some(lobby)) => {
                self.room.unready();
                lobby.trouble = None;
                self.session.insert(lobby.start(&self.room, None)?).open_round(&mut self.room)?;
            }
            (Next::End, Some(lobby)) if let Some(mut session) = self.session.take() => {
                let (was_played_out, result) = (session.is_over(), session.match_.finish()?);
                if was_played_out || self.last_result.is_none() {
                    self.last_result = Some(result);
                }
                lobby.trouble = session.cut_short;
            }
            (Next::End, None) => self.room.is_closed = true,
            _ => {}
        }
        Ok(())
    }
}
