//! The replay viewer: one round at a time, over a timeline that marks the deaths.

mod drawing;
mod explanation;

use std::time::Duration;

use anyhow::Result;
use cabinet_engine::matches::{Driver, Match};
use cabinet_engine::pacing::{RESULT_TIME, Scheduler};
use cabinet_engine::replay::{Recording, Rerun, Timeline, Why, take_over, why};
use cabinet_sdk::{Image, Rect, Seat};

use self::explanation::Explanation;
use super::board::Board;
use super::scoreboard::ScorePanel;
use super::theme::{self, GAP};
use super::{Flow, Input, Key, Screen};

/// How long before the last chance another try begins.
const RUN_UP: Duration = Duration::from_secs(1);
const SEEK: Duration = Duration::from_secs(3);

pub struct ReplayScreen {
    recording: Recording,
    timeline: Timeline,
    scheduler: Scheduler,
    eyes: Option<Seat>,
    /// How long the round's end has been on show.
    ended_for: Duration,
    is_closed: bool,
    /// A bot that was run again in one of the seats.
    rerun: Option<Rerun>,
    explanation: Option<Explanation>,
    /// Whose deaths are explained, unless the board is seen through a seat's eyes. With none, everybody's.
    asked_about: Vec<Seat>,
    /// Why the latest key did nothing.
    remark: Option<&'static str>,
    offers_retries: bool,
    wants_retry: bool,
    board: Board,
    scoreboard: ScorePanel,
    /// Where the timeline was last drawn, in pixels.
    seek_bar: Rect,
}

