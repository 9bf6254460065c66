//! Somebody watching a replay: where they are in it, through whose eyes, and what they have asked.

use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::Result;
use cabinet_sdk::Seat;

use super::{Recording, Rerun, Think, Timeline, Why, take_over, why};
use crate::matches::{Driver, Match};
use crate::pacing::{RESULT_TIME, Scheduler};
use crate::plots::Chart;
use crate::report::Fault;

/// How long before the last chance another try begins.
const RUN_UP: Duration = Duration::from_secs(1);
const LEAP: Duration = Duration::from_secs(3);

/// From one round's number and tick to another's.
pub type Stretch = RangeInclusive<(u32, u64)>;

/// One round at a time. The window and the page each put a face on it.
pub struct Viewer {
    /// The pause and the speed.
    pub scheduler: Scheduler,
    /// With none, a spectator's.
    pub eyes: Option<Seat>,
    /// A bot that was run again in one of the seats.
    pub rerun: Option<Rerun>,
    /// Whose deaths and losses are explained, unless the board is seen through a seat's eyes. With none, everybody's.
    pub asked_about: Vec<Seat>,
    recording: Recording,
    stretch: Stretch,
    timeline: Timeline,
    /// How long the round's end has been on show.
    ended_for: Duration,
    why: Option<Why>,
}

impl Viewer {
    /// All of any replay.
    pub const WHOLE: Stretch = (0, 0)..=(u32::MAX, u64::MAX);

    /// Stands at the start of the stretch, and never leaves it.
    pub fn new(recording: Recording, stretch: Stretch) -> Result<Self> {
        let first = recording.rounds.iter().position(|round| round.number >= stretch.start().0);
        let timeline = Timeline::load(&recording, first.unwrap_or(0))?;
        let (scheduler, eyes, rerun, asked_about, ended_for, why) = Default::default();
        let mut viewer =
            Self { scheduler, eyes, rerun, asked_about, recording, stretch, timeline, ended_for, why };
        viewer.seek(0).map(|()| viewer)
    }

    /// What it shows.
    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    /// The round that is on show.
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// What was found of the death or the loss that is on show.
    pub fn why(&self) -> Option<&Why> {
        self.why.as_ref()
    }

    /// The indices of the rounds that may be shown.
    pub fn rounds(&self) -> Vec<usize> {
        let numbers = self.stretch.start().0..=self.stretch.end().0;
        (0..self.recording.rounds.len())
            .filter(|&it| numbers.contains(&self.recording.rounds[it].number))
            .collect()
    }

    /// The first and the last of this round's ticks that may be.
    pub fn span(&self) -> (u64, u64) {
        let (round, length) = (self.timeline.state().round_number(), self.timeline.length);
        let tick = |&(number, tick): &(u32, u64)| (number == round).then_some(tick.min(length));
        let first = tick(self.stretch.start()).unwrap_or(0);
        (first, tick(self.stretch.end()).unwrap_or(length).max(first))
    }

    /// Those within that.
    pub fn deaths(&self) -> impl Iterator<Item = (u64, Seat)> {
        let (first, last) = self.span();
        self.timeline.deaths.iter().copied().filter(move |(tick, _)| (first..=last).contains(tick))
    }

    /// The eyes, while their seat is taken.
    pub fn open_eyes(&self) -> Option<Seat> {
        self.eyes.filter(|seat| self.timeline.state().seats().is_taken(*seat))
    }

    /// How far the clock is into the next tick, for drawing.
    pub fn progress(&self) -> Result<f32> {
        let is_moving = self.timeline.state().ticks() < self.span().1;
        Ok(if is_moving { self.scheduler.progress(self.tick_time()?) } else { 1.0 })
    }

    /// How long the latest banner has been on show.
    pub fn banner_age(&self) -> Result<Duration> {
        let state = self.timeline.state();
        let ticks = state.banner().map_or(0, |banner| state.ticks().saturating_sub(banner.tick));
        Ok(self.tick_time()?.mul_f64(ticks as f64) + self.ended_for)
    }

    /// The latest think of the bot that was run again, while the board is seen through its seat.
    pub fn think(&self) -> Option<&Think> {
        let (rerun, state) = (self.rerun.as_ref()?, self.timeline.state());
        rerun.think_at(state.round_number(), state.ticks()).filter(|_| self.eyes == Some(rerun.seat))
    }

