//! How a match is laid out in the window.

use anyhow::Result;
use cabinet_engine::bot::draw_overlay;
use cabinet_engine::matches::SeatedBot;
use cabinet_engine::pacing::Pace;
use cabinet_engine::state::standing;
use cabinet_sdk::{Align, Canvas, Font, Look, Rect, Seat};

use super::MatchScreen;
use crate::window::board::Board;
use crate::window::text::{Measure, Write};
use crate::window::theme::{self, ACCENT, BODY, HEADING, MUTED, SMALL, TEXT, TROUBLE};
use crate::window::{countdown, inspector, overlays};

impl MatchScreen {
    pub(super) fn compose(&mut self, canvas: &mut Canvas<'_>) -> Result<()> {
        let (room, sidebar) = theme::board_and_sidebar(canvas, &self.session.match_.plan().title());
        let sidebar =
            self.app.invitation().map_or(sidebar, |invitation| invitation.code.draw(canvas, sidebar, 84.0));
        if self.match_().state().has_round() {
            let room = Board::room_above(self.match_().chart(self.inspected), canvas, room);
            let is_shown = self.draw_board(canvas, room)?;
            self.draw_sidebar(canvas, sidebar)?;
            self.draw_announcements(canvas, if is_shown { self.board.place() } else { room }, is_shown)?;
        } else if self.session.waits_for_fix() {
            overlays::card(
                canvas,
                room,
                ("Waiting for a fix".to_owned(), TEXT),
                "Save the file, and the round starts again.",
            );
        } else if let Some(lack) = self.session.seating.lack(self.match_()) {
            overlays::card(canvas, room, ("Waiting for players".to_owned(), TEXT), &lack);
        }
        self.draw_menu(canvas, room);

        let is_current =
            |seat: Seat| self.session.match_.bots().iter().any(|bot| bot.seat == seat && bot.has_faulted);
        let round = self.session.match_.state().round_number();
        let faults = self.session.match_.faults().iter().rev().take_while(|fault| fault.round == round);
        let faults: Vec<_> = faults
            .filter(|fault| is_current(fault.newborn.unwrap_or(fault.seat)))
            .take(3)
            .map(ToString::to_string)
            .collect();
        overlays::troubles(canvas, room, self.errors().chain(faults.iter().map(String::as_str)));
        Ok(())
    }

    fn inspected_bot(&self) -> Option<&SeatedBot> {
        self.match_().bots().iter().find(|bot| Some(bot.seat) == self.inspected)
    }

    /// Says whether there is one that everybody may see.
    fn draw_board(&mut self, canvas: &mut Canvas<'_>, room: Rect) -> Result<bool> {
        let Some(eyes) = self.eyes()? else {
            canvas.write("Eyes on your phones", room.center() + (0.0, -20.0), HEADING.centered(), TEXT);
            canvas.write(
                "Each shows what only its player can see.",
                room.center() + (0.0, 16.0),
                BODY.centered(),
                MUTED,
            );
            return Ok(false);
        };
        // An overlay is about the board that the bot saw, which the game has since moved on.
        let is_studied = self.inspected.is_some() && self.session.pacer.scheduler.is_paused();
        let match_ = &self.session.match_;
        let state = match_.seen().filter(|_| is_studied).unwrap_or(match_.state());
        let progress = self.session.pacer.progress(state);
        let (shapes, color) = match self.inspected_bot() {
            Some(seated) => (seated.bot.inspect().overlay, state.round()?.status(seated.seat)?.color),
            None => (Vec::new(), TEXT),
        };
        let overlay = |game: &mut Canvas<'_>| draw_overlay(game, &shapes, color);
        self.board.draw(canvas, room, state, Look::new(&eyes, progress), overlay).map(|()| true)
    }

    fn draw_sidebar(&mut self, canvas: &mut Canvas<'_>, inside: Rect) -> Result<()> {
        let (state, plan) = (self.session.match_.state(), self.session.match_.plan());
        let of = plan
            .rounds
            .filter(|_| !self.session.match_.is_resumed())
            .map(|rounds| format!(" of {rounds}"))
            .unwrap_or_default();
        let (round, seed) = (format!("Round {}{of}", state.round_number()), format!("seed {}", plan.seed));
        canvas.write(&round, (inside.x, inside.y + 42.0), SMALL, ACCENT);
        // A seed that is cut short would be of no use.
        let shrink = ((inside.width - SMALL.measure(&round) - 8.0) / SMALL.measure(&seed)).min(1.0);
        canvas.write(
            &seed,
            (inside.right(), inside.y + 42.0),
            Font::sized(SMALL.size() * shrink).aligned(Align::Right),
            MUTED,
        );

        let for_writers =
            [("Tab", "bot's eyes"), ("F5", "pause"), ("F6", "step"), ("F7", "slower"), ("F8", "faster")];
        let for_players = [("Esc", "pause"), ("F11", "full screen")];
        let is_studying = plan.humans().next().is_none()
            || self.session.pacer.scheduler.is_paused()
            || self.inspected.is_some();
        let hints: &[_] = match is_studying {
            _ if self.menu.is_some() => &[],
            true => &for_writers,
            false => &for_players,
        };
        let mut bottom = inside.bottom() - theme::hints(canvas, inside, hints);
        if let Some(seated) = self.inspected_bot() {
            bottom -= inspector::HEIGHT + 6.0;
            let panel = Rect { y: bottom, height: inspector::HEIGHT, ..inside };
            let title = format!("Through {} {}", seated.seat, state.seats().get(seated.seat)?.player.name);
            let ink = if seated.has_faulted { TROUBLE } else { ACCENT };
            inspector::draw_panel(canvas, panel, (&title, ink), &seated.bot.inspect(), plan.budget);
        }
        let top = inside.y + 60.0;
        self.scoreboard.draw(
            canvas,
            Rect { y: top, height: bottom - top - 4.0, ..inside },
            state,
            self.session.scoreboard(&self.app.room()),
        )
    }

    fn draw_announcements(&self, canvas: &mut Canvas<'_>, board: Rect, has_board: bool) -> Result<()> {
        let state = self.match_().state();
        overlays::banner(canvas, board, state, self.session.pacer.banner_age());
        match self.session.pacer.pace() {
            _ if self.menu.is_some() => return Ok(()),
            Pace::Countdown(left) if has_board => {
                let goal = overlays::goal(canvas, board, &self.match_().goal());
                countdown::draw(canvas, &self.board, state, (&self.tags(), goal), left.as_secs_f32())?
            }
            Pace::Result(_) if state.places().is_none() => {}
            Pace::Result(_) => {
                let hint = if self.lost_round().is_some() {
                    "Enter goes on  ·  F1: why did I lose?"
                } else {
                    "Enter goes on"
                };
                overlays::card(canvas, board, standing::round_title(state)?, hint);
            }
            _ if self.session.pacer.scheduler.is_paused() => {}
            _ => self
                .session
                .notice(&self.app.room())?
                .iter()
                .for_each(|notice| overlays::status(canvas, board, notice)),
        }
        match self.session.pacer.scheduler.speed() {
            _ if let (true, Some(_), Some(seen)) =
                (self.session.pacer.scheduler.is_paused(), self.inspected, self.match_().seen()) =>
            {
                overlays::status(
                    canvas,
                    board,
                    &format!("Paused  ·  as the bot saw it at tick {}", seen.ticks()),
                )
            }
            _ if self.session.pacer.scheduler.is_paused() => overlays::status(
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
