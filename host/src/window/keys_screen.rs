//! Rebinding keys, and a key test: whatever is held lights up, so a key that the keyboard drops shows.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use cabinet_engine::plugin::Plugin;
use cabinet_sdk::{Buttons, Canvas, Image, Rect, Seat};

use super::text::Write;
use super::theme::{self, ACCENT, BACKGROUND, BODY, MUTED, RAISED, SMALL, TEXT};
use super::{AppContext, Controls, Flow, Input, Key, Screen, keys, overlays};

const ADVICE: &str = "Hold everybody's keys at once. If one stays dark, this keyboard can't send that combination: choose another key.";

const MOST_KEY_SETS: usize = 12;

pub struct KeysScreen {
    pub controls: Controls,
    game: Arc<Plugin>,
    app: AppContext,
    down: HashSet<Key>,
    /// The key set and the button.
    cursor: (usize, usize),
    is_listening: bool,
    is_closed: bool,
    trouble: Option<String>,
    /// Where each cell was last drawn, in pixels.
    places: Vec<((usize, usize), Rect)>,
    back: Rect,
}

impl KeysScreen {
    pub fn new(game: Arc<Plugin>, mut controls: Controls, app: AppContext) -> Self {
        controls.sets.resize(controls.sets.len().max(1), Vec::new());
        let (down, cursor, trouble, places, back) = Default::default();
        Self {
            controls,
            game,
            app,
            down,
            cursor,
            is_listening: false,
            is_closed: false,
            trouble,
            places,
            back,
        }
    }

    /// The last row adds a key set, while the game has seats for more.
    fn rows(&self) -> usize {
        let sets = self.controls.sets.len();
        sets + usize::from(sets < MOST_KEY_SETS.min(self.game.info.max_seats.into()))
    }

    fn choose(&mut self, (set, button): (usize, usize)) {
        let is_new = set == self.controls.sets.len();
        self.controls.sets.resize(self.controls.sets.len().max(set + 1), Vec::new());
        (self.cursor, self.is_listening) = ((set, if is_new { 0 } else { button }), true);
    }

    fn press(&mut self, key: Key) {
        let (sets, buttons, (set, button)) = (self.rows(), self.game.info.buttons.len().max(1), self.cursor);
        if std::mem::take(&mut self.is_listening) {
            if keys::name(key).is_some() {
                self.controls.rebind(set, Buttons::nth(button), key);
                self.trouble = self
                    .app
                    .save_controls(&self.game, &self.controls)
                    .err()
                    .map(|error| format!("{error:#}"));
                // A set that is still being filled goes straight on to its next button.
                if button + 1 < buttons && self.controls.keys_for(set, button + 1).next().is_none() {
                    self.choose((set, button + 1));
                }
            }
            return;
        }
        match key {
            Key::Escape => self.is_closed = true,
            Key::Enter | Key::NumpadEnter => self.choose(self.cursor),
            Key::ArrowUp => self.cursor.0 = (set + sets - 1) % sets,
            Key::ArrowDown => self.cursor.0 = (set + 1) % sets,
            Key::ArrowLeft => self.cursor.1 = (button + buttons - 1) % buttons,
            Key::ArrowRight => self.cursor.1 = (button + 1) % buttons,
            _ => {}
        }
    }

    fn draw_grid(&mut self, canvas: &mut Canvas<'_>, area: Rect) {
        let buttons = &self.game.info.buttons;
        let width = (area.width / (buttons.len() + 1) as f32).min(170.0);
        let height = (area.height / (self.rows() + 1) as f32).min(52.0);
        let left = area.center().x - width * (buttons.len() + 1) as f32 / 2.0;
        let cell = |row: usize, column: usize| {
            Rect::new(left + column as f32 * width, area.y + row as f32 * height, width, height).inset(4.0)
        };
        for (column, name) in buttons.iter().enumerate() {
            canvas.write(name, cell(0, column + 1).center(), BODY.centered(), MUTED);
        }
        self.places.clear();
        for (row, set) in self.controls.sets.iter().enumerate() {
            canvas.write(&format!("Key set {}", row + 1), cell(row + 1, 0).center(), BODY.centered(), MUTED);
            for column in 0..buttons.len() {
                let (place, is_current) = (cell(row + 1, column + 1), self.cursor == (row, column));
                let bound =
                    set.iter().filter(|(_, button)| *button == Buttons::nth(column)).map(|(key, _)| *key);
                let is_lit = bound.clone().any(|key| self.down.contains(&key));
                let names = bound.filter_map(keys::name).collect::<Vec<_>>().join(" or ");
                let text = if is_current && self.is_listening { "press a key" } else { &names };
                if is_current {
                    canvas.rounded_rect(place.inset(-3.0), 11.0, ACCENT);
                }
                canvas.rounded_rect(place, 8.0, if is_lit { Seat::from_index(row).color() } else { RAISED });
                let ink = if is_lit { BACKGROUND } else { TEXT };
                canvas.write(
                    &theme::fitted(text, BODY, place.width - 8.0),
                    place.center(),
                    BODY.centered(),
                    ink,
                );
                self.places.push(((row, column), theme::in_pixels(canvas, place)));
            }
        }
        let row = self.controls.sets.len();
        if row < self.rows() {
            let (first, is_current) = (cell(row + 1, 1), self.cursor.0 == row);
            let place = Rect { width: cell(row + 1, buttons.len()).right() - first.x, ..first };
            canvas.rounded_rect(place, 8.0, if is_current { ACCENT } else { RAISED });
            canvas.write(
                "Add a key set",
                place.center(),
                BODY.centered(),
                if is_current { BACKGROUND } else { MUTED },
            );
            self.places.push(((row, 0), theme::in_pixels(canvas, place)));
        }
    }
}

impl Screen for KeysScreen {
    fn input(&mut self, input: Input) -> Result<()> {
        match input {
            Input::Pressed(key) => {
                self.down.insert(key);
                self.press(key);
            }
            Input::Released(key) => _ = self.down.remove(&key),
            Input::FocusLost => self.down.clear(),
            Input::Clicked(at) => {
                match self.places.iter().find(|(_, place)| place.contains(at)) {
                    Some(&(cell, _)) => self.choose(cell),
                    None => self.is_listening = false,
                }
                self.is_closed = self.back.contains(at);
            }
            Input::Pad(_) => match input.for_menu() {
                Input::Pressed(key) if !std::mem::take(&mut self.is_listening) => self.press(key),
                _ => {}
            },
            Input::Dragged(_) | Input::Scrolled(_) => {}
        }
        Ok(())
    }

    fn update(&mut self, _: Duration) -> Result<Flow> {
        Ok(if self.is_closed { Flow::Close } else { Flow::Rest })
    }

    fn draw(&mut self, frame: &mut Image) -> Result<()> {
        let canvas = &mut theme::canvas(frame);
        let hints = [("Enter", "change a key"), ("Esc", "back")];
        let body = theme::page(canvas, &format!("{}: keys", self.game.info.title), &hints);
        self.back = theme::back_button(canvas);
        canvas.write(ADVICE, (body.center().x, body.y + 8.0), SMALL.centered(), MUTED);
        self.draw_grid(canvas, Rect { y: body.y + 24.0, height: body.height - 24.0, ..body });
        overlays::troubles(canvas, body, self.trouble.as_deref().into_iter());
        Ok(())
    }
}
