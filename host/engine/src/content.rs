//! Finding and reading scripts and arenas.

mod document;
mod lua_text;
mod modes;
mod neighbours;
mod off_limits;
mod pictures;
mod root;
mod script;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use cabinet_sdk::description::Description;
use serde_bytes::ByteBuf;

pub use document::{Document, Limit, PackedDocument};
pub use lua_text::bare_code;
pub use modes::{ModeFile, is_yaml, names_game};
pub use neighbours::module_names;
pub use off_limits::OffLimits;
pub use pictures::is_png;
use root::Root;
pub use script::{MAIN, PackedScript, Script, is_lua, is_meant_as_lua};

use crate::system::System;
use crate::wording::{label_of, unknown};

/// A game's folder, by paths such as `bots/rookie.lua`.
pub type GameFiles = BTreeMap<String, ByteBuf>;

/// A kind of file that is asked for by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// In the game's `bots` folder.
    Bot,
    /// In its `mods` folder.
    Mod,
    /// `scoring.lua`, `controls.lua` and their like, in the game's own folder.
    GameScript,
    /// Under `arenas`.
    Arena,
}

impl Kind {
    /// What messages call it.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Bot => "bot",
            Self::Mod => "mod",
            Self::GameScript => "script",
            Self::Arena => "arena",
        }
    }
}

/// Where scripts and arenas are looked for.
#[derive(Clone, Debug)]
pub struct SearchPath {
    /// What the folders are on.
    pub system: &'static dyn System,
    /// Those that may hold `scripts/` and `arenas/`. The earliest wins.
    pub folders: Vec<PathBuf>,
    /// Those inside the program, by paths such as `arenas/cervi/ring.yaml`. They come next.
    pub bundled_files: Vec<(PathBuf, &'static [u8])>,
    /// The folders of packs. They come last, and so replace nothing.
    pub packs: Vec<PathBuf>,
}

impl SearchPath {
    /// With no place to look in.
    pub fn bare(system: &'static dyn System) -> Self {
        Self { system, folders: Vec::new(), bundled_files: Vec::new(), packs: Vec::new() }
    }

    /// The games in Lua among the bundled files, each with its name.
    pub fn bundled_games(&self) -> BTreeMap<String, GameFiles> {
        let mut games = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (path, bytes) in &self.bundled_files {
            let parts = Vec::from_iter(path.iter().filter_map(|part| part.to_str()));
            if let ["games", name, inside @ ..] = &parts[..] {
                games.entry(name.to_string()).or_default().insert(inside.join("/"), bytes.to_vec().into());
            }
        }
        games
    }

    /// Whether the file or the folder here is to be read as a game in Lua, if it is a game at all.
    pub fn is_in_lua(system: &dyn System, path: &Path) -> bool {
        is_meant_as_lua(path) || system.is_file(&path.join(MAIN))
    }

    /// Reads the code of a game in Lua, which is one file or a folder.
    pub fn game_script(&self, path: &Path) -> Result<Script> {
        let path =
            if path == Path::new(MAIN) || path == Path::new(".").join(MAIN) { Path::new(".") } else { path };
        self.read_game(Root::here(self.system), path)
    }

    /// The same for a folder that is on no disk.
    pub(crate) fn unpacked_game_script(&self, name: &str, files: &GameFiles) -> Result<Script> {
        let file = |(path, bytes): (&String, &ByteBuf)| {
            let path = format!("{name}/{path}");
            (PathBuf::from(&path), Document::decode(path, bytes))
        };
        self.read_game(Root::Embedded(Arc::new(files.iter().map(file).collect())), Path::new(name))
    }

