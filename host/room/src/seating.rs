//! Which of a match's seats are the room's members', and which are bots' that stand in for people.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use cabinet_engine::matches::{Driver, Loader, Match, Plan, SeatPlan};
use cabinet_engine::state::SeatState;
use cabinet_sdk::{Player, Seat};

use crate::member::Member;
use crate::messages::MemberId;
use crate::room::Room;
use crate::tally::Person;

/// A bot that plays until a person wants its chair.
struct StandIn {
    plan: SeatPlan,
    seat: Option<Seat>,
}

/// Whose a seat is, as a lobby shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeatOwner {
    /// A bot's, or a human's at the keyboard: the chair at this index of the setup.
    Chair(usize),
    Member(MemberId),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SeatingKind {
    /// The table was given in full. A gamepad shares a seat with the keyboard.
    #[default]
    Fixed,
    /// A server of one game: whoever comes plays, and each match is followed by the next.
    Open,
    /// A lobby has seated the match, and gets the people back after it.
    Lobby,
}

#[derive(Default)]
pub struct Seating {
    pub kind: SeatingKind,
    /// Those who keep their seat whoever comes: humans at the keyboard, and bots that were asked for.
    regulars: Vec<Player>,
    stand_ins: Vec<StandIn>,
    seats: BTreeMap<MemberId, Seat>,
    /// Whether a game of sides waits until two of them are there.
    needs_rivals: bool,
}

impl Seating {
    /// For a server of one game, whose plan holds only the bots that were asked for.
    pub(crate) fn open(plan: &Plan, with_stand_ins: bool, loader: &dyn Loader) -> Result<Self> {
        let mut stand_ins = Vec::new();
        for chair in
            plan.file.table_of_bots(&plan.plugin).iter().filter(|it| with_stand_ins && !it.is_human())
        {
            chair.seat(&plan.plugin, Path::new(""), loader, &mut stand_ins)?;
        }
        Ok(Self {
            kind: SeatingKind::Open,
            regulars: plan.seats.iter().map(|it| it.player.clone()).collect(),
            stand_ins: stand_ins.into_iter().map(|plan| StandIn { plan, seat: None }).collect(),
            needs_rivals: plan.seats.is_empty(),
            ..Self::default()
        })
    }

    /// Gives those who are in the room the chairs of a lobby's bots, and more while the game has seats.
    pub(crate) fn for_lobby(plan: &mut Plan, room: &Room, with_bots: bool) -> (Self, Vec<SeatOwner>) {
        let is_bot = |seat: &SeatPlan| matches!(seat.driver, Driver::Bot(_));
        let chairs = std::mem::take(&mut plan.seats);
        let regulars: Vec<_> = chairs.iter().filter(|it| !is_bot(it)).map(|it| it.player.clone()).collect();
        let most = usize::from(plan.plugin.info.max_seats);
        let waiting: Vec<_> =
            room.members.iter().filter(|it| !it.is_gone()).take(most - regulars.len()).collect();
        let mut seating = Self {
            kind: SeatingKind::Lobby,
            regulars,
            needs_rivals: !waiting.is_empty() || !with_bots,
            ..Self::default()
        };
        let mut table = Vec::new();
        let open: Vec<_> = chairs.iter().map(|chair| is_bot(chair).then_some(&chair.player)).collect();
        let takers = takers(&open, waiting.iter().map(|member| &member.player));
        for (index, (chair, &taker)) in chairs.into_iter().zip(&takers).enumerate() {
            let is_played = taker.is_none() && (!is_bot(&chair) || with_bots);
            if is_bot(&chair) && with_bots {
                let seat = is_played.then(|| Seat::from_index(table.len()));
                seating.stand_ins.push(StandIn { plan: chair.clone(), seat });
            }
            table.extend(is_played.then_some((SeatOwner::Chair(index), chair)));
            table.extend(taker.map(|index| place(waiting[index])));
        }
        let standing = waiting.iter().enumerate().filter(|(index, _)| !takers.contains(&Some(*index)));
        table.extend(standing.take(most - table.len()).map(|(_, member)| place(member)));
        let owners: Vec<_>;
        (owners, plan.seats) = table.into_iter().unzip();
        for (seat, owner) in Seat::all().zip(&owners) {
            if let SeatOwner::Member(id) = owner {
                seating.seats.insert(*id, seat);
            }
        }
        (seating, owners)
    }

