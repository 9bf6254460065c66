//! A pack: somebody's mods, arenas, bots and games in Lua, as a folder or a zip.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cabinet_engine::content::{self, Document, Kind, Limit, MAIN, SearchPath};
use cabinet_engine::matches::MatchFile;
use cabinet_engine::plugin::is_game_path;
use cabinet_engine::script::defines_game;
use cabinet_engine::wording::one_line;
use cabinet_engine::yaml;

use crate::archive::{Archive, shown};
use crate::files::{create_new, read_text};
use crate::native::Native;

/// What a pack can add to a game.
pub const KINDS: [Kind; 3] = [Kind::Mod, Kind::Arena, Kind::Bot];

const TOPS: [&str; 2] = ["scripts", "arenas"];
const GAMES: &str = "games";
const NATIVE_ENDINGS: [&str; 4] = ["so", "dll", "dylib", "exe"];
/// How ELF, PE and Mach-O files start.
const NATIVE_STARTS: [&[u8]; 4] = [b"\x7fELF", b"MZ\x90", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

pub struct Pack {
    pub name: String,
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl Pack {
    /// Whether a path could be one, and so is no library or match file.
    pub fn is_one(path: &Path) -> bool {
        Archive::is_zip(path) || path.is_dir() || is_lua_game(path)
    }

    /// Whether a path is a zip that is laid out as a pack, and not as a class's submissions.
    pub fn is_zipped(path: &Path) -> bool {
        let paths = if Archive::is_zip(path) { Archive::paths_in_zip(path) } else { Vec::new() };
        let is_content = |path: &PathBuf| {
            let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy().to_lowercase()).collect();
            parts.windows(3).take(2).any(|it| {
                it[0] == "arenas" || (it[0] == "scripts" && ["mods", "bots", "modes"].contains(&&*it[2]))
            })
        };
        paths.iter().any(is_content)
    }

    /// Reads all of it, and refuses one that has or names native code.
    pub fn read(path: &Path) -> Result<Self> {
        let whole = path.canonicalize().with_context(|| format!("cannot read {}", path.display()))?;
        if whole.ends_with(MAIN) {
            return Self::read(whole.with_file_name("").as_path());
        }
        let files = if content::is_lua(path) && whole.is_file() {
            with_neighbours(path)?
        } else {
            Archive::read(path)?.files
        };
        let wrapper = wrapper(&files);
        let name = if path.is_dir() { whole.file_name() } else { path.file_stem() };
        // A game's folder names it.
        let name = wrapper.file_name().filter(|_| files.contains_key(&wrapper.join(MAIN))).or(name);
        let name = one_line(name.unwrap_or_default().to_string_lossy().trim_matches(['.', ' ']), 64);
        ensure!(!name.is_empty(), "{} needs a name", path.display());
        let files = tidied(files, &wrapper);
        let has_content = files.iter().any(|(path, bytes)| {
            TOPS.iter().any(|top| path.starts_with(top)) || is_game(path, bytes) || is_mode(path, bytes)
        });
        ensure!(
            has_content,
            "{} is no pack: it has no game, no mode, and no files in scripts/ or arenas/",
            path.display()
        );
        for (file, bytes) in &files {
            check(file, bytes, &files).with_context(|| format!("{}: {}", path.display(), shown(file)))?;
        }
        Ok(Self { name, files })
    }

    /// Writes its files into a folder that has none of them.
    pub fn unpack(&self, folder: &Path) -> Result<()> {
        self.files.iter().try_for_each(|(path, bytes)| create_new(&folder.join(path), bytes))
    }

    /// Its files, by their paths.
    pub fn files(&self) -> &BTreeMap<PathBuf, Vec<u8>> {
        &self.files
    }

    /// Whether it is one game and no more.
    pub fn is_game(&self) -> bool {
        self.files.contains_key(Path::new(MAIN))
            || self.files.keys().all(|path| content::is_lua(path) || content::is_png(path))
                && self.games().is_empty()
    }

    /// The names of the games that it has files for.
    pub fn games(&self) -> BTreeSet<String> {
        let inside =
            self.files.keys().filter_map(|path| TOPS.iter().find_map(|top| path.strip_prefix(top).ok()));
        let folders = inside.filter_map(|path| path.parent()?.iter().next());
        folders.map(|game| game.to_string_lossy().into_owned()).filter(|game| game != "lib").collect()
    }

    /// Its match files, which lie outside `scripts/`, `arenas/`, `bots/` and `modes/`.
    pub fn match_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.keys().filter(|path| {
            MatchFile::is_one(path)
                && !path
                    .iter()
                    .any(|part| ["scripts", "arenas", "bots", "modes"].iter().any(|it| part == *it))
        })
    }

    /// Whether a match file may name this file by its path.
    fn mentions(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        self.match_files().any(|file| String::from_utf8_lossy(&self.files[file]).contains(&*name))
    }

    /// Warnings of the files that no name will find.
    pub fn strays(&self) -> impl Iterator<Item = String> {
        let is_game_folder = self.files.contains_key(Path::new(MAIN));
        let is_stray = move |path: &&PathBuf| {
            let parts: Vec<_> = path.iter().filter_map(|part| part.to_str()).collect();
            match parts[..] {
                ["scripts", "lib", ..] | ["scripts", _, "mods" | "bots" | "modes", ..] | ["arenas", _, _] => {
                    false
                }
                ["arenas", _] if is_game_folder => false,
                ["scripts", ..] => content::is_lua(path),
                ["arenas", ..] => true,
                ["modes", _] => !is_game_folder,
                ["mods" | "bots", _] => !is_game_folder && content::is_lua(path) && !self.mentions(path),
                _ => false,
            }
        };
        let advice =
            "a pack's places are scripts/GAME/mods, scripts/GAME/bots, scripts/GAME/modes and arenas/GAME";
        let lacks_game = |path: &&PathBuf| {
            let text = Document::decode(String::new(), &self.files[*path]).text;
            let keys = ["title:", "players:", "mods:", "arena:", "rules:", "scoring:"];
            let sets_up = text.lines().any(|line| keys.iter().any(|key| line.starts_with(key)));
            sets_up && !content::names_game(&text)
        };
        let modes = self.match_files().filter(|path| path.iter().count() == 1).filter(lacks_game);
        let strays = self
            .files
            .keys()
            .filter(is_stray)
            .map(move |path| format!("{} has no effect; {advice}", shown(path)));
        strays.chain(modes.map(|path| format!("{} is no mode, since it has no `game`", shown(path))))
    }
}

