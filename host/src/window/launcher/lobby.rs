//! The screen before a match: who plays, where, and by which rules.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use cabinet_engine::content::Kind;
use cabinet_engine::matches::{Audience, Match, Plan, SeatRequest};
use cabinet_engine::plugin::Plugin;
use cabinet_sdk::{Canvas, Image, Look, Point, Rect, Seat};
use serde_json::Value;

use super::choices::Choices;
use crate::window::board::Board;
use crate::window::keys_screen::KeysScreen;
use crate::window::menu::{Menu, Row};
use crate::window::settings::GameSetup;
use crate::window::theme::{self, BODY, GAP, PANEL, TEXT};
use crate::window::{AppContext, Controls, Flow, Input, Key, MatchScreen, Screen, keys, overlays};

const HINTS: [(&str, &str); 4] = [("↑ ↓", "choose"), ("← →", "change"), ("Enter", "start"), ("Esc", "back")];
/// Nobody can join by these, so a set that has them is chosen on a seat's row.
const MENU_KEYS: [Key; 4] = [Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight];
const HELP_HEIGHT: f32 = 112.0;

/// What the lobby can open on top of itself.
pub enum Opened {
    Keys(Box<KeysScreen>),
    Match(Box<MatchScreen>),
}

#[derive(Clone)]
enum Item {
    Start,
    Arena,
    Count,
    Who(usize),
    Team(usize),
    Keys,
    Mod(String),
    Rule(usize),
    Reset,
}

pub struct Lobby {
    choices: Choices,
    app: AppContext,
    controls: Controls,
    /// The first round as it would be, or why there can't be one.
    preview: Result<Match>,
    /// What went wrong in the last match, or with the keys.
    trouble: Option<String>,
    down: HashSet<Key>,
    menu: Menu,
    board: Board,
    back: Rect,
    opened: Option<Opened>,
    is_closed: bool,
}

impl Lobby {
    pub fn new(game: Arc<Plugin>, app: AppContext) -> Self {
        let setup = app.settings().setups.get(&game.info.name).cloned().unwrap_or_default();
        let key_sets = app.controls(&game).map_or(0, |controls| controls.sets.len());
        let (controls, trouble, down, menu, board, back) = Default::default();
        let (choices, preview) = (Choices::new(game, setup, key_sets), Err(anyhow!("no preview yet")));
        let mut lobby = Self {
            choices,
            app,
            controls,
            preview,
            trouble,
            down,
            menu,
            board,
            back,
            opened: None,
            is_closed: false,
        };
        lobby.reopen(Ok(()));
        lobby
    }

    /// Comes back on top, after something that may have failed or changed the keys.
    pub fn reopen(&mut self, outcome: Result<()>) {
        let controls = self.app.controls(&self.choices.game).map(|controls| self.controls = controls);
        self.trouble = outcome.and(controls).err().map(|error| format!("{error:#}"));
        self.choices.key_sets = self.controls.sets.len();
        self.down.clear();
        self.refresh();
    }

    pub fn take_opened(&mut self) -> Option<Opened> {
        self.opened.take()
    }

    fn plan(&self) -> Result<Plan> {
        self.choices.request().plan(self.choices.game.clone(), Audience::Window)
    }

    fn refresh(&mut self) {
        self.preview = self.plan().and_then(|plan| {
            // A fixed seed keeps the picture still while other things change.
            let mut preview = Match::quiet(Plan { seed: 1, ..plan })?;
            preview.start_round().map(|()| preview)
        });
    }

