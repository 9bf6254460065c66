//! Who sits where. A player keeps their seat for as long as they stay in the match.
//!
//! Replays store these types, so their encoded names never change.

use anyhow::{Context, Result, bail, ensure};
use cabinet_sdk::{Places, Player, Seat, Status};
use serde::{Deserialize, Serialize};

use super::points::Points;

/// Tells apart the players who have had one seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PlayerId(usize);

/// Somebody who has a seat, or had one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeatState {
    /// The same again for a player who comes back under the same name, side and team.
    pub id: PlayerId,
    /// Their seat, or the last that they had.
    pub seat: Seat,
    /// What the game knows of them, with the side and team that they play for now.
    pub player: Player,
    /// The same as they sat down, and as they start each round.
    pub entered: Player,
    /// Their points since they sat down.
    pub score: Points,
    /// The seat is then free to be given out again.
    pub has_left: bool,
    /// Whether they came first in the latest round that was played to its end.
    pub won_last_round: bool,
    /// For a piece that a mod has had be born: the player that it descends from, who gets its points,
    /// its place and its faults. It is no player itself, and goes with the round.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub founder: Option<Seat>,
    /// The score and the last win, as the round found them.
    #[serde(default)]
    at_checkpoint: (Points, bool),
}

/// A match's seats.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Seats {
    /// By seat. One who has left stays here until the seat is given out again.
    latest: Vec<SeatState>,
    former: Vec<SeatState>,
    ids: usize,
}

impl Seats {
    /// The players who are seated now.
    pub fn iter(&self) -> impl Iterator<Item = &SeatState> + Clone {
        self.latest.iter().filter(|seated| !seated.has_left && seated.founder.is_none())
    }

    /// The pieces on another side than this seat's, or in a game with no sides, in another team or none.
    pub fn rivals_of(&self, seat: Seat) -> impl Iterator<Item = Seat> {
        let is_rival = move |other: &&SeatState| match self.latest.get(seat.index()).map(|own| &own.player) {
            Some(own) if own.side.is_some() => own.side != other.player.side,
            own => other.seat != seat && own.is_some_and(|own| !own.is_team_mate(&other.player)),
        };
        self.latest.iter().filter(|other| !other.has_left).filter(is_rival).map(|other| other.seat)
    }

    /// The player that a seat's piece plays for: its own, unless it was born.
    pub fn founder_of(&self, seat: Seat) -> Seat {
        self.latest.get(seat.index()).and_then(|seated| seated.founder).unwrap_or(seat)
    }

    /// Whoever had each seat last, as far as the last player.
    pub fn up_to_last_player(&self) -> &[SeatState] {
        &self.latest[..self.latest.iter().rposition(|it| it.founder.is_none()).map_or(0, |last| last + 1)]
    }

    /// Whether anybody is in this seat now.
    pub fn is_taken(&self, seat: Seat) -> bool {
        self.latest.get(seat.index()).is_some_and(|seated| !seated.has_left)
    }

    /// Whoever is in this seat now.
    pub fn get(&self, seat: Seat) -> Result<&SeatState> {
        self.latest(seat).and_then(|seated| {
            ensure!(!seated.has_left, "there is no seat {seat}");
            Ok(seated)
        })
    }

    /// Whoever had this seat last. An event may name one who has left, whose trail or bomb is still there.
    pub fn latest(&self, seat: Seat) -> Result<&SeatState> {
        self.latest.get(seat.index()).with_context(|| format!("there is no seat {seat}"))
    }

    /// Whoever had each seat last, by seat.
    pub fn by_seat(&self) -> &[SeatState] {
        &self.latest
    }

    /// Those whose seat has gone to somebody else, or is no more.
    pub fn former(&self) -> &[SeatState] {
        &self.former
    }