/// Whether this is a file of Lua, or a folder with a `main.lua`, that looks like a game.
pub fn is_lua_game(path: &Path) -> bool {
    let main = if path.is_dir() { path.join(MAIN) } else { path.to_owned() };
    content::is_lua(&main) && read_text(&main, Limit::TEXT).is_ok_and(|file| defines_game(&file.text))
}

/// The games of an unpacked pack: the pack itself, or else those at its top and in `games/`.
pub fn games_in(pack: &Path) -> Vec<PathBuf> {
    if is_lua_game(pack) {
        return vec![pack.to_owned()];
    }
    let entries =
        [pack.to_owned(), pack.join(GAMES)].into_iter().flat_map(|folder| folder.read_dir()).flatten();
    let games: BTreeSet<_> =
        entries.flatten().map(|entry| entry.path()).filter(|it| is_lua_game(it)).collect();
    games.into_iter().collect()
}

fn is_mode(path: &Path, bytes: &[u8]) -> bool {
    MatchFile::is_one(path) && content::names_game(&Document::decode(String::new(), bytes).text)
}

fn is_game(path: &Path, bytes: &[u8]) -> bool {
    content::is_lua(path) && defines_game(&Document::decode(String::new(), bytes).text)
}

/// A game of one file, and those beside it that it requires.
fn with_neighbours(path: &Path) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    let (script, folder) = (SearchPath::bare(&Native).game_script(path)?, path.with_file_name(""));
    let inside = |file: &Document| {
        Some((file.path.as_ref()?.strip_prefix(&folder).ok()?.to_owned(), file.bytes().to_vec()))
    };
    Ok(script.files().chain(script.pictures.values()).filter_map(inside).collect())
}

