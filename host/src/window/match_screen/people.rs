//! What the window shows the people in a match: whose eyes it looks through, and who is who.

use anyhow::Result;
use cabinet_engine::matches::Phase;
use cabinet_sdk::{Buttons, Seat};

use super::MatchScreen;
use crate::window::countdown::{Cap, Tag};
use crate::window::keys;
use cabinet_room::{Link, Member};

impl MatchScreen {
    /// The inspected bot, else those who play at this screen. With none of them left, all is shown,
    /// unless fog still hides things from people on phones: then no more than they all may know.
    pub(super) fn eyes(&self) -> Result<Option<Vec<Seat>>> {
        if let Some(seat) = self.inspected {
            return Ok(Some(vec![seat]));
        }
        let (session, state, room) = (&self.session, self.match_().state(), self.app.room());
        let is_playing = |seat: &Seat| {
            self.match_().phase() == Phase::Playing
                && state.round().and_then(|it| it.is_alive(*seat)).unwrap_or(false)
        };
        let seats_of = |is_local| {
            room.members
                .iter()
                .filter(move |it| it.is_pad() == is_local)
                .filter_map(|it| session.seating.seat_of(it.id))
        };
        let local: Vec<_> = self
            .keyboard
            .humans
            .iter()
            .map(|(seat, _)| *seat)
            .chain(seats_of(true))
            .filter(is_playing)
            .collect();
        if !local.is_empty() || !session.has_fog() {
            return Ok(Some(local));
        }
        let remote: Vec<_> = seats_of(false).filter(is_playing).collect();
        let players =
            remote.iter().map(|seat| Ok(&state.seats().get(*seat)?.player)).collect::<Result<Vec<_>>>()?;
        Ok(players.windows(2).all(|pair| pair[0].is_team_mate(pair[1])).then_some(remote))
    }

    pub(super) fn tags(&self) -> Vec<Tag> {
        let (info, room) = (&self.match_().plan().plugin.info, self.app.room());
        let cap = |key: &str, button: Buttons, is_down| Cap {
            key: key.to_owned(),
            button: info.button_names(button).concat(),
            is_down,
        };
        let member_tag = |member: &Member| {
            let seat = self.session.seating.seat_of(member.id)?;
            let Link::Pad { down, .. } = &member.link else {
                return (!self.session.has_fog()).then_some(Tag { seat, caps: Vec::new() });
            };
            let first =
                |index| self.controls.pad.buttons_for(index).next().map(|pad| (pad, Buttons::nth(index)));
            let caps = (0..info.buttons.len())
                .filter_map(first)
                .map(|(pad, button)| cap(pad.symbol(), button, down.contains(&pad)));
            Some(Tag { seat, caps: caps.collect() })
        };
        let mut tags: Vec<_> = room.members.iter().filter_map(member_tag).collect();
        for (seat, set) in &self.keyboard.humans {
            let caps = set
                .iter()
                .filter_map(|&(key, button)| Some(cap(keys::name(key)?, button, self.keyboard.is_down(key))));
            if tags.iter().all(|tag| tag.seat != *seat) {
                tags.push(Tag { seat: *seat, caps: caps.collect() });
            }
        }
        tags
    }
}
