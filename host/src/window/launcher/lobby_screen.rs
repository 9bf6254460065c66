//! The screen before a match: who plays, where, and by which rules.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;
use cabinet_engine::matches::Playable;
use cabinet_engine::plugin::Plugin;
use cabinet_engine::reload::HotReload;
use cabinet_engine::state::standing::Team;
use cabinet_sdk::{Canvas, Font, Image, Look, Point, Rect};

use super::lobby_rows::{Item, MENU_KEYS, Rows};
use crate::installation::CATALOGUE;
use crate::window::board::Board;
use crate::window::keys_screen::KeysScreen;
use crate::window::menu::Menu;
use crate::window::theme::{self, GAP, PANEL, TEXT};
use crate::window::{AppContext, Controls, Flow, Input, Key, MatchScreen, Screen, overlays};
use cabinet_room::pad::PadButton;
use cabinet_room::pad::{PadEvent, PadInput};
use cabinet_room::{Choices, GameSetup, Lobby, MemberId, stepped};

const HINTS: [(&str, &str); 4] = [("↑ ↓", "choose"), ("← →", "change"), ("Enter", "start"), ("Esc", "back")];
const HELP_HEIGHT: f32 = 128.0;
const HELP: Font = Font::sized(15.0);

/// What the lobby can open on top of itself.
pub enum Opened {
    Keys(Box<KeysScreen>),
    Match(Box<MatchScreen>),
}

pub struct LobbyScreen {
    pub lobby: Lobby,
    controls: Controls,
    app: AppContext,
    down: HashSet<Key>,
    menu: Menu,
    board: Board,
    back: Rect,
    opened: Option<Opened>,
    is_closed: bool,
}

impl LobbyScreen {
    /// With no `keyboard` given, those sit there who did in this game's last match.
    pub fn new(game: Playable, keyboard: Option<&[usize]>, with_bots: bool, app: AppContext) -> Result<Self> {
        let setup = app.settings().setups.get(&game.name()).cloned().unwrap_or_default();
        let controls = app.controls(&game.game);
        let trouble = controls.as_ref().err().map(|error| format!("{error:#}"));
        let controls = controls.unwrap_or_default();
        let mut choices = Choices::new(game, setup, controls.sets.len(), &*CATALOGUE);
        keyboard.into_iter().for_each(|key_sets| choices.seat_keyboard(key_sets));
        choices.with_bots = with_bots;
        let home = app.clone();
        let for_page = move |game: &Plugin| home.controls(game).unwrap_or_default().for_page(&game.info);
        let mut lobby = Lobby::new(choices, Box::new(for_page), &mut app.room())?;
        lobby.trouble = trouble;
        Ok(Self {
            lobby,
            controls,
            app,
            down: HashSet::new(),
            menu: Menu::default(),
            board: Board::default(),
            back: Rect::default(),
            opened: None,
            is_closed: false,
        })
    }

    /// Comes back on top, after something that may have failed or changed the keys.
    pub fn reopen(&mut self, outcome: Result<()>) -> Result<()> {
        let lobby = &mut self.lobby;
        let controls = self.app.controls(&lobby.choices.game).map(|controls| self.controls = controls);
        lobby.trouble = outcome.and(controls).err().map(|error| format!("{error:#}"));
        lobby.choices.key_sets = self.controls.sets.len();
        self.down.clear();
        self.refresh()
    }

    pub fn take_opened(&mut self) -> Option<Opened> {
        self.opened.take()
    }

    fn refresh(&mut self) -> Result<()> {
        self.lobby.refresh(&mut self.app.room())
    }

