//! Browsers arriving, returning and steering.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use cabinet_engine::pacing::InputLatch;
use cabinet_engine::state::standing::Team;
use cabinet_sdk::Player;
use unicode_width::UnicodeWidthChar;

use super::member::{Link, Member, secret};
use super::messages::{Arrival, Choice, Farewell, Feed, Hello, Request};
use super::state::Room;

/// Time enough to reload a page.
const GRACE: Duration = Duration::from_secs(20);

impl Room {
    /// Answers a browser's first message. `admit` sees the room with a newcomer in it, and may refuse them.
    pub fn greet(&mut self, arrival: Arrival, admit: impl FnOnce(&Self) -> Result<()>) {
        let Arrival { hello, address, feed, reply } = arrival;
        // A browser that has gone by now is simply away.
        let _ = reply.send(self.let_in(hello, address, feed, admit));
    }

    /// Does what a member's browser asks. A choice of the host's is handed on.
    pub fn take_request(&mut self, token: &str, request: Request) -> Option<Choice> {
        let (game, index) = (self.game()?, self.members.iter().position(|member| member.has_token(token))?);
        let member = &mut self.members[index];
        let id = member.id;
        match request {
            Request::Hold { buttons } => {
                member.input.hold(buttons.iter().filter_map(|name| game.plugin.info.button(name)).collect());
                member.last_steered = Instant::now();
                // They have found another way to play.
                member.unplugged.take_if(|_| !buttons.is_empty());
            }
            Request::Seen => {}
            Request::Leave => self.dismiss(|member| member.id == id, "You have left."),
            Request::Ready { ready } => member.is_ready = ready,
            Request::Side { side, team } => self.change_team(id, Team { side, number: team }),
            Request::Pictures { wanted } => member.wants_pictures = wanted,
            Request::Pad { plugged } => member.unplugged = (!plugged).then(Instant::now),
            Request::Choose(choice) => return Some(choice).filter(|_| self.host() == Some(id)),
        }
        None
    }

    fn let_in(
        &mut self,
        hello: Hello,
        address: IpAddr,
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
                match self.members.iter().position(|member| member.has_token(&token)) {
                    Some(index) if if_away && !self.members[index].is_away() => {
                        bail!(Farewell::new("elsewhere", "You are playing in another window."))
                    }
                    Some(index) => Ok(Some(self.reconnect(index, token, address, feed))),
                    None => bail!(Farewell::new("unknown", "Your place is gone. Join again.")),
                }
            }
            Hello::Join { name, side, team } => {
                ensure!(name.trim().is_empty() || name.chars().any(is_visible), "That name can't be seen.");
                let usual = format!("Player {}", self.reserved_seats + self.joins + 1);
                let player = self.newcomer(
                    Some(name.trim()).filter(|it| !it.is_empty()).unwrap_or(&usual),
                    side,
                    team,
                )?;
                // A browser that keeps nothing is still known by its name and its address.
                let is_back = |member: &Member| {
                    let is_same_device =
                        matches!(member.link, Link::Browser { address: own, .. } if own == address);
                    member.is_away() && is_same_device && member.player.name == player.name
                };
                match self.members.iter().position(is_back) {
                    Some(index) => Ok(Some(self.reconnect(index, secret(), address, feed))),
                    None => self.enrol(player, address, feed, admit).map(Some),
                }
            }
        }
    }

    fn reconnect(&mut self, index: usize, token: String, address: IpAddr, feed: Feed) -> String {
        let member = &mut self.members[index];
        member.bid_farewell(Farewell::new("elsewhere", "You are now playing in another window."));
        member.link = Link::Browser { token: token.clone(), address, feed };
        (member.input, member.unplugged) = (InputLatch::default(), None);
        self.note_change();
        token
    }

    fn enrol(
        &mut self,
        mut player: Player,
        address: IpAddr,
        feed: Feed,
        admit: impl FnOnce(&Self) -> Result<()>,
    ) -> Result<String> {
        self.make_room();
        ensure!(!self.is_full(), "The table is full, with {} players.", self.most_players);
        let is_taken = |name: &str| self.members.iter().find(|member| member.player.name == name);
        ensure!(!is_taken(&player.name).is_some_and(Member::is_socket), "That name is taken.");
        // The tally goes by name.
        let mut numbered = (2..).map(|number| format!("{} {number}", player.name));
        if is_taken(&player.name).is_some() {
            player.name = numbered.find(|name| is_taken(name).is_none()).unwrap_or_default();
        }
        let token = secret();
        self.add(player, Link::Browser { token: token.clone(), address, feed });
        admit(self).inspect_err(|_| drop(self.members.pop()))?;
        self.joins += 1;
        Ok(token)
    }

    fn is_full(&self) -> bool {
        self.reserved_seats + self.members.len() >= self.most_players
    }

    /// In a full room, somebody who has been away for a while gives way.
    fn make_room(&mut self) {
        let gone =
            self.members.iter().filter(|member| member.is_away() && member.last_steered.elapsed() > GRACE);
        let longest =
            gone.min_by_key(|member| member.last_steered).map(|member| member.id).filter(|_| self.is_full());
        self.dismiss(|member| Some(member.id) == longest, "");
    }
}

fn is_visible(letter: char) -> bool {
    const BLANK_BRAILLE: char = '\u{2800}';
    letter.width() > Some(0) && !letter.is_whitespace() && letter != BLANK_BRAILLE
}