    fn read_game(&self, root: Root, path: &Path) -> Result<Script> {
        let roots = Content::of_lua_game(&Description::default(), None, self).roots;
        let mut script = Script::read(self.system, &roots, root, path.to_owned())?;
        // Saving a bot is no change to the game.
        Arc::make_mut(&mut script.modules)
            .retain(|name, _| !name.starts_with("bots.") && !name.starts_with("mods."));
        Ok(script)
    }
}

/// One game's scripts and arenas, wherever they are.
#[derive(Clone, Debug)]
pub struct Content {
    game: String,
    roots: Arc<[Root]>,
    /// The files of a game's own folder that are part of its code.
    modules: Arc<[String]>,
    pub(crate) system: &'static dyn System,
}

impl Content {
    /// The game's own files come with the bundled ones.
    pub(crate) fn of(game: &Description, search_path: &SearchPath) -> Self {
        Self::around(game, [Root::embedded(&search_path.bundled_files, &game.files)], search_path)
    }

    /// It may have a bundled game's name, and wants none of that one's files.
    pub(crate) fn of_lua_game(game: &Description, folder: Option<&Path>, search_path: &SearchPath) -> Self {
        let library = search_path.bundled_files.iter().filter(|(path, _)| path.starts_with(script::LIBRARY));
        let folder = folder.map(|folder| Root::Game(search_path.system, folder.to_owned()));
        Self::around(game, folder.into_iter().chain([Root::embedded(library, &game.files)]), search_path)
    }

    pub(crate) fn without_scripts(self, modules: &[String]) -> Self {
        Self { modules: modules.into(), ..self }
    }

    /// With one more pack, which comes before those that are installed.
    pub(crate) fn with_pack(&self, folder: &Path) -> Self {
        let mut roots = self.roots.to_vec();
        let first_pack = roots.partition_point(|root| !matches!(root, Root::Pack(..)));
        roots.insert(first_pack, Root::Pack(self.system, folder.to_owned()));
        Self { roots: roots.into(), ..self.clone() }
    }

    fn around(
        game: &Description,
        own: impl IntoIterator<Item = Root>,
        SearchPath { system, folders, packs, .. }: &SearchPath,
    ) -> Self {
        let folders = folders.iter().map(|folder| Root::Folder(*system, folder.clone()));
        let packs = packs.iter().map(|folder| Root::Pack(*system, folder.clone()));
        Self {
            game: game.name.clone(),
            modules: Arc::new([]),
            roots: folders.chain(own).chain(packs).collect(),
            system: *system,
        }
    }

    /// Where the bot of this name or relative path is, unless it is built in, and whether it may be a stranger's.
    pub(crate) fn bot_on_disk(&self, wanted: &Path, base: &Path) -> Result<Option<(PathBuf, bool)>> {
        let (root, path) = self.locate(Kind::Bot, wanted, base)?;
        Ok(root.on_disk(&path).map(|path| (path, root.is_foreign())))
    }

    /// A file in the game's own folder of scripts, if it has one of this name.
    pub fn game_file(&self, name: &str) -> Result<Option<Document>> {
        let path = |root| self.folder(root, Kind::GameScript).join(name);
        let root =
            self.roots.iter().find(|root| !matches!(root, Root::Pack(..)) && root.is_file(&path(root)));
        root.map(|root| root.read(&path(root))).transpose()
    }

    /// The names and paths of this game's things in a folder that holds `scripts/` and `arenas/`.
    pub fn in_folder(&self, kind: Kind, folder: &Path) -> Vec<(String, PathBuf)> {
        let root = Root::Folder(self.system, folder.to_owned());
        entries(&root, &self.folder(&root, kind), kind)
            .map(|(name, path)| (name, folder.join(path)))
            .collect()
    }

    /// The name of the pack that the thing of this name comes from, if it does.
    pub fn pack_of(&self, kind: Kind, name: &str) -> Option<String> {
        let (Root::Pack(_, folder), _) = self.find(kind, name)? else { return None };
        Some(folder.file_name()?.to_string_lossy().into_owned())
    }

    /// Where the thing of this name comes from: `built-in`, `pack NAME`, or a folder.
    pub fn source(&self, kind: Kind, name: &str) -> Option<String> {
        self.find(kind, name).map(|(root, _)| root.to_string())
    }

    /// The names that [`script`](Self::script) or [`arena`](Self::arena) would find.
    pub fn names(&self, kind: Kind) -> Vec<String> {
        self.names_in(kind, |_| true)
    }

