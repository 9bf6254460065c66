//! The replay viewer: one round at a time, over a timeline that marks the deaths.

use std::time::Duration;

use anyhow::Result;
use cabinet_sdk::{Align, Canvas, Image, Look, Point, Rect, Seat};

use super::board::Board;
use super::scoreboard::Scoreboard;
use super::theme::{self, ACCENT, GAP, MUTED, RAISED, SMALL, TEXT};
use super::{Input, Key, Screen, Wish, overlays};
use crate::matches::{Fault, Phase, Scheduler, standing};
use crate::playback::{Projector, Recording};

const SEEK: Duration = Duration::from_secs(3);
/// How long the end of a round stays before the next begins.
const RESULT_TIME: Duration = Duration::from_millis(2500);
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
    projector: Projector,
    scheduler: Scheduler,
    eyes: Option<Seat>,
    /// How long the round's end has been on show.
    ended_for: Duration,
    is_closed: bool,
    board: Board,
    scoreboard: Scoreboard,
    /// Where the timeline was last drawn, in pixels.
    timeline: Rect,
}

impl ReplayScreen {
    /// Opens at a tick of the round at this index.
    pub fn new(recording: Recording, index: usize, tick: u64) -> Result<Self> {
        let mut projector = Projector::load(&recording, index)?;
        projector.seek(tick)?;
        let (scheduler, board, scoreboard, timeline) = Default::default();
        Ok(Self {
            recording,
            projector,
            scheduler,
            eyes: None,
            ended_for: Duration::ZERO,
            is_closed: false,
            board,
            scoreboard,
            timeline,
        })
    }

