//! How a match is laid out in the window.

use anyhow::Result;
use cabinet_sdk::{Align, Canvas, Look, Rect, Seat};

use super::{Act, MatchScreen};
use crate::matches::standing;
use crate::window::theme::{self, ACCENT, MUTED, SMALL, TEXT};
use crate::window::{inspector, overlays};

impl MatchScreen {
    pub(super) fn compose(&mut self, canvas: &mut Canvas<'_>) -> Result<()> {
        let (room, sidebar) = theme::board_and_sidebar(canvas, &self.game.plan().plugin.info.title);
        self.draw_board(canvas, room)?;
        self.draw_sidebar(canvas, sidebar)?;
        self.draw_announcements(canvas)?;
        self.draw_menu(canvas, room)?;

        let is_current =
            |seat: Seat| self.game.bots().iter().any(|bot| bot.seat == seat && bot.has_faulted());
        let round = self.game.table().round_number();
        let faults = self.game.faults().iter().rev().take_while(|fault| fault.round == round);
        let faults: Vec<_> =
            faults.filter(|fault| is_current(fault.seat)).take(3).map(ToString::to_string).collect();
        overlays::troubles(canvas, room, self.watcher.errors().chain(faults.iter().map(String::as_str)));
        Ok(())
    }

    fn draw_board(&mut self, canvas: &mut Canvas<'_>, room: Rect) -> Result<()> {
        let (table, eyes) = (self.game.table(), self.eyes()?);
        let progress = if self.act == Act::Play { self.scheduler.progress(table.stage()?.tick) } else { 1.0 };
        let (marks, color) = match self.inspected.map(|index| &self.game.bots()[index]) {
            Some(seated) => (seated.bot.marks(), table.round()?.status(seated.seat)?.color),
            None => (Vec::new(), TEXT),
        };
        self.board.draw(canvas, room, &table, Look::new(&eyes, progress), |game| {
            inspector::draw_marks(game, &marks, color)
        })
    }

    fn draw_sidebar(&mut self, canvas: &mut Canvas<'_>, inside: Rect) -> Result<()> {
        let (table, plan) = (self.game.table(), self.game.plan());
        let of = plan
            .rounds
            .filter(|_| !self.game.is_replayed())
            .map(|rounds| format!(" of {rounds}"))
            .unwrap_or_default();
        canvas.text(
            &format!("Round {}{of}", table.round_number()),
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
            self.keyboard.humans.is_empty() || self.scheduler.is_paused() || self.inspected.is_some();
        let hints: &[_] = match is_studying {
            _ if self.menu.is_some() => &[],
            true => &for_writers,
            false => &for_players,
        };
        let mut bottom = inside.bottom() - theme::hints(canvas, inside, hints);
        if let Some(seated) = self.inspected.map(|index| &self.game.bots()[index]) {
            bottom -= inspector::HEIGHT + 6.0;
            let panel = Rect { y: bottom, height: inspector::HEIGHT, ..inside };
            inspector::draw_panel(
                canvas,
                panel,
                seated,
                &table.sitter(seated.seat)?.player.name,
                plan.budget,
            );
        }
        let (top, winners) = (inside.y + 60.0, standing::last_winners(&self.game));
        self.scoreboard.draw(canvas, Rect { y: top, height: bottom - top - 4.0, ..inside }, &table, &winners)
    }

    fn draw_announcements(&self, canvas: &mut Canvas<'_>) -> Result<()> {
        let (table, board) = (self.game.table(), self.board.place());
        if let Some(banner) = table.banner().filter(|_| self.banner.1 < overlays::BANNER_SECONDS) {
            let color = standing::banner_color(&table).unwrap_or(ACCENT);
            overlays::banner(canvas, board, &banner.text, color, self.banner.1);
        }
        match self.act {
            _ if self.menu.is_some() => return Ok(()),
            Act::Countdown(left) => {
                overlays::countdown(canvas, &self.board, &table, &self.keyboard, left.as_secs_f32())?
            }
            Act::RoundResult(_) => {
                overlays::card(
                    canvas,
                    board,
                    standing::title_for(&table, &standing::last_winners(&self.game), "round")?,
                    "Enter goes on",
                );
            }
            Act::Play | Act::MatchResult | Act::Closed => {}
        }
        match self.scheduler.speed() {
            _ if self.scheduler.is_paused() => overlays::status(
                canvas,
                board,
                &format!("Paused at tick {}  ·  Enter plays on", table.tick()),
            ),
            1.0 => {}
            speed => overlays::status(canvas, board, &format!("Speed × {speed}")),
        }
        Ok(())
    }
}
