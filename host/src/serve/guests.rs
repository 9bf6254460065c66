//! The people at a server, and where they and the bots sit.

use std::net::IpAddr;
use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use cabinet_sdk::{Buttons, Player, Seat};

use super::hall::Feed;
use crate::matches::{Driver, Entrant, Plan, SeatRequest};

pub struct Guest {
    pub player: Player,
    /// With none, the guest waits for the next round.
    pub seat: Option<Seat>,
    pub link: Link,
    pub held: Buttons,
    /// Pressed since the last tick, so that a quick tap isn't lost.
    pub tapped: Buttons,
    pub last_steered: Instant,
}

pub enum Link {
    /// The player's name is the client's id, and obeys only this address.
    Socket(IpAddr),
    Browser {
        token: String,
        feed: Feed,
    },
}

impl Guest {
    pub fn new(player: Player, seat: Option<Seat>, link: Link) -> Self {
        Self { player, seat, link, held: Buttons::NONE, tapped: Buttons::NONE, last_steered: Instant::now() }
    }

    pub fn has_token(&self, wanted: &str) -> bool {
        matches!(&self.link, Link::Browser { token, .. } if token == wanted)
    }

    pub fn is_socket(&self) -> bool {
        matches!(self.link, Link::Socket(_))
    }

    /// The way to a browser that is connected.
    pub fn feed(&self) -> Option<&Feed> {
        match &self.link {
            Link::Browser { feed, .. } if !feed.is_closed() => Some(feed),
            _ => None,
        }
    }

    /// What the next tick sees, which uses up the taps.
    pub fn take_buttons(&mut self, one_shot: Buttons) -> Buttons {
        if self.feed().is_none() {
            self.held = Buttons::NONE;
        }
        (self.held & !one_shot) | std::mem::take(&mut self.tapped)
    }
}

/// A bot, and the seat that it has now.
type Regular = (Entrant, Option<Seat>);

pub struct Roster {
    /// The bots that were asked for, which always play.
    bots: Vec<Regular>,
    /// The default table. Each guest takes one of its chairs.
    stand_ins: Vec<Regular>,
    pub guests: Vec<Guest>,
}

impl Roster {
    pub fn new(plan: &Plan, with_stand_ins: bool) -> Result<Self> {
        let mut stand_ins = Vec::new();
        for chair in SeatRequest::default_table(&plan.plugin)
            .iter()
            .filter(|chair| with_stand_ins && !chair.is_human())
        {
            chair.seat(&plan.plugin, Path::new(""), &mut stand_ins)?;
        }
        let bots = plan.bots().map(|(seat, _)| (plan.entrants[seat.index()].clone(), Some(seat))).collect();
        Ok(Self {
            bots,
            stand_ins: stand_ins.into_iter().map(|entrant| (entrant, None)).collect(),
            guests: Vec::new(),
        })
    }

    /// Those who give their seat up to nobody.
    pub fn committed(&self) -> usize {
        self.bots.len() + self.guests.len()
    }

    /// Who would play a round that started now, in the order of their seats.
    pub fn players(&self) -> Vec<Player> {
        let stand_ins =
            self.stand_ins.iter().zip(self.needed_stand_ins()).filter(|(_, is_needed)| *is_needed);
        let (bots, guests) =
            (self.bots.iter().map(|(bot, _)| &bot.player), self.browsers().map(|guest| &guest.player));
        bots.chain(guests).chain(stand_ins.map(|((bot, _), _)| &bot.player)).cloned().collect()
    }

    /// Gives out the seats for a new round. Each entrant comes with the seat that it had before.
    pub fn seat_everyone(&mut self) -> Vec<(Entrant, Option<Seat>)> {
        let (needed, mut lineup) = (self.needed_stand_ins(), Vec::new());
        let mut seat = |entrant: Entrant, seat: &mut Option<Seat>| {
            lineup.push((entrant, seat.replace(Seat::from_index(lineup.len()))))
        };
        self.bots.iter_mut().for_each(|(bot, place)| seat(bot.clone(), place));
        for guest in &mut self.guests {
            seat(
                Entrant { player: guest.player.clone(), driver: Driver::Human { keys: None } },
                &mut guest.seat,
            );
        }
        for ((bot, place), is_needed) in self.stand_ins.iter_mut().zip(needed) {
            if is_needed { seat(bot.clone(), place) } else { *place = None }
        }
        lineup
    }

    fn browsers(&self) -> impl Iterator<Item = &Guest> {
        self.guests.iter().filter(|guest| !guest.is_socket())
    }

    fn needed_stand_ins(&self) -> Vec<bool> {
        let mut needed = vec![true; self.stand_ins.len()];
        for guest in self.browsers() {
            let mut chairs = self.stand_ins.iter().zip(&mut needed);
            if let Some((_, is_needed)) =
                chairs.find(|((bot, _), is_needed)| **is_needed && bot.player.side == guest.player.side)
            {
                *is_needed = false;
            }
        }
        needed
    }
}
