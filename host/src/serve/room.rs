//! The thread that owns the match: it keeps time, and does what the connections ask.

mod browsers;
mod snapshots;
mod sockets;

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::Result;
use cabinet_engine::matches::{Match, Phase, Plan};
use cabinet_engine::pacing::{COUNTDOWN, Pace, Pacer};
use cabinet_engine::report::Report;
use cabinet_engine::script::Protocol;
use cabinet_sdk::Buttons;

use super::client::Client;
use super::messages::{Feed, LineReply, Message};
use super::roster::Roster;

/// A little under a thirtieth of a second.
const FRAME: Duration = Duration::from_millis(30);
/// The longest sleep, after which idle clients are looked for.
const REST: Duration = Duration::from_millis(500);

/// Paints the match on the server's own screen, with any notice.
pub type OwnScreen = Box<dyn FnMut(&Match, &Pacer, Option<String>) -> Result<()>>;

#[derive(Clone, Debug)]
pub struct Settings {
    /// Whether a socket client's move waits for the next tick.
    pub fair: bool,
    /// How long a piece may go unsteered before it gives up its place.
    pub idle: Duration,
    /// Whether the game's default bots take the chairs that people leave empty.
    pub stand_ins: bool,
    /// The secret in the link for watching through the fog.
    pub watch_key: String,
}

/// What the connections have to say to the room.
pub struct Inbox(pub(super) Receiver<Message>);

pub struct Room {
    match_: Match,
    pacer: Pacer,
    settings: Settings,
    protocol: Option<Protocol>,
    own_screen: Option<OwnScreen>,
    roster: Roster,
    spectators: Vec<Feed>,
    /// Socket clients whose moves wait for the tick, by id.
    awaiting_tick: Vec<(String, LineReply)>,
    is_closed: bool,
    advanced: Instant,
    next_frame: Instant,
}

impl Room {
    /// The first round waits until somebody is there, so a quiet copy of it is tried out now.
    pub fn new(
        match_: Match,
        settings: Settings,
        protocol: Option<Protocol>,
        own_screen: Option<OwnScreen>,
    ) -> Result<Self> {
        let roster = Roster::new(match_.plan(), settings.stand_ins)?;
        let trial = Plan { participants: roster.participants(), ..match_.plan().clone() };
        if trial.participants.len() >= trial.plugin.info.min_seats.into() {
            Match::quiet(trial)?.start_round()?;
        }
        Ok(Self {
            match_,
            pacer: Pacer::default(),
            settings,
            protocol,
            own_screen,
            roster,
            spectators: Vec::new(),
            awaiting_tick: Vec::new(),
            is_closed: false,
            advanced: Instant::now(),
            next_frame: Instant::now(),
        })
    }

    pub fn match_(&self) -> &Match {
        &self.match_
    }

    /// Serves until stopped. The result is that of the last match played to its end, if any was.
    pub fn run(&mut self, inbox: &Inbox, mut observe: impl FnMut(&Match)) -> Result<Report> {
        while !self.is_closed {
            let was_attended = self.is_attended();
            let message = inbox.0.recv_timeout(self.time_to_spare());
            if !was_attended && self.pacer.pace() == Pace::Play {
                self.advanced = Instant::now();
            }
            let first = match message {
                Err(RecvTimeoutError::Disconnected) => Some(Message::Stop),
                message => message.ok(),
            };
            // Those that have piled up behind it go before any more drawing, within reason.
            let deadline = Instant::now() + FRAME / 4;
            let more = std::iter::from_fn(|| (Instant::now() < deadline).then(|| inbox.0.try_recv().ok())?);
            first.into_iter().chain(more).try_for_each(|message| self.handle(message))?;
            self.advance()?;
            observe(&self.match_);
        }
        // Even a server that nobody came to has players to list, and a picture.
        if self.match_.phase() == Phase::Between && self.match_.state().round().is_err() {
            self.open_round()?;
        }
        self.match_.result()
    }

    fn handle(&mut self, message: Message) -> Result<()> {
        match message {
            _ if self.is_closed => {}
            Message::Line(request) => self.take_line(request)?,
            Message::Hello { hello, feed, reply } => _ = reply.send(self.greet(hello, feed)?),
            Message::Hold { token, buttons } => self.steer(&token, &buttons),
            Message::Leave { token } => self.dismiss(|client| client.has_token(&token), "You have left.")?,
            Message::Stop => self.is_closed = true,
        }
        Ok(())
    }

    /// With nobody there, the clock stands still. A set number of rounds or ticks is played anyway.
    fn is_attended(&self) -> bool {
        let plan = self.match_.plan();
        self.is_watched()
            || self.roster.clients.iter().any(Client::is_socket)
            || plan.rounds.is_some()
            || plan.ticks.is_some()
    }

