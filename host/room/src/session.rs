//! A match in real time, played by the room's members as they come and go.

mod line_clients;

use std::collections::BTreeSet;
use std::ops::Range;
use std::time::Duration;

use anyhow::Result;
use cabinet_engine::audio::Cues;
use cabinet_engine::matches::{Match, Phase};
use cabinet_engine::pacing::{COUNTDOWN, InputLatch, Pace, Pacer};
use cabinet_engine::reload::HotReload;
use cabinet_engine::state::scoreboard::Scoreboard;
use cabinet_engine::state::standing;
use cabinet_sdk::{Buttons, Seat};

pub use self::line_clients::LineClients;
use crate::controls::Controls;
use crate::keyboard::Keyboard;
use crate::member::Member;
use crate::messages::MemberId;
use crate::room::Room;
use crate::seating::{Seating, SeatingKind};

/// How long the others are kept waiting for a gamepad.
const WAIT_FOR_PAD: Duration = Duration::from_secs(30);
/// How far ahead a page may say what it will hold.
const LONGEST_PLAN: Duration = Duration::from_millis(500);
/// How long a slow bot is named over the board, in each round.
const SLOWNESS_NOTICE: Duration = Duration::from_secs(3);

type Paint<'a> = &'a mut dyn FnMut(&Session, &Room) -> Result<()>;

/// What those at this computer press, hear and see.
#[derive(Default)]
pub struct LocalPlayers<'a> {
    pub keyboard: Vec<(Seat, &'a mut InputLatch)>,
    pub after_tick: Option<&'a mut dyn FnMut(&Match)>,
    /// Called whenever the browsers get a frame.
    pub paint: Option<Paint<'a>>,
}

pub struct Session {
    pub match_: Match,
    pub pacer: Pacer,
    pub seating: Seating,
    /// With none, the match's files are read only once.
    pub reload: Option<HotReload>,
    /// Why it can't be played to its end, for the lobby to say.
    pub(crate) cut_short: Option<String>,
    pub(crate) line_clients: Option<LineClients>,
    /// Those who have been offered a seat in this round.
    invited: BTreeSet<MemberId>,
    /// The room's changes that have been acted on.
    followed: u64,
    cues: Cues,
    /// Whether anybody at a browser or a gamepad has had a seat.
    has_had_members: bool,
    has_fog: bool,
    is_counted: bool,
}

impl Session {
    pub fn new(match_: Match, seating: Seating, reload: Option<HotReload>) -> Self {
        Self {
            match_,
            pacer: Pacer::default(),
            seating,
            reload,
            cut_short: None,
            line_clients: None,
            invited: BTreeSet::new(),
            followed: 0,
            cues: Cues::default(),
            has_had_members: false,
            has_fog: false,
            is_counted: false,
        }
    }

    /// Whether no round is on, or on show.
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

    /// For those who play at this computer's.
    pub fn keyboard(&self, controls: &Controls) -> Result<Keyboard> {
        Keyboard::new(controls, &self.match_.plan().plugin.info, self.seating.keyboard_seats(&self.match_))
    }

    /// With those who are away marked.
    pub fn scoreboard(&self, room: &Room) -> Scoreboard {
        let away = self.seating.seated(room).filter(|member| member.is_away());
        let away: Vec<_> = away.filter_map(|member| self.seating.seat_of(member.id)).collect();
        let mut scoreboard = self.match_.state().scoreboard();
        scoreboard.players.iter_mut().for_each(|line| line.away = away.contains(&line.seat));
        scoreboard
    }

