//! The pause menu and the winner's screen, and the screens that they lead to.

use anyhow::Result;
use cabinet_engine::matches::Phase;
use cabinet_engine::replay::Recording;
use cabinet_engine::state::standing;
use cabinet_sdk::{Canvas, Rect};

use super::MatchScreen;
use crate::window::keyboard::Keyboard;
use crate::window::keys_screen::KeysScreen;
use crate::window::menu::{Menu, ROW_HEIGHT, Row};
use crate::window::theme::{self, BACKGROUND, GAP, HEADING, MUTED, PANEL, SMALL, TEXT};
use crate::window::{Input, ReplayScreen, Screen};

#[derive(Clone, Copy)]
enum Item {
    Resume,
    Restart,
    Keys,
    Sound,
    Rematch,
    Replay,
    Leave,
}

/// A screen that stands in front of the match for a while.
pub(super) enum Detour {
    Keys(Box<KeysScreen>),
    Replay(Box<ReplayScreen>),
}

impl Detour {
    pub(super) fn screen(&mut self) -> &mut dyn Screen {
        match self {
            Self::Keys(screen) => &mut **screen,
            Self::Replay(screen) => &mut **screen,
        }
    }
}

impl MatchScreen {
    pub(super) fn work_menu(&mut self, input: Input) -> Result<()> {
        let rows = self.rows();
        let Some((item, by)) = self.menu.as_mut().and_then(|menu| menu.input(input, &rows)) else {
            return Ok(());
        };
        let plugin = self.match_.plan().plugin.clone();
        match item {
            Item::Resume => self.resume(),
            Item::Restart => {
                self.match_.clear_round();
                self.next_round()?;
                self.resume();
            }
            Item::Keys => {
                let screen = KeysScreen::new(plugin, self.controls.clone(), self.app.clone());
                self.detour = Some(Detour::Keys(Box::new(screen)));
            }
            Item::Sound => self.app.change_volume(by),
            Item::Rematch => self.match_.rematch().and_then(|()| self.begin_match())?,
            Item::Replay => {
                self.match_.finish()?;
                let recording =
                    self.replay.as_ref().map(|path| Recording::open(path, |_| Ok(plugin))).transpose()?;
                let screen = recording.map(|recording| ReplayScreen::new(recording, 0, 0)).transpose()?;
                self.detour = screen.map(|screen| Detour::Replay(Box::new(screen)));
            }
            Item::Leave => self.is_closed = true,
        }
        Ok(())
    }

    pub(super) fn end_detour(&mut self) -> Result<()> {
        if let Some(Detour::Keys(screen)) = self.detour.take() {
            self.controls = screen.controls;
        }
        self.keyboard = Keyboard::new(&self.controls, self.match_.plan())?;
        Ok(())
    }

    pub(super) fn open_menu(&mut self) {
        self.menu = Some(Menu::default());
    }

    pub(super) fn draw_menu(&mut self, canvas: &mut Canvas<'_>, room: Rect) -> Result<()> {
        let (rows, shows_winner) = (self.rows(), self.shows_winner());
        let Some(menu) = &mut self.menu else { return Ok(()) };
        let (title, color) = match shows_winner {
            true => standing::match_title(self.match_.state())?,
            false => ("Paused".to_owned(), TEXT),
        };
        let title = theme::fitted(&title, HEADING, room.width - 80.0);
        let list_height = rows.len() as f32 * ROW_HEIGHT;
        let card =
            Rect::around(room.center(), (HEADING.width(&title) + 56.0).max(340.0), list_height + 104.0);
        canvas.rect(room, BACKGROUND.faded(0.45));
        canvas.rounded_rect(card.inset(-2.0), 16.0, color);
        canvas.rounded_rect(card, 14.0, PANEL);
        canvas.text(&title, (card.center().x, card.y + 34.0), HEADING.centered(), color);
        menu.draw(
            canvas,
            Rect::new(card.x + 2.0 * GAP, card.y + 66.0, card.width - 4.0 * GAP, list_height),
            &rows,
        );
        canvas.text(
            if shows_winner { "Esc leaves" } else { "Esc plays on" },
            (card.center().x, card.bottom() - 20.0),
            SMALL.centered(),
            MUTED,
        );
        Ok(())
    }

    fn rows(&self) -> Vec<Row<Item>> {
        let can_restart = self.match_.phase() == Phase::Playing && !self.match_.is_resumed();
        let is_over = self.shows_winner();
        let rows = [
            (!is_over, Row::new(Item::Resume, "Resume")),
            (can_restart, Row::new(Item::Restart, "Restart the round")),
            (is_over, Row::new(Item::Rematch, "Rematch")),
            (is_over && self.replay.is_some(), Row::new(Item::Replay, "Watch the replay")),
            (true, Row::new(Item::Keys, "Keys")),
            (true, Row::new(Item::Sound, "Sound").with_value(self.app.volume_label())),
            (true, Row::new(Item::Leave, "Leave")),
        ];
        rows.into_iter().filter_map(|(is_offered, row)| is_offered.then_some(row)).collect()
    }
}
