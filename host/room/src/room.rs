//! Who is in the room, and what is on.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use anyhow::Result;
use cabinet_engine::System;
use cabinet_engine::matches::{Loader, SeatRequest};
use cabinet_engine::pacing::InputLatch;
use cabinet_engine::plugin::Plugin;
use cabinet_engine::state::standing::Team;
use cabinet_sdk::Player;
use tokio::sync::watch;

use crate::game_page::GamePage;
use crate::member::{Link, Member};
use crate::messages::{Farewell, Feed, MemberId, Message};
use crate::tally::Tally;
use crate::updates::Updates;

/// With a lobby, more may wait than can play.
const MOST_PEOPLE: usize = 64;
/// A browser that is further behind than this misses some sounds.
const KEPT_SOUNDS: usize = 16;

#[derive(Clone, Copy, Default)]
pub struct RoomSettings {
    /// Whether there is a screen that everybody can watch.
    pub has_screen: bool,
    /// How long a piece may go unsteered before it gives up its place.
    pub idle: Option<Duration>,
    /// For every match that a lobby starts.
    pub seed: Option<u64>,
    pub rounds: Option<u32>,
    /// Whether it is entered only by a link with its key.
    pub is_secret: bool,
    /// How long it stays open with no browser in it.
    pub closes_after: Option<Duration>,
    /// Whether a page's engine can run a game, if pages have one.
    pub runs_in_pages: Option<fn(&Plugin) -> bool>,
}

/// The way into a room, from any thread.
#[derive(Clone)]
pub struct Door {
    pub key: watch::Receiver<String>,
    pub game: watch::Receiver<Option<Arc<GamePage>>>,
    pub inbox: Sender<Message>,
}

impl Door {
    /// Whether its room is still there.
    pub fn is_open(&self) -> bool {
        self.key.has_changed().is_ok()
    }
}

pub struct Room {
    pub settings: RoomSettings,
    /// In the order in which they came. Those at the keyboard are not among them: they have chairs.
    pub members: Vec<Member>,
    /// The secret in the link for watching through the fog.
    pub watch_key: String,
    pub tally: Tally,
    pub(crate) system: &'static dyn System,
    pub(crate) loader: &'static dyn Loader,
    /// By this a page tells a new server on the same port from the old one.
    pub(crate) id: String,
    /// Seats that are nobody's in the room, and how many may sit in all.
    pub(crate) reserved_seats: usize,
    pub(crate) most_players: usize,
    pub(crate) spectators: Vec<Feed>,
    /// The latest effects, each with its number.
    pub(crate) sounds: VecDeque<(u64, String)>,
    pub(crate) inbox: Receiver<Message>,
    /// The one that ended a wait.
    pub(crate) first_message: Option<Message>,
    pub(crate) next_frame: Duration,
    /// How many browsers have ever joined.
    pub(crate) joins: usize,
    pub(crate) is_closed: bool,
    pub(crate) updates: Updates,
    /// When a browser was last there.
    visited: Duration,
    key: watch::Sender<String>,
    sender: Sender<Message>,
    game: watch::Sender<Option<Arc<GamePage>>>,
    host: Option<MemberId>,
    now: Duration,
    changes: u64,
}

impl Room {
    pub fn new(system: &'static dyn System, loader: &'static dyn Loader, settings: RoomSettings) -> Self {
        let (sender, inbox) = mpsc::channel();
        Self {
            settings,
            members: Vec::new(),
            watch_key: secret(system),
            tally: Tally::default(),
            system,
            loader,
            id: secret(system),
            reserved_seats: 0,
            most_players: MOST_PEOPLE,
            spectators: Vec::new(),
            sounds: VecDeque::new(),
            inbox,
            first_message: None,
            next_frame: Duration::ZERO,
            joins: 0,
            is_closed: false,
            updates: Updates::default(),
            visited: Duration::ZERO,
            key: watch::Sender::new(secret(system)),
            sender,
            game: watch::Sender::new(None),
            host: None,
            now: Duration::ZERO,
            changes: 0,
        }
    }

    pub fn door(&self) -> Door {
        Door { key: self.key.subscribe(), game: self.game.subscribe(), inbox: self.sender.clone() }
    }

    /// The one in its link, if that is secret.
    pub fn key(&self) -> Option<String> {
        self.settings.is_secret.then(|| self.key.borrow().clone())
    }

    /// The old link lets nobody in any more. Whoever is connected stays, and learns the new one.
    pub(crate) fn renew_key(&mut self) {
        self.key.send_replace(secret(self.system));
    }

    pub(crate) fn close_if_empty(&mut self) {
        self.visited = if self.is_watched() { self.now } else { self.visited };
        self.is_closed |= self.settings.closes_after.is_some_and(|limit| self.now - self.visited > limit);
    }

