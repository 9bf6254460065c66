//! The replay viewer: one round at a time, over a timeline that marks the deaths.

mod drawing;
mod explanation;

use std::time::Duration;

use anyhow::Result;
use cabinet_engine::matches::{Driver, Match};
use cabinet_engine::replay::{Recording, Rerun, Viewer};
use cabinet_sdk::{Image, Rect, Seat};

use super::board::Board;
use super::scoreboard::ScorePanel;
use super::theme::{self, GAP};
use super::{Flow, Input, Key, Screen};

pub struct ReplayScreen {
    pub viewer: Viewer,
    is_closed: bool,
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
        let mut viewer = Viewer::new(recording, Viewer::WHOLE)?;
        viewer.go_to(index, tick)?;
        let (is_closed, remark, offers_retries, wants_retry, board, scoreboard, seek_bar) =
            Default::default();
        Ok(Self { viewer, is_closed, remark, offers_retries, wants_retry, board, scoreboard, seek_bar })
    }

    /// Shows a bot's thinks, through its seat's eyes.
    pub fn with_rerun(mut self, rerun: Option<Rerun>) -> Self {
        (self.viewer.eyes, self.viewer.rerun) = (rerun.as_ref().map(|rerun| rerun.seat), rerun);
        self
    }

    /// For an owner that asks [`take_retry`](Self::take_retry) when this closes.
    pub(super) fn with_retries(self) -> Self {
        Self { offers_retries: true, ..self }
    }

    pub(super) fn explain_for(&mut self, seats: Vec<Seat>) -> Result<()> {
        self.viewer.asked_about = seats;
        self.press(Key::KeyW)
    }

    /// The round from just before the last chance, if this closed for another try at it.
    pub(super) fn take_retry(&mut self, driver: impl Fn(Seat) -> Driver) -> Result<Option<Match>> {
        if !std::mem::take(&mut self.wants_retry) {
            return Ok(None);
        }
        self.is_closed = false;
        self.viewer.retry(driver)
    }

    fn press(&mut self, key: Key) -> Result<()> {
        let viewer = &mut self.viewer;
        let can_retry = self.offers_retries && viewer.why().is_some_and(|why| why.last_chance.is_some());
        self.remark = None;
        match key {
            Key::Escape => self.is_closed = true,
            Key::KeyT | Key::Enter if can_retry => (self.wants_retry, self.is_closed) = (true, true),
            Key::KeyW | Key::F1 => {
                self.remark =
                    (!viewer.explain_next()?).then_some("No death or loss to look into in this round")
            }
            Key::KeyD => viewer.go_to_difference()?,
            Key::Space | Key::Enter | Key::Pause | Key::F5 => {
                viewer.scheduler.set_paused(!viewer.scheduler.is_paused())
            }
            Key::ArrowLeft => viewer.leap(-1)?,
            Key::ArrowRight => viewer.leap(1)?,
            Key::Comma | Key::Period | Key::F6 => {
                viewer.scheduler.set_paused(true);
                viewer.move_by(if key == Key::Comma { -1 } else { 1 })?;
            }
            Key::ArrowDown | Key::F7 => viewer.scheduler.change_speed(-1),
            Key::ArrowUp | Key::F8 => viewer.scheduler.change_speed(1),
            Key::Home => viewer.seek(0)?,
            Key::End => viewer.seek(u64::MAX)?,
            Key::PageUp => _ = viewer.change_round(-1)?,
            Key::PageDown => _ = viewer.change_round(1)?,
            Key::Tab => {
                let seats =
                    Vec::from_iter(viewer.timeline().state().seats().iter().map(|seated| seated.seat));
                viewer.eyes = seats.into_iter().find(|seat| Some(*seat) > viewer.eyes);
            }
            _ => {}
        }
        Ok(())
    }
}

impl Screen for ReplayScreen {
    fn input(&mut self, input: Input) -> Result<()> {
        match input.for_menu() {
            Input::Pressed(key) => self.press(key),
            Input::Dragged(at) if self.seek_bar.inset(-GAP).contains(at) => self.viewer.seek(
                ((at.x - self.seek_bar.x) / self.seek_bar.width * self.viewer.timeline().length as f32)
                    .round() as u64,
            ),
            _ => Ok(()),
        }
    }

    fn update(&mut self, elapsed: Duration) -> Result<Flow> {
        if self.is_closed {
            return Ok(Flow::Close);
        }
        Ok(if self.viewer.advance(elapsed)? { Flow::Animate } else { Flow::Rest })
    }

    fn draw(&mut self, frame: &mut Image) -> Result<()> {
        self.compose(&mut theme::canvas(frame))
    }
}
