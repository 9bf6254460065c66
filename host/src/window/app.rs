//! What every screen shares: the speaker, the settings and the user's folder.

use std::cell::{Ref, RefCell};
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result};
use cabinet_engine::content;
use cabinet_engine::plugin::Plugin;
use cabinet_engine::replay::RecentReplays;

use super::settings::Settings;
use super::{Controls, Input, Key};
use crate::sound::Speaker;
use crate::stderr::warn;

const SETTINGS: &str = "settings.yaml";
const VOLUME_STEP: i32 = 10;

#[derive(Clone)]
pub struct AppContext {
    pub speaker: Speaker,
    /// Why the settings are not those that were saved, if they aren't.
    pub trouble: Option<String>,
    home: Option<PathBuf>,
    settings: Rc<RefCell<Settings>>,
}

impl AppContext {
    pub fn new(home: Option<PathBuf>, speaker: Speaker) -> Self {
        let loaded =
            home.as_ref().map_or(Ok(Settings::default()), |home| Settings::load(&home.join(SETTINGS)));
        let trouble = loaded.as_ref().err().map(|error| format!("{error:#}"));
        trouble.iter().for_each(warn);
        let app =
            Self { speaker, trouble, home, settings: Rc::new(RefCell::new(loaded.unwrap_or_default())) };
        app.apply_volume();
        app
    }

    pub(super) fn settings(&self) -> Ref<'_, Settings> {
        self.settings.borrow()
    }

    /// A folder that can't be written to is no reason not to play.
    pub(super) fn remember(&self, change: impl FnOnce(&mut Settings)) {
        change(&mut self.settings.borrow_mut());
        self.apply_volume();
        if let Some(Err(error)) = self.home.as_ref().map(|home| self.settings().save(&home.join(SETTINGS))) {
            warn(error);
        }
    }

    pub(super) fn recent_replays(&self) -> Option<RecentReplays> {
        self.home.as_ref().map(|home| RecentReplays(home.join("replays")))
    }

    /// The keys that were chosen on screen, even where the current folder has its own.
    pub(super) fn controls(&self, game: &Plugin) -> Result<Controls> {
        Controls::load(game, self.controls_path(game).as_deref().filter(|path| path.is_file()))
    }

    pub(super) fn save_controls(&self, game: &Plugin, controls: &Controls) -> Result<()> {
        let path =
            self.controls_path(game).context("there is no folder to save the keys in; set CABINET_HOME")?;
        let is_handwritten =
            std::fs::read(&path).is_ok_and(|old| !old.starts_with(Controls::HEADING.as_bytes()));
        if is_handwritten {
            content::set_aside(&path)?;
        }
        content::replace(&path, controls.to_lua(&game.info))
    }

    /// F3 and F4 change the volume, and F9 mutes.
    pub(super) fn input(&self, input: Input) {
        match input {
            Input::Pressed(Key::F3) => self.change_volume(-1),
            Input::Pressed(Key::F4) => self.change_volume(1),
            Input::Pressed(Key::F9) => self.remember(|settings| settings.muted ^= true),
            _ => {}
        }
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

    fn controls_path(&self, game: &Plugin) -> Option<PathBuf> {
        Some(self.home.as_ref()?.join("scripts").join(&game.info.name).join("controls.lua"))
    }
}
