//! Who is in the room, and what is on.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use cabinet_engine::matches::{Match, SeatRequest};
use cabinet_engine::pacing::InputLatch;
use cabinet_engine::state::standing::Team;
use cabinet_sdk::Player;
use tokio::sync::watch;

use super::game_page::GamePage;
use super::member::{Link, Member, MemberId, secret};
use super::messages::{Farewell, Feed};
use super::standings::Standings;

/// In a party, more may wait than can play.
const MOST_PEOPLE: usize = 64;
/// A browser that is further behind than this misses some sounds.
const KEPT_SOUNDS: usize = 16;

pub struct Room {
    /// In the order in which they came. Those at the keyboard are not among them: they have chairs.
    pub members: Vec<Member>,
    /// Whether there is a screen that everybody can watch.
    pub has_screen: bool,
    /// Seats that are nobody's in the room, and how many may sit in all.
    pub reserved_seats: usize,
    pub most_players: usize,
    /// The secret in the link for watching through the fog.
    pub watch_key: String,
    /// Matches won, by name.
    pub tally: BTreeMap<String, u32>,
    /// Those of the last match, until the next begins.
    pub standings: Option<Standings>,
    pub(super) spectators: Vec<Feed>,
    pub(super) game: watch::Sender<Option<Arc<GamePage>>>,
    /// The latest effects, each with its number.
    pub(super) sounds: VecDeque<(u64, String)>,
    pub(super) next_frame: Instant,
    /// How many browsers have ever joined.
    pub(super) joins: usize,
    changes: u64,
    matches: u32,
}

impl Default for Room {
    fn default() -> Self {
        Self {
            members: Vec::new(),
            has_screen: false,
            reserved_seats: 0,
            most_players: MOST_PEOPLE,
            watch_key: secret(),
            tally: BTreeMap::new(),
            standings: None,
            spectators: Vec::new(),
            game: watch::Sender::new(None),
            sounds: VecDeque::new(),
            next_frame: Instant::now(),
            joins: 0,
            changes: 0,
            matches: 0,
        }
    }
}

impl Room {
    pub fn game(&self) -> Option<Arc<GamePage>> {
        self.game.borrow().clone()
    }

    /// For the server's routes.
    pub fn follow_game(&self) -> watch::Receiver<Option<Arc<GamePage>>> {
        self.game.subscribe()
    }

    /// Puts a game on. Whoever has a side or a team that it lacks is given another.
    pub fn offer(&mut self, page: GamePage) -> Result<()> {
        let is_other = self.game().is_none_or(|before| before.plugin.info.name != page.plugin.info.name);
        for index in 0..self.members.len() {
            let (earlier, chair) = (&self.members[..index], self.reserved_seats + index);
            if !page.has_place_for(&self.members[index].player) {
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

    /// Goes up whenever somebody comes, goes, returns or changes sides.
    pub fn changes(&self) -> u64 {
        self.changes
    }

    pub fn member(&self, id: MemberId) -> Option<&Member> {
        self.members.iter().find(|member| member.id == id)
    }

    pub fn add(&mut self, player: Player, link: Link) -> MemberId {
        self.note_change();
        self.members.push(Member::new(MemberId(self.changes), player, link));
        MemberId(self.changes)
    }

    pub fn dismiss(&mut self, is_going: impl Fn(&Member) -> bool, cause: &str) {
        for member in self.members.extract_if(.., |member| is_going(member)) {
            member.bid_farewell(Farewell::new("dismissed", cause));
            self.changes += 1;
        }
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

    /// With no screen, the browser that has been here longest chooses the game.
    pub fn host(&self) -> Option<MemberId> {
        self.members.iter().find(|member| !self.has_screen && member.feed().is_some()).map(|member| member.id)
    }

    /// Whether any browser is connected.
    pub fn is_watched(&self) -> bool {
        !self.spectators.is_empty() || self.members.iter().any(|member| member.feed().is_some())
    }

    /// Counts a match that has ended.
    pub fn record(&mut self, match_: &Match) -> Result<()> {
        self.matches += 1;
        self.standings = Some(Standings::count(self.matches, match_.state(), &mut self.tally)?);
        self.members.iter_mut().for_each(|member| member.is_ready = false);
        Ok(())
    }

    pub(super) fn note_change(&mut self) {
        self.changes += 1;
    }

    pub(super) fn play_sound(&mut self, name: String) {
        self.sounds.push_back((self.sounds.back().map_or(1, |(latest, _)| latest + 1), name));
        self.sounds.drain(..self.sounds.len().saturating_sub(KEPT_SOUNDS));
    }

    /// The player that a newcomer would be. With no side given, they take that of the next chair.
    pub(super) fn newcomer(&self, name: &str, side: Option<String>, team: Option<u8>) -> Result<Player> {
        let request = SeatRequest { side, team, ..SeatRequest::default() };
        let chair = self.reserved_seats + self.members.len();
        self.game().map_or(Ok(Player::named(name)), |game| game.player(request, name, chair, &self.members))
    }
}
