//! Browsers arriving, returning and steering.

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use cabinet_engine::matches::{Phase, SeatRequest};
use cabinet_engine::pacing::{InputLatch, Pace};

use super::Room;
use crate::serve::client::{Client, Link, secret};
use crate::serve::messages::{Feed, Hello};
use crate::serve::roster::human;

/// Time enough to reload a page.
const GRACE: Duration = Duration::from_secs(20);

impl Room {
    /// The inner error is a refusal, and its value the token of a seat.
    pub(super) fn greet(&mut self, hello: Hello, feed: Feed) -> Result<Result<Option<String>>> {
        Ok(match hello {
            Hello::Watch { key } if key == self.settings.watch_key => {
                self.spectators.push(feed);
                Ok(None)
            }
            Hello::Watch { .. } => Err(anyhow!("This is not the link that the server printed.")),
            Hello::Resume { token } => match self.roster.clients.iter_mut().find(|it| it.has_token(&token)) {
                Some(client) => {
                    client.bid_farewell("You are now playing in another window.");
                    (client.link, client.input) =
                        (Link::Browser { token: token.clone(), feed }, InputLatch::default());
                    Ok(Some(token))
                }
                None => Err(anyhow!("Your place is gone. Join again.")),
            },
            Hello::Join { name, side, team } => {
                self.make_room()?;
                let (token, request) = (secret(), SeatRequest { side, team, ..SeatRequest::default() });
                match self.enrol(&request, name.trim(), Link::Browser { token: token.clone(), feed }) {
                    Ok(()) => self.seat_newcomer().map(|()| Ok(Some(token)))?,
                    Err(refusal) => Err(refusal),
                }
            }
        })
    }

    pub(super) fn steer(&mut self, token: &str, names: &[String]) {
        let info = &self.match_.plan().plugin.info;
        if let Some(client) = self.roster.clients.iter_mut().find(|client| client.has_token(token)) {
            client.input.hold(names.iter().filter_map(|name| info.button(name)).collect());
            client.last_steered = Instant::now();
        }
    }

    /// At a full table, somebody whose browser has been gone for a while gives way.
    fn make_room(&mut self) -> Result<()> {
        let has_gone = |client: &Client| {
            !client.is_socket() && client.feed().is_none() && client.last_steered.elapsed() > GRACE
        };
        let longest = self.roster.clients.iter().filter(|it| has_gone(it)).map(|it| it.last_steered).min();
        let is_full = self.roster.committed() >= self.match_.plan().plugin.info.max_seats.into();
        self.dismiss(|client| is_full && has_gone(client) && Some(client.last_steered) == longest, "")
    }

    /// Adds a client, if the game could start a round with them.
    fn enrol(&mut self, request: &SeatRequest, name: &str, link: Link) -> Result<()> {
        let (plugin, number) = (&self.match_.plan().plugin, self.roster.committed());
        let (least, most) = (plugin.info.min_seats.into(), plugin.info.max_seats);
        ensure!(number < most.into(), "The table is full, with {most} players.");
        let usual = format!("Player {}", number + 1);
        let player = request.player(plugin, if name.is_empty() { &usual } else { name }, number)?;
        ensure!(self.socket_client(&player.name).is_none(), "That name is taken.");
        self.roster.clients.push(Client::new(player, None, link));
        let players: Vec<_> = self.roster.participants().into_iter().map(|it| it.player).collect();
        let verdict = if players.len() < least { Ok(()) } else { self.match_.could_seat(players) };
        verdict.inspect_err(|_| drop(self.roster.clients.pop()))
    }

    fn seat_newcomer(&mut self) -> Result<()> {
        let has_company = self.roster.clients.iter().any(|client| client.seat.is_some());
        let has_sockets = self.roster.clients.iter().any(Client::is_socket);
        match self.pacer.pace() {
            _ if self.match_.phase() != Phase::Playing => Ok(()),
            // Nothing has happened yet that anybody would miss.
            Pace::Countdown(_) if !has_sockets => self.open_round(),
            Pace::Play if !has_company && self.settings.stand_ins => self.open_round(),
            _ => self.roster.clients.last_mut().map_or(Ok(()), |client| {
                self.match_.join(human(&client.player)).map(|seated| client.seat = seated.ok())
            }),
        }
    }
}
