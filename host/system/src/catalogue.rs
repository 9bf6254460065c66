//! Which games and modes there are.

use std::collections::{BTreeMap, BTreeSet};
use std::env::consts::{DLL_EXTENSION, DLL_PREFIX};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use cabinet_engine::bot::{BotSource, ProgramRequest};
use cabinet_engine::content::{GameFiles, Limit, ModeFile, SearchPath};
use cabinet_engine::journal::Header;
use cabinet_engine::matches::{Loader, MatchFile, Playable};
use cabinet_engine::plugin::{NativeGame, Plugin, Source, is_game_path};
use cabinet_engine::script::LuaGame;
use cabinet_engine::wording::{label_of, unknown};
use cabinet_sdk::abi::Table;
use xxhash_rust::xxh3::xxh3_128;

use crate::archive::Archive;
use crate::files::read_text;
use crate::installation::Installation;
use crate::native::Native;
use crate::pack::{games_in, is_lua_game};
use crate::program::Program;
use crate::stderr::warn;
use crate::{bot_files, library};

/// An installation's games. Its folders are read afresh for each question.
#[derive(Clone, Debug)]
pub struct Catalogue(Installation);

impl Catalogue {
    /// The extension of a file that stands for a game, and holds its path.
    pub const LINK: &str = "link";

    /// Nothing is loaded yet.
    pub fn new(installation: Installation) -> Self {
        Self(installation)
    }

    /// Where it looks.
    pub fn installation(&self) -> &Installation {
        &self.0
    }

    /// The game at this path. Loading a shared library runs its code.
    pub fn load(&self, path: &Path) -> Result<Arc<Plugin>> {
        load(path, &self.0)
    }

    /// The game of this name, or at this path.
    pub fn find(&self, wanted: impl AsRef<Path>) -> Result<Arc<Plugin>> {
        let (path, wanted) = (wanted.as_ref(), &*wanted.as_ref().to_string_lossy());
        if is_game_path(wanted) || path.file_name().is_none() && !wanted.is_empty() {
            return self.load(path);
        }
        match self.named(wanted)? {
            Ok(game) => Ok(game),
            Err(_) if is_lua_game(path) || (path.is_dir() && !hint(path).is_empty()) => self.load(path),
            Err(_) if path.with_extension("lua").is_file() => {
                bail!("unknown game '{wanted}'; for the file, write {wanted}.lua")
            }
            Err(names) => Err(unknown("game", wanted, names)),
        }
    }

    /// The same, or the mode of this name, or the match file at this path unless it names a library.
    pub fn playable(&self, wanted: &Path) -> Result<Playable> {
        if MatchFile::is_one(wanted) {
            let file = MatchFile::read(&Native, wanted)?;
            ensure!(
                file.library().is_none(),
                "{} names native code, which only a command loads",
                wanted.display()
            );
            return Playable::of_file(file, |game| self.find(game));
        }
        let name = wanted.to_string_lossy();
        let (game, mode) = name.split_once(':').map_or((None, &*name), |(game, mode)| (Some(game), mode));
        let (mut modes, mut errors) = self.modes_where(|file| file.name == mode.to_lowercase());
        modes.retain(|it| game.is_none_or(|game| it.game.info.name.eq_ignore_ascii_case(game)));
        // A pack only adds.
        if modes.iter().any(|it| !it.file.is_foreign) {
            modes.retain(|it| !it.file.is_foreign);
        }
        let in_full = || Vec::from_iter(modes.iter().map(Playable::name)).join(" or ");
        let found = self.find(wanted);
        if let Ok(game) = &found
            && is_lua_game(wanted)
            && !matches!(&game.source, Source::File { path, .. } if path == wanted)
        {
            warn(format_args!("this is the game {name} ({}); for the folder, write ./{name}", game.source));
        }
        match (found, &modes[..]) {
            (Ok(game), []) => Ok(game.into()),
            (Ok(game), _) => {
                warn(format_args!("{name} is a game, and a mode too; for the mode, write {}", in_full()));
                Ok(game.into())
            }
            (Err(_), [only]) => Ok(only.clone()),
            (Err(error), []) if is_game_path(&name) || !matches!(self.named(&name), Ok(Err(_))) => Err(error),
            (Err(error), []) => Err(errors.pop().unwrap_or_else(|| {
                let names = BTreeSet::from_iter(self.mode_files().into_iter().map(|file| file.name));
                anyhow!("{error}; or a mode: {}", Vec::from_iter(names).join(", "))
            })),
            (Err(_), _) => bail!("more than one game has a mode called {name}; write {}", in_full()),
        }
    }