    pub fn seat_of(&self, member: MemberId) -> Option<Seat> {
        self.seats.get(&member).copied()
    }

    /// The humans who aren't the room's members, each with the key set that they asked for.
    pub fn keyboard_seats(&self, match_: &Match) -> Vec<(Seat, Option<usize>)> {
        match_
            .plan()
            .humans()
            .filter(|(seat, _)| self.kind == SeatingKind::Fixed || !self.seats.values().any(|it| it == seat))
            .collect()
    }

    pub(crate) fn has_stand_ins(&self) -> bool {
        !self.stand_ins.is_empty()
    }

    /// The bots that would stand in, in a round that started now.
    pub(crate) fn stand_ins(&self, room: &Room) -> impl Iterator<Item = &SeatPlan> {
        let needed = self.stand_ins.iter().zip(self.needed_stand_ins(room));
        needed.filter(|(_, is_needed)| *is_needed).map(|(stand_in, _)| &stand_in.plan)
    }

    /// Has the game say whether it could start a round with all who are in the room.
    pub(crate) fn could_seat(&self, room: &Room, match_: &Match) -> Result<()> {
        let people = self.playing(room).map(|member| &member.player);
        let players = self.regulars.iter().chain(people).chain(self.stand_ins(room).map(|it| &it.player));
        let players: Vec<_> = players.cloned().collect();
        if players.len() < match_.plan().plugin.info.min_seats.into() {
            Ok(())
        } else {
            match_.could_seat(players)
        }
    }

    /// What a round is waiting for, if it can't be played by those who are seated.
    pub fn lack(&self, match_: &Match) -> Option<String> {
        let (info, seated) = (&match_.plan().plugin.info, match_.state().seats().iter());
        let sides: BTreeSet<_> = seated.clone().filter_map(|seated| seated.entered.side.as_ref()).collect();
        let missing: Vec<_> =
            info.sides.iter().filter(|side| !sides.contains(side)).map(String::as_str).collect();
        let first = seated.clone().next().map(|first| &first.entered).filter(|_| info.sides.is_empty());
        let is_one_team = first.is_some_and(|first| seated.clone().all(|it| it.entered.is_team_mate(first)));
        if seated.count() < info.min_seats.into() {
            Some(format!("{} needs {} players", info.title, info.min_seats))
        } else if self.needs_rivals && sides.len() < info.sides.len().min(2) {
            Some(format!(
                "Somebody has to play {}",
                missing.join(if sides.is_empty() { " and " } else { " or " })
            ))
        } else {
            (self.needs_rivals && is_one_team).then(|| "Somebody has to play in another team".to_owned())
        }
    }

