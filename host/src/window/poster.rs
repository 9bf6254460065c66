//! A server's own screen: the spectator's picture, and how to join.
//!
//! The thread that owns the match paints a [`Poster`], and the window shows it through a [`Relay`].

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use cabinet_sdk::{Canvas, Color, Image, Look, Rect};
use qrcode::QrCode;

use super::board::Board;
use super::scoreboard::Scoreboard;
use super::theme::{self, ACCENT, BACKGROUND, SMALL, TEXT};
use super::{Input, Key, Screen, Wish, overlays};
use crate::matches::{Match, standing};

/// The light margin that a scanner needs, in modules.
const QUIET_ZONE: u32 = 3;

#[derive(Default)]
struct Shared {
    frame: Image,
    wanted_size: (u32, u32),
    is_closed: bool,
}

#[derive(Clone, Default)]
pub struct Relay(Arc<Mutex<Shared>>);

impl Relay {
    pub fn close(&self) {
        self.shared().is_closed = true;
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Screen for Relay {
    fn input(&mut self, input: Input) -> Result<()> {
        if input == Input::Pressed(Key::Escape) {
            self.close();
        }
        Ok(())
    }

    fn update(&mut self, _: Duration) -> Result<Wish> {
        Ok(if self.shared().is_closed { Wish::Close } else { Wish::Animate })
    }

    fn draw(&mut self, frame: &mut Image) -> Result<()> {
        let mut shared = self.shared();
        shared.wanted_size = frame.size();
        if shared.frame.size() == frame.size() {
            frame.pixels_mut().copy_from_slice(shared.frame.pixels());
        } else {
            theme::canvas(frame).clear(BACKGROUND);
        }
        Ok(())
    }
}

pub struct Poster {
    relay: Relay,
    link: String,
    code: Image,
    frame: Image,
    board: Board,
    scoreboard: Scoreboard,
    /// The serial of the latest banner, and when it was first seen.
    banner: (u64, Instant),
}

impl Poster {
    pub fn new(relay: Relay, link: String) -> Result<Self> {
        let code = QrCode::new(&link).map_err(anyhow::Error::msg)?;
        let (modules, colors) = (code.width() as u32, code.to_colors());
        let code = Image::from_fn(modules + 2 * QUIET_ZONE, modules + 2 * QUIET_ZONE, |x, y| {
            let (x, y) = (x.wrapping_sub(QUIET_ZONE), y.wrapping_sub(QUIET_ZONE));
            let is_dark =
                x < modules && y < modules && colors[(y * modules + x) as usize] == qrcode::Color::Dark;
            if is_dark { Color::BLACK } else { Color::WHITE }
        });
        let (board, scoreboard) = Default::default();
        Ok(Self {
            relay,
            link,
            code,
            frame: Image::default(),
            board,
            scoreboard,
            banner: (0, Instant::now()),
        })
    }

    pub fn paint(&mut self, game: &Match, progress: f32, notice: Option<String>) -> Result<()> {
        let (width, height) = self.relay.shared().wanted_size;
        if width == 0 {
            return Ok(());
        }
        let mut frame = std::mem::take(&mut self.frame);
        if frame.size() != (width, height) {
            frame = Image::new(width, height);
        }
        self.compose(&mut theme::canvas(&mut frame), game, progress, notice)?;
        self.frame = std::mem::replace(&mut self.relay.shared().frame, frame);
        Ok(())
    }

    fn compose(
        &mut self,
        canvas: &mut Canvas<'_>,
        game: &Match,
        progress: f32,
        notice: Option<String>,
    ) -> Result<()> {
        let table = game.table();
        let (room, sidebar) = theme::board_and_sidebar(canvas, &table.plugin().info.title);
        let code = Rect::around((sidebar.center().x, sidebar.bottom() - 110.0), 170.0, 170.0);
        canvas.image(&self.code, code);
        canvas.text(&self.link, (code.center().x, sidebar.bottom() - 8.0), SMALL.centered(), ACCENT);
        if table.round().is_ok() {
            self.board.draw(canvas, room, &table, Look::new(&[], progress), |_| {})?;
            let scores = Rect { y: sidebar.y + 40.0, height: code.y - sidebar.y - 48.0, ..sidebar };
            self.scoreboard.draw(canvas, scores, &table, &standing::last_winners(game))?;
        }
        let serial = table.banner().map_or(0, |banner| banner.serial);
        if self.banner.0 != serial {
            self.banner = (serial, Instant::now());
        }
        if let Some(banner) = table.banner() {
            let color = standing::banner_color(&table).unwrap_or(ACCENT);
            overlays::banner(canvas, room, &banner.text, color, self.banner.1.elapsed().as_secs_f32());
        }
        if let Some(notice) = notice {
            overlays::card(canvas, room, (notice, TEXT), &format!("Join at {}", self.link));
        }
        Ok(())
    }
}
