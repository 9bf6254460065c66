//! A server of one game, with no lobby: whoever comes plays, and each match is followed by the next.

mod sockets;

use std::time::{Duration, Instant};

use anyhow::Result;
use cabinet_engine::matches::{Match, Phase, Plan};
use cabinet_engine::pacing::Pace;
use cabinet_engine::report::Report;
use cabinet_engine::script::Protocol;

use super::inbox::{Inbox, time_to_spare};
use crate::room::messages::{LineReply, Message};
use crate::room::{Member, Room, Roster, Scene, Session};

/// Paints the match on the server's own screen.
pub type OwnScreen = Box<dyn FnMut(&Session, &Room) -> Result<()>>;

#[derive(Clone, Debug)]
pub struct Settings {
    /// Whether a socket client's move waits for the next tick.
    pub fair: bool,
    /// How long a piece may go unsteered before it gives up its place.
    pub idle: Duration,
    /// Whether the game's default bots take the chairs that people leave empty.
    pub stand_ins: bool,
}

pub struct SingleGame {
    room: Room,
    session: Session,
    settings: Settings,
    protocol: Option<Protocol>,
    own_screen: Option<OwnScreen>,
    /// Socket clients whose moves wait for the tick, by id.
    awaiting_tick: Vec<(String, LineReply)>,
    is_closed: bool,
}

impl SingleGame {
    /// The first round waits until somebody is there, so a quiet copy of it is tried out now.
    pub fn new(
        mut room: Room,
        match_: Match,
        settings: Settings,
        protocol: Option<Protocol>,
        own_screen: Option<OwnScreen>,
    ) -> Result<Self> {
        let roster = Roster::open(match_.plan(), settings.stand_ins)?;
        let mut trial: Plan = match_.plan().clone();
        (room.reserved_seats, room.most_players) =
            (trial.participants.len(), trial.plugin.info.max_seats.into());
        room.has_screen = own_screen.is_some();
        trial.participants.extend(roster.stand_ins(&room).cloned());
        if trial.participants.len() >= trial.plugin.info.min_seats.into() {
            Match::quiet(trial)?.start_round()?;
        }
        let session = Session::new(match_, roster, None);
        Ok(Self {
            room,
            session,
            settings,
            protocol,
            own_screen,
            awaiting_tick: Vec::new(),
            is_closed: false,
        })
    }

    pub fn match_(&self) -> &Match {
        &self.session.match_
    }

    /// Serves until stopped. The result is that of the last match played to its end, if any was.
    pub fn run(&mut self, inbox: &Inbox, mut observe: impl FnMut(&Match)) -> Result<Report> {
        let mut advanced = Instant::now();
        self.advance(Duration::ZERO)?;
        while !self.is_closed {
            let was_running = self.is_clock_running();
            let wait = time_to_spare(&self.room, Some(&self.session).filter(|_| was_running));
            inbox.take(wait).try_for_each(|message| self.handle(message))?;
            let elapsed = std::mem::replace(&mut advanced, Instant::now()).elapsed();
            self.advance(if was_running { elapsed } else { Duration::ZERO })?;
            observe(self.match_());
        }
        // Even a server that nobody came to has players to list, and a picture.
        if self.match_().phase() == Phase::Between && self.match_().state().round().is_err() {
            self.session.open_round_for_socket(&mut self.room)?;
        }
        self.session.match_.result()
    }

    fn handle(&mut self, message: Message) -> Result<()> {
        match message {
            _ if self.is_closed => {}
            Message::Line(request) => self.take_line(request)?,
            Message::Hello(arrival) => {
                self.room.greet(arrival, |room| self.session.roster.could_seat(room, &self.session.match_))
            }
            Message::Request { token, request } => _ = self.room.take_request(&token, request),
            Message::Stop => self.is_closed = true,
        }
        Ok(())
    }

    /// With nobody there, no round starts. A set number of rounds or ticks is played anyway.
    fn is_attended(&self) -> bool {
        let plan = self.match_().plan();
        self.room.has_screen
            || self.room.is_watched()
            || self.room.members.iter().any(Member::is_socket)
            || plan.rounds.is_some()
            || plan.ticks.is_some()
    }

    fn is_clock_running(&self) -> bool {
        match self.session.pacer.pace() {
            Pace::Idle => false,
            Pace::Play => self.is_attended(),
            Pace::Countdown(_) | Pace::Result(_) => true,
        }
    }

    fn advance(&mut self, elapsed: Duration) -> Result<()> {
        let has_ticked = self.session.update(elapsed, &mut self.room, Vec::new(), |_| {})?;
        if has_ticked || self.match_().phase() != Phase::Playing {
            self.answer_after_tick();
        }
        self.is_closed |= self.match_().is_out_of_ticks();
        if self.session.is_idle() && !self.is_closed {
            self.move_on()?;
        }
        if self.room.until_next_frame().is_zero() {
            self.dismiss_the_idle();
        }
        let paint = |room: &Room| self.own_screen.as_mut().map_or(Ok(()), |paint| paint(&self.session, room));
        self.room.show(Scene::Match(&self.session), paint)
    }

    /// Leaves a round's result behind. Socket clients join each round afresh.
    fn move_on(&mut self) -> Result<()> {
        if self.session.is_over() {
            if self.match_().plan().rounds.is_some() {
                self.is_closed = true;
                return Ok(());
            }
            self.session.rematch()?;
        }
        self.room.dismiss(Member::is_socket, "");
        self.session.match_.clear_round();
        if self.is_attended() { self.session.open_round(&mut self.room) } else { Ok(()) }
    }

    fn dismiss_the_idle(&mut self) {
        for member in &mut self.room.members {
            let has_nothing_to_steer =
                self.session.is_idle() || self.session.roster.seat_of(member.id).is_none();
            if member.feed().is_some() && has_nothing_to_steer {
                member.last_steered = Instant::now();
            }
        }
        let is_idle = |member: &Member| member.last_steered.elapsed() > self.settings.idle;
        self.room.dismiss(is_idle, "You were idle for too long, and gave up your place.");
    }
}
