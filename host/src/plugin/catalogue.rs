//! Which games there are.

use std::env::consts::{DLL_EXTENSION, DLL_PREFIX};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use cabinet_sdk::abi::Table;

use super::{Plugin, Source};
use crate::content;
use crate::wording::unknown;

/// The last resort, for a program that was installed without its libraries.
static BUNDLED: &[&Table] =
    &[&cabinet_bomberman::CABINET_TABLE, &cabinet_cervi::CABINET_TABLE, &cabinet_predator::CABINET_TABLE];

/// The game of this name, or in the library at this path.
pub fn find(wanted: &str) -> Result<Arc<Plugin>> {
    let path = Path::new(wanted);
    if wanted.contains(std::path::is_separator) || path.extension().is_some() {
        return Plugin::load(path);
    }
    let mut candidates = candidates();
    candidates.sort_by_key(|candidate| candidate.rank_for(wanted));
    let mut names = Vec::new();
    for candidate in candidates {
        match candidate.load() {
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
pub fn all() -> (Vec<Arc<Plugin>>, Vec<anyhow::Error>) {
    let (mut games, mut errors) = (Vec::<Arc<Plugin>>::new(), Vec::new());
    for candidate in candidates() {
        match candidate.load() {
            Ok(plugin) if games.iter().any(|game| game.info.name == plugin.info.name) => {}
            Ok(plugin) => games.push(plugin),
            Err(error) => errors.push(error),
        }
    }
    games.sort_by(|a, b| a.info.name.cmp(&b.info.name));
    (games, errors)
}

/// Where the user's own games are.
pub fn installed_folder() -> Option<PathBuf> {
    Some(content::home()?.join("plugins"))
}

/// Those of them that load.
pub fn installed() -> impl Iterator<Item = Arc<Plugin>> {
    libraries_in(installed_folder(), "").flat_map(|path| Plugin::load(&path))
}

pub fn is_bundled(name: &str) -> bool {
    BUNDLED.iter().flat_map(|table| Candidate::Bundled(table).load()).any(|game| game.info.name == name)
}

enum Candidate {
    Installed(PathBuf),
    BesideProgram(PathBuf),
    Bundled(&'static Table),
}

impl Candidate {
    fn load(&self) -> Result<Arc<Plugin>> {
        match self {
            Self::Installed(path) | Self::BesideProgram(path) => Plugin::load(path),
            Self::Bundled(table) => Plugin::new(table, Source::BuiltIn, 0),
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

fn candidates() -> Vec<Candidate> {
    let installed = libraries_in(installed_folder(), "");
    // The program's folder may hold anybody's libraries, so there the name has to say whose they are.
    let beside = libraries_in(content::program_folder(), &format!("{DLL_PREFIX}cabinet_"));
    let on_disk = installed.map(Candidate::Installed).chain(beside.map(Candidate::BesideProgram));
    on_disk.chain(BUNDLED.iter().copied().map(Candidate::Bundled)).collect()
}

fn libraries_in(folder: Option<PathBuf>, prefix: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = folder.and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix))
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|extension| extension == DLL_EXTENSION))
        .collect();
    paths.sort();
    paths.into_iter()
}