    fn act(&mut self, item: Item, by: i32) -> Result<()> {
        let (game, app) = (self.choices.game.clone(), self.app.clone());
        match item {
            Item::Start => {
                let screen = MatchScreen::new(Match::new(self.plan()?)?, &app.controls(&game)?, app)?;
                self.opened = Some(Opened::Match(Box::new(screen)));
                self.app.remember(|settings| {
                    settings.last_game.clone_from(&game.info.name);
                    settings.setups.insert(game.info.name.clone(), self.choices.setup.clone());
                });
                return Ok(());
            }
            Item::Keys => {
                self.opened = Some(Opened::Keys(Box::new(KeysScreen::new(game, self.controls.clone(), app))))
            }
            Item::Arena => self.choices.step_arena(by),
            Item::Count => self.choices.step_count(by),
            Item::Who(index) => self.choices.step_who(index, by),
            Item::Team(index) => self.choices.step_team(index, by),
            Item::Mod(name) => self.choices.toggle_mod(&name),
            Item::Rule(index) => {
                let rule = self.choices.rules().nth(index).cloned();
                rule.iter().for_each(|rule| self.choices.step_rule(rule, by));
            }
            Item::Reset => self.choices = Choices::new(game, GameSetup::default(), self.controls.sets.len()),
        }
        self.trouble = None;
        self.refresh();
        Ok(())
    }

    fn rows(&self) -> Vec<Row<Item>> {
        let (choices, info) = (&self.choices, &self.choices.game.info);
        let mut rows = vec![Row::new(Item::Start, "Start")];
        rows.extend(
            (!info.default_arena.is_empty())
                .then(|| Row::new(Item::Arena, "Arena").with_value(choices.arena())),
        );
        rows.push(Row::new(Item::Count, "Players").with_value(choices.setup.players.len()));
        for (index, chair) in choices.setup.players.iter().enumerate() {
            rows.push(self.seat_row(index, chair));
            let team = chair.side.as_ref().map(|side| format!("{side} team {}", chair.team.unwrap_or(0)));
            rows.extend(team.map(|team| Row::new(Item::Team(index), "").with_value(team)));
        }
        rows.push(Row::new(Item::Keys, "Change or test the keys"));
        for name in choices.game.content.names(Kind::Mod) {
            let is_on = Value::Bool(choices.setup.mods.contains(&name));
            rows.push(
                Row::new(Item::Mod(name.clone()), format!("Mod: {}", name.replace('_', " ")))
                    .with_value(worded(&is_on)),
            );
        }
        let rules = choices.rules().enumerate();
        rows.extend(rules.map(|(index, rule)| {
            Row::new(Item::Rule(index), rule.name.replace(['_', '.'], " "))
                .with_value(worded(choices.rule(rule)))
        }));
        rows.push(Row::new(Item::Reset, "Back to the defaults"));
        rows
    }

    fn seat_row(&self, index: usize, chair: &SeatRequest) -> Row<Item> {
        let seat = Seat::from_index(index);
        let status =
            self.preview.as_ref().ok().and_then(|preview| preview.state().round().ok()?.status(seat).ok());
        let set = chair.keys.and_then(|number| self.controls.sets.get(number.wrapping_sub(1)));
        let (label, value) = match set {
            Some(set) => ("Human", keys::legend(set.iter().map(|(key, _)| *key))),
            None if chair.is_human() => ("Human", "any free keys".to_owned()),
            None => ("Bot", chair.who.clone()),
        };
        Row {
            chip: Some((seat.number(), status.map_or(seat.color(), |status| status.color))),
            is_lit: set.is_some_and(|set| set.iter().any(|(key, _)| self.down.contains(key))),
            ..Row::new(Item::Who(index), label).with_value(value)
        }
    }

    fn help(&self, item: &Item) -> String {
        let game = &self.choices.game;
        let summary = |kind, name: &str| {
            game.content.script(kind, name, Path::new("")).map(|script| script.summary().to_owned())
        };
        match item {
            Item::Mod(name) => summary(Kind::Mod, name).unwrap_or_else(|error| format!("{error:#}")),
            Item::Who(index) if !self.choices.setup.players[*index].is_human() => {
                summary(Kind::Bot, &self.choices.setup.players[*index].who).unwrap_or_default()
            }
            Item::Rule(index) => {
                self.choices.rules().nth(*index).map(|rule| rule.meaning.replace('`', "")).unwrap_or_default()
            }
            Item::Team(_) => "The side and team of the seat above.".to_owned(),
            _ => {
                let sets = (1..).zip(&self.controls.sets).filter(|(number, set)| {
                    !self.choices.is_taken(*number)
                        && !MENU_KEYS.iter().any(|arrow| set.iter().any(|(key, _)| key == arrow))
                });
                let sets: Vec<_> =
                    sets.map(|(_, set)| keys::legend(set.iter().map(|(key, _)| *key))).collect();
                match sets.is_empty() {
                    true => game.info.instructions.clone(),
                    false => format!(
                        "To join, press your own keys ({}):\n{}",
                        game.info.buttons.join(", "),
                        sets.join("\n")
                    ),
                }
            }
        }
    }

