//! Socket clients' requests, as the game's `protocol.lua` reads and answers them.

use std::net::IpAddr;
use std::time::Instant;

use anyhow::{Context, Result, anyhow};
use cabinet_sdk::{Buttons, Player, Seat};
use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::{Act, Hall};
use crate::matches::{Phase, SeatRequest, standing};
use crate::script::{Call, Protocol};
use crate::serve::guests::{Guest, Link};

/// An error says that the line is malformed, which more of it may yet mend.
pub type Reply = oneshot::Sender<Result<Vec<u8>>>;

pub struct LineRequest {
    pub line: Vec<u8>,
    pub address: IpAddr,
    pub reply: Reply,
}

impl Hall {
    pub(super) fn take_line(&mut self, LineRequest { line, address, reply }: LineRequest) -> Result<()> {
        let answer = match self.protocol()?.parse(&line) {
            Ok(Ok(call)) => match self.carry_out(&call, address)? {
                Ok(Some(answer)) => Ok(answer),
                Ok(None) => {
                    self.awaiting_tick.push((call.player.name, reply));
                    return Ok(());
                }
                Err(refusal) => Ok(refused(&refusal)),
            },
            Ok(Err(malformed)) => Err(malformed),
            // A line that trips up the protocol's script must not stop the server for everyone.
            Err(failure) => Ok(refused(&failure)),
        };
        // A client that has hung up has still made its move.
        let _ = reply.send(answer);
        self.notice_the_end()
    }

    pub(super) fn answer_after_tick(&mut self) {
        for (id, reply) in std::mem::take(&mut self.awaiting_tick) {
            let seat = self.socket_guest(&id).and_then(|index| self.roster.guests[index].seat);
            let outcome = if seat.is_some() { None } else { self.outcome() };
            let _ = reply.send(Ok(self.word(seat, &outcome).unwrap_or_else(|failure| refused(&failure))));
        }
    }

    /// The answer, or none if it has to wait for the tick. The inner error is a refusal.
    fn carry_out(&mut self, call: &Call, address: IpAddr) -> Result<Result<Option<Vec<u8>>>> {
        let known = self.socket_guest(&call.player.name);
        if known.is_some_and(
            |index| !matches!(self.roster.guests[index].link, Link::Socket(owner) if owner == address),
        ) {
            return Ok(Err(anyhow!("the id {} is in use from another address", call.player.name)));
        }
        if let outcome @ Some(_) = self.outcome() {
            let seat = known.and_then(|index| self.roster.guests[index].seat);
            return Ok(self.word(seat, &outcome).map(Some));
        }
        let index = match known {
            Some(index) => index,
            None => match self.admit(&call.player, address)? {
                Ok(index) => index,
                Err(refusal) => return Ok(Err(refusal)),
            },
        };
        // A socket client knows of no countdown, and must not find the others standing still.
        if call.button.is_some() && matches!(self.act, Act::Countdown { .. }) {
            self.act = Act::Play;
        }
        let guest = &mut self.roster.guests[index];
        guest.last_steered = Instant::now();
        let seat = guest.seat.context("a socket client has no seat")?;
        match &call.button {
            Some(name) if self.settings.fair => {
                if guest.tapped == Buttons::NONE {
                    guest.tapped = self.game.plan().plugin.info.button(name).unwrap_or_default();
                }
                return Ok(Ok(None));
            }
            Some(name) => {
                let commands = match self.protocol()?.commands_for(seat, name) {
                    Ok(commands) => commands,
                    Err(failure) => return Ok(Err(failure)),
                };
                for command in commands {
                    if let Err(refusal) = self.game.command(command)? {
                        return Ok(Err(refusal));
                    }
                }
            }
            None => {}
        }
        // The move that ends the round is answered like any other.
        Ok(self.word(Some(seat), &None).map(Some))
    }

    /// Seats a new id, and gives its index among the guests.
    fn admit(&mut self, wanted: &Player, address: IpAddr) -> Result<Result<usize>> {
        let request = SeatRequest { side: wanted.side.clone(), team: wanted.team, ..SeatRequest::default() };
        if self.game.table().sitters().any(|(_, sitter)| sitter.player.name == wanted.name) {
            return Ok(Err(anyhow!("the id {} is the name of another player", wanted.name)));
        }
        let joined = match request.player(&self.game.plan().plugin, &wanted.name, 0) {
            Ok(player) => self.game.join(&player)?.map(|seat| (player, seat)),
            Err(refusal) => Err(refusal),
        };
        Ok(joined.map(|(player, seat)| {
            self.roster.guests.push(Guest::new(player, Some(seat), Link::Socket(address)));
            self.roster.guests.len() - 1
        }))
    }

    pub(super) fn socket_guest(&self, id: &str) -> Option<usize> {
        self.roster.guests.iter().position(|guest| guest.is_socket() && guest.player.name == id)
    }

    /// How the round ended, while its result stands.
    fn outcome(&self) -> Option<Value> {
        let table = self.game.table();
        let is_over = self.game.phase() != Phase::Playing && table.round().is_ok();
        let places = self.game.rounds().last()?.places.as_ref().filter(|_| is_over)?;
        let winners = standing::last_winners(&self.game);
        let side = winners.first().and_then(|seat| table.sitter(*seat).ok()?.player.side.as_ref());
        Some(json!({"places": places, "winners": winners, "side": side}))
    }

    fn word(&self, seat: Option<Seat>, outcome: &Option<Value>) -> Result<Vec<u8>> {
        let table = self.game.table();
        self.protocol()?.reply(Some(&*table.round()?).zip(seat), outcome)
    }

    fn protocol(&self) -> Result<&Protocol> {
        self.protocol.as_ref().context("this game has no line protocol")
    }
}

fn refused(cause: &anyhow::Error) -> Vec<u8> {
    format!("error: {cause:#}").into_bytes()
}
