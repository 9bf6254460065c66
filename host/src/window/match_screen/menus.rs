//! The pause menu and the winner's screen, and the screens that they lead to.

use anyhow::Result;
use cabinet_sdk::{Canvas, Rect};

use super::{Act, MatchScreen};
use crate::matches::{Phase, standing};
use crate::playback::Recording;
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
        let plugin = self.game.plan().plugin.clone();
        match item {
            Item::Resume => self.resume(),
            Item::Restart => {
                self.game.abandon_round();
                self.next_round()?;
                self.resume();
            }
            Item::Keys => {
                let screen = KeysScreen::new(plugin, self.controls.clone(), self.venue.clone());
                self.detour = Some(Detour::Keys(Box::new(screen)));
            }
            Item::Sound => self.venue.change_volume(by),
            Item::Rematch => self.proceed()?,
            Item::Replay => {
                self.game.finish()?;
                let recording =
                    self.replay.as_ref().map(|path| Recording::open_with(path, Some(plugin))).transpose()?;
                let screen = recording.map(|recording| ReplayScreen::new(recording, 0, 0)).transpose()?;
                self.detour = screen.map(|screen| Detour::Replay(Box::new(screen)));
            }
            Item::Leave => self.act = Act::Closed,
        }
        Ok(())
    }

    pub(super) fn end_detour(&mut self) -> Result<()> {
        if let Some(Detour::Keys(screen)) = self.detour.take() {
            self.controls = screen.controls;
        }
        self.keyboard = Keyboard::new(&self.controls, self.game.plan())?;
        Ok(())
    }

    pub(super) fn open_menu(&mut self) {
        self.menu = Some(Menu::default());
    }

    pub(super) fn draw_menu(&mut self, canvas: &mut Canvas<'_>, room: Rect) -> Result<()> {
        let (rows, table) = (self.rows(), self.game.table());
        let Some(menu) = &mut self.menu else { return Ok(()) };
        let (title, color) = match self.act {
            Act::MatchResult => standing::title_for(&table, &standing::leaders(&table), "match")?,
            _ => ("Paused".to_owned(), TEXT),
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
            if self.act == Act::MatchResult { "Esc leaves" } else { "Esc plays on" },
            (card.center().x, card.bottom() - 20.0),
            SMALL.centered(),
            MUTED,
        );
        Ok(())
    }

    fn rows(&self) -> Vec<Row<Item>> {
        let can_restart = self.game.phase() == Phase::Playing && !self.game.is_replayed();
        let is_over = self.act == Act::MatchResult;
        let rows = [
            (!is_over, Row::new(Item::Resume, "Resume")),
            (can_restart, Row::new(Item::Restart, "Restart the round")),
            (is_over, Row::new(Item::Rematch, "Rematch")),
            (is_over && self.replay.is_some(), Row::new(Item::Replay, "Watch the replay")),
            (true, Row::new(Item::Keys, "Keys")),
            (true, Row::new(Item::Sound, "Sound").with_value(self.venue.volume_label())),
            (true, Row::new(Item::Leave, "Leave")),
        ];
        rows.into_iter().filter_map(|(is_offered, row)| is_offered.then_some(row)).collect()
    }
}