    fn rows<T>(&self, read: impl FnOnce(Rows<'_>) -> T) -> T {
        read(Rows {
            lobby: &self.lobby,
            controls: &self.controls,
            room: &self.app.room(),
            down: &self.down,
            is_inviting: self.app.invitation().is_some(),
        })
    }

    pub fn start(&mut self) -> Result<()> {
        let (name, setup) =
            (self.lobby.choices.playable().name(), self.lobby.choices.to_remember(&*CATALOGUE));
        let session = self.lobby.start(&self.app.room(), Some(HotReload::new(&*CATALOGUE)))?;
        let controls = self.app.controls(&session.match_.plan().plugin)?;
        let screen = MatchScreen::of(session, &controls, self.app.clone())?;
        self.opened = Some(Opened::Match(Box::new(screen)));
        self.app.remember(|settings| {
            settings.last_game.clone_from(&name);
            settings.setups.insert(name.clone(), setup.clone());
        });
        Ok(())
    }

    fn act(&mut self, item: Item, by: i32) -> Result<()> {
        let game = self.lobby.game().clone();
        let (choices, teams) =
            (&mut self.lobby.choices, self.app.room().game().map(|it| it.teams()).unwrap_or_default());
        match item {
            Item::Start => return self.start(),
            Item::Invite => self.app.request_invite(),
            Item::Keys => {
                self.opened = Some(Opened::Keys(Box::new(KeysScreen::new(
                    game.clone(),
                    self.app.controls(&game).unwrap_or_default(),
                    self.app.clone(),
                ))))
            }
            Item::Arena => choices.step_arena(by),
            Item::Count => choices.step_count(by),
            Item::Bots => choices.with_bots ^= true,
            Item::Teams => choices.deal_teams(stepped(choices.team_counts(), choices.teams(), by)),
            Item::Who(index) => choices.step_who(index, by),
            Item::Team(index) => choices.step_team(index, by, teams),
            Item::Member(id) => {
                let now = self.app.room().member(id).and_then(|member| Team::of(&member.player));
                if let Some(now) = now {
                    self.app.room().change_team(id, stepped(teams, now, by));
                }
            }
            Item::HandOver(hand_over) => self.app.room().hand_over(hand_over),
            Item::Mod(name) => choices.toggle_mod(&name),
            Item::Rule(index) => {
                let rule = choices.rules().nth(index).cloned();
                rule.iter().for_each(|rule| choices.step_rule(rule, by));
            }
            Item::Reset => {
                *choices =
                    Choices::new(choices.playable(), GameSetup::default(), choices.key_sets, &*CATALOGUE)
            }
        }
        self.lobby.trouble = None;
        self.refresh()
    }

    fn send_out(&mut self, id: Option<MemberId>) -> Result<()> {
        id.into_iter().for_each(|id| self.app.room().send_out(id));
        self.refresh()
    }

    fn draw_preview(&mut self, canvas: &mut Canvas<'_>, room: Rect) {
        let preview = self.lobby.preview.as_ref();
        let drawn = preview.map_or(Ok(()), |preview| {
            self.board.draw(canvas, room, preview.state(), Look::SPECTATOR, |_| {})
        });
        if let Err(failure) = drawn {
            self.lobby.preview = Err(failure);
        }
        overlays::troubles(canvas, room, self.lobby.complaint().as_deref().into_iter());
    }
}

impl Screen for LobbyScreen {
    fn input(&mut self, input: Input) -> Result<()> {
        if let Input::Pad(PadInput { id, event: PadEvent::Pressed(PadButton::Select), .. }) = input {
            let member = self.app.room().pad_member(id).map(|member| member.id);
            return self.send_out(member);
        }
        let input = input.for_menu();
        match input {
            Input::Pressed(Key::Escape) => self.is_closed = true,
            Input::Clicked(at) if self.back.contains(at) => self.is_closed = true,
            Input::Pressed(key) if MENU_KEYS.contains(&key) => {}
            Input::Pressed(key) => {
                self.down.insert(key);
                if let Some(set) = self.controls.set_with(key) {
                    self.lobby.choices.join(set + 1);
                    self.refresh()?;
                }
            }
            Input::Released(key) => _ = self.down.remove(&key),
            Input::FocusLost => self.down.clear(),
            _ => {}
        }
        let rows = self.rows(|rows| rows.all());
        match (input, self.menu.selected(&rows)) {
            (Input::Pressed(Key::Delete), Item::Member(id)) => self.send_out(Some(*id)),
            // Having changed something, nobody should have to scroll back up to start.
            (Input::Pressed(Key::Enter | Key::NumpadEnter), item)
                if !matches!(item, Item::Invite | Item::Keys | Item::Reset | Item::HandOver(_)) =>
            {
                self.start()
            }
            _ => self.menu.input(input, &rows).map_or(Ok(()), |(item, by)| self.act(item, by)),
        }
    }

    fn update(&mut self, _: Duration) -> Result<Flow> {
        Ok(match self.app.has_company() {
            _ if self.is_closed => Flow::Close,
            true => Flow::Redraw,
            false => Flow::Rest,
        })
    }

    fn draw(&mut self, frame: &mut Image) -> Result<()> {
        let (canvas, rows) = (&mut theme::canvas(frame), self.rows(|rows| rows.all()));
        let body = theme::page(canvas, &self.lobby.choices.playable().title(), &HINTS);
        let body = self.app.draw_room(canvas, body);
        self.back = theme::back_button(canvas);
        let list = Rect { width: 400f32.min(body.width * 0.6), ..body };
        self.menu.draw(canvas, list, &rows);

        let side = Rect { x: list.right() + 2.0 * GAP, width: body.width - list.width - 2.0 * GAP, ..body };
        let help = Rect { y: side.bottom() - HELP_HEIGHT, height: HELP_HEIGHT, ..side };
        self.draw_preview(canvas, Rect { height: side.height - HELP_HEIGHT - GAP, ..side });
        canvas.rounded_rect(help, 10.0, PANEL);
        let text = self.rows(|all| all.help(self.menu.selected(&rows)));
        let lines: Vec<_> = text
            .lines()
            .flat_map(|line| theme::wrapped(line, HELP, help.width - 2.0 * GAP))
            .take(5)
            .collect();
        theme::paragraph(canvas, &lines, Point::new(help.x + GAP, help.y + GAP), HELP, TEXT);
        Ok(())
    }
}
