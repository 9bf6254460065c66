//! Browsers arriving, returning and steering.

use std::ops::Range;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use cabinet_engine::pacing::InputLatch;
use cabinet_engine::state::standing::Team;
use cabinet_sdk::Player;
use unicode_width::UnicodeWidthChar;

use crate::member::{GRACE, Link, Member};
use crate::messages::{Arrival, Farewell, Feed, HandOver, Hello, Request};
use crate::room::{Room, secret};

/// How long a place at a full table is kept.
const RESERVATION: Duration = Duration::from_secs(20);
/// Of more hand-overs than this, only those between namesakes are offered.
const MOST_OFFERS: usize = 6;

impl Room {
    /// Each browser that is away, with each that has come since and may be the same person. The latest to go is first.
    pub fn possible_hand_overs(&self) -> Vec<HandOver> {
        let mut found = Vec::new();
        let mut members = Vec::from_iter(self.members.iter().enumerate());
        members.sort_by_key(|(_, member)| member.absence);
        for (index, from) in members {
            let Some(absence) = from.absence.filter(|_| from.is_away()) else { continue };
            // It takes a while to notice that a network has failed.
            let is_new = |to: &&Member| to.feed().is_some() && self.now() - to.joined < absence + GRACE;
            let later = self.members[index..].iter().filter(is_new);
            found.extend(later.map(|to| (from, to)));
        }
        // A namesake is given a number.
        let is_namesake = |(from, to): &(&Member, &Member)| {
            to.player.name.to_lowercase().starts_with(&from.player.name.to_lowercase())
        };
        if found.len() > MOST_OFFERS {
            found.retain(is_namesake);
        }
        found.into_iter().map(|(from, to)| HandOver { from: from.id, to: to.id }).collect()
    }

    /// The newcomer's browser takes the old place, with its name, seat and wins. The old token is then void.
    pub fn hand_over(&mut self, hand_over: HandOver) {
        let index_of = |id| self.members.iter().position(|member| member.id == id);
        if let (Some(from), Some(to)) = (index_of(hand_over.from), index_of(hand_over.to))
            && self.possible_hand_overs().contains(&hand_over)
        {
            let newcomer = self.members.remove(to);
            self.reconnect(from, newcomer.link);
            (self.members[from].wants_pictures, self.members[from].wants_updates) =
                (newcomer.wants_pictures, newcomer.wants_updates);
        }
    }

    /// Answers a browser's first message. `admit` sees the room with a newcomer in it, and may refuse them.
    pub(crate) fn greet(
        &mut self,
        Arrival { hello, feed, reply }: Arrival,
        admit: impl FnOnce(&Self) -> Result<()>,
    ) {
        // A browser that has gone by now is simply away.
        let _ = reply.send(self.let_in(hello, feed, admit));
    }

    /// Does what a member's browser asks. What the host asks of the lobby or the match is handed on.
    /// `ticks` are those that the round has played, up to the furthest that a button may be planned for.
    pub(crate) fn take_request(
        &mut self,
        token: &str,
        request: Request,
        ticks: Option<Range<u64>>,
    ) -> Option<Request> {
        let (game, host, now) = (self.game()?, self.host(), self.now());
        let member = self.members.iter_mut().find(|member| member.has_token(token))?;
        let id = member.id;
        match request {
            Request::Hold { buttons, tick } => {
                let held = buttons.iter().filter_map(|name| game.plugin.info.button(name)).collect();
                match tick.zip(ticks) {
                    Some((tick, ticks)) => member.input.plan(held, ticks.start, tick.min(ticks.end)),
                    None => member.input.hold(held),
                }
                member.last_steered = now;
                // They have found another way to play.
                member.unplugged.take_if(|_| !buttons.is_empty());
            }
            Request::Seen | Request::Ping { .. } => {}
            Request::Updates { wanted } => member.wants_updates = wanted,
            Request::Leave => self.dismiss(|member| member.id == id, "You have left."),
            Request::Ready { ready } => member.is_ready = ready,
            Request::Side { side, team } => self.change_team(id, Team { side, number: team }),
            Request::Pictures { wanted } => member.wants_pictures = wanted,
            Request::Pad { plugged } => member.unplugged = (!plugged).then_some(now),
            _ if host != Some(id) => {}
            Request::Dismiss { id } => self.send_out(id),
            Request::HandOver(hand_over) => self.hand_over(hand_over),
            Request::RenewLink => self.renew_key(),
            // With no lobby to go back to, it would end the room.
            Request::End if !game.has_lobby => {}
            Request::Choose(_) | Request::End => return Some(request),
        }
        None
    }