impl ReplayScreen {
    /// Opens at a tick of the round at this index.
    pub fn new(recording: Recording, index: usize, tick: u64) -> Result<Self> {
        let mut timeline = Timeline::load(&recording, index)?;
        timeline.seek(tick)?;
        let (scheduler, board, scoreboard, seek_bar) = Default::default();
        Ok(Self {
            recording,
            timeline,
            scheduler,
            eyes: None,
            ended_for: Duration::ZERO,
            is_closed: false,
            rerun: None,
            explanation: None,
            asked_about: Vec::new(),
            remark: None,
            offers_retries: false,
            wants_retry: false,
            board,
            scoreboard,
            seek_bar,
        })
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// Shows a bot's thinks, through its seat's eyes.
    pub fn with_rerun(self, rerun: Option<Rerun>) -> Self {
        Self { eyes: rerun.as_ref().map(|rerun| rerun.seat), rerun, ..self }
    }

    /// For an owner that asks [`take_retry`](Self::take_retry) when this closes.
    pub(super) fn with_retries(self) -> Self {
        Self { offers_retries: true, ..self }
    }

    /// What was found of the death that is on show.
    pub fn why(&self) -> Option<&Why> {
        self.explanation.as_ref().map(|explanation| &explanation.why)
    }

    pub(super) fn explain_deaths_of(&mut self, seats: Vec<Seat>) -> Result<()> {
        self.asked_about = seats;
        self.explain_next_death()
    }

    /// The round from just before the last chance, if this closed for another try at it.
    pub(super) fn take_retry(&mut self, driver: impl Fn(Seat) -> Driver) -> Result<Option<Match>> {
        let is_wanted = std::mem::take(&mut self.wants_retry);
        let Some(&Why { seat, last_chance: Some(tick), .. }) = self.why().filter(|_| is_wanted) else {
            return Ok(None);
        };
        self.is_closed = false;
        let start = tick.saturating_sub(RUN_UP.div_duration_f64(self.tick_time()?) as u64);
        let moment = self.timeline.moment(start.max(self.timeline.born_at(seat, tick)))?;
        take_over(&self.recording, moment, vec![(seat, driver(seat))], None).map(Some)
    }

    /// The one after that on show, or else the first from the present moment on, or else the last.
    fn explain_next_death(&mut self) -> Result<()> {
        let is_asked_about = |seat: Seat| match self.eyes {
            Some(eyes) => eyes == seat,
            None => self.asked_about.is_empty() || self.asked_about.contains(&seat),
        };
        let deaths: Vec<_> =
            self.timeline.deaths.iter().copied().filter(|(_, it)| is_asked_about(*it)).collect();
        let next = match self.why() {
            Some(shown) => {
                deaths.iter().find(|death| **death > (shown.died_at, shown.seat)).or(deaths.first())
            }
            None => deaths.iter().find(|(tick, _)| *tick >= self.timeline.state().ticks()).or(deaths.last()),
        };
        let Some(&(died_at, seat)) = next else {
            self.remark = Some("No death to look into in this round");
            return Ok(());
        };
        let why = why(&self.timeline, (died_at, seat))?;
        self.scheduler.set_paused(true);
        self.seek(why.last_chance.unwrap_or(died_at))?;
        let name = self.timeline.state().seats().latest(seat)?.player.name.clone();
        self.explanation = Some(Explanation { why, name });
        Ok(())
    }

    fn go_to_difference(&mut self) -> Result<()> {
        let Some(think) = self.rerun.as_ref().and_then(|rerun| rerun.first_difference.clone()) else {
            return Ok(());
        };
        let index = self.recording.rounds.iter().position(|round| round.number == think.round);
        self.change_round(index.unwrap_or_default() as isize - self.timeline.index as isize)?;
        self.scheduler.set_paused(true);
        self.seek(think.tick)
    }

    fn press(&mut self, key: Key) -> Result<()> {
        let leap = (SEEK.div_duration_f64(self.tick_time()?) as i64).max(1);
        let can_retry = self.offers_retries && self.why().is_some_and(|why| why.last_chance.is_some());
        self.remark = None;
        match key {
            Key::Escape => self.is_closed = true,
            Key::KeyT | Key::Enter if can_retry => (self.wants_retry, self.is_closed) = (true, true),
            Key::KeyW | Key::F1 => self.explain_next_death()?,
            Key::KeyD => self.go_to_difference()?,
            Key::Space | Key::Enter | Key::Pause | Key::F5 => {
                self.scheduler.set_paused(!self.scheduler.is_paused())
            }
            Key::ArrowLeft => self.move_by(-leap)?,
            Key::ArrowRight => self.move_by(leap)?,
            Key::Comma | Key::Period | Key::F6 => {
                self.scheduler.set_paused(true);
                self.move_by(if key == Key::Comma { -1 } else { 1 })?;
            }
            Key::ArrowDown | Key::F7 => self.scheduler.change_speed(-1),
            Key::ArrowUp | Key::F8 => self.scheduler.change_speed(1),
            Key::Home => self.seek(0)?,
            Key::End => self.seek(u64::MAX)?,
            Key::PageUp => _ = self.change_round(-1)?,
            Key::PageDown => _ = self.change_round(1)?,
            Key::Tab => {
                let mut seats = self.timeline.state().seats().iter().map(|seated| seated.seat);
                self.eyes = seats.find(|seat| Some(*seat) > self.eyes);
            }
            _ => {}
        }
        Ok(())
    }

    /// Going on from an end of the round leads into the one beside it.
    fn move_by(&mut self, ticks: i64) -> Result<()> {
        let now = self.timeline.state().ticks();
        match now == if ticks < 0 { 0 } else { self.timeline.length } {
            true if ticks < 0 && self.change_round(-1)? => self.seek(u64::MAX),
            true if ticks > 0 => self.change_round(1).map(drop),
            _ => self.seek(now.saturating_add_signed(ticks)),
        }
    }

    fn seek(&mut self, tick: u64) -> Result<()> {
        self.ended_for = Duration::ZERO;
        self.timeline.seek(tick)
    }

    /// Says whether there is such a round.
    fn change_round(&mut self, by: isize) -> Result<bool> {
        let index =
            self.timeline.index.checked_add_signed(by).filter(|&index| index < self.recording.rounds.len());
        if let Some(index) = index {
            (self.timeline, self.ended_for) = (Timeline::load(&self.recording, index)?, Duration::ZERO);
            self.explanation = None;
        }
        Ok(index.is_some())
    }

    fn tick_time(&self) -> Result<Duration> {
        Ok(self.timeline.state().stage()?.tick)
    }
}

impl Screen for ReplayScreen {
    fn input(&mut self, input: Input) -> Result<()> {
        match input.for_menu() {
            Input::Pressed(key) => self.press(key),
            Input::Dragged(at) if self.seek_bar.inset(-GAP).contains(at) => self
                .seek(((at.x - self.seek_bar.x) / self.seek_bar.width * self.timeline.length as f32).round()
                    as u64),
            _ => Ok(()),
        }
    }

    fn update(&mut self, elapsed: Duration) -> Result<Flow> {
        if self.is_closed {
            return Ok(Flow::Close);
        }
        if self.scheduler.is_paused() {
            return Ok(Flow::Rest);
        }
        let (now, due) = (self.timeline.state().ticks(), self.scheduler.advance(elapsed, self.tick_time()?));
        if now < self.timeline.length {
            self.seek(now + u64::from(due))?;
        } else if self.ended_for < RESULT_TIME {
            self.ended_for += elapsed.mul_f64(self.scheduler.speed().max(1.0));
        } else if !self.change_round(1)? {
            return Ok(Flow::Rest);
        }
        Ok(Flow::Animate)
    }

    fn draw(&mut self, frame: &mut Image) -> Result<()> {
        self.compose(&mut theme::canvas(frame))
    }
}
