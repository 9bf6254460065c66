//! A match in real time, played by the room's members as they come and go.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::Result;
use cabinet_engine::matches::{Match, Phase};
use cabinet_engine::pacing::{COUNTDOWN, InputLatch, Pace, Pacer};
use cabinet_engine::reload::HotReload;
use cabinet_engine::state::standing;
use cabinet_sdk::{Buttons, Seat};

use super::member::{Member, MemberId};
use super::roster::Roster;
use super::state::Room;
use crate::sound::Cues;

/// How long the others are kept waiting for a gamepad.
const WAIT_FOR_PAD: Duration = Duration::from_secs(30);
/// How long a slow bot is named over the board, in each round.
const SLOWNESS_NOTICE: Duration = Duration::from_secs(3);

pub struct Session {
    pub match_: Match,
    pub pacer: Pacer,
    pub roster: Roster,
    /// With none, the match's files are read only once.
    pub reload: Option<HotReload>,
    /// Those who have been offered a seat in this round.
    invited: BTreeSet<MemberId>,
    /// The room's changes that have been acted on.
    followed: u64,
    cues: Cues,
    has_fog: bool,
    is_counted: bool,
}

impl Session {
    pub fn new(match_: Match, roster: Roster, reload: Option<HotReload>) -> Self {
        let (pacer, invited, followed, cues, has_fog, is_counted) = Default::default();
        Self { match_, pacer, roster, reload, invited, followed, cues, has_fog, is_counted }
    }

    /// Whether no round is on, or on show. The front end then moves on.
    pub fn is_idle(&self) -> bool {
        self.pacer.pace() == Pace::Idle
    }

    /// Whether the match has ended, and its last result has had its time.
    pub fn is_over(&self) -> bool {
        self.is_idle() && self.match_.phase() == Phase::Over
    }

    /// Whether a member has been shown less than a spectator in this match.
    pub fn has_fog(&self) -> bool {
        self.has_fog
    }

    /// What there is to say over the board.
    pub fn notice(&self, room: &Room) -> Result<Option<String>> {
        let state = self.match_.state();
        Ok(match (self.pacer.pace(), self.lost_pad(room)) {
            (Pace::Idle | Pace::Result(_), _) if self.match_.phase() == Phase::Over => {
                Some(standing::match_title(state)?.0)
            }
            (Pace::Idle, _) => Some("Waiting for players".to_owned()),
            (Pace::Result(_), _) => Some(standing::round_title(state)?.0),
            (_, Some(member)) => Some(format!("Paused: the gamepad of {} is unplugged", member.player.name)),
            _ if self.pacer.scheduler.is_paused() => Some("Paused".to_owned()),
            _ => {
                let lately = SLOWNESS_NOTICE.div_duration_f64(state.stage()?.tick) as u64;
                let is_news = |since: u64| state.ticks() <= since + lately;
                let slow = self.match_.bots().iter().find(|bot| bot.slow_since.is_some_and(is_news));
                slow.map(|bot| self.match_.slowness_of(bot.seat))
            }
        })
    }

    /// Follows the room, and lets time pass. Says whether any tick was played.
    pub fn update(
        &mut self,
        elapsed: Duration,
        room: &mut Room,
        keyboard: Vec<(Seat, &mut InputLatch)>,
        mut after_tick: impl FnMut(&Match),
    ) -> Result<bool> {
        if self.match_.phase() == Phase::Playing && self.followed != room.changes() {
            self.follow(room)?;
        }
        let elapsed = if self.lost_pad(room).is_some() { Duration::ZERO } else { elapsed };
        // With nobody to wait for it, a Lua bot may take its time, and the match goes just as in `run`.
        // A program could take seconds.
        let has_programs = self.match_.plan().bots().any(|(_, bot)| bot.is_program());
        self.match_.thinking().is_throttled =
            has_programs || room.is_watched() || self.match_.plan().humans().next().is_some();
        let (is_heard, mut sounds) = (room.is_watched(), Vec::new());
        room.members.iter_mut().filter(|it| it.is_away()).for_each(|member| member.input.hold(Buttons::NONE));
        let members =
            room.members.iter_mut().filter_map(|it| Some((self.roster.seat_of(it.id)?, &mut it.input)));
        let mut inputs: Vec<_> =
            keyboard.into_iter().map(|(seat, input)| (seat, &mut *input)).chain(members).collect();
        let has_ticked = self.pacer.advance(elapsed, &mut self.match_, &mut inputs, |match_| {
            sounds.extend(self.cues.take(match_).into_iter().filter(|_| is_heard).map(str::to_owned));
            after_tick(match_);
        })?;
        sounds.into_iter().for_each(|name| room.play_sound(name));
        let has_browser =
            room.members.iter().any(|it| it.feed().is_some() && self.roster.seat_of(it.id).is_some());
        if has_browser && self.match_.phase() == Phase::Playing {
            self.has_fog |= self.match_.state().has_fog()?;
        }
        if self.match_.phase() == Phase::Over
            && !self.match_.is_resumed()
            && !std::mem::replace(&mut self.is_counted, true)
        {
            room.record(&self.match_)?;
        }
        Ok(has_ticked)
    }

