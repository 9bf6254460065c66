//! A server's own screen: the spectator's picture, and how to join.
//!
//! The thread that owns the match paints a [`SpectatorScreen`], and the window shows it through a [`SharedFrame`].

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use cabinet_engine::matches::Match;
use cabinet_engine::pacing::Pacer;
use cabinet_sdk::{Canvas, Color, Image, Look, Rect};
use qrcode::QrCode;

use super::board::Board;
use super::scoreboard::Scoreboard;
use super::theme::{self, ACCENT, BACKGROUND, SMALL, TEXT};
use super::{Flow, Input, Key, Screen, overlays};

/// The light margin that a scanner needs, in modules.
const QUIET_ZONE: u32 = 3;

#[derive(Default)]
struct Shared {
    frame: Image,
    wanted_size: (u32, u32),
    is_closed: bool,
}

#[derive(Clone, Default)]
pub struct SharedFrame(Arc<Mutex<Shared>>);

impl SharedFrame {
    pub fn close(&self) {
        self.lock().is_closed = true;
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Screen for SharedFrame {
    fn input(&mut self, input: Input) -> Result<()> {
        if input == Input::Pressed(Key::Escape) {
            self.close();
        }
        Ok(())
    }

    fn update(&mut self, _: Duration) -> Result<Flow> {
        Ok(if self.lock().is_closed { Flow::Close } else { Flow::Animate })
    }

    fn draw(&mut self, frame: &mut Image) -> Result<()> {
        let mut shared = self.lock();
        shared.wanted_size = frame.size();
        if shared.frame.size() == frame.size() {
            frame.pixels_mut().copy_from_slice(shared.frame.pixels());
        } else {
            theme::canvas(frame).clear(BACKGROUND);
        }
        Ok(())
    }
}

pub struct SpectatorScreen {
    shared: SharedFrame,
    link: String,
    code: Image,
    frame: Image,
    board: Board,
    scoreboard: Scoreboard,
}

impl SpectatorScreen {
    pub fn new(shared: SharedFrame, link: String) -> Result<Self> {
        let code = QrCode::new(&link).map_err(anyhow::Error::msg)?;
        let (modules, colors) = (code.width() as u32, code.to_colors());
        let code = Image::from_fn(modules + 2 * QUIET_ZONE, modules + 2 * QUIET_ZONE, |x, y| {
            let (x, y) = (x.wrapping_sub(QUIET_ZONE), y.wrapping_sub(QUIET_ZONE));
            let is_dark =
                x < modules && y < modules && colors[(y * modules + x) as usize] == qrcode::Color::Dark;
            if is_dark { Color::BLACK } else { Color::WHITE }
        });
        let (board, scoreboard) = Default::default();
        Ok(Self { shared, link, code, frame: Image::default(), board, scoreboard })
    }

    pub fn paint(&mut self, match_: &Match, pacer: &Pacer, notice: Option<String>) -> Result<()> {
        let (width, height) = self.shared.lock().wanted_size;
        if width == 0 {
            return Ok(());
        }
        let mut frame = std::mem::take(&mut self.frame);
        if frame.size() != (width, height) {
            frame = Image::new(width, height);
        }
        self.compose(&mut theme::canvas(&mut frame), match_, pacer, notice)?;
        self.frame = std::mem::replace(&mut self.shared.lock().frame, frame);
        Ok(())
    }

    fn compose(
        &mut self,
        canvas: &mut Canvas<'_>,
        match_: &Match,
        pacer: &Pacer,
        notice: Option<String>,
    ) -> Result<()> {
        let state = match_.state();
        let (room, sidebar) = theme::board_and_sidebar(canvas, &state.plugin().info.title);
        let code = Rect::around((sidebar.center().x, sidebar.bottom() - 110.0), 170.0, 170.0);
        canvas.image(&self.code, code);
        canvas.text(&self.link, (code.center().x, sidebar.bottom() - 8.0), SMALL.centered(), ACCENT);
        if state.round().is_ok() {
            self.board.draw(canvas, room, state, Look::new(&[], pacer.progress(state)), |_| {})?;
            let scores = Rect { y: sidebar.y + 40.0, height: code.y - sidebar.y - 48.0, ..sidebar };
            self.scoreboard.draw(canvas, scores, state)?;
        }
        overlays::banner(canvas, room, state, pacer.banner_age());
        if let Some(notice) = notice {
            overlays::card(canvas, room, (notice, TEXT), &format!("Join at {}", self.link));
        }
        Ok(())
    }
}