    /// The members who have a seat.
    pub(crate) fn seated<'a>(&self, room: &'a Room) -> impl Iterator<Item = &'a Member> {
        room.members.iter().filter(|member| self.seat_of(member.id).is_some())
    }

    pub(crate) fn person_in(&self, seated: &SeatState, match_: &Match) -> Person {
        let (plan, seats, name) = (match_.plan(), match_.state().seats(), &seated.player.name);
        let is_namesake = |rival: &Seat| seats.latest(*rival).is_ok_and(|it| it.player.name == *name);
        let before = seats.rivals_of(seated.seat).filter(|rival| *rival < seated.seat).filter(is_namesake);
        let member = self.seats.iter().find(|(_, seat)| **seat == seated.seat);
        let keys = plan.humans().find(|(seat, _)| *seat == seated.seat).and_then(|(_, keys)| keys);
        match (member, keys) {
            (Some((id, _)), _) => Person::Member(*id),
            (None, Some(keys)) => Person::Keyboard(keys),
            (None, None) => Person::Named(name.clone(), before.count()),
        }
    }

    /// Those who are here and have no seat.
    pub(crate) fn waiting<'a>(&self, room: &'a Room) -> impl Iterator<Item = &'a Member> {
        room.members.iter().filter(|member| !member.is_away() && self.seat_of(member.id).is_none())
    }

    /// Whether a newcomer would get a seat in the next round.
    pub(crate) fn has_room(&self, match_: &Match) -> bool {
        self.regulars.len() + self.seats.len() < match_.plan().plugin.info.max_seats.into()
    }

    /// The inner error is the game's refusal.
    pub(crate) fn seat(&mut self, member: &Member, match_: &mut Match) -> Result<Result<Seat>> {
        Ok(match_.join(place(member).1)?.inspect(|&seat| _ = self.seats.insert(member.id, seat)))
    }

    /// At a fixed table, gives each pad the first human's seat that has none.
    pub(crate) fn share_seats(&mut self, room: &Room, match_: &Match) {
        self.seats.retain(|id, _| room.member(*id).is_some());
        let free = match_
            .plan()
            .humans()
            .map(|(seat, _)| seat)
            .filter(|seat| !self.seats.values().any(|it| it == seat));
        let shared: Vec<_> =
            self.waiting(room).filter(|it| it.is_pad()).map(|pad| pad.id).zip(free).collect();
        self.seats.extend(shared);
    }

    pub(crate) fn has_departures(&self, room: &Room) -> bool {
        self.seats.keys().any(|id| room.member(*id).is_none())
    }

    /// Forgets somebody who is no longer in the room, and gives their seat.
    pub(crate) fn take_departure(&mut self, room: &Room) -> Option<Seat> {
        self.seats.extract_if(.., |id, _| room.member(*id).is_none()).next().map(|(_, seat)| seat)
    }

    /// Between rounds: frees the seats of those who have gone, changed sides or aren't needed, and
    /// seats those who wait. Gives the last person who was seated.
    pub(crate) fn update_seats(&mut self, room: &Room, match_: &mut Match) -> Result<Option<MemberId>> {
        let (needed, seats) = (self.needed_stand_ins(room), match_.state().seats());
        let is_stale = |id: &MemberId, seat: &mut Seat| {
            room.member(*id).map(|member| &member.player)
                != seats.get(*seat).ok().map(|seated| &seated.entered)
        };
        let gone = self.seats.extract_if(.., is_stale).map(|(_, seat)| seat);
        let spare =
            self.stand_ins.iter_mut().zip(&needed).filter_map(|(it, needed)| it.seat.take_if(|_| !needed));
        gone.chain(spare).collect::<Vec<_>>().into_iter().try_for_each(|seat| match_.leave(seat))?;
        let mut latest = None;
        for member in self.waiting(room).collect::<Vec<_>>() {
            latest = self.seat(member, match_)?.ok().map(|_| member.id).or(latest);
        }
        for (stand_in, _) in
            self.stand_ins.iter_mut().zip(needed).filter(|(it, needed)| *needed && it.seat.is_none())
        {
            stand_in.seat = match_.join(stand_in.plan.clone())?.ok();
        }
        Ok(latest)
    }

    /// Socket clients join each round afresh, so they don't count.
    fn playing<'a>(&self, room: &'a Room) -> impl Iterator<Item = &'a Member> {
        room.members.iter().filter(|it| !it.is_socket() && (!it.is_away() || self.seat_of(it.id).is_some()))
    }

    fn needed_stand_ins(&self, room: &Room) -> Vec<bool> {
        let chairs: Vec<_> = self.stand_ins.iter().map(|it| Some(&it.plan.player)).collect();
        takers(&chairs, self.playing(room).map(|member| &member.player)).iter().map(Option::is_none).collect()
    }
}

/// For each chair that is open, the index of whoever takes it: one of its team, or else of its side.
fn takers<'a>(chairs: &[Option<&Player>], people: impl Iterator<Item = &'a Player>) -> Vec<Option<usize>> {
    let (mut takers, mut standing) = (vec![None; chairs.len()], Vec::from_iter(people.enumerate()));
    for suits in [Player::is_team_mate, |person: &Player, chair: &Player| person.side == chair.side] {
        for (taker, chair) in takers.iter_mut().zip(chairs).filter(|(taker, _)| taker.is_none()) {
            let found =
                standing.iter().position(|(_, person)| chair.is_some_and(|chair| suits(person, chair)));
            *taker = found.map(|index| standing.remove(index).0);
        }
    }
    takers
}

fn place(member: &Member) -> (SeatOwner, SeatPlan) {
    (
        SeatOwner::Member(member.id),
        SeatPlan { player: member.player.clone(), driver: Driver::Human { keys: None } },
    )
}