    pub fn projector(&self) -> &Projector {
        &self.projector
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
                self.eyes = self
                    .projector
                    .game
                    .table()
                    .sitters()
                    .map(|(seat, _)| seat)
                    .find(|seat| Some(*seat) > self.eyes)
            }
            _ => {}
        }
        Ok(())
    }

    /// Going on from an end of the round leads into the one beside it.
    fn move_by(&mut self, ticks: i64) -> Result<()> {
        let now = self.projector.tick();
        match now == if ticks < 0 { 0 } else { self.projector.length } {
            true if ticks < 0 && self.change_round(-1)? => self.seek(u64::MAX),
            true if ticks > 0 => self.change_round(1).map(drop),
            _ => self.seek(now.saturating_add_signed(ticks)),
        }
    }

    fn seek(&mut self, tick: u64) -> Result<()> {
        self.ended_for = Duration::ZERO;
        self.projector.seek(tick)
    }

    /// Says whether there is such a round.
    fn change_round(&mut self, by: isize) -> Result<bool> {
        let index =
            self.projector.index.checked_add_signed(by).filter(|&index| index < self.recording.rounds.len());
        if let Some(index) = index {
            (self.projector, self.ended_for) = (Projector::load(&self.recording, index)?, Duration::ZERO);
        }
        Ok(index.is_some())
    }

    fn tick_time(&self) -> Result<Duration> {
        Ok(self.projector.game.table().stage()?.tick)
    }

    fn compose(&mut self, canvas: &mut Canvas<'_>) -> Result<()> {
        let (room, sidebar) = theme::board_and_sidebar(canvas, &self.recording.plugin.info.title);
        let strip = Rect { y: room.bottom() - TIMELINE_HEIGHT, height: TIMELINE_HEIGHT, ..room };
        self.draw_timeline(canvas, strip)?;
        let (game, tick_time) = (&self.projector.game, self.tick_time()?);
        let table = game.table();
        let eyes = self.eyes.filter(|seat| table.sitter(*seat).is_ok());
        let is_moving = table.tick() < self.projector.length;
        let look =
            Look::new(eyes.as_slice(), if is_moving { self.scheduler.progress(tick_time) } else { 1.0 });
        self.board.draw(
            canvas,
            Rect { height: room.height - TIMELINE_HEIGHT - GAP, ..room },
            &table,
            look,
            |_| {},
        )?;

        let round = format!("Replay, round {} of {}", self.projector.index + 1, self.recording.rounds.len());
        canvas.text(&round, (sidebar.x, sidebar.y + 42.0), SMALL, ACCENT);
        let (top, bottom) = (sidebar.y + 60.0, sidebar.bottom() - theme::hints(canvas, sidebar, &HINTS));
        let winners = standing::last_winners(game);
        self.scoreboard.draw(
            canvas,
            Rect { y: top, height: bottom - top - 4.0, ..sidebar },
            &table,
            &winners,
        )?;

        let board = self.board.place();
        if let Some(banner) = table.banner() {
            let age = tick_time.as_secs_f32() * table.tick().saturating_sub(banner.tick) as f32
                + self.ended_for.as_secs_f32();
            overlays::banner(
                canvas,
                board,
                &banner.text,
                standing::banner_color(&table).unwrap_or(ACCENT),
                age,
            );
        }
        if game.phase() != Phase::Playing {
            overlays::card(canvas, board, standing::title_for(&table, &winners, "round")?, "← goes back");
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
        let is_current = |fault: &&Fault| fault.round == table.round_number() && fault.tick <= table.tick();
        let faults: Vec<_> =
            self.recording.faults.iter().filter(is_current).take(3).map(ToString::to_string).collect();
        overlays::troubles(canvas, room, faults.iter().map(String::as_str));
        Ok(())
    }

    fn draw_timeline(&mut self, canvas: &mut Canvas<'_>, strip: Rect) -> Result<()> {
        let (table, length) = (self.projector.game.table(), self.projector.length.max(1));
        let bar = Rect::new(strip.x + GAP, strip.bottom() - 14.0, strip.width - 2.0 * GAP - 110.0, 8.0);
        let x_of = |tick: u64| bar.x + bar.width * tick as f32 / length as f32;
        canvas.rounded_rect(bar, 4.0, RAISED);
        canvas.rounded_rect(Rect { width: x_of(table.tick()) - bar.x, ..bar }, 4.0, ACCENT);
        for &(tick, seat) in &self.projector.deaths {
            let color = if table.sitter(seat).is_ok() { table.round()?.status(seat)?.color } else { MUTED };
            canvas.line((x_of(tick), bar.y - 10.0), (x_of(tick), bar.bottom()), 1.5, color);
            theme::seat_chip(canvas, Point::new(x_of(tick), bar.y - 17.0), 9.0, seat.number(), color);
        }
        canvas.circle((x_of(table.tick()), bar.center().y), 7.0, TEXT);
        // The same form as `--from` takes.
        let moment = format!("at {}:{}", table.round_number(), table.tick());
        canvas.text(&moment, (strip.right(), bar.center().y), SMALL.aligned(Align::Right), MUTED);
        self.timeline = theme::in_pixels(canvas, Rect { y: strip.y, height: strip.height + GAP, ..bar });
        Ok(())
    }
}

impl Screen for ReplayScreen {
    fn input(&mut self, input: Input) -> Result<()> {
        match input {
            Input::Pressed(key) => self.press(key),
            Input::Dragged(at) if self.timeline.inset(-GAP).contains(at) => self.seek(
                ((at.x - self.timeline.x) / self.timeline.width * self.projector.length as f32).round()
                    as u64,
            ),
            _ => Ok(()),
        }
    }

    fn update(&mut self, elapsed: Duration) -> Result<Wish> {
        if self.is_closed {
            return Ok(Wish::Close);
        }
        if self.scheduler.is_paused() {
            return Ok(Wish::Rest);
        }
        let (now, due) = (self.projector.tick(), self.scheduler.advance(elapsed, self.tick_time()?));
        if now < self.projector.length {
            self.seek(now + u64::from(due))?;
        } else if self.ended_for < RESULT_TIME {
            self.ended_for += elapsed.mul_f64(self.scheduler.speed().max(1.0));
        } else if !self.change_round(1)? {
            return Ok(Wish::Rest);
        }
        Ok(Wish::Animate)
    }

    fn draw(&mut self, frame: &mut Image) -> Result<()> {
        self.compose(&mut theme::canvas(frame))
    }
}
