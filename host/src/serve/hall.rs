//! The thread that owns the match: it keeps time, and does what the connections ask.

mod browsers;
mod sights;
mod sockets;

use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use anyhow::Result;
use tokio::sync::oneshot;

pub use self::browsers::Hello;
pub use self::sights::{Feed, Sight};
pub use self::sockets::LineRequest;
use super::guests::{Guest, Roster};
use super::{Inbox, Settings};
use crate::matches::{Match, Phase, Report, Scheduler, standing};
use crate::script::Protocol;

const COUNTDOWN: Duration = Duration::from_secs(3);
const RESULT_TIME: Duration = Duration::from_secs(3);
/// A little under a thirtieth of a second.
const FRAME: Duration = Duration::from_millis(30);
/// The longest sleep, after which idle guests are looked for.
const REST: Duration = Duration::from_millis(500);

/// Paints the match on the server's own screen, given the progress into the tick and any notice.
pub type OwnScreen = Box<dyn FnMut(&Match, f32, Option<String>) -> Result<()>>;

pub enum Message {
    Line(LineRequest),
    /// The reply is the seat's token, or none for a watcher.
    Hello {
        hello: Hello,
        feed: Feed,
        reply: oneshot::Sender<Result<Option<String>>>,
    },
    Hold {
        token: String,
        buttons: Vec<String>,
    },
    Leave {
        token: String,
    },
    Stop,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Act {
    /// Too few players for a round.
    Waiting,
    Countdown {
        until: Instant,
    },
    Play,
    Result {
        until: Instant,
        title: String,
    },
    Closed,
}

pub struct Hall {
    game: Match,
    settings: Settings,
    protocol: Option<Protocol>,
    own_screen: Option<OwnScreen>,
    roster: Roster,
    watchers: Vec<Feed>,
    /// Socket clients whose moves wait for the tick, by id.
    awaiting_tick: Vec<(String, sockets::Reply)>,
    act: Act,
    scheduler: Scheduler,
    advanced: Instant,
    next_frame: Instant,
}

impl Hall {
    /// Sets up the first round, if there are enough players for one.
    pub fn new(
        game: Match,
        settings: Settings,
        protocol: Option<Protocol>,
        own_screen: Option<OwnScreen>,
    ) -> Result<Self> {
        let mut hall = Self {
            roster: Roster::new(game.plan(), settings.stand_ins)?,
            game,
            settings,
            protocol,
            own_screen,
            watchers: Vec::new(),
            awaiting_tick: Vec::new(),
            act: Act::Waiting,
            scheduler: Scheduler::default(),
            advanced: Instant::now(),
            next_frame: Instant::now(),
        };
        hall.open_round()?;
        Ok(hall)
    }

    pub fn game(&self) -> &Match {
        &self.game
    }

    /// Serves until stopped. The result is that of the last match played to its end, if any was.
    pub fn run(&mut self, inbox: &Inbox, mut observe: impl FnMut(&Match)) -> Result<Report> {
        while self.act != Act::Closed {
            let wait = self.time_to_spare()?;
            let was_attended = self.is_attended();
            let message = inbox.0.recv_timeout(wait);
            if !was_attended {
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
            observe(&self.game);
        }
        self.game.result()
    }

    fn handle(&mut self, message: Message) -> Result<()> {
        match message {
            _ if self.act == Act::Closed => {}
            Message::Line(request) => self.take_line(request)?,
            Message::Hello { hello, feed, reply } => _ = reply.send(self.greet(hello, feed)?),
            Message::Hold { token, buttons } => self.steer(&token, &buttons),
            Message::Leave { token } => self.dismiss(|guest| guest.has_token(&token), "You have left.")?,
            Message::Stop => self.act = Act::Closed,
        }
        Ok(())
    }

    /// With nobody there, the clock stands still. A set number of rounds or ticks is played anyway.
    fn is_attended(&self) -> bool {
        let plan = self.game.plan();
        self.is_watched()
            || self.roster.guests.iter().any(Guest::is_socket)
            || plan.rounds.is_some()
            || plan.ticks.is_some()
    }

    fn is_watched(&self) -> bool {
        self.own_screen.is_some()
            || !self.watchers.is_empty()
            || self.roster.guests.iter().any(|guest| guest.feed().is_some())
    }

    fn time_to_spare(&self) -> Result<Duration> {
        let now = Instant::now();
        let until_act = match &self.act {
            Act::Countdown { until } | Act::Result { until, .. } => until.saturating_duration_since(now),
            Act::Play if self.is_attended() => self.scheduler.until_due(self.game.table().stage()?.tick),
            _ => REST,
        };
        let until_frame =
            if self.is_watched() { self.next_frame.saturating_duration_since(now) } else { REST };
        Ok(until_act.min(until_frame))
    }

    fn advance(&mut self) -> Result<()> {
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut self.advanced, now);
        match self.act {
            Act::Countdown { until } if now >= until => self.act = Act::Play,
            Act::Play if self.is_attended() => self.play(elapsed)?,
            Act::Result { until, .. } if now >= until => self.move_on()?,
            _ => {}
        }
        if now >= self.next_frame {
            self.dismiss_the_idle()?;
            self.watchers.retain(|watcher| !watcher.is_closed());
            self.show()?;
            // When drawing is slow, it still leaves half the time for everything else.
            self.next_frame = (self.next_frame + FRAME).max(Instant::now() + now.elapsed());
        }
        Ok(())
    }