    /// Those that the game brings itself.
    pub(crate) fn own_names(&self, kind: Kind) -> Vec<String> {
        self.names_in(kind, |root| matches!(root, Root::Game(..) | Root::Embedded(_)))
    }

    /// The bots and arenas that a game in Lua brings, by their paths in its folder.
    pub(crate) fn own_bots_and_arenas(&self) -> Result<GameFiles> {
        let mut files = GameFiles::new();
        for root in self.roots.iter().rev().filter(|root| matches!(root, Root::Game(..) | Root::Embedded(_)))
        {
            for (kind, place) in [(Kind::Bot, "bots"), (Kind::Arena, "arenas")] {
                let folder = self.folder(root, kind);
                for path in
                    root.files_under(&folder).into_iter().filter(|it| kind == Kind::Arena || is_lua(it))
                {
                    let name = format!("{place}/{}", label_of(path.strip_prefix(&folder)?));
                    files.insert(name, root.read(&path)?.bytes().to_vec().into());
                }
            }
        }
        Ok(files)
    }

    /// Those in the folder of a game in Lua.
    pub fn names_in_game_folder(&self, kind: Kind) -> Vec<String> {
        self.names_in(kind, |root| matches!(root, Root::Game(..)))
    }

    fn names_in(&self, kind: Kind, counts: impl Fn(&&Root) -> bool) -> Vec<String> {
        let entries =
            self.roots.iter().filter(counts).flat_map(|root| entries(root, &self.folder(root, kind), kind));
        entries.map(|(name, _)| name).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The script of this name, or at this path relative to `base`.
    pub fn script(&self, kind: Kind, wanted: impl AsRef<Path>, base: &Path) -> Result<Script> {
        let (root, path) = self.locate(kind, wanted.as_ref(), base)?;
        // One that is named by its path in a pack's folder has that pack's library.
        let is_pack =
            |it: &&Path| *it != Path::new("") && path.starts_with(it.join("scripts").join(&self.game));
        match path.ancestors().find(is_pack) {
            Some(pack) => {
                let (root, inside) = (Root::Pack(self.system, pack.to_owned()), path.strip_prefix(pack)?);
                Script::read(self.system, &self.roots, root, inside.to_owned())
            }
            None => Script::read(self.system, &self.roots, root, path),
        }
    }

    /// The arena of this name, or at this path relative to `base`.
    pub fn arena(&self, wanted: impl AsRef<Path>, base: &Path) -> Result<Document> {
        let (root, path) = self.locate(Kind::Arena, wanted.as_ref(), base)?;
        root.read(&path)?.checked()
    }

    /// The game's own script of this name, if it has one.
    pub fn game_script(&self, name: &str) -> Result<Option<Script>> {
        self.find(Kind::GameScript, name)
            .map(|(root, path)| Script::read(self.system, &self.roots, root, path))
            .transpose()
    }

    /// A script as it now stands on disk. One that was built in is this build's own version.
    pub fn reread(&self, script: &Script) -> Result<Script> {
        let (root, path) = &*script.source;
        let root = if matches!(root, Root::Embedded(_)) { self.built_in() } else { root };
        let mut fresh = Script::read(self.system, &self.roots, root.clone(), path.clone())?;
        fresh.name.clone_from(&script.name);
        Ok(fresh)
    }

    /// This game's own version of a file that was built into another. One on disk stays as it is.
    pub fn counterpart(&self, document: &Document) -> Document {
        self.built_in()
            .embedded_documents()
            .find(|own| own.label == document.label)
            .unwrap_or(document)
            .clone()
    }

    /// This game's files under the current folder that are built into neither it nor the program.
    pub fn only_in_current_folder(&self) -> Vec<PathBuf> {
        let (here, built_in) = (Root::here(self.system), self.built_in());
        let files = [Kind::GameScript, Kind::Arena].map(|kind| here.files_under(&self.folder(&here, kind)));
        files.into_iter().flatten().filter(|path| !built_in.is_file(path)).collect()
    }

    fn built_in(&self) -> &Root {
        self.roots.iter().find(|root| matches!(root, Root::Embedded(_))).expect("every game has one")
    }

    fn locate(&self, kind: Kind, wanted: &Path, base: &Path) -> Result<(Root, PathBuf)> {
        let (path, wanted) = (base.join(wanted), &*wanted.to_string_lossy());
        let exists = self.system.real_path(&path).is_some();
        let is_path = wanted.contains(std::path::is_separator) || (path.extension().is_some() && exists);
        // A pack only adds, so it hides no folder of the user's.
        let is_own =
            || self.system.is_file(&path.join(MAIN)) || (kind == Kind::Bot && self.system.is_program(&path));
        let named = if is_path { None } else { self.find(kind, wanted) };
        let named = named.filter(|(root, _)| !(matches!(root, Root::Pack(..)) && is_own()));
        let is_code = wanted.ends_with(".lua") || wanted.ends_with(".py");
        let ending_left_out =
            || ["lua", "py"].into_iter().find(|ending| self.system.is_file(&path.with_extension(ending)));
        match named {
            Some(found) => Ok(found),
            None if (is_code || is_lua(&path))
                && !exists
                && self.system.is_file(&path.with_added_extension("txt")) =>
            {
                bail!("there is no {wanted}, but there is {wanted}.txt: give that, or take off the .txt")
            }
            None if is_path || is_code || (!wanted.is_empty() && exists) => {
                Ok((Root::here(self.system), path))
            }
            None if kind != Kind::Arena
                && let Some(ending) = ending_left_out() =>
            {
                bail!("unknown {} '{wanted}'; for the file, write {wanted}.{ending}", kind.noun())
            }
            None => Err(unknown(kind.noun(), wanted, self.names(kind))),
        }
    }

    fn find(&self, kind: Kind, wanted: &str) -> Option<(Root, PathBuf)> {
        // A pack adds things by name, and has no say in how a game is scored, steered or served.
        let may_hold = |root: &&Root| kind != Kind::GameScript || !matches!(root, Root::Pack(..));
        let is_code = kind == Kind::GameScript && self.modules.contains(&format!("{wanted}.lua"));
        self.roots
            .iter()
            .filter(may_hold)
            .filter(|root| !(is_code && matches!(root, Root::Game(..))))
            .find_map(|root| {
                let is_wanted = |name: &str, path: &Path| {
                    name == wanted || (kind == Kind::Arena && path.ends_with(wanted))
                };
                let (_, path) = entries(root, &self.folder(root, kind), kind)
                    .find(|(name, path)| is_wanted(name, path))?;
                Some((root.clone(), path))
            })
    }

    fn folder(&self, root: &Root, kind: Kind) -> PathBuf {
        let is_own = matches!(root, Root::Game(..));
        let scripts = if is_own { PathBuf::new() } else { Path::new("scripts").join(&self.game) };
        match kind {
            Kind::Bot => scripts.join("bots"),
            Kind::Mod => scripts.join("mods"),
            Kind::GameScript => scripts,
            Kind::Arena if is_own => "arenas".into(),
            Kind::Arena => Path::new("arenas").join(&self.game),
        }
    }
}

/// The name and path of each thing of this kind in a folder.
fn entries<'a>(
    root: &'a Root,
    folder: &Path,
    kind: Kind,
) -> impl Iterator<Item = (String, PathBuf)> + use<'a> {
    root.list(folder).into_iter().filter_map(move |path| {
        let is_program = || kind == Kind::Bot && root.is_program(&path);
        let name = match (kind, root.is_file(&path)) {
            (Kind::Arena, true) => path.file_stem().filter(|name| !name.eq_ignore_ascii_case("readme")),
            (Kind::Arena, false) => None,
            (_, true) => path.file_stem().filter(|_| script::is_lua(&path) || is_program()),
            (_, false) => path.file_name().filter(|_| root.is_file(&path.join(script::MAIN)) || is_program()),
        };
        Some((name?.to_string_lossy().into_owned(), path))
    })
}