    /// What there is to say over the board.
    pub fn notice(&self, room: &Room) -> Result<Option<String>> {
        let state = self.match_.state();
        Ok(match (self.pacer.pace(), self.lost_pad(room)) {
            (Pace::Idle | Pace::Result(_), _) if self.match_.phase() == Phase::Over => {
                Some(standing::match_title(state)?.0)
            }
            _ if self.is_deserted(room) => {
                Some("Everybody has gone, so this match is about to end".to_owned())
            }
            _ if self.waits_for_fix() => Some("Waiting for a fix".to_owned()),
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

    /// From those that have been played, if a round is on.
    pub(crate) fn ticks_to_plan_for(&self) -> Option<Range<u64>> {
        let state = self.match_.state();
        Some(
            state.ticks()..state.ticks() + 2 + LONGEST_PLAN.div_duration_f64(state.stage().ok()?.tick) as u64,
        )
    }

    /// Whether time passes for the match. It stands still while nobody is there to see it.
    pub(crate) fn is_running(&self, room: &Room) -> bool {
        let is_due = match self.pacer.pace() {
            Pace::Idle => room.settings.has_screen,
            Pace::Play => self.is_attended(room),
            Pace::Countdown(_) | Pace::Result(_) => true,
        };
        is_due && !self.is_deserted(room) && self.lost_pad(room).is_none()
    }

    /// At an open table, has the game say whether it could seat all who are in the room.
    pub(crate) fn admit(&self, room: &Room) -> Result<()> {
        if self.seating.kind == SeatingKind::Open {
            self.seating.could_seat(room, &self.match_)
        } else {
            Ok(())
        }
    }

    /// Follows the room and the files, and lets time pass. Says whether the match has changed.
    pub(crate) fn update(
        &mut self,
        elapsed: Duration,
        room: &mut Room,
        local: &mut LocalPlayers<'_>,
    ) -> Result<bool> {
        let has_reloaded = self.reload.as_mut().is_some_and(|reload| reload.poll(elapsed, &mut self.match_));
        self.has_had_members |= self.seating.seated(room).any(|member| !member.is_socket());
        if self.is_taken_over(room) {
            room.dismiss(Member::is_gone, "");
            self.rematch()?;
            self.pacer.stop();
        }
        if self.match_.phase() == Phase::Playing && self.followed != room.changes() && !self.is_deserted(room)
        {
            self.follow(room)?;
        }
        // With nobody to wait for it, a Lua bot may take its time, and the match goes just as in `run`.
        // A program could take seconds.
        let has_programs = self.match_.plan().bots().any(|(_, bot)| bot.is_program());
        self.match_.thinking().is_throttled =
            has_programs || room.is_watched() || self.match_.plan().humans().next().is_some();
        let (is_heard, mut sounds) = (room.is_watched(), Vec::new());
        room.members.iter_mut().filter(|it| it.is_away()).for_each(|member| member.input.hold(Buttons::NONE));
        let members =
            room.members.iter_mut().filter_map(|it| Some((self.seating.seat_of(it.id)?, &mut it.input)));
        let mut inputs: Vec<_> =
            local.keyboard.iter_mut().map(|(seat, input)| (*seat, &mut **input)).chain(members).collect();
        let has_ticked = self.pacer.advance(elapsed, &mut self.match_, &mut inputs, |match_| {
            sounds.extend(self.cues.take(match_).into_iter().filter(|_| is_heard).map(str::to_owned));
            local.after_tick.iter_mut().for_each(|after_tick| after_tick(match_));
        })?;
        sounds.into_iter().for_each(|name| room.play_sound(name));
        if has_ticked || self.match_.phase() != Phase::Playing {
            self.answer_after_tick(room);
        }
        let has_browser = self.seating.seated(room).any(Member::is_browser);
        if has_browser && self.match_.phase() == Phase::Playing {
            self.has_fog |= self.match_.state().has_fog()?;
        }
        if self.match_.phase() == Phase::Over
            && !self.match_.is_resumed()
            && !std::mem::replace(&mut self.is_counted, true)
        {
            room.tally.count(self.match_.state(), |seated| self.seating.person_in(seated, &self.match_))?;
            room.unready();
        }
        Ok(has_reloaded || has_ticked)
    }

    /// Leaves a round's result behind once it has had its time. Says whether there is more to play or to show.
    pub(crate) fn move_on(&mut self, room: &mut Room) -> Result<bool> {
        if self.cut_short.is_some() || self.match_.is_out_of_ticks() {
            return Ok(false);
        } else if self.is_deserted(room) {
            // In a break, phones fall asleep.
            return Ok(self.pacer.scheduler.is_paused() || !self.seating.seated(room).all(Member::is_gone));
        } else if !self.is_idle() || self.waits_for_fix() {
            return Ok(true);
        }
        match (self.is_over(), self.seating.kind) {
            (false, _) => {}
            // At a screen the standings stay until somebody goes on.
            (true, SeatingKind::Lobby) => return Ok(room.settings.has_screen),
            // A set number of rounds is a job, which ends by itself.
            (true, _) if self.match_.plan().rounds.is_some() => return Ok(false),
            (true, SeatingKind::Fixed) => return Ok(true),
            (true, SeatingKind::Open) => self.rematch()?,
        }
        // Socket clients join each round afresh.
        room.dismiss(Member::is_socket, "");
        self.match_.clear_round();
        if self.is_attended(room) {
            self.open_round(room)?;
        }
        if self.seating.kind == SeatingKind::Lobby && !room.settings.has_screen && self.is_idle() {
            self.cut_short = Some("The match has ended, since too few were left to play it.".to_owned());
        }
        Ok(self.cut_short.is_none())
    }

    /// Starts the round again with the last good files, if a change to them is to blame for the failure.
    pub fn recover(&mut self, failure: anyhow::Error) -> Result<()> {
        let Some(reload) = &mut self.reload else { return Err(failure) };
        reload.recover(&mut self.match_, failure)?;
        if self.waits_for_fix() {
            self.pacer.stop()
        } else {
            self.start_clock()
        }
        Ok(())
    }

    /// Whether a script has failed, and there is no round until it is saved again.
    pub fn waits_for_fix(&self) -> bool {
        self.reload.as_ref().is_some_and(HotReload::is_waiting)
    }

    /// Starts a round, or the present one again, unless it has to wait for players.
    pub fn open_round(&mut self, room: &mut Room) -> Result<()> {
        self.open_round_if(room, |session| session.seating.lack(&session.match_).is_none())
    }

    /// For a socket client, who can only join a round that is under way, and may like to practise alone.
    pub(crate) fn open_round_for_socket(&mut self, room: &mut Room) -> Result<()> {
        let least = self.match_.plan().plugin.info.min_seats.into();
        self.open_round_if(room, |session| session.match_.state().seats().iter().count() >= least)
    }

    /// Seats somebody in the round under way. The inner error is the game's refusal.
    fn seat(&mut self, member: &Member) -> Result<Result<Seat>> {
        self.invited.insert(member.id);
        self.seating.seat(member, &mut self.match_)
    }

    /// Takes up a round that has just started.
    pub fn start_clock(&mut self) {
        let has_people = self.match_.plan().humans().next().is_some();
        self.pacer.open_round(if has_people { COUNTDOWN } else { Duration::ZERO });
    }

    pub fn rematch(&mut self) -> Result<()> {
        (self.is_counted, self.has_had_members) = (false, false);
        self.pacer.forget_banner();
        self.match_.rematch()
    }

    fn open_round_if(&mut self, room: &mut Room, can_start: impl Fn(&Self) -> bool) -> Result<()> {
        let countdown = self.pacer.pace();
        self.pacer.stop();
        self.match_.clear_round();
        loop {
            let latest = if self.seating.kind == SeatingKind::Fixed {
                None
            } else {
                self.seating.update_seats(room, &mut self.match_)?
            };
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
        room.tally.last_match = None;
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
        if self.seating.kind == SeatingKind::Fixed {
            self.seating.share_seats(room, &self.match_);
            return Ok(());
        }
        let newcomers: Vec<_> =
            self.seating.waiting(room).filter(|it| !self.invited.contains(&it.id)).collect();
        let has_newcomer = !newcomers.is_empty() && self.seating.has_room(&self.match_);
        let restarts = match self.pacer.pace() {
            _ if room.members.iter().any(Member::is_socket) => false,
            Pace::Countdown(_) => has_newcomer || self.seating.has_departures(room),
            _ => has_newcomer && self.seating.has_stand_ins() && self.match_.plan().humans().next().is_none(),
        };
        if restarts {
            return self.open_round(room);
        }
        // A round's result stands as it is, so whatever is left to do waits for the next.
        while self.match_.phase() == Phase::Playing
            && let Some(seat) = self.seating.take_departure(room)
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

    /// A set number of rounds or ticks is played with nobody there.
    fn is_attended(&self, room: &Room) -> bool {
        room.settings.has_screen
            || room.is_watched()
            || room.members.iter().any(Member::is_socket)
            || self.is_a_job()
    }

    fn is_a_job(&self) -> bool {
        self.match_.plan().rounds.is_some() || self.match_.plan().ticks.is_some()
    }

    /// Whether all the people of a lobby's match have left or are cut off. It then waits for them, and seats nobody new.
    fn is_deserted(&self, room: &Room) -> bool {
        self.seating.kind == SeatingKind::Lobby
            && self.has_had_members
            && self.match_.phase() != Phase::Over
            && self.seating.keyboard_seats(&self.match_).is_empty()
            && self.seating.seated(room).all(|member| member.is_browser() && member.is_away())
    }

    /// Whether somebody has come to an open table whose people are all gone, and so gets a new match.
    fn is_taken_over(&self, room: &Room) -> bool {
        self.seating.kind == SeatingKind::Open
            && !self.is_a_job()
            && self.has_had_members
            && self.seating.seated(room).all(Member::is_gone)
            && self.seating.waiting(room).next().is_some()
    }

    fn lost_pad<'a>(&self, room: &'a Room) -> Option<&'a Member> {
        let is_missed =
            |member: &&Member| member.unplugged.is_some_and(|since| room.now() - since < WAIT_FOR_PAD);
        // For a pad on this computer the window pauses, and its people choose when to go on.
        self.seating.seated(room).filter(is_missed).find(|it| it.feed().is_some())
    }
}