    fn draw_preview(&mut self, canvas: &mut Canvas<'_>, room: Rect) {
        let drawn = self.preview.as_ref().map_or(Ok(()), |preview| {
            self.board.draw(canvas, room, preview.state(), Look::SPECTATOR, |_| {})
        });
        if let Err(failure) = drawn {
            self.preview = Err(failure);
        }
        let refusal = self.preview.as_ref().err().map(|error| format!("{error:#}"));
        overlays::troubles(canvas, room, refusal.as_deref().or(self.trouble.as_deref()).into_iter());
    }
}

fn worded(value: &Value) -> String {
    match value {
        Value::Bool(is_on) => if *is_on { "on" } else { "off" }.to_owned(),
        Value::String(word) => word.replace('_', " "),
        Value::Null => "none".to_owned(),
        other => other.as_f64().unwrap_or_default().to_string(),
    }
}

impl Screen for Lobby {
    fn input(&mut self, input: Input) -> Result<()> {
        match input {
            Input::Pressed(Key::Escape) => self.is_closed = true,
            Input::Clicked(at) if self.back.contains(at) => self.is_closed = true,
            Input::Pressed(key) if MENU_KEYS.contains(&key) => {}
            Input::Pressed(key) => {
                self.down.insert(key);
                if let Some(set) = self.controls.set_with(key) {
                    self.choices.join(set + 1);
                    self.refresh();
                }
            }
            Input::Released(key) => _ = self.down.remove(&key),
            Input::FocusLost => self.down.clear(),
            _ => {}
        }
        let rows = self.rows();
        match (input, self.menu.selected(&rows)) {
            // Having changed something, nobody should have to scroll back up to start.
            (Input::Pressed(Key::Enter | Key::NumpadEnter), item)
                if !matches!(item, Item::Keys | Item::Reset) =>
            {
                self.act(Item::Start, 1)
            }
            _ => self.menu.input(input, &rows).map_or(Ok(()), |(item, by)| self.act(item, by)),
        }
    }

    fn update(&mut self, _: Duration) -> Result<Flow> {
        Ok(if self.is_closed { Flow::Close } else { Flow::Rest })
    }

    fn draw(&mut self, frame: &mut Image) -> Result<()> {
        let (canvas, rows) = (&mut theme::canvas(frame), self.rows());
        let body = theme::page(canvas, &self.choices.game.info.title, &HINTS);
        self.back = theme::back_button(canvas);
        let list = Rect { width: 400.0, ..body };
        self.menu.draw(canvas, list, &rows);

        let side = Rect { x: list.right() + 2.0 * GAP, width: body.width - list.width - 2.0 * GAP, ..body };
        let help = Rect { y: side.bottom() - HELP_HEIGHT, height: HELP_HEIGHT, ..side };
        self.draw_preview(canvas, Rect { height: side.height - HELP_HEIGHT - GAP, ..side });
        canvas.rounded_rect(help, 10.0, PANEL);
        let text = self.help(self.menu.selected(&rows));
        let lines: Vec<_> =
            text.lines().flat_map(|line| theme::wrapped(line, BODY, help.width - 2.0 * GAP)).collect();
        theme::paragraph(
            canvas,
            &lines[..lines.len().min(4)],
            Point::new(help.x + GAP, help.y + GAP),
            BODY,
            TEXT,
        );
        Ok(())
    }
}
