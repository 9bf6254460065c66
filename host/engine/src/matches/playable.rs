use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::match_file::MatchFile;
use crate::plugin::Plugin;

/// What a command or a card stands for: a game as it is, or as a mode or another match file sets it up.
#[derive(Clone, Debug)]
pub struct Playable {
    /// The game.
    pub game: Arc<Plugin>,
    /// Empty for a game as it is.
    pub file: Arc<MatchFile>,
}

impl Playable {
    /// `find` is given its game, and so loads any [`library`](MatchFile::library) that the file names.
    pub fn of_file(file: MatchFile, find: impl FnOnce(&Path) -> Result<Arc<Plugin>>) -> Result<Self> {
        let game = file.with_pack(file.blame("game", "", find(&file.game()))?);
        Ok(Self { game, file: Arc::new(file) })
    }

    /// One that nothing else has: the game's, or `GAME:MODE`.
    pub fn name(&self) -> String {
        let game = &self.game.info.name;
        self.file.mode.as_ref().map_or(game.clone(), |(mode, _)| format!("{game}:{mode}"))
    }

    /// Whether it is one.
    pub fn is_mode(&self) -> bool {
        self.file.mode.is_some()
    }

    /// What players see it as.
    pub fn title(&self) -> String {
        self.file.title(&self.game)
    }

    /// How to play.
    pub fn summary(&self) -> String {
        self.file.summary(&self.game)
    }
}

impl From<Arc<Plugin>> for Playable {
    fn from(game: Arc<Plugin>) -> Self {
        Self { game, file: Arc::default() }
    }
}