    /// The seat that this player left, if it is still free, or else the first that is.
    pub fn free_seat_for(&self, player: &Player) -> Seat {
        let mut free = self.latest.iter().filter(|seated| seated.has_left);
        let own = free.clone().find(|seated| seated.entered == *player);
        own.or(free.next()).map_or(Seat::from_index(self.latest.len()), |seated| seated.seat)
    }

    /// A game that doesn't mind who leaves may have given an empty seat a place. The others move up.
    /// A player has the best place of all their descendants.
    pub fn without_the_absent(&self, mut places: Places) -> Places {
        for (seated, founder) in self.latest.iter().filter_map(|it| Some((it, it.founder?))) {
            let own =
                places.0.get_mut(seated.seat.index()).and_then(Option::take).filter(|_| !seated.has_left);
            if let Some((own, Some(place))) = own.zip(places.0.get_mut(founder.index())) {
                *place = own.min(*place);
            }
        }
        let has_winner = places.0.contains(&Some(1));
        let absent = self.latest.iter().filter(|seated| seated.has_left);
        let dropped = absent.filter_map(|seated| places.0.get_mut(seated.seat.index())?.take()).count();
        if dropped > 0 && has_winner { ranked(&places.0) } else { places }
    }

    pub(super) fn is_free(&self, seat: Seat) -> bool {
        self.latest.get(seat.index()).map_or(seat.index() == self.latest.len(), |it| it.has_left)
    }

    pub(super) fn join(&mut self, seat: Seat, player: &Player) {
        self.former.extend(self.latest.get(seat.index()).filter(|it| it.founder.is_none()).cloned());
        let newcomer = self.newcomer(seat, player);
        match self.latest.get_mut(seat.index()) {
            Some(seated) => *seated = newcomer,
            None => self.latest.push(newcomer),
        }
    }

    pub(super) fn note_birth(&mut self, seat: Seat, parent: Seat) {
        self.latest[seat.index()].founder = Some(self.founder_of(parent));
    }

    /// A seat that is before a player's stays, empty.
    pub(super) fn drop_the_born(&mut self) {
        self.latest.truncate(self.up_to_last_player().len());
        self.latest.iter_mut().for_each(|seated| seated.has_left |= seated.founder.is_some());
    }

    pub(super) fn leave(&mut self, seat: Seat) {
        self.latest[seat.index()].has_left = true;
    }

    pub(super) fn follow_sides(&mut self, status: impl Fn(Seat) -> Result<Status>) -> Result<()> {
        for SeatState { seat, player, .. } in self.latest.iter_mut().filter(|seated| !seated.has_left) {
            if let Status { side: side @ Some(_), team, .. } = status(*seat)? {
                (player.side, player.team) = (side, team.or(player.team));
            }
        }
        Ok(())
    }

    pub(super) fn restore_sides(&mut self) {
        self.everyone().for_each(|seated| seated.player.clone_from(&seated.entered));
    }

    pub(super) fn add_points(&mut self, seat: Seat, points: Points) -> Result<()> {
        let seat = self.founder_of(seat);
        let total = self.latest(seat)?.score.0 + points.0;
        ensure!(total.abs() <= Points::MOST, "a score must stay within {:e} of 0", Points::MOST);
        self.latest[seat.index()].score = Points(total);
        Ok(())
    }

    /// Turns any order of the seated players into places: 1, 1, 3.
    pub(super) fn rank(&self, order: &Places) -> Result<Places> {
        if let Some(SeatState { seat, .. }) =
            self.iter().find(|it| order.0.get(it.seat.index()).copied().flatten().is_none())
        {
            bail!(
                "end_round needs one place for each of the {} seats, and seat {seat} has none",
                self.iter().count()
            );
        }
        let is_too_long = order.0.iter().skip(self.latest.len()).any(Option::is_some);
        ensure!(!is_too_long, "end_round needs one place for each of the {} seats", self.iter().count());
        let place = |seated: &SeatState| {
            order.0.get(seated.seat.index())?.filter(|_| !seated.has_left && seated.founder.is_none())
        };
        Ok(ranked(&self.latest.iter().map(place).collect::<Vec<_>>()))
    }

