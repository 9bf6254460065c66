//! Socket clients' requests, as the game's `protocol.lua` reads and answers them.

use std::net::IpAddr;

use anyhow::{Context, Result, anyhow};
use cabinet_engine::matches::SeatRequest;
use cabinet_engine::pacing::Pace;
use cabinet_engine::script::{Call, Protocol};
use cabinet_engine::state::standing;
use cabinet_sdk::{Player, Seat};
use serde_json::{Value, json};

use super::Session;
use crate::member::Link;
use crate::messages::{LineReply, LineRequest};
use crate::room::Room;

const NO_PROTOCOL: &str = "this game has no line protocol";

pub struct LineClients {
    protocol: Protocol,
    /// Whether a move waits for the next tick.
    is_fair: bool,
    /// Those whose moves wait for the tick, by id.
    awaiting_tick: Vec<(String, LineReply)>,
}

impl LineClients {
    pub fn new(protocol: Protocol, is_fair: bool) -> Self {
        Self { protocol, is_fair, awaiting_tick: Vec::new() }
    }
}

impl Session {
    pub(crate) fn take_line(
        &mut self,
        LineRequest { line, address, reply }: LineRequest,
        room: &mut Room,
    ) -> Result<()> {
        let answer = match self.protocol()?.parse(&line) {
            Ok(Ok(call)) => match self.carry_out(&call, address, room)? {
                Ok(Some(answer)) => Ok(answer),
                Ok(None) => {
                    let clients = self.line_clients.as_mut().context(NO_PROTOCOL)?;
                    clients.awaiting_tick.push((call.player.name, reply));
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
        self.pacer.notice_end(&self.match_);
        Ok(())
    }

    pub(super) fn answer_after_tick(&mut self, room: &Room) {
        let awaiting = self.line_clients.as_mut().map(|clients| std::mem::take(&mut clients.awaiting_tick));
        for (id, reply) in awaiting.into_iter().flatten() {
            let seat =
                socket_client(room, &id).and_then(|index| self.seating.seat_of(room.members[index].id));
            let outcome = if seat.is_some() { None } else { self.outcome() };
            let _ = reply.send(Ok(self.reply(seat, &outcome).unwrap_or_else(|failure| refused(&failure))));
        }
    }

    /// The answer, or none if it has to wait for the tick. The inner error is a refusal.
    fn carry_out(
        &mut self,
        call: &Call,
        address: IpAddr,
        room: &mut Room,
    ) -> Result<Result<Option<Vec<u8>>>> {
        if self.pacer.pace() == Pace::Idle && !self.match_.state().has_round() {
            self.open_round_for_socket(room)?;
        }
        let known = socket_client(room, &call.player.name);
        if known
            .is_some_and(|index| !matches!(room.members[index].link, Link::Socket(owner) if owner == address))
        {
            return Ok(Err(anyhow!("the id {} is in use from another address", call.player.name)));
        }
        if let outcome @ Some(_) = self.outcome() {
            let seat = known.and_then(|index| self.seating.seat_of(room.members[index].id));
            return Ok(self.reply(seat, &outcome).map(Some));
        }
        let index = match known {
            Some(index) => index,
            None => match self.seat_client(&call.player, address, room)? {
                Ok(index) => index,
                Err(refusal) => return Ok(Err(refusal)),
            },
        };
        // A socket client knows of no countdown, and must not find the others standing still.
        if call.button.is_some() && matches!(self.pacer.pace(), Pace::Countdown(_)) {
            self.pacer.skip();
        }
        let seat = self.seating.seat_of(room.members[index].id).context("a socket client has no seat")?;
        let (now, client) = (room.now(), &mut room.members[index]);
        client.last_steered = now;
        match &call.button {
            Some(name) if self.line_clients.as_ref().is_some_and(|clients| clients.is_fair) => {
                if !client.input.has_taps() {
                    client.input.tap(self.match_.plan().plugin.info.button(name).unwrap_or_default());
                }
                return Ok(Ok(None));
            }
            Some(name) => {
                let commands = match self.protocol()?.commands_for(seat, name) {
                    Ok(commands) => commands,
                    Err(failure) => return Ok(Err(failure)),
                };
                for command in commands {
                    if let Err(refusal) = self.match_.command(command)? {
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
    fn seat_client(&mut self, wanted: &Player, address: IpAddr, room: &mut Room) -> Result<Result<usize>> {
        let (state, request) = (
            self.match_.state(),
            SeatRequest { side: wanted.side.clone(), team: wanted.team, ..SeatRequest::default() },
        );
        let player = match request.player(state.plugin(), &wanted.name, 0) {
            _ if state.seats().iter().any(|seated| seated.player.name == wanted.name) => {
                return Ok(Err(anyhow!("the id {} is the name of another player", wanted.name)));
            }
            _ if !state.has_round() => return Ok(Err(anyhow!("no round is under way"))),
            Ok(player) => player,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let (index, id) = (room.members.len(), room.add(player, Link::Socket(address)));
        let seated = self.seat(&room.members[index])?;
        Ok(seated.map(|_| index).inspect_err(|_| room.dismiss(|member| member.id == id, "")))
    }

    /// How the round ended, while its result stands.
    fn outcome(&self) -> Option<Value> {
        let state = self.match_.state();
        let (places, winners) = (state.places()?, standing::last_winners(state.seats()));
        let side = winners.first().and_then(|seat| state.seats().get(*seat).ok()?.player.side.as_ref());
        Some(json!({"places": places, "winners": winners, "side": side}))
    }

    fn reply(&self, seat: Option<Seat>, outcome: &Option<Value>) -> Result<Vec<u8>> {
        self.protocol()?.reply(Some(self.match_.state().round()?).zip(seat), outcome)
    }

    fn protocol(&self) -> Result<&Protocol> {
        Ok(&self.line_clients.as_ref().context(NO_PROTOCOL)?.protocol)
    }
}

fn socket_client(room: &Room, id: &str) -> Option<usize> {
    room.members.iter().position(|member| member.is_socket() && member.player.name == id)
}

fn refused(cause: &anyhow::Error) -> Vec<u8> {
    format!("error: {cause:#}").into_bytes()
}