fn is_top(name: &OsStr) -> bool {
    TOPS.iter().any(|top| name.eq_ignore_ascii_case(top))
}

/// The folders that a zip's maker has wrapped it in.
fn wrapper(files: &BTreeMap<PathBuf, Vec<u8>>) -> PathBuf {
    let folders = files.keys().flat_map(|path| path.ancestors().skip(1));
    let top = folders.filter(|it| it.file_name().is_some_and(is_top)).min_by_key(|top| top.iter().count());
    let games = files.iter().filter(|(path, bytes)| is_game(path, bytes)).map(|(path, _)| path.as_path());
    let holders = top.into_iter().chain(games).filter_map(Path::parent);
    let common = holders
        .reduce(|one, other| one.ancestors().find(|it| other.starts_with(it)).unwrap_or(Path::new("")));
    let modes =
        files.iter().filter(|(path, bytes)| is_mode(path, bytes)).filter_map(|(path, _)| path.parent());
    let common = common.or(modes.min_by_key(|folder| folder.iter().count())).unwrap_or(Path::new(""));
    // What lies beside `games/` belongs to the pack too.
    let outer = common.ancestors().take(2).find(|it| it.ends_with(GAMES)).and_then(Path::parent);
    outer.unwrap_or(common).to_owned()
}

/// Takes off the wrapper, and spells Cabinet's own folders in lower case.
fn tidied(files: BTreeMap<PathBuf, Vec<u8>>, wrapper: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let tidy = |path: &Path| {
        let mut parts: Vec<_> =
            path.strip_prefix(wrapper).unwrap_or(path).iter().map(OsStr::to_owned).collect();
        if let [folders @ .., _] = &mut parts[..]
            && folders.first().is_some_and(|first| is_top(first))
        {
            let is_library = folders.get(1).is_some_and(|second| second.eq_ignore_ascii_case("lib"));
            folders
                .iter_mut()
                .take(if is_library { 2 } else { 3 })
                .for_each(|name| name.make_ascii_lowercase());
        }
        PathBuf::from_iter(parts)
    };
    // The outer of two files with one name keeps its path, so that neither is lost.
    let mut tidied = BTreeMap::new();
    let (inner, outer): (Vec<_>, Vec<_>) = files.into_iter().partition(|(path, _)| path.starts_with(wrapper));
    for (path, bytes) in inner.into_iter().chain(outer) {
        let place = Some(tidy(&path)).filter(|place| !tidied.contains_key(place));
        tidied.insert(place.unwrap_or_else(|| Path::new("other").join(path)), bytes);
    }
    tidied
}

fn check(path: &Path, bytes: &[u8], all: &BTreeMap<PathBuf, Vec<u8>>) -> Result<()> {
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if NATIVE_ENDINGS.contains(&ending.as_str()) || NATIVE_STARTS.iter().any(|start| bytes.starts_with(start))
    {
        bail!("a pack can't bring native code");
    }
    let is_a_bots = path.iter().nth(2).is_some_and(|folder| folder == "bots");
    ensure!(
        !crate::bot_files::is_source(path) || is_a_bots || !path.starts_with("scripts"),
        "apart from its bots, a pack's scripts are Lua, which runs in the sandbox"
    );
    if MatchFile::is_one(path) {
        let text = Document::decode(String::new(), bytes).text;
        ensure!(text.len() <= Limit::YAML.bytes, "it is over the limit of {}", Limit::YAML.wording);
        let file: serde_yaml::Value = yaml::parse(&text)?;
        let is_folder = |game: &str| all.contains_key(&path.with_file_name(game).join(MAIN));
        let is_native =
            |game: &str| is_game_path(game) && !content::is_lua(game.as_ref()) && !is_folder(game);
        ensure!(!file["game"].as_str().is_some_and(is_native), "a pack can't name native code");
    }
    Ok(())
}