    /// Starts a round, or the present one again, unless it has to wait for players.
    pub fn open_round(&mut self, room: &mut Room) -> Result<()> {
        self.open_round_if(room, |session| session.roster.lack(&session.match_).is_none())
    }

    /// For a socket client, who can only join a round that is under way, and may like to practise alone.
    pub fn open_round_for_socket(&mut self, room: &mut Room) -> Result<()> {
        let least = self.match_.plan().plugin.info.min_seats.into();
        self.open_round_if(room, |session| session.match_.state().seats().iter().count() >= least)
    }

    /// Seats somebody in the round under way. The inner error is the game's refusal.
    pub fn seat(&mut self, member: &Member) -> Result<Result<Seat>> {
        self.invited.insert(member.id);
        self.roster.seat(member, &mut self.match_)
    }

    /// Takes up a round that has just started.
    pub fn start_clock(&mut self) {
        let has_people = self.match_.plan().humans().next().is_some();
        self.pacer.open_round(if has_people { COUNTDOWN } else { Duration::ZERO });
    }

    pub fn rematch(&mut self) -> Result<()> {
        self.is_counted = false;
        self.pacer.forget_banner();
        self.match_.rematch()
    }

    fn open_round_if(&mut self, room: &mut Room, can_start: impl Fn(&Self) -> bool) -> Result<()> {
        let countdown = self.pacer.pace();
        self.pacer.stop();
        self.match_.clear_round();
        loop {
            let latest =
                if self.roster.is_fixed { None } else { self.roster.update_seats(room, &mut self.match_)? };
            if !can_start(self) {
                return Ok(());
            }
            let started = match &mut self.reload {
                Some(reload) => reload.start_round(&mut self.match_),
                None => self.match_.start_round(),
            };
            // A table that the game won't take costs the latest comer their place, not all of them theirs.
            match (started, latest.filter(|_| self.match_.phase() != Phase::Playing)) {
                (Ok(()), _) => break,
                (Err(refusal), None) => return Err(refusal),
                (Err(refusal), Some(id)) => {
                    room.dismiss(|member| member.id == id, &format!("There is no room for you: {refusal:#}"))
                }
            }
        }
        self.invited =
            room.members.iter().filter(|member| !member.is_away()).map(|member| member.id).collect();
        room.standings = None;
        self.start_clock();
        // Newcomers must not keep the others waiting for ever.
        if let (Pace::Countdown(left), Pace::Countdown(_)) = (countdown, self.pacer.pace()) {
            self.pacer.open_round(left);
        }
        Ok(())
    }

    /// Has those who came or went join or leave the round, or starts it again if nobody would mind.
    fn follow(&mut self, room: &mut Room) -> Result<()> {
        self.followed = room.changes();
        if self.roster.is_fixed {
            self.roster.share_seats(room, &self.match_);
            return Ok(());
        }
        let newcomers: Vec<_> =
            self.roster.waiting(room).filter(|it| !self.invited.contains(&it.id)).collect();
        let has_newcomer = !newcomers.is_empty() && self.roster.has_room(&self.match_);
        let restarts = match self.pacer.pace() {
            _ if room.members.iter().any(Member::is_socket) => false,
            Pace::Countdown(_) => has_newcomer || self.roster.has_departures(room),
            _ => has_newcomer && self.roster.has_stand_ins() && self.match_.plan().humans().next().is_none(),
        };
        if restarts {
            return self.open_round(room);
        }
        // A round's result stands as it is, so whatever is left to do waits for the next.
        while self.match_.phase() == Phase::Playing
            && let Some(seat) = self.roster.take_departure(room)
        {
            self.match_.leave(seat)?;
        }
        for member in newcomers {
            if self.match_.phase() == Phase::Playing {
                _ = self.seat(member)?;
            }
        }
        self.pacer.notice_end(&self.match_);
        Ok(())
    }

    fn lost_pad<'a>(&self, room: &'a Room) -> Option<&'a Member> {
        let is_missed =
            |member: &&Member| member.unplugged.is_some_and(|since| since.elapsed() < WAIT_FOR_PAD);
        // For a pad on this computer the window pauses, and its people choose when to go on.
        room.members
            .iter()
            .filter(is_missed)
            .find(|it| it.feed().is_some() && self.roster.seat_of(it.id).is_some())
    }
}