    /// Whether it has been told to stop.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub fn game(&self) -> Option<Arc<GamePage>> {
        self.game.borrow().clone()
    }

    /// Puts a game on. Whoever has a side or a team that it lacks is given another, and a mode deals out its own.
    pub fn offer(&mut self, page: GamePage) -> Result<()> {
        let is_other = self.game().is_none_or(|before| before.name != page.name);
        for index in 0..self.members.len() {
            let (earlier, chair) = (&self.members[..index], self.chair_after(&self.members[..index]));
            if !page.has_place_for(&self.members[index].player) || is_other && !page.chairs.is_empty() {
                let player =
                    page.player(SeatRequest::default(), &self.members[index].player.name, chair, earlier)?;
                self.members[index].player = player;
            }
        }
        for member in self.members.iter_mut().filter(|_| is_other) {
            (member.input, member.is_ready) = (InputLatch::default(), false);
        }
        self.game.send_replace(Some(Arc::new(page)));
        Ok(())
    }

    pub fn member(&self, id: MemberId) -> Option<&Member> {
        self.members.iter().find(|member| member.id == id)
    }

    /// The host's doing.
    pub fn send_out(&mut self, id: MemberId) {
        self.dismiss(|member| member.id == id, "The host has sent you out of the room.");
    }

    /// Puts somebody in a team, if the game has it.
    pub fn change_team(&mut self, id: MemberId, team: Team) {
        let game = self.game();
        if let Some(member) = self.members.iter_mut().find(|member| member.id == id) {
            let mut player = member.player.clone();
            (player.side, player.team) = (team.side, Some(team.number));
            if game.is_some_and(|game| game.has_place_for(&player)) {
                member.player = player;
                self.note_change();
            }
        }
    }

    /// With a lobby or a secret link, and no screen, it is the browser that has been here longest. One that comes back after
    /// another has taken over is a guest.
    pub(crate) fn host(&self) -> Option<MemberId> {
        let is_needed = !self.settings.has_screen
            && self.game().is_some_and(|game| game.has_lobby || self.settings.is_secret);
        let able = self.members.iter().filter(|it| is_needed && it.is_browser() && !it.is_gone());
        able.map(|member| member.id).min_by_key(|id| Some(*id) != self.host)
    }

    /// Whether any browser is connected.
    pub(crate) fn is_watched(&self) -> bool {
        !self.spectators.is_empty() || self.members.iter().any(|member| member.feed().is_some())
    }

    /// The time since it opened.
    pub(crate) fn now(&self) -> Duration {
        self.now
    }

    /// A browser that is found away has been so from now.
    pub(crate) fn pass_time(&mut self, elapsed: Duration) {
        self.now += elapsed;
        for member in self.members.iter_mut().filter(|member| member.is_browser()) {
            member.absence =
                member.is_away().then(|| member.absence.map_or(Duration::ZERO, |it| it + elapsed));
        }
        self.host = self.host();
    }

    /// Goes up whenever somebody comes, goes, returns or changes sides.
    pub(crate) fn changes(&self) -> u64 {
        self.changes
    }

    pub(crate) fn note_change(&mut self) {
        self.changes += 1;
    }

    pub(crate) fn add(&mut self, player: Player, link: Link) -> MemberId {
        self.note_change();
        self.members.push(Member::new(MemberId(self.changes), player, link, self.now));
        MemberId(self.changes)
    }

    pub(crate) fn dismiss(&mut self, is_going: impl Fn(&Member) -> bool, cause: &str) {
        for member in self.members.extract_if(.., |member| is_going(member)) {
            member.bid_farewell(Farewell::new("dismissed", cause));
            self.changes += 1;
        }
    }

    pub(crate) fn unready(&mut self) {
        self.members.iter_mut().for_each(|member| member.is_ready = false);
    }

    pub(crate) fn play_sound(&mut self, name: String) {
        self.sounds.push_back((self.sounds.back().map_or(1, |(latest, _)| latest + 1), name));
        self.sounds.drain(..self.sounds.len().saturating_sub(KEPT_SOUNDS));
    }

    fn chair_after(&self, earlier: &[Member]) -> usize {
        self.reserved_seats + earlier.iter().filter(|member| !member.is_gone()).count()
    }

    /// The player that a newcomer would be. With no side given, they take that of the next chair.
    pub(crate) fn newcomer(&self, name: &str, side: Option<String>, team: Option<u8>) -> Result<Player> {
        let request = SeatRequest { side, team, ..SeatRequest::default() };
        let chair = self.chair_after(&self.members);
        self.game().map_or(Ok(Player::named(name)), |game| game.player(request, name, chair, &self.members))
    }
}

/// Something that can't be guessed.
pub(crate) fn secret(system: &dyn System) -> String {
    format!("{:016x}{:016x}", system.random_bits(), system.random_bits())
}
