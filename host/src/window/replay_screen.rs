//! The replay viewer: one round at a time, over a timeline that marks the deaths.

use std::time::Duration;

use anyhow::Result;
use cabinet_engine::pacing::{RESULT_TIME, Scheduler};
use cabinet_engine::replay::{Recording, Timeline};
use cabinet_engine::report::Fault;
use cabinet_engine::state::standing;
use cabinet_sdk::{Align, Canvas, Image, Look, Point, Rect, Seat};

use super::board::Board;
use super::scoreboard::Scoreboard;
use super::text::Write;
use super::theme::{self, ACCENT, GAP, MUTED, RAISED, SMALL, TEXT};
use super::{Flow, Input, Key, Screen, overlays};

const SEEK: Duration = Duration::from_secs(3);
const TIMELINE_HEIGHT: f32 = 44.0;

const HINTS: [(&str, &str); 9] = [
    ("Space", "pause"),
    ("Left", "back"),
    ("Right", "on"),
    (",", "step back"),
    (".", "step"),
    ("Down", "slower"),
    ("Up", "faster"),
    ("PgUp PgDn", "round"),
    ("Tab", "a seat's eyes"),
];

pub struct ReplayScreen {
    recording: Recording,
    timeline: Timeline,
    scheduler: Scheduler,
    eyes: Option<Seat>,
    /// How long the round's end has been on show.
    ended_for: Duration,
    is_closed: bool,
    board: Board,
    scoreboard: Scoreboard,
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
            board,
            scoreboard,
            seek_bar,
        })
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    fn press(&mut self, key: Key) -> Result<()> {
        let leap = (SEEK.div_duration_f64(self.tick_time()?) as i64).max(1);
        match key {
            Key::Escape => self.is_closed = true,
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
                let mut seats = self.timeline.state().seats().iter().map(|occupant| occupant.seat);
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
        }
        Ok(index.is_some())
    }

    fn tick_time(&self) -> Result<Duration> {
        Ok(self.timeline.state().stage()?.tick)
    }

    fn compose(&mut self, canvas: &mut Canvas<'_>) -> Result<()> {
        let (room, sidebar) = theme::board_and_sidebar(canvas, &self.recording.plugin.info.title);
        let strip = Rect { y: room.bottom() - TIMELINE_HEIGHT, height: TIMELINE_HEIGHT, ..room };
        self.draw_timeline(canvas, strip)?;
        let (state, tick_time) = (self.timeline.state(), self.tick_time()?);
        let eyes = self.eyes.filter(|seat| state.seats().get(*seat).is_ok());
        let is_moving = state.ticks() < self.timeline.length;
        let look =
            Look::new(eyes.as_slice(), if is_moving { self.scheduler.progress(tick_time) } else { 1.0 });
        self.board.draw(
            canvas,
            Rect { height: room.height - TIMELINE_HEIGHT - GAP, ..room },
            state,
            look,
            |_| {},
        )?;

        let round = format!("Replay, round {} of {}", self.timeline.index + 1, self.recording.rounds.len());
        canvas.write(&round, (sidebar.x, sidebar.y + 42.0), SMALL, ACCENT);
        let (top, bottom) = (sidebar.y + 60.0, sidebar.bottom() - theme::hints(canvas, sidebar, &HINTS));
        self.scoreboard.draw(canvas, Rect { y: top, height: bottom - top - 4.0, ..sidebar }, state)?;

        let board = self.board.place();
        if let Some(banner) = state.banner() {
            let age = tick_time.mul_f64(state.ticks().saturating_sub(banner.tick) as f64) + self.ended_for;
            overlays::banner(canvas, board, state, age);
        }
        if state.places().is_some() {
            overlays::card(canvas, board, standing::round_title(state)?, "← goes back");
        }
        let speed = Some(self.scheduler.speed())
            .filter(|&speed| speed != 1.0)
            .map(|speed| format!("Speed × {speed}"));
        let remarks = [
            self.scheduler.is_paused().then(|| "Paused".to_owned()),
            speed,
            eyes.map(|seat| format!("Seat {seat}'s eyes")),
        ];
        let remarks: Vec<_> = remarks.into_iter().flatten().collect();
        if !remarks.is_empty() {
            overlays::status(canvas, board, &remarks.join("  ·  "));
        }
        let is_current = |fault: &&Fault| fault.tick <= state.ticks();
        let faults: Vec<_> = self.recording.rounds[self.timeline.index]
            .faults
            .iter()
            .filter(is_current)
            .take(3)
            .map(ToString::to_string)
            .collect();
        overlays::troubles(canvas, room, faults.iter().map(String::as_str));
        Ok(())
    }

    fn draw_timeline(&mut self, canvas: &mut Canvas<'_>, strip: Rect) -> Result<()> {
        let (state, length) = (self.timeline.state(), self.timeline.length.max(1));
        let bar = Rect::new(strip.x + GAP, strip.bottom() - 14.0, strip.width - 2.0 * GAP - 110.0, 8.0);
        let x_of = |tick: u64| bar.x + bar.width * tick as f32 / length as f32;
        canvas.rounded_rect(bar, 4.0, RAISED);
        canvas.rounded_rect(Rect { width: x_of(state.ticks()) - bar.x, ..bar }, 4.0, ACCENT);
        for &(tick, seat) in &self.timeline.deaths {
            let color =
                if state.seats().get(seat).is_ok() { state.round()?.status(seat)?.color } else { MUTED };
            canvas.line((x_of(tick), bar.y - 10.0), (x_of(tick), bar.bottom()), 1.5, color);
            theme::seat_chip(canvas, Point::new(x_of(tick), bar.y - 17.0), 9.0, seat.number(), color);
        }
        canvas.circle((x_of(state.ticks()), bar.center().y), 7.0, TEXT);
        // The same form as `--from` takes.
        let moment = format!("at {}:{}", state.round_number(), state.ticks());
        canvas.write(&moment, (strip.right(), bar.center().y), SMALL.aligned(Align::Right), MUTED);
        self.seek_bar = theme::in_pixels(canvas, Rect { y: strip.y, height: strip.height + GAP, ..bar });
        Ok(())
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
