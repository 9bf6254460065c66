//! Which games there are.

use std::env::consts::{DLL_EXTENSION, DLL_PREFIX};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use cabinet_engine::bot::{BotSource, ProgramRequest};
use cabinet_engine::content::Limit;
use cabinet_engine::matches::Loader;
use cabinet_engine::plugin::{NativeGame, Plugin, Source, is_library_path};
use cabinet_engine::wording::unknown;
use cabinet_sdk::abi::Table;
use xxhash_rust::xxh3::xxh3_128;

use crate::files::read_text;
use crate::installation::Installation;
use crate::program::Program;
use crate::{bot_files, library};

/// An installation's games. Its folders are read afresh for each question.
#[derive(Clone, Debug)]
pub struct Catalogue(Installation);

impl Catalogue {
    /// The extension of a file that stands for a library, and holds its path.
    pub const LINK: &str = "link";

    /// Nothing is loaded yet.
    pub fn new(installation: Installation) -> Self {
        Self(installation)
    }

    /// Where it looks.
    pub fn installation(&self) -> &Installation {
        &self.0
    }

    /// The game in this shared library. Loading one runs its code.
    pub fn load(&self, library: &Path) -> Result<Arc<Plugin>> {
        load(library, &self.0)
    }

    /// The game of this name, or in the library at this path.
    pub fn find(&self, wanted: impl AsRef<Path>) -> Result<Arc<Plugin>> {
        let (path, wanted) = (wanted.as_ref(), &*wanted.as_ref().to_string_lossy());
        if is_library_path(wanted) {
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

impl Loader for Catalogue {
    fn game(&self, wanted: &Path) -> Result<Arc<Plugin>> {
        self.find(wanted)
    }

    fn rebuilt(&self, game: &Plugin) -> Result<Option<Arc<Plugin>>> {
        let Source::Library { path, digest, .. } = &game.source else { return Ok(None) };
        if std::fs::read(path).is_ok_and(|bytes| xxh3_128(&bytes) == *digest) {
            return Ok(None);
        }
        let rebuilt = self.load(path)?;
        ensure!(
            rebuilt.info.name == game.info.name,
            "{} is now another game, {}",
            game.source,
            rebuilt.info.name
        );
        Ok(Some(rebuilt))
    }

    fn program(&self, request: ProgramRequest<'_>) -> Result<Option<Arc<dyn BotSource>>> {
        match bot_files::is_program(request.path)? {
            true => Ok(Some(Arc::new(Program::find(request, &self.0.program_settings)?))),
            false => Ok(None),
        }
    }
}

enum Candidate {
    Installed(PathBuf),
    BesideProgram(PathBuf),
    Bundled(&'static Table),
}

impl Candidate {
    fn load(&self, installation: &Installation) -> Result<Arc<Plugin>> {
        match self {
            Self::Installed(path) | Self::BesideProgram(path) => load_file(path, installation),
            Self::Bundled(table) => {
                Plugin::new(NativeGame(table), Source::BuiltIn, &installation.search_path())
            }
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

fn load(path: &Path, installation: &Installation) -> Result<Arc<Plugin>> {
    let load = || {
        let (bytes, here) = (std::fs::read(path)?, std::env::current_dir().unwrap_or_default());
        let (label, digest) =
            (path.strip_prefix(here).unwrap_or(path).display().to_string(), xxh3_128(&bytes));
        let table = library::load(&bytes, digest, path, &installation.scratch_folders)?;
        let source = Source::Library { path: path.to_owned(), label, digest };
        Plugin::new(NativeGame(table), source, &installation.search_path())
    };
    load().with_context(|| format!("cannot load the plugin {}", path.display()))
}

fn load_file(file: &Path, installation: &Installation) -> Result<Arc<Plugin>> {
    match file.extension().is_some_and(|extension| extension == Catalogue::LINK) {
        true => load(Path::new(read_text(file, Limit::TEXT)?.text.trim()), installation),
        false => load(file, installation),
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
