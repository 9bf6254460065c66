//! The room's loop, for the window and the server alike.

use std::time::Duration;

use anyhow::Result;

use crate::activity::Activity;
use crate::messages::{Message, Request};
use crate::room::Room;
use crate::session::{LocalPlayers, Session};

/// Messages that have piled up go before any more drawing, within reason.
const LONGEST_BATCH: Duration = Duration::from_millis(7);
/// A little under a thirtieth of a second.
const FRAME: Duration = Duration::from_millis(30);

/// What is left to whoever owns the activity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// Nothing.
    Stay,
    /// To draw the match again.
    Redraw,
    /// To start the lobby's match, for which all are ready.
    Start,
    /// To put the match away.
    End,
}

impl Room {
    /// Lets time pass, hears the connections, moves the activity on, and shows it to the browsers.
    pub fn step(
        &mut self,
        mut activity: Activity<'_>,
        elapsed: Duration,
        mut local: LocalPlayers<'_>,
    ) -> Result<Next> {
        // The time passed before the messages came.
        let was_running = activity.session().is_some_and(|session| session.is_running(self));
        self.pass_time(elapsed);
        self.close_if_empty();
        let deadline = self.system.now() + LONGEST_BATCH;
        while let Some(message) = self.first_message.take().or_else(|| self.inbox.try_recv().ok()) {
            self.hear(message, &mut activity)?;
            if self.is_closed || self.system.now() > deadline {
                break;
            }
        }
        let next = match &mut activity {
            Activity::Choosing => Next::Stay,
            Activity::Lobby(lobby) => {
                lobby.follow(elapsed, self)?;
                if self.host().is_some() && lobby.is_ready(self) { Next::Start } else { Next::Stay }
            }
            Activity::Match(session) => {
                let elapsed = if was_running { elapsed } else { Duration::ZERO };
                let has_changed = session.update(elapsed, self, &mut local)?;
                match session.move_on(self)? {
                    false => Next::End,
                    true if has_changed => Next::Redraw,
                    true => Next::Stay,
                }
            }
        };
        if self.now() >= self.next_frame && next != Next::End {
            self.dismiss_the_idle(&activity);
            self.show(&activity, local)?;
        }
        Ok(next)
    }

    fn hear(&mut self, message: Message, activity: &mut Activity<'_>) -> Result<()> {
        match (message, activity) {
            (Message::Stop, _) => self.is_closed = true,
            (Message::Hello(arrival), Activity::Match(session)) => {
                self.greet(arrival, |room| session.admit(room))
            }
            (Message::Hello(arrival), _) => self.greet(arrival, |_| Ok(())),
            (Message::Line(request), Activity::Match(session)) => session.take_line(request, self)?,
            (Message::Line(_), _) => {}
            (Message::Request { token, request }, activity) => {
                let ticks = activity.session().and_then(Session::ticks_to_plan_for);
                match (self.take_request(&token, request, ticks), activity) {
                    (Some(Request::Choose(choice)), Activity::Lobby(lobby)) => lobby.choose(choice, self)?,
                    (Some(Request::End), Activity::Match(session)) => {
                        session.cut_short = Some("The host has ended the match.".to_owned());
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn dismiss_the_idle(&mut self, activity: &Activity<'_>) {
        let (Some(limit), now) = (self.settings.idle, self.now()) else { return };
        let playing = activity.session().filter(|session| !session.is_idle() && session.is_running(self));
        let is_paused = activity.session().is_some_and(|session| session.pacer.scheduler.is_paused());
        for member in &mut self.members {
            let steers = playing.is_some_and(|session| session.seating.seat_of(member.id).is_some());
            if is_paused || member.is_pad() || (member.feed().is_some() && !steers) {
                member.last_steered = now;
            }
        }
        self.dismiss(
            |it| now - it.last_steered > limit,
            "You were idle for too long, and gave up your place.",
        );
    }

    fn show(&mut self, activity: &Activity<'_>, local: LocalPlayers<'_>) -> Result<()> {
        let started = self.system.now();
        self.spectators.retain(|spectator| !spectator.is_closed());
        if self.is_watched() {
            self.send_snapshots(activity)?;
        }
        local.paint.zip(activity.session()).map_or(Ok(()), |(paint, session)| paint(session, self))?;
        // When drawing is slow, it still leaves half the time for everything else.
        self.next_frame = (self.next_frame + FRAME).max(self.now() + 2 * (self.system.now() - started));
        Ok(())
    }
}
