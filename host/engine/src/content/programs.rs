//! Telling a bot that is a program from one in Lua, by its files.

use std::path::{Path, PathBuf};

use super::document::{Document, Limit};
use super::lua_text::bare_code;
use super::root::Root;
use super::script::{self, is_lua};

/// What tools put into a folder, which is not the bot's own code.
pub const TOOLS_FOLDERS: [&str; 4] = ["node_modules", "__pycache__", "site-packages", "target"];
/// What makes a folder a program.
const MAINS: [&str; 3] = ["bot.yaml", "bot.yml", "main.py"];
const BUILD_FILES: [&str; 7] =
    ["Makefile", "makefile", "CMakeLists.txt", "Cargo.toml", "go.mod", "package.json", "pom.xml"];
const SOURCE_ENDINGS: &str =
    "c cc cpp cs go h hpp hs java jl js cjs mjs kt ml php pl py r rb rs sh swift ts zig";

/// Whether a path ends in `.py`, or in `.py.txt` as some editors save it, in any case.
pub fn is_python(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.ends_with(".py") || name.ends_with(".py.txt")
}

/// Whether a path has the ending of source code in a language other than Lua.
pub fn is_source(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    SOURCE_ENDINGS.split(' ').any(|it| ending.eq_ignore_ascii_case(it))
}

/// Whether a path has the name of a file that says how source code is built.
pub fn is_build_file(path: &Path) -> bool {
    BUILD_FILES.iter().any(|name| path.ends_with(name))
}

/// The Python file or the `bot.yaml` that a program starts from, if this path is a program's.
pub fn main_of(path: &Path) -> Option<PathBuf> {
    if !path.is_dir() {
        let is_main = is_python(path) || MAINS.iter().any(|main| path.ends_with(main));
        return is_main.then(|| path.to_owned());
    }
    if path.join(script::MAIN).is_file() {
        return None;
    }
    let only_bot = || {
        let inside = Root::Folder(PathBuf::new()).list(path);
        let bots: Vec<_> = inside.into_iter().filter(|it| is_a_bot(it)).take(2).collect();
        <[_; 1]>::try_from(bots).ok().map(|[bot]| bot).filter(|bot| is_python(bot))
    };
    marked_main(path).or_else(only_bot)
}

/// Whether a path plainly holds a bot, in any language.
pub fn is_a_bot(path: &Path) -> bool {
    let thinks = |file: &Path| {
        let read = || Document::read(file, Limit::TEXT);
        is_lua(file)
            || (is_python(file) && file.is_file() && read().is_ok_and(|it| it.text.contains("def think")))
    };
    let inside = || Root::Folder(PathBuf::new()).list(path);
    thinks(path) || marked_main(path).is_some() || inside().iter().any(|file| thinks(file))
}

/// The file whose name makes a folder one bot, in any language.
pub fn main_in(folder: &Path) -> Option<PathBuf> {
    Some(folder.join(script::MAIN)).filter(|main| main.is_file()).or_else(|| marked_main(folder))
}

/// Whether a file defines a global `think`: in Python if it is named so, and otherwise in Lua.
pub fn defines_think(file: &Path) -> bool {
    let Ok(Document { text, .. }) = Document::read(file, Limit::TEXT) else { return false };
    let (code, keyword) =
        if is_python(file) { (text.to_string(), "def") } else { (bare_code(&text), "function") };
    code.split(['\n', '\r']).any(|line| {
        let is_part = |letter: char| letter.is_alphanumeric() || "_.:".contains(letter);
        let words: Vec<_> = line.split(|it| !is_part(it)).filter(|word| !word.is_empty()).collect();
        let is_local = |at: usize| {
            words[..at].last() == Some(&"local") || (keyword == "def" && line.starts_with([' ', '\t']))
        };
        let is_assigned = line.strip_prefix("think").is_some_and(|rest| rest.trim_start().starts_with('='));
        is_assigned
            || words.windows(2).position(|pair| pair == [keyword, "think"]).is_some_and(|at| !is_local(at))
    })
}

fn marked_main(folder: &Path) -> Option<PathBuf> {
    MAINS.iter().map(|main| folder.join(main)).find(|main| main.is_file())
}