    fn is_watched(&self) -> bool {
        self.own_screen.is_some()
            || !self.spectators.is_empty()
            || self.roster.clients.iter().any(|client| client.feed().is_some())
    }

    fn is_clock_running(&self) -> bool {
        self.pacer.pace() != Pace::Play || self.is_attended()
    }

    fn time_to_spare(&self) -> Duration {
        let until_due = self.pacer.until_due(self.match_.state()).filter(|_| self.is_clock_running());
        let until_frame =
            self.is_watched().then(|| self.next_frame.saturating_duration_since(Instant::now()));
        [until_due, until_frame].into_iter().flatten().fold(REST, Duration::min)
    }

    fn advance(&mut self) -> Result<()> {
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut self.advanced, now);
        if self.is_clock_running() {
            self.play(elapsed)?;
        }
        self.is_closed |= self.match_.is_out_of_ticks();
        if self.pacer.pace() == Pace::Idle && !self.is_closed {
            self.move_on()?;
        }
        if now >= self.next_frame {
            self.dismiss_the_idle()?;
            self.spectators.retain(|spectator| !spectator.is_closed());
            self.show()?;
            // When drawing is slow, it still leaves half the time for everything else.
            self.next_frame = (self.next_frame + FRAME).max(Instant::now() + now.elapsed());
        }
        Ok(())
    }

    fn play(&mut self, elapsed: Duration) -> Result<()> {
        let clients = &mut self.roster.clients;
        clients
            .iter_mut()
            .filter(|client| client.feed().is_none())
            .for_each(|it| it.input.hold(Buttons::NONE));
        let mut inputs: Vec<_> =
            clients.iter_mut().filter_map(|it| Some((it.seat?, &mut it.input))).collect();
        let has_ticked = self.pacer.advance(elapsed, &mut self.match_, &mut inputs, |_| {})?;
        if has_ticked || self.match_.phase() != Phase::Playing {
            self.answer_after_tick();
        }
        Ok(())
    }

    /// Leaves a round's result behind. Socket clients join each round afresh.
    fn move_on(&mut self) -> Result<()> {
        if self.match_.phase() == Phase::Over {
            if self.match_.plan().rounds.is_some() {
                self.is_closed = true;
                return Ok(());
            }
            self.match_.rematch()?;
        }
        self.roster.clients.retain(|client| !client.is_socket());
        self.match_.clear_round();
        if self.is_attended() { self.open_round() } else { Ok(()) }
    }

    /// Starts a round, or the present one again, if there are players enough.
    fn open_round(&mut self) -> Result<()> {
        let countdown = if let Pace::Countdown(left) = self.pacer.pace() { left } else { COUNTDOWN };
        self.pacer.stop();
        self.match_.clear_round();
        loop {
            self.roster.update_seats(&mut self.match_)?;
            if self.match_.state().seats().iter().count() < self.match_.plan().plugin.info.min_seats.into() {
                return Ok(());
            }
            let Err(refusal) = self.match_.start_round() else { break };
            // A table that the game won't take costs the latest comer their place, not all of them theirs.
            match self.roster.clients.pop().filter(|_| self.match_.phase() != Phase::Playing) {
                Some(latest) => latest.bid_farewell(&format!("There is no room for you: {refusal:#}")),
                None => return Err(refusal),
            }
        }
        self.pacer.open_round(if self.roster.clients.is_empty() { Duration::ZERO } else { countdown });
        self.advanced = Instant::now();
        Ok(())
    }

    fn dismiss_the_idle(&mut self) -> Result<()> {
        let (is_waiting, idle) = (self.pacer.pace() == Pace::Idle, self.settings.idle);
        for client in &mut self.roster.clients {
            if client.feed().is_some() && (client.seat.is_none() || is_waiting) {
                client.last_steered = Instant::now();
            }
        }
        self.dismiss(
            |client| client.last_steered.elapsed() > idle,
            "You were idle for too long, and gave up your place.",
        )
    }

    /// A round's result stands as it is, so then their seats are freed only before the next.
    fn dismiss(&mut self, is_going: impl Fn(&Client) -> bool, cause: &str) -> Result<()> {
        for client in self.roster.clients.extract_if(.., |client| is_going(client)) {
            client.bid_farewell(cause);
            if let (Some(seat), Phase::Playing) = (client.seat, self.match_.phase()) {
                self.match_.leave(seat)?;
            }
        }
        self.pacer.notice_end(&self.match_);
        Ok(())
    }
}
