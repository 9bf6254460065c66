//! How a match is laid out in the window.

use anyhow::Result;
use cabinet_engine::pacing::Pace;
use cabinet_engine::state::standing;
use cabinet_sdk::{Align, Canvas, Look, Rect, Seat};

use super::MatchScreen;
use crate::window::theme::{self, ACCENT, MUTED, SMALL, TEXT};
use crate::window::{inspector, overlays};

impl MatchScreen {
    pub(super) fn compose(&mut self, canvas: &mut Canvas<'_>) -> Result<()> {
        let (room, sidebar) = theme::board_and_sidebar(canvas, &self.match_.plan().plugin.info.title);
        self.draw_board(canvas, room)?;
        self.draw_sidebar(canvas, sidebar)?;
        self.draw_announcements(canvas)?;
        self.draw_menu(canvas, room)?;

        let is_current =
            |seat: Seat| self.match_.bots().iter().any(|bot| bot.seat == seat && bot.has_faulted);
        let round = self.match_.state().round_number();
        let faults = self.match_.faults().iter().rev().take_while(|fault| fault.round == round);
        let faults: Vec<_> =
            faults.filter(|fault| is_current(fault.seat)).take(3).map(ToString::to_string).collect();
        overlays::troubles(canvas, room, self.reload.errors().chain(faults.iter().map(String::as_str)));
        Ok(())
    }

    fn draw_board(&mut self, canvas: &mut Canvas<'_>, room: Rect) -> Result<()> {
        let (state, eyes) = (self.match_.state(), self.eyes()?);
        let progress = self.pacer.progress(state);
        let (shapes, color) = match self.inspected.map(|index| &self.match_.bots()[index]) {
            Some(seated) => (seated.bot.inspect().overlay, state.round()?.status(seated.seat)?.color),
            None => (Vec::new(), TEXT),
        };
        self.board.draw(canvas, room, state, Look::new(&eyes, progress), |game| {
            inspector::draw_overlay(game, &shapes, color)
        })
    }

    fn draw_sidebar(&mut self, canvas: &mut Canvas<'_>, inside: Rect) -> Result<()> {
        let (state, plan) = (self.match_.state(), self.match_.plan());
        let of = plan
            .rounds
            .filter(|_| !self.match_.is_resumed())
            .map(|rounds| format!(" of {rounds}"))
            .unwrap_or_default();
        canvas.text(
            &format!("Round {}{of}", state.round_number()),
            (inside.x, inside.y + 42.0),
            SMALL,
            ACCENT,
        );
        canvas.text(
            &format!("seed {}", plan.seed),
            (inside.right(), inside.y + 42.0),
            SMALL.aligned(Align::Right),
            MUTED,
        );

        let for_writers =
            [("Tab", "bot's eyes"), ("F5", "pause"), ("F6", "step"), ("F7", "slower"), ("F8", "faster")];
        let for_players = [("Esc", "pause"), ("F11", "full screen")];
        let is_studying =
            self.keyboard.humans.is_empty() || self.pacer.scheduler.is_paused() || self.inspected.is_some();
        let hints: &[_] = match is_studying {
            _ if self.menu.is_some() => &[],
            true => &for_writers,
            false => &for_players,
        };
        let mut bottom = inside.bottom() - theme::hints(canvas, inside, hints);
        if let Some(seated) = self.inspected.map(|index| &self.match_.bots()[index]) {
            bottom -= inspector::HEIGHT + 6.0;
            let panel = Rect { y: bottom, height: inspector::HEIGHT, ..inside };
            inspector::draw_panel(
                canvas,
                panel,
                seated,
                &state.seats().get(seated.seat)?.player.name,
                plan.budget,
            );
        }
        let top = inside.y + 60.0;
        self.scoreboard.draw(canvas, Rect { y: top, height: bottom - top - 4.0, ..inside }, state)
    }

    fn draw_announcements(&self, canvas: &mut Canvas<'_>) -> Result<()> {
        let (state, board) = (self.match_.state(), self.board.place());
        overlays::banner(canvas, board, state, self.pacer.banner_age());
        match self.pacer.pace() {
            _ if self.menu.is_some() => return Ok(()),
            Pace::Countdown(left) => {
                overlays::countdown(canvas, &self.board, state, &self.keyboard, left.as_secs_f32())?
            }
            Pace::Result(_) => {
                overlays::card(canvas, board, standing::round_title(state)?, "Enter goes on");
            }
            Pace::Play | Pace::Idle => {}
        }
        match self.pacer.scheduler.speed() {
            _ if self.pacer.scheduler.is_paused() => overlays::status(
                canvas,
                board,
                &format!("Paused at tick {}  ·  Enter plays on", state.ticks()),
            ),
            1.0 => {}
            speed => overlays::status(canvas, board, &format!("Speed × {speed}")),
        }
        Ok(())
    }
}
