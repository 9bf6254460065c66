//! Browsers arriving, returning and steering.

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use cabinet_sdk::Buttons;
use serde::Deserialize;

use super::{Act, Feed, Hall};
use crate::matches::SeatRequest;
use crate::serve::guests::{Guest, Link};
use crate::serve::secret;

/// Time enough to reload a page.
const GRACE: Duration = Duration::from_secs(20);

/// A browser's first message.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Hello {
    Join { name: String, side: Option<String>, team: Option<u8> },
    Resume { token: String },
    Watch { key: String },
}

impl Hall {
    /// The inner error is a refusal, and its value the token of a seat.
    pub(super) fn greet(&mut self, hello: Hello, feed: Feed) -> Result<Result<Option<String>>> {
        Ok(match hello {
            Hello::Watch { key } if key == self.settings.watch_key => {
                self.watchers.push(feed);
                Ok(None)
            }
            Hello::Watch { .. } => Err(anyhow!("This is not the link that the server printed.")),
            Hello::Resume { token } => {
                match self.roster.guests.iter_mut().find(|guest| guest.has_token(&token)) {
                    Some(guest) => {
                        guest.bid_farewell("You are now playing in another window.");
                        (guest.link, guest.held) =
                            (Link::Browser { token: token.clone(), feed }, Buttons::NONE);
                        Ok(Some(token))
                    }
                    None => Err(anyhow!("Your place is gone. Join again.")),
                }
            }
            Hello::Join { name, side, team } => {
                self.make_room()?;
                let token = secret()?;
                let request = SeatRequest { side, team, ..SeatRequest::default() };
                match self.enrol(&request, name.trim(), Link::Browser { token: token.clone(), feed }) {
                    Ok(()) => self.seat_newcomer().map(|()| Ok(Some(token)))?,
                    Err(refusal) => Err(refusal),
                }
            }
        })
    }

    pub(super) fn steer(&mut self, token: &str, names: &[String]) {
        let info = &self.game.plan().plugin.info;
        let held = names.iter().filter_map(|name| info.button(name)).collect::<Buttons>();
        if let Some(guest) = self.roster.guests.iter_mut().find(|guest| guest.has_token(token)) {
            if self.act == Act::Play {
                guest.tapped |= held & !guest.held;
            }
            (guest.held, guest.last_steered) = (held, Instant::now());
        }
    }

    /// At a full table, somebody whose browser has been gone for a while gives way.
    fn make_room(&mut self) -> Result<()> {
        let has_gone = |guest: &Guest| {
            !guest.is_socket() && guest.feed().is_none() && guest.last_steered.elapsed() > GRACE
        };
        let longest =
            self.roster.guests.iter().filter(|guest| has_gone(guest)).map(|guest| guest.last_steered).min();
        let is_full = self.roster.committed() >= self.game.plan().plugin.info.max_seats.into();
        self.dismiss(|guest| is_full && has_gone(guest) && Some(guest.last_steered) == longest, "")
    }

    /// Adds a guest, if the game could start a round with them.
    fn enrol(&mut self, request: &SeatRequest, name: &str, link: Link) -> Result<()> {
        let (plugin, number) = (&self.game.plan().plugin, self.roster.committed());
        let (least, most) = (plugin.info.min_seats.into(), plugin.info.max_seats);
        ensure!(number < most.into(), "The table is full, with {most} players.");
        let usual = format!("Player {}", number + 1);
        let player = request.player(plugin, if name.is_empty() { &usual } else { name }, number)?;
        ensure!(self.socket_guest(&player.name).is_none(), "That name is taken.");
        self.roster.guests.push(Guest::new(player, None, link));
        let players = self.roster.players();
        let verdict = if players.len() < least { Ok(()) } else { self.game.could_seat(players) };
        verdict.inspect_err(|_| drop(self.roster.guests.pop()))
    }

    fn seat_newcomer(&mut self) -> Result<()> {
        let has_company = self.roster.guests.iter().any(|guest| guest.seat.is_some());
        let has_sockets = self.roster.guests.iter().any(Guest::is_socket);
        match self.act {
            Act::Waiting => self.open_round(),
            // Nothing has happened yet that anybody would miss.
            Act::Countdown { .. } if !has_sockets => self.open_round(),
            Act::Play if !has_company && self.settings.stand_ins => self.open_round(),
            Act::Countdown { .. } | Act::Play => {
                if let Some(guest) = self.roster.guests.last_mut() {
                    guest.seat = self.game.join(&guest.player)?.ok();
                }
                Ok(())
            }
            Act::Result { .. } | Act::Closed => Ok(()),
        }
    }
}
