//! Who plays at a server: its clients, the bots that were asked for, and bots that stand in for people.

use std::path::Path;

use anyhow::Result;
use cabinet_engine::matches::{Driver, Match, Participant, Plan, SeatRequest};
use cabinet_sdk::{Player, Seat};

use super::client::Client;

/// A bot of the default table, which plays until a browser wants its chair.
struct StandIn {
    participant: Participant,
    seat: Option<Seat>,
}

pub struct Roster {
    /// The bots that always play.
    bots: Vec<Participant>,
    stand_ins: Vec<StandIn>,
    pub clients: Vec<Client>,
}

impl Roster {
    pub fn new(plan: &Plan, with_stand_ins: bool) -> Result<Self> {
        let mut stand_ins = Vec::new();
        for chair in
            SeatRequest::default_table(&plan.plugin).iter().filter(|it| with_stand_ins && !it.is_human())
        {
            chair.seat(&plan.plugin, Path::new(""), &mut stand_ins)?;
        }
        Ok(Self {
            bots: plan.participants.clone(),
            stand_ins: stand_ins.into_iter().map(|participant| StandIn { participant, seat: None }).collect(),
            clients: Vec::new(),
        })
    }

    /// Those who give their seat up to nobody.
    pub fn committed(&self) -> usize {
        self.bots.len() + self.clients.len()
    }

    /// Who would play a round that started now.
    pub fn participants(&self) -> Vec<Participant> {
        let needed = self.stand_ins.iter().zip(self.needed_stand_ins()).filter(|(_, is_needed)| *is_needed);
        let people = self.browsers().map(|client| human(&client.player));
        self.bots.iter().cloned().chain(people).chain(needed.map(|(it, _)| it.participant.clone())).collect()
    }

    /// Between rounds: frees the seats of those who have gone or aren't needed, and seats those who wait.
    pub fn update_seats(&mut self, match_: &mut Match) -> Result<()> {
        let needed = self.needed_stand_ins();
        let humans = match_.plan().humans().map(|(seat, _)| seat);
        let gone = humans.filter(|seat| self.clients.iter().all(|client| client.seat != Some(*seat)));
        let spare =
            self.stand_ins.iter_mut().zip(&needed).filter_map(|(it, needed)| it.seat.take_if(|_| !needed));
        gone.chain(spare).collect::<Vec<_>>().into_iter().try_for_each(|seat| match_.leave(seat))?;
        for client in self.clients.iter_mut().filter(|client| client.seat.is_none()) {
            client.seat = match_.join(human(&client.player))?.ok();
        }
        for (stand_in, _) in
            self.stand_ins.iter_mut().zip(needed).filter(|(it, needed)| *needed && it.seat.is_none())
        {
            stand_in.seat = match_.join(stand_in.participant.clone())?.ok();
        }
        Ok(())
    }

    fn browsers(&self) -> impl Iterator<Item = &Client> {
        self.clients.iter().filter(|client| !client.is_socket())
    }

    /// Each browser takes the first chair that is left on its side.
    fn needed_stand_ins(&self) -> Vec<bool> {
        let mut sides: Vec<_> = self.browsers().map(|client| &client.player.side).collect();
        let is_needed = |stand_in: &StandIn| {
            let taker = sides.iter().position(|side| **side == stand_in.participant.player.side);
            taker.map(|index| sides.remove(index)).is_none()
        };
        self.stand_ins.iter().map(is_needed).collect()
    }
}

pub fn human(player: &Player) -> Participant {
    Participant { player: player.clone(), driver: Driver::Human { keys: None } }
}