    /// Every mode by its game and its name, then an error for each that can't be read.
    pub fn modes(&self) -> (Vec<Playable>, Vec<anyhow::Error>) {
        self.modes_where(|_| true)
    }

    /// The games and then the modes, and all their errors.
    pub fn playables(&self) -> (Vec<Playable>, Vec<anyhow::Error>) {
        let ((games, mut errors), (modes, more)) = (self.all(), self.modes());
        errors.extend(more);
        (games.into_iter().map(Playable::from).chain(modes).collect(), errors)
    }

    pub(crate) fn modes_where(
        &self,
        is_wanted: impl Fn(&ModeFile) -> bool,
    ) -> (Vec<Playable>, Vec<anyhow::Error>) {
        self.read_modes(self.mode_files().into_iter().filter(is_wanted))
    }

    /// Those in the folder of a game in Lua, installed or not.
    pub fn modes_in(&self, game_folder: &Path) -> (Vec<Playable>, Vec<anyhow::Error>) {
        self.read_modes(SearchPath::bare(&Native).modes(&[game_folder.to_owned()]))
    }

    fn read_modes(&self, files: impl IntoIterator<Item = ModeFile>) -> (Vec<Playable>, Vec<anyhow::Error>) {
        let (mut modes, mut errors) = (BTreeMap::new(), Vec::new());
        let mut games = BTreeMap::<PathBuf, Arc<Plugin>>::new();
        let mut find_once = |wanted: &Path| {
            let game = games.get(wanted).cloned().map_or_else(|| self.find(wanted), Ok)?;
            Ok(games.entry(wanted.to_owned()).or_insert(game).clone())
        };
        for file in files {
            match MatchFile::read_mode(&Native, &file)
                .and_then(|file| Playable::of_file(file, &mut find_once))
            {
                Ok(mode) => _ = modes.entry(mode.name()).or_insert(mode),
                Err(error) => errors.push(error),
            }
        }
        (modes.into_values().collect(), errors)
    }

    fn mode_files(&self) -> Vec<ModeFile> {
        let linked = libraries_in(self.0.plugin_folder.as_deref(), "").filter_map(|file| target(&file).ok());
        let mut games = Vec::from_iter(linked.filter(|path| path.is_dir()));
        games.extend(self.0.packs().iter().flat_map(|pack| games_in(pack)));
        self.0.search_path().modes(&games)
    }

    /// The game that a replay carries, or else names.
    pub fn recorded(&self, header: &Header) -> Result<Arc<Plugin>> {
        self.carried(&header.game, header.files.as_ref())
    }

    /// The same for a name, and the files of a game in Lua.
    pub fn carried(&self, name: &str, files: Option<&GameFiles>) -> Result<Arc<Plugin>> {
        let Some(files) = files else {
            return self.named(name)?.map_err(|names| unknown("game", name, names));
        };
        match self.named(name).ok().and_then(Result::ok) {
            Some(same) if same.game.files() == Some(files) => Ok(same),
            other => LuaGame::recorded(name, files, other.as_deref(), &self.0.search_path()),
        }
    }

    /// The game, or else the names that there are.
    fn named(&self, wanted: &str) -> Result<Result<Arc<Plugin>, BTreeSet<String>>> {
        let mut candidates = self.candidates();
        candidates.sort_by_key(|candidate| candidate.rank_for(wanted));
        let mut names = BTreeSet::new();
        for candidate in candidates {
            match candidate.load(&self.0) {
                Ok(plugin) if plugin.info.name.eq_ignore_ascii_case(wanted) => return Ok(Ok(plugin)),
                Ok(plugin) => _ = names.insert(plugin.info.name.clone()),
                // Playing an older copy in place of a broken one would only confuse.
                Err(error) if candidate.is_named_after(wanted) => return Err(error),
                Err(_) => {}
            }
        }
        Ok(Err(names))
    }

    /// Every game by name, then an error for each that doesn't load.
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

    /// Those of the games inside the program.
    pub fn bundled_names(&self) -> Vec<String> {
        self.bundled().flat_map(|game| game.load(&self.0)).map(|game| game.info.name.clone()).collect()
    }

    fn bundled(&self) -> impl Iterator<Item = Candidate> {
        let in_lua = self.0.search_path().bundled_games().into_iter();
        let native = self.0.bundled_games.iter().copied().map(Candidate::Bundled);
        native.chain(in_lua.map(|(name, files)| Candidate::BundledLua(name, files)))
    }

