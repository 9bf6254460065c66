//! What every screen shares: the room, the speaker, the settings and the user's folder.

use std::cell::{Cell, OnceCell, Ref, RefCell, RefMut};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};
use cabinet_engine::plugin::Plugin;
use cabinet_sdk::{Canvas, Rect};

use super::invitation::{self, Invitation};
use super::settings::Settings;
use super::{Controls, Input, Key};
use crate::installation::CATALOGUE;
use crate::serve::Reach;
use crate::sound::Speaker;
use cabinet_room::{Room, RoomSettings};
use cabinet_system::stderr::warn;
use cabinet_system::{Native, OwnFiles, RecentReplays};

const SETTINGS: &str = "settings.yaml";
const VOLUME_STEP: i32 = 10;

#[derive(Clone)]
pub struct AppContext {
    pub speaker: Speaker,
    /// Why the settings are not those that were saved, if they aren't.
    pub trouble: Option<String>,
    home: Option<PathBuf>,
    settings: Rc<RefCell<Settings>>,
    room: Rc<RefCell<Room>>,
    invitation: Rc<OnceCell<Invitation>>,
    is_invite_requested: Rc<Cell<bool>>,
}

impl AppContext {
    pub fn new(home: Option<PathBuf>, speaker: Speaker) -> Self {
        let loaded =
            home.as_ref().map_or(Ok(Settings::default()), |home| Settings::load(&home.join(SETTINGS)));
        let trouble = loaded.as_ref().err().map(|error| format!("{error:#}"));
        trouble.iter().for_each(warn);
        let settings = Rc::new(RefCell::new(loaded.unwrap_or_default()));
        let room = Rc::new(RefCell::new(Room::new(&Native, &*CATALOGUE, RoomSettings::default())));
        let app = Self {
            speaker,
            trouble,
            home,
            settings,
            room,
            invitation: Rc::default(),
            is_invite_requested: Rc::default(),
        };
        app.apply_volume();
        app.with_room(RoomSettings::default())
    }

    /// The room has a screen, whatever they say.
    pub fn with_room(self, settings: RoomSettings) -> Self {
        self.room().settings = RoomSettings { has_screen: true, ..settings };
        self
    }

    pub(super) fn room(&self) -> RefMut<'_, Room> {
        self.room.borrow_mut()
    }

    pub(super) fn invitation(&self) -> Option<&Invitation> {
        self.invitation.get()
    }

    /// Whether anybody plays, or may come to, on anything but the keyboard.
    pub(super) fn has_company(&self) -> bool {
        self.invitation().is_some() || !self.room().members.is_empty()
    }

    /// Has the launcher open the room to browsers.
    pub(super) fn request_invite(&self) {
        self.is_invite_requested.set(true);
    }

    pub(super) fn take_invite_request(&self) -> bool {
        self.is_invite_requested.take()
    }

    pub(super) fn invite(&self, reach: &Reach, ports: &[u16]) -> Result<()> {
        if self.invitation().is_none() {
            self.room().settings.runs_in_pages = crate::web_engine::runs_in_pages();
            let opened = Invitation::open(&self.room(), reach, ports)?;
            self.invitation.get_or_init(|| opened);
        }
        Ok(())
    }

    /// Lists the room beside `body` if there is anything to list, and gives the space that is left.
    pub(super) fn draw_room(&self, canvas: &mut Canvas<'_>, body: Rect) -> Rect {
        invitation::draw_panel(canvas, body, &self.room(), self.invitation())
    }

    pub(super) fn settings(&self) -> Ref<'_, Settings> {
        self.settings.borrow()
    }

    /// A folder that can't be written to is no reason not to play.
    pub(super) fn remember(&self, change: impl FnOnce(&mut Settings)) {
        change(&mut self.settings.borrow_mut());
        self.apply_volume();
        if let Some(Err(error)) = self.home.as_ref().map(|home| self.save_settings(home)) {
            warn(error);
        }
    }

    pub(super) fn recent_replays(&self) -> Option<RecentReplays> {
        self.home.as_ref().map(|home| RecentReplays(home.join("replays")))
    }

    /// The keys that were chosen on screen, even where the current folder has its own.
    pub(super) fn controls(&self, game: &Plugin) -> Result<Controls> {
        let path = self.home.as_ref().map(|home| home.join(controls_name(game)));
        Controls::load(game, path.as_deref().filter(|path| path.is_file()))
    }

    pub(super) fn save_controls(&self, game: &Plugin, controls: &Controls) -> Result<()> {
        let home = self.home.as_ref().context("there is no folder to save the keys in; set CABINET_HOME")?;
        save(&OwnFiles::open(home)?, &controls_name(game), controls.to_lua(game))
    }

    /// F3 and F4 change the volume, F9 mutes, and a new gamepad joins. Says whether a screen should see it too.
    pub(super) fn input(&self, input: Input) -> Result<bool> {
        match input {
            Input::Pad(input) => return self.room().take_pad_input(input),
            Input::Pressed(Key::F3) => self.change_volume(-1),
            Input::Pressed(Key::F4) => self.change_volume(1),
            Input::Pressed(Key::F9) => self.remember(|settings| settings.muted ^= true),
            _ => {}
        }
        Ok(true)
    }

    pub(super) fn change_volume(&self, steps: i32) {
        self.remember(|settings| {
            settings.volume = (i32::from(settings.volume) + steps * VOLUME_STEP).clamp(0, 100) as u8;
            settings.muted = false;
        });
    }

    pub(super) fn volume_label(&self) -> String {
        let settings = self.settings();
        if settings.muted || settings.volume == 0 {
            "off".to_owned()
        } else {
            format!("{}%", settings.volume)
        }
    }

    fn apply_volume(&self) {
        let settings = self.settings();
        self.speaker.set_volume(if settings.muted { 0.0 } else { f32::from(settings.volume) / 100.0 });
    }

    fn save_settings(&self, home: &Path) -> Result<()> {
        let own = OwnFiles::open(home)?;
        if self.settings().is_loaded_from(&own.path(SETTINGS)) {
            own.adopt([SETTINGS])?;
        }
        save(&own, SETTINGS.as_ref(), self.settings().to_yaml()?)
    }
}

fn controls_name(game: &Plugin) -> PathBuf {
    Path::new("scripts").join(&game.info.name).join("controls.lua")
}

fn save(own: &OwnFiles, name: &Path, text: String) -> Result<()> {
    own.make_way(name).and_then(|()| own.write(name, text))
}