    fn let_in(
        &mut self,
        hello: Hello,
        feed: Feed,
        admit: impl FnOnce(&Self) -> Result<()>,
    ) -> Result<Option<String>> {
        match hello {
            Hello::Watch { key } => {
                ensure!(key == self.watch_key, "This is not the link that the server printed.");
                self.spectators.push(feed);
                Ok(None)
            }
            Hello::Resume { token, if_away } => {
                let Some(index) = self.members.iter().position(|member| member.has_token(&token)) else {
                    bail!(Farewell::new("unknown", "Your place is gone. Join again."))
                };
                if if_away && !self.members[index].is_away() {
                    bail!(Farewell::new("elsewhere", "You are playing in another window."))
                }
                self.reconnect(index, Link::Browser { token: token.clone(), feed });
                Ok(Some(token))
            }
            Hello::Join { name, side, team } => {
                let (name, usual) = (name.trim(), format!("Player {}", self.reserved_seats + self.joins + 1));
                ensure!(name.is_empty() || name.chars().any(is_visible), "That name can't be seen.");
                let player = self.newcomer(if name.is_empty() { &usual } else { name }, side, team)?;
                self.enrol(player, feed, admit).map(Some)
            }
        }
    }

    fn reconnect(&mut self, index: usize, link: Link) {
        let (now, member) = (self.now(), &mut self.members[index]);
        member.bid_farewell(Farewell::new("elsewhere", "You are now playing in another window."));
        (member.link, member.input, member.last_steered) = (link, InputLatch::default(), now);
        (member.unplugged, member.absence, member.wants_updates) = (None, None, false);
        self.note_change();
    }

    fn enrol(
        &mut self,
        mut player: Player,
        feed: Feed,
        admit: impl FnOnce(&Self) -> Result<()>,
    ) -> Result<String> {
        self.make_room();
        ensure!(!self.is_full(), "The table is full, with {} players.", self.most_players);
        let is_taken = |name: &str| self.members.iter().find(|member| member.player.name == name);
        ensure!(!is_taken(&player.name).is_some_and(Member::is_socket), "That name is taken.");
        let mut numbered = (2..).map(|number| format!("{} {number}", player.name));
        if is_taken(&player.name).is_some() {
            player.name = numbered.find(|name| is_taken(name).is_none()).unwrap_or_default();
        }
        let token = secret(self.system);
        self.add(player, Link::Browser { token: token.clone(), feed });
        admit(self).inspect_err(|_| drop(self.members.pop()))?;
        self.joins += 1;
        Ok(token)
    }

    fn is_full(&self) -> bool {
        self.reserved_seats + self.members.len() >= self.most_players
    }

    /// In a full room, whoever has been away longest gives way, once their reservation is over.
    fn make_room(&mut self) {
        let gone = self.members.iter().filter(|member| self.is_full() && member.absence >= Some(RESERVATION));
        let longest = gone.max_by_key(|member| member.absence).map(|member| member.id);
        self.dismiss(|member| Some(member.id) == longest, "");
    }
}

fn is_visible(letter: char) -> bool {
    const BLANK_BRAILLE: char = '\u{2800}';
    letter.width() > Some(0) && !letter.is_whitespace() && letter != BLANK_BRAILLE
}