    fn candidates(&self) -> Vec<Candidate> {
        let installed = libraries_in(self.0.plugin_folder.as_deref(), "");
        let beside = libraries_in(self.0.program_folder.as_deref(), &format!("{DLL_PREFIX}cabinet_"));
        let on_disk = installed.map(Candidate::Installed).chain(beside.map(Candidate::BesideProgram));
        let in_packs = self.0.packs().into_iter().flat_map(|pack| games_in(&pack));
        let in_lua = in_packs.chain(self.0.other_games.clone()).map(Candidate::InPack);
        on_disk.chain(self.bundled()).chain(in_lua).collect()
    }
}

impl Loader for Catalogue {
    fn game(&self, wanted: &Path) -> Result<Arc<Plugin>> {
        self.find(wanted)
    }

    fn rebuilt(&self, game: &Plugin) -> Result<Option<Arc<Plugin>>> {
        let Source::File { path, digest, .. } = &game.source else { return Ok(None) };
        let now = match SearchPath::is_in_lua(&Native, path) {
            true => self.0.search_path().game_script(path).ok().map(|script| script.digest()),
            false => std::fs::read(path).ok().map(|bytes| xxh3_128(&bytes)),
        };
        if now == Some(*digest) {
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
    BundledLua(String, GameFiles),
    InPack(PathBuf),
}

impl Candidate {
    fn load(&self, installation: &Installation) -> Result<Arc<Plugin>> {
        match self {
            Self::Installed(path) | Self::BesideProgram(path) => load_file(path, installation),
            Self::InPack(path) => load(path, installation),
            Self::BundledLua(name, files) => {
                LuaGame::unpack(name, files, Source::BuiltIn, &installation.search_path())
            }
            Self::Bundled(table) => {
                Plugin::new(NativeGame(table), Source::BuiltIn, &installation.search_path())
            }
        }
    }

    fn is_named_after(&self, game: &str) -> bool {
        let (Self::Installed(path) | Self::BesideProgram(path) | Self::InPack(path)) = self else {
            return false;
        };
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
            Self::Bundled(_) | Self::BundledLua(..) => 3,
            Self::InPack(_) if self.is_named_after(game) => 4,
            Self::InPack(_) => 5,
        }
    }
}

fn load(path: &Path, installation: &Installation) -> Result<Arc<Plugin>> {
    let here = std::env::current_dir().unwrap_or_default();
    let label = label_of(path.strip_prefix(here).unwrap_or(path));
    let (source, search_path) =
        (|digest| Source::File { path: path.to_owned(), label, digest }, installation.search_path());
    if SearchPath::is_in_lua(&Native, path) {
        let script = search_path.game_script(path)?;
        let source = source(script.digest());
        return LuaGame::on_disk(script, source, &search_path);
    }
    ensure!(
        !path.is_dir(),
        "the folder {} is no game, since it has no main.lua{}",
        path.display(),
        hint(path)
    );
    ensure!(!Archive::is_zip(path), "{} is a zip: install it or unpack it first", path.display());
    let load = || {
        let bytes = std::fs::read(path)?;
        let digest = xxh3_128(&bytes);
        let table = library::load(&bytes, digest, path, &installation.scratch_folders)?;
        Plugin::new(NativeGame(table), source(digest), &search_path)
    };
    load().with_context(|| format!("cannot load the plugin {}", path.display()))
}

/// What to write in place of a pack's folder.
fn hint(pack: &Path) -> String {
    let search_path = SearchPath { packs: vec![pack.to_owned()], ..SearchPath::bare(&Native) };
    let modes = search_path.modes(&[]).into_iter().filter_map(|mode| mode.on_disk());
    let paths = Vec::from_iter(modes.chain(games_in(pack)).map(|path| label_of(&path)));
    if paths.is_empty() {
        String::new()
    } else {
        format!("; for what is in it, write {}", paths.join(" or "))
    }
}

fn load_file(file: &Path, installation: &Installation) -> Result<Arc<Plugin>> {
    load(&target(file)?, installation)
}

/// What a file among the plugins stands for.
fn target(file: &Path) -> Result<PathBuf> {
    match file.extension().is_some_and(|extension| extension == Catalogue::LINK) {
        true => Ok(read_text(file, Limit::TEXT)?.text.trim().into()),
        false => Ok(file.to_owned()),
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
