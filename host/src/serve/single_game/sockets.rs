//! Socket clients' requests, as the game's `protocol.lua` reads and answers them.

use std::net::IpAddr;
use std::time::Instant;

use anyhow::{Context, Result, anyhow};
use cabinet_engine::matches::SeatRequest;
use cabinet_engine::pacing::Pace;
use cabinet_engine::script::{Call, Protocol};
use cabinet_engine::state::standing;
use cabinet_sdk::{Player, Seat};
use serde_json::{Value, json};

use super::SingleGame;
use crate::room::Link;
use crate::room::messages::LineRequest;

impl SingleGame {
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
        self.session.pacer.notice_end(&self.session.match_);
        Ok(())
    }

    pub(super) fn answer_after_tick(&mut self) {
        for (id, reply) in std::mem::take(&mut self.awaiting_tick) {
            let seat = self.socket_client(&id).and_then(|index| self.seat_of(index));
            let outcome = if seat.is_some() { None } else { self.outcome() };
            let _ = reply.send(Ok(self.reply(seat, &outcome).unwrap_or_else(|failure| refused(&failure))));
        }
    }

    /// The answer, or none if it has to wait for the tick. The inner error is a refusal.
    fn carry_out(&mut self, call: &Call, address: IpAddr) -> Result<Result<Option<Vec<u8>>>> {
        if self.session.pacer.pace() == Pace::Idle && self.session.match_.state().round().is_err() {
            self.session.open_round_for_socket(&mut self.room)?;
        }
        let known = self.socket_client(&call.player.name);
        if known.is_some_and(
            |index| !matches!(self.room.members[index].link, Link::Socket(owner) if owner == address),
        ) {
            return Ok(Err(anyhow!("the id {} is in use from another address", call.player.name)));
        }
        if let outcome @ Some(_) = self.outcome() {
            let seat = known.and_then(|index| self.seat_of(index));
            return Ok(self.reply(seat, &outcome).map(Some));
        }
        let index = match known {
            Some(index) => index,
            None => match self.admit(&call.player, address)? {
                Ok(index) => index,
                Err(refusal) => return Ok(Err(refusal)),
            },
        };
        // A socket client knows of no countdown, and must not find the others standing still.
        if call.button.is_some() && matches!(self.session.pacer.pace(), Pace::Countdown(_)) {
            self.session.pacer.skip();
        }
        let seat = self.seat_of(index).context("a socket client has no seat")?;
        let client = &mut self.room.members[index];
        client.last_steered = Instant::now();
        match &call.button {
            Some(name) if self.settings.fair => {
                if !client.input.has_taps() {
                    client.input.tap(self.session.match_.plan().plugin.info.button(name).unwrap_or_default());
                }
                return Ok(Ok(None));
            }
            Some(name) => {
                let commands = match self.protocol()?.commands_for(seat, name) {
                    Ok(commands) => commands,
                    Err(failure) => return Ok(Err(failure)),
                };
                for command in commands {
                    if let Err(refusal) = self.session.match_.command(command)? {
                        return Ok(Err(refusal));
                    }
                }
            }
            None => {}
        }
        // The move that ends the round is answered like any other.
        Ok(self.reply(Some(seat), &None).map(Some))
    }

    /// Seats a new id, and gives its index among the members.
    fn admit(&mut self, wanted: &Player, address: IpAddr) -> Result<Result<usize>> {
        let (state, request) = (
            self.match_().state(),
            SeatRequest { side: wanted.side.clone(), team: wanted.team, ..SeatRequest::default() },
        );
        let player = match request.player(state.plugin(), &wanted.name, 0) {
            _ if state.seats().iter().any(|occupant| occupant.player.name == wanted.name) => {
                return Ok(Err(anyhow!("the id {} is the name of another player", wanted.name)));
            }
            _ if state.round().is_err() => return Ok(Err(anyhow!("no round is under way"))),
            Ok(player) => player,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let (index, id) = (self.room.members.len(), self.room.add(player, Link::Socket(address)));
        let seated = self.session.seat(&self.room.members[index])?;
        Ok(seated.map(|_| index).inspect_err(|_| self.room.dismiss(|member| member.id == id, "")))
    }

    fn socket_client(&self, id: &str) -> Option<usize> {
        self.room.members.iter().position(|member| member.is_socket() && member.player.name == id)
    }

    fn seat_of(&self, index: usize) -> Option<Seat> {
        self.session.roster.seat_of(self.room.members[index].id)
    }

    /// How the round ended, while its result stands.
    fn outcome(&self) -> Option<Value> {
        let state = self.session.match_.state();
        let (places, winners) = (state.places()?, standing::last_winners(state.seats()));
        let side = winners.first().and_then(|seat| state.seats().get(*seat).ok()?.player.side.as_ref());
        Some(json!({"places": places, "winners": winners, "side": side}))
    }

    fn reply(&self, seat: Option<Seat>, outcome: &Option<Value>) -> Result<Vec<u8>> {
        self.protocol()?.reply(Some(self.session.match_.state().round()?).zip(seat), outcome)
    }

    fn protocol(&self) -> Result<&Protocol> {
        self.protocol.as_ref().context("this game has no line protocol")
    }
}

fn refused(cause: &anyhow::Error) -> Vec<u8> {
    format!("error: {cause:#}").into_bytes()
}
