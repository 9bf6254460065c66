//! A server's own screen: the spectator's picture, and how to join.
//!
//! The thread that owns the match paints a [`SpectatorScreen`], and the window shows it through a [`SharedFrame`].

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use cabinet_engine::pacing::Pace;
use cabinet_sdk::{Canvas, Image, Look, Rect};

use super::board::Board;
use super::qr_code::QrCode;
use super::scoreboard::ScorePanel;
use super::theme::{self, BACKGROUND, TEXT};
use super::{Flow, Input, Key, Screen, overlays};
use cabinet_room::{Room, Session};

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
    code: QrCode,
    frame: Image,
    board: Board,
    scoreboard: ScorePanel,
}

impl SpectatorScreen {
    pub fn new(shared: SharedFrame, link: String) -> Result<Self> {
        let (frame, board, scoreboard) = Default::default();
        Ok(Self { shared, code: QrCode::new(link)?, frame, board, scoreboard })
    }

    pub fn paint(&mut self, session: &Session, room: &Room) -> Result<()> {
        let (width, height) = self.shared.lock().wanted_size;
        if width == 0 {
            return Ok(());
        }
        let mut frame = std::mem::take(&mut self.frame);
        if frame.size() != (width, height) {
            frame = Image::new(width, height);
        }
        let notice = match session.pacer.pace() {
            Pace::Countdown(left) => Some(left.as_secs_f32().ceil().to_string()),
            _ => session.notice(room)?,
        };
        self.compose(&mut theme::canvas(&mut frame), session, room, notice)?;
        self.frame = std::mem::replace(&mut self.shared.lock().frame, frame);
        Ok(())
    }

    fn compose(
        &mut self,
        canvas: &mut Canvas<'_>,
        session: &Session,
        room: &Room,
        notice: Option<String>,
    ) -> Result<()> {
        let (state, pacer) = (session.match_.state(), &session.pacer);
        let (board, sidebar) = theme::board_and_sidebar(canvas, &state.plugin().info.title);
        let above = self.code.draw(canvas, sidebar, 170.0);
        if state.has_round() {
            self.board.draw(canvas, board, state, Look::new(&[], pacer.progress(state)), |_| {})?;
            let scores = Rect { y: above.y + 40.0, height: above.height - 40.0, ..above };
            self.scoreboard.draw(canvas, scores, state, session.scoreboard(room))?;
        }
        overlays::banner(canvas, board, state, pacer.banner_age());
        if let Some(notice) = notice {
            overlays::card(canvas, board, (notice, TEXT), &format!("Join at {}", self.code.link));
        }
        Ok(())
    }
}
