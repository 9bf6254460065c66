//! A pack: somebody's mods, arenas and bots, as a folder or a zip with `scripts/` and `arenas/`.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cabinet_engine::content::{self, Document, Kind};
use cabinet_engine::matches::MatchFile;
use cabinet_engine::plugin::is_library_path;
use cabinet_engine::wording::one_line;
use cabinet_engine::yaml;

use crate::archive::{Archive, shown};
use crate::files::create_new;

/// What a pack can add to a game.
pub const KINDS: [Kind; 3] = [Kind::Mod, Kind::Arena, Kind::Bot];

const TOPS: [&str; 2] = ["scripts", "arenas"];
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
        Archive::is_zip(path) || path.is_dir()
    }

    /// Whether a path is a zip that is laid out as a pack, and not as a class's submissions.
    pub fn is_zipped(path: &Path) -> bool {
        let paths = if Archive::is_zip(path) { Archive::paths_in_zip(path) } else { Vec::new() };
        let is_content = |path: &PathBuf| {
            let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy().to_lowercase()).collect();
            parts
                .windows(3)
                .take(2)
                .any(|it| it[0] == "arenas" || (it[0] == "scripts" && ["mods", "bots"].contains(&&*it[2])))
        };
        paths.iter().any(is_content)
    }

    /// Reads all of it, and refuses one that has or names native code.
    pub fn read(path: &Path) -> Result<Self> {
        let (files, whole) = (Archive::read(path)?.files, path.canonicalize()?);
        let name = if path.is_dir() { whole.file_name() } else { path.file_stem() };
        let name = one_line(name.unwrap_or_default().to_string_lossy().trim_matches(['.', ' ']), 64);
        ensure!(!name.is_empty(), "{} needs a name", path.display());
        let files = tidied(files);
        let has_content = files.keys().any(|path| TOPS.iter().any(|top| path.starts_with(top)));
        ensure!(has_content, "{} is no pack: it has no files in scripts/ or arenas/", path.display());
        for (file, bytes) in &files {
            check(file, bytes).with_context(|| format!("{}: {}", path.display(), shown(file)))?;
        }
        Ok(Self { name, files })
    }

    /// Writes its files into a folder that has none of them.
    pub fn unpack(&self, folder: &Path) -> Result<()> {
        self.files.iter().try_for_each(|(path, bytes)| create_new(&folder.join(path), bytes))
    }

    /// The names of the games that it has files for.
    pub fn games(&self) -> BTreeSet<String> {
        let inside =
            self.files.keys().filter_map(|path| TOPS.iter().find_map(|top| path.strip_prefix(top).ok()));
        let folders = inside.filter_map(|path| path.parent()?.iter().next());
        folders.map(|game| game.to_string_lossy().into_owned()).filter(|game| game != "lib").collect()
    }

    /// Its match files, which lie outside `scripts/` and `arenas/`.
    pub fn match_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.files
            .keys()
            .filter(|path| MatchFile::is_one(path) && !TOPS.iter().any(|top| path.starts_with(top)))
    }

    /// The files in `scripts/` and `arenas/` that no name will find.
    pub fn strays(&self) -> impl Iterator<Item = String> {
        let is_stray = |path: &&PathBuf| {
            let parts: Vec<_> = path.iter().filter_map(|part| part.to_str()).collect();
            match parts[..] {
                ["scripts", "lib", ..] | ["scripts", _, "mods" | "bots", ..] | ["arenas", _, _] => false,
                ["scripts", ..] => content::is_lua(path),
                ["arenas", ..] => true,
                _ => false,
            }
        };
        let advice = "a pack's places are scripts/GAME/mods, scripts/GAME/bots and arenas/GAME";
        self.files.keys().filter(is_stray).map(move |path| format!("{} has no effect; {advice}", shown(path)))
    }
}

/// Takes off the folders that a zip's maker has wrapped it in, and spells Cabinet's own in lower case.
fn tidied(files: BTreeMap<PathBuf, Vec<u8>>) -> BTreeMap<PathBuf, Vec<u8>> {
    let is_top = |name: &OsStr| TOPS.iter().any(|top| name.eq_ignore_ascii_case(top));
    let tops = files
        .keys()
        .flat_map(|path| path.ancestors().skip(1))
        .filter(|it| it.file_name().is_some_and(is_top));
    let wrapper =
        tops.min_by_key(|top| top.iter().count()).and_then(Path::parent).unwrap_or(Path::new("")).to_owned();
    let tidy = |path: &Path| {
        let mut parts: Vec<_> =
            path.strip_prefix(&wrapper).unwrap_or(path).iter().map(OsStr::to_owned).collect();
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
    let (inner, outer): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|(path, _)| path.starts_with(&wrapper));
    for (path, bytes) in inner.into_iter().chain(outer) {
        let place = Some(tidy(&path)).filter(|place| !tidied.contains_key(place));
        tidied.insert(place.unwrap_or_else(|| Path::new("other").join(path)), bytes);
    }
    tidied
}

fn check(path: &Path, bytes: &[u8]) -> Result<()> {
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if NATIVE_ENDINGS.contains(&ending.as_str()) || NATIVE_STARTS.iter().any(|start| bytes.starts_with(start))
    {
        bail!("a pack can't bring native code");
    }
    let is_script = ["lua", "md", "txt"].contains(&ending.as_str());
    let is_a_bots = path.iter().nth(2).is_some_and(|folder| folder == "bots");
    ensure!(
        is_script || is_a_bots || !path.starts_with("scripts"),
        "apart from its bots, a pack's scripts are Lua, which runs in the sandbox"
    );
    if MatchFile::is_one(path) {
        let text = Document::decode(String::new(), bytes).text;
        ensure!(
            text.len() <= content::Limit::YAML.bytes,
            "it is over the limit of {}",
            content::Limit::YAML.wording
        );
        let file: serde_yaml::Value = yaml::parse(&text)?;
        ensure!(!file["game"].as_str().is_some_and(is_library_path), "a pack can't name native code");
    }
    Ok(())
}