    fn play(&mut self, elapsed: Duration) -> Result<()> {
        let (tick, one_shot) = (self.game.table().stage()?.tick, self.game.plan().plugin.info.one_shot);
        for _ in 0..self.scheduler.advance(elapsed, tick) {
            if self.game.phase() != Phase::Playing {
                break;
            }
            for guest in &mut self.roster.guests {
                if let (Some(seat), buttons) = (guest.seat, guest.take_buttons(one_shot)) {
                    self.game.hold(seat, buttons)?;
                }
            }
            self.game.tick()?;
            self.answer_after_tick();
        }
        self.notice_the_end()
    }

    /// A tick, a move or a departure may each have ended the round.
    fn notice_the_end(&mut self) -> Result<()> {
        if self.game.is_out_of_ticks() {
            self.act = Act::Closed;
        } else if matches!(self.act, Act::Countdown { .. } | Act::Play) && self.game.phase() != Phase::Playing
        {
            let table = self.game.table();
            let (title, _) = match self.game.phase() {
                Phase::Over => standing::title_for(&table, &standing::leaders(&table), "match")?,
                _ => standing::title_for(&table, &standing::last_winners(&self.game), "round")?,
            };
            self.act = Act::Result { until: Instant::now() + RESULT_TIME, title };
            drop(table);
            self.answer_after_tick();
        }
        Ok(())
    }

    fn move_on(&mut self) -> Result<()> {
        if self.game.phase() == Phase::Over {
            if self.game.plan().rounds.is_some() {
                self.act = Act::Closed;
                return Ok(());
            }
            self.game.rematch()?;
        }
        self.open_round()
    }

    /// Seats the browsers and the bots. Socket clients join each round afresh.
    fn open_round(&mut self) -> Result<()> {
        self.roster.guests.retain(|guest| !guest.is_socket());
        loop {
            let lineup = self.roster.seat_everyone();
            let is_short = lineup.len() < self.game.plan().plugin.info.min_seats.into();
            self.game.reseat(lineup)?;
            if is_short {
                self.act = Act::Waiting;
                return Ok(());
            }
            let Err(refusal) = self.game.start_round() else { break };
            // A table that the game won't take costs the latest comer their place, not all of them theirs.
            match self.roster.guests.pop().filter(|_| self.game.phase() != Phase::Playing) {
                Some(latest) => latest.bid_farewell(&format!("There is no room for you: {refusal:#}")),
                None => return Err(refusal),
            }
        }
        let until = if let Act::Countdown { until } = self.act { until } else { Instant::now() + COUNTDOWN };
        self.act = if self.roster.guests.is_empty() { Act::Play } else { Act::Countdown { until } };
        self.notice_the_end()
    }

    fn dismiss_the_idle(&mut self) -> Result<()> {
        let has_nothing_to_steer =
            |guest: &&mut Guest| guest.feed().is_some() && (guest.seat.is_none() || self.act == Act::Waiting);
        self.roster
            .guests
            .iter_mut()
            .filter(has_nothing_to_steer)
            .for_each(|guest| guest.last_steered = Instant::now());
        let idle = self.settings.idle;
        self.dismiss(
            |guest| guest.last_steered.elapsed() > idle,
            "You were idle for too long, and gave up your place.",
        )
    }

    fn dismiss(&mut self, is_going: impl Fn(&Guest) -> bool, cause: &str) -> Result<()> {
        for guest in self.roster.guests.extract_if(.., |guest| is_going(guest)) {
            guest.bid_farewell(cause);
            guest.seat.map_or(Ok(()), |seat| self.game.leave(seat))?;
        }
        self.notice_the_end()
    }
}
