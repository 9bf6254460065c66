//! What the window remembers from one evening to the next.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use cabinet_engine::content::Limit;
use cabinet_engine::yaml;
use cabinet_system::files::read_text;
use cabinet_system::files::set_aside;
use serde::{Deserialize, Serialize};

use cabinet_room::GameSetup;

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    version: u32,
    /// In percent.
    pub volume: u8,
    pub muted: bool,
    pub last_game: String,
    /// By the game's name.
    pub setups: BTreeMap<String, GameSetup>,
    /// How they would have been saved when they were loaded.
    #[serde(skip)]
    loaded: Option<String>,
}

impl Default for Settings {
    fn default() -> Self {
        let (muted, last_game, setups, loaded) = Default::default();
        Self { version: VERSION, volume: 70, muted, last_game, setups, loaded }
    }
}

impl Settings {
    /// A file that can't be understood is moved aside, and the error says where to.
    pub fn load(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self::default());
        }
        Self::read(path).map_err(|cause| match set_aside(path) {
            Ok(aside) => {
                anyhow!("{} is damaged, and was kept as {}: {cause:#}", path.display(), aside.display())
            }
            Err(failure) => failure,
        })
    }

    pub fn to_yaml(&self) -> Result<String> {
        Ok(serde_yaml::to_string(self)?)
    }

    /// Whether these hold all that the file does, but for what was changed on screen.
    pub fn is_loaded_from(&self, path: &Path) -> bool {
        self.loaded.is_some() && std::fs::read_to_string(path).ok() == self.loaded
    }

    fn read(path: &Path) -> Result<Self> {
        let settings: Self = yaml::parse(&read_text(path, Limit::YAML)?.checked()?.text)?;
        ensure!(
            settings.version == VERSION,
            "it has format {}, and this Cabinet reads format {VERSION}",
            settings.version
        );
        ensure!(settings.volume <= 100, "the volume is from 0 to 100");
        Ok(Self { loaded: Some(settings.to_yaml()?), ..settings })
    }
}