    pub(super) fn note_winners(&mut self, winners: &[Seat]) {
        self.latest.iter_mut().for_each(|seated| seated.won_last_round = winners.contains(&seated.seat));
    }

    pub(super) fn checkpoint(&mut self) {
        self.everyone().for_each(|seated| seated.at_checkpoint = (seated.score, seated.won_last_round));
    }

    pub(super) fn roll_back(&mut self) {
        self.everyone().for_each(|seated| (seated.score, seated.won_last_round) = seated.at_checkpoint);
    }

    /// As a round starts: everyone is on the side that they sat down on, and the last seat is taken.
    pub(super) fn for_next_round(&self) -> Self {
        let (mut next, end) = (self.clone(), self.iter().last().map_or(0, |last| last.seat.index() + 1));
        next.restore_sides();
        next.former.extend(next.latest.drain(end..).filter(|it| it.founder.is_none()));
        next
    }

    /// The players by seat, as a game is given them.
    pub(super) fn lineup(&self) -> Vec<Player> {
        // A side or a team that the game sees come and go has lost. Where that would decide the
        // round, an empty seat is made in one that is there.
        let first = self.iter().next().map(|first| &first.entered);
        let is_one_team = first.is_some_and(|first| self.iter().all(|it| it.entered.is_team_mate(first)));
        let player = |SeatState { entered, has_left, .. }: &SeatState| {
            let is_side_there = self.iter().any(|it| it.entered.side == entered.side);
            first.filter(|_| *has_left && (is_one_team || !is_side_there)).unwrap_or(entered).clone()
        };
        self.latest.iter().map(player).collect()
    }

    /// Whether everyone is in the place of their seat, as those of a damaged replay may not be.
    pub(super) fn are_in_order(&self) -> bool {
        Seat::all()
            .zip(&self.latest)
            .all(|(seat, it)| it.seat == seat && self.latest(self.founder_of(seat)).is_ok())
    }

    /// Replays of formats 1 and 2 tell of those who came and went between rounds only by their names.
    pub(super) fn infer_from(&mut self, players: &[Player], scores: &[Points], empty: &[Seat]) {
        self.restore_sides();
        let mut kept: Vec<Option<SeatState>> = vec![None; players.len()];
        for seated in std::mem::take(&mut self.latest) {
            let index = seated.seat.index();
            match players.get(index) {
                Some(player) if *player == seated.player || empty.contains(&seated.seat) => {
                    kept[index] = Some(seated)
                }
                _ => self.former.push(SeatState { has_left: true, ..seated }),
            }
        }
        for (seat, (kept, player)) in Seat::all().zip(kept.into_iter().zip(players)) {
            let seated = kept.unwrap_or_else(|| self.newcomer(seat, player));
            let score = scores.get(seat.index()).copied().unwrap_or_default();
            self.latest.push(SeatState { score, has_left: empty.contains(&seat), ..seated });
        }
    }

    fn newcomer(&mut self, seat: Seat, player: &Player) -> SeatState {
        let id = match self.former.iter().rposition(|former| former.entered == *player) {
            Some(index) => self.former.remove(index).id,
            None => {
                self.ids += 1;
                PlayerId(self.ids)
            }
        };
        let (score, at_checkpoint, has_left, won_last_round, founder) = Default::default();
        let (player, entered) = (player.clone(), player.clone());
        SeatState { id, seat, player, entered, score, has_left, won_last_round, founder, at_checkpoint }
    }

    fn everyone(&mut self) -> impl Iterator<Item = &mut SeatState> {
        self.latest.iter_mut().chain(&mut self.former)
    }
}

/// The places for an order in which a lower number is better. Ties share one: 1, 1, 3.
pub(crate) fn ranked(order: &[Option<u32>]) -> Places {
    let place = |own| 1 + order.iter().flatten().filter(|other| **other < own).count() as u32;
    Places(order.iter().map(|own| own.map(place)).collect())
}
