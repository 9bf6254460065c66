//! Which games there are.

use std::env::consts::{DLL_EXTENSION, DLL_PREFIX};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use cabinet_sdk::abi::Table;

use super::game::{Plugin, Source};
use crate::Installation;
use crate::content::{Document, Limit};
use crate::wording::unknown;

/// An installation's games. Its folders are read afresh for each question.
#[derive(Clone, Debug)]
pub struct Catalogue(Arc<Installation>);

impl Catalogue {
    /// The extension of a file that stands for a library, and holds its path.
    pub const LINK: &str = "link";

    /// Nothing is loaded yet.
    pub fn new(installation: Installation) -> Self {
        Self(Arc::new(installation))
    }

    /// Where it looks.
    pub fn installation(&self) -> &Installation {
        &self.0
    }

    /// Whether [`find`](Self::find) takes this for a library's path, and not for a name.
    pub fn is_path(wanted: &str) -> bool {
        wanted.contains(std::path::is_separator) || Path::new(wanted).extension().is_some()
    }

    /// The game in this shared library. Loading one runs its code.
    pub fn load(&self, library: &Path) -> Result<Arc<Plugin>> {
        Plugin::load(library, &self.0)
    }

    /// The game of this name, or in the library at this path.
    pub fn find(&self, wanted: impl AsRef<Path>) -> Result<Arc<Plugin>> {
        let (path, wanted) = (wanted.as_ref(), &*wanted.as_ref().to_string_lossy());
        if Self::is_path(wanted) {
            return self.load(path);
        }
        let mut candidates = self.candidates();
        candidates.sort_by_key(|candidate| candidate.rank_for(wanted));
        let mut names = Vec::new();
        for candidate in candidates {
            match candidate.load(&self.0) {
                Ok(plugin) if plugin.info.name.eq_ignore_ascii_case(wanted) => return Ok(plugin),
                Ok(plugin) => names.push(plugin.info.name.clone()),
                // Playing an older copy in place of a broken one would only confuse.
                Err(error) if candidate.is_named_after(wanted) => return Err(error),
                Err(_) => {}
            }
        }
        names.sort();
        names.dedup();
        Err(unknown("game", wanted, names))
    }

    /// Every game by name, then an error for each library that doesn't load.
    pub fn all(&self) -> (Vec<Arc<Plugin>>, Vec<anyhow::Error>) {
        let (mut games, mut errors) = (Vec::<Arc<Plugin>>::new(), Vec::new());
        for candidate in self.candidates() {
            match candidate.load(&self.0) {
                Ok(plugin) if games.iter().any(|game| game.info.name == plugin.info.name) => {}
                Ok(plugin) => games.push(plugin),
                Err(error) => errors.push(error),
            }
        }
        games.sort_by(|a, b| a.info.name.cmp(&b.info.name));
        (games, errors)
    }

    /// Those of the user's own games that load, each with its file in the user's folder.
    pub fn installed(&self) -> impl Iterator<Item = (PathBuf, Arc<Plugin>)> {
        let files = libraries_in(self.0.plugin_folder.as_deref(), "");
        files.filter_map(|file| Some((file.clone(), load_file(&file, &self.0).ok()?)))
    }

    /// Whether a game of this name is inside the program.
    pub fn is_bundled(&self, name: &str) -> bool {
        let mut bundled =
            self.0.bundled_games.iter().flat_map(|table| Candidate::Bundled(table).load(&self.0));
        bundled.any(|game| game.info.name == name)
    }

    fn candidates(&self) -> Vec<Candidate> {
        let installed = libraries_in(self.0.plugin_folder.as_deref(), "");
        let beside = libraries_in(self.0.program_folder.as_deref(), &format!("{DLL_PREFIX}cabinet_"));
        let on_disk = installed.map(Candidate::Installed).chain(beside.map(Candidate::BesideProgram));
        on_disk.chain(self.0.bundled_games.iter().copied().map(Candidate::Bundled)).collect()
    }
}

enum Candidate {
    Installed(PathBuf),
    BesideProgram(PathBuf),
    Bundled(&'static Table),
}

impl Candidate {
    fn load(&self, installation: &Arc<Installation>) -> Result<Arc<Plugin>> {
        match self {
            Self::Installed(path) | Self::BesideProgram(path) => load_file(path, installation),
            Self::Bundled(table) => Plugin::new(table, Source::BuiltIn, 0, installation),
        }
    }

    fn is_named_after(&self, game: &str) -> bool {
        let (Self::Installed(path) | Self::BesideProgram(path)) = self else { return false };
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let library = stem.strip_prefix(DLL_PREFIX).unwrap_or(&stem);
        library.strip_prefix("cabinet_").unwrap_or(library).eq_ignore_ascii_case(game)
    }

    /// Keeps the order of the places, but spares loading the other games beside the program.
    fn rank_for(&self, game: &str) -> u8 {
        match self {
            Self::Installed(_) => 0,
            Self::BesideProgram(_) if self.is_named_after(game) => 1,
            Self::BesideProgram(_) => 2,
            Self::Bundled(_) => 3,
        }
    }
}

fn load_file(file: &Path, installation: &Arc<Installation>) -> Result<Arc<Plugin>> {
    match file.extension().is_some_and(|extension| extension == Catalogue::LINK) {
        true => Plugin::load(Path::new(Document::read(file, Limit::TEXT)?.text.trim()), installation),
        false => Plugin::load(file, installation),
    }
}

fn libraries_in(folder: Option<&Path>, prefix: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = folder.and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix))
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|it| it == DLL_EXTENSION || it == Catalogue::LINK))
        .collect();
    paths.sort();
    paths.into_iter()
}