    /// The round's plots: of the bots', only those of the eyes' seat if there are any eyes.
    pub fn chart(&self) -> Option<Chart<'_>> {
        let Timeline { plots, length, .. } = &self.timeline;
        plots.chart(|seat| self.eyes.is_none_or(|eyes| eyes == seat), self.timeline.state().ticks(), *length)
    }

    /// This round's so far: that bot's, or else the recorded ones.
    pub fn faults(&self) -> impl Iterator<Item = &Fault> {
        let (state, recorded) = (self.timeline.state(), &self.recording.rounds[self.timeline.index].faults);
        let faults = self.rerun.as_ref().map_or(recorded, |rerun| &rerun.faults).iter();
        faults.filter(|fault| fault.round == state.round_number() && fault.tick <= state.ticks())
    }

    /// Lets real time pass, and says whether there is more to come.
    pub fn advance(&mut self, elapsed: Duration) -> Result<bool> {
        if self.scheduler.is_paused() {
            return Ok(false);
        }
        let (now, due) = (self.timeline.state().ticks(), self.scheduler.advance(elapsed, self.tick_time()?));
        if now < self.span().1 {
            self.seek(now + u64::from(due))?;
        } else if self.ended_for < RESULT_TIME {
            self.ended_for += elapsed.mul_f64(self.scheduler.speed().max(1.0));
        } else {
            return self.change_round(1);
        }
        Ok(true)
    }

    /// Goes to a tick of this round, or as near as it may.
    pub fn seek(&mut self, tick: u64) -> Result<()> {
        let (first, last) = self.span();
        self.ended_for = Duration::ZERO;
        self.timeline.seek(tick.clamp(first, last))
    }

    /// Going on from an end of the round leads into the one beside it.
    pub fn move_by(&mut self, ticks: i64) -> Result<()> {
        let (now, (first, last)) = (self.timeline.state().ticks(), self.span());
        match now == if ticks < 0 { first } else { last } {
            true if ticks < 0 && self.change_round(-1)? => self.seek(u64::MAX),
            true if ticks > 0 => self.change_round(1).map(drop),
            _ => self.seek(now.saturating_add_signed(ticks)),
        }
    }

    /// The same by a few seconds, in this direction.
    pub fn leap(&mut self, direction: i64) -> Result<()> {
        self.move_by(direction * (LEAP.div_duration_f64(self.tick_time()?) as i64).max(1))
    }

    /// Says whether there is such a round.
    pub fn change_round(&mut self, by: isize) -> Result<bool> {
        self.timeline.index.checked_add_signed(by).map_or(Ok(false), |index| self.go_to(index, 0))
    }

    /// The same for a tick of the round at this index.
    pub fn go_to(&mut self, index: usize, tick: u64) -> Result<bool> {
        if !self.rounds().contains(&index) {
            return Ok(false);
        } else if index != self.timeline.index {
            (self.timeline, self.why) = (Timeline::load(&self.recording, index)?, None);
        }
        self.seek(tick).map(|()| true)
    }

    /// Pauses where the bot that was run again first does something else.
    pub fn go_to_difference(&mut self) -> Result<()> {
        let Some(think) = self.rerun.as_ref().and_then(|rerun| rerun.first_difference.as_ref()) else {
            return Ok(());
        };
        let index = self.recording.rounds.iter().position(|round| round.number == think.round);
        self.scheduler.set_paused(true);
        self.go_to(index.unwrap_or_default(), think.tick).map(drop)
    }

    /// The death or loss after that on show, or else the first from the present moment on, or else the last. Says whether there is any.
    pub fn explain_next(&mut self) -> Result<bool> {
        let is_asked_about = |seat: Seat| match self.eyes {
            Some(eyes) => eyes == seat,
            None => self.asked_about.is_empty() || self.asked_about.contains(&seat),
        };
        let ((first, last), mut all) = (self.span(), self.timeline.setbacks(is_asked_about)?);
        all.retain(|it| (first..=last).contains(&it.tick));
        let next = match &self.why {
            Some(shown) => all.iter().find(|it| **it > shown.setback).or(all.first()),
            None => all.iter().find(|it| it.tick >= self.timeline.state().ticks()).or(all.last()),
        };
        let Some(next) = next else { return Ok(false) };
        let why = why(&self.timeline, next.clone())?;
        self.scheduler.set_paused(true);
        self.seek(why.moment())?;
        self.why = Some(why);
        Ok(true)
    }

    /// The round from just before the last chance that is on show, with its seat in other hands.
    pub fn retry(&self, driver: impl Fn(Seat) -> Driver) -> Result<Option<Match>> {
        let Some(&Why { seat, last_chance: Some(tick), .. }) = self.why() else { return Ok(None) };
        let start = tick.saturating_sub(RUN_UP.div_duration_f64(self.tick_time()?) as u64);
        let moment = self.timeline.moment(start.max(self.timeline.born_at(seat, tick)))?;
        take_over(&self.recording, moment, vec![(seat, driver(seat))], None).map(Some)
    }

    fn tick_time(&self) -> Result<Duration> {
        Ok(self.timeline.state().stage()?.tick)
    }
}
