//! Telling a bot that is a program from one in Lua, by its files.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use cabinet_engine::content::{Document, Limit, MAIN, bare_code, is_lua};

use crate::archive::is_litter;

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
    if path.join(MAIN).is_file() {
        return None;
    }
    let only_bot = || {
        let inside = entries(path);
        let bots: Vec<_> = inside.into_iter().filter(|it| is_a_bot(it)).take(2).collect();
        <[_; 1]>::try_from(bots).ok().map(|[bot]| bot).filter(|bot| is_python(bot))
    };
    marked_main(path).or_else(only_bot)
}

/// Whether a path is that of a program. One that is plainly meant as one, and is none, is an error.
pub fn is_program(path: &Path) -> Result<bool> {
    let inside = entries(path);
    let is_foreign =
        is_source(path) || (inside.iter().any(|it| is_source(it)) && !inside.iter().any(|it| is_lua(it)));
    match main_of(path) {
        None if is_foreign => {
            let advice =
                "a program is a .py file, or a folder with a main.py or a bot.yaml that says how to run it";
            let bots = inside.iter().filter(|it| is_a_bot(it)).filter_map(|it| it.file_name());
            let bots: String = bots.map(|name| format!("; {} could be the bot", name.display())).collect();
            bail!("cannot tell how to run {}: {advice}{bots}", path.display())
        }
        main => Ok(main.is_some()),
    }
}

/// Whether a path plainly holds a bot, in any language.
pub fn is_a_bot(path: &Path) -> bool {
    let thinks = |file: &Path| {
        let has_def = |code: String| String::from_iter(code.split_whitespace()).contains("defthink(");
        is_lua(file) || (is_python(file) && file.is_file() && code_of(file).is_some_and(has_def))
    };
    let inside = || entries(path);
    thinks(path) || marked_main(path).is_some() || inside().iter().any(|file| thinks(file))
}

/// The file whose name makes a folder one bot, in any language.
pub fn main_in(folder: &Path) -> Option<PathBuf> {
    Some(folder.join(MAIN)).filter(|main| main.is_file()).or_else(|| marked_main(folder))
}

/// Whether a file defines a global `think`: in Python if it is named so, and otherwise in Lua.
pub fn defines_think(file: &Path) -> bool {
    let Some(code) = code_of(file) else { return false };
    let keyword = if is_python(file) { "def" } else { "function" };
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

/// A file's text without its comments and what is in its strings: as Python if it is named so, and otherwise as Lua.
pub fn code_of(file: &Path) -> Option<String> {
    text_of(file).map(|text| if is_python(file) { bare_python(&text) } else { bare_code(&text) })
}

fn bare_python(text: &str) -> String {
    let unescaped = [r"\\", r"\'", r#"\""#].iter().fold(text.to_owned(), |text, it| text.replace(it, ""));
    let (mut code, mut rest) = (String::new(), &*unescaped);
    while let Some(at) = rest.find(['#', '"', '\'']) {
        let (before, opened) = rest.split_at(at);
        let line = opened.find(['\n', '\r']).unwrap_or(opened.len());
        let length = match opened.get(..3) {
            Some(quotes @ (r#"""""# | "'''")) => opened[3..].find(quotes).map_or(opened.len(), |end| end + 6),
            _ if opened.starts_with('#') => line,
            _ => opened[1..line].find(&opened[..1]).map_or(line, |end| end + 2),
        };
        (code, rest) = (code + before, &opened[length..]);
    }
    code + rest
}

fn marked_main(folder: &Path) -> Option<PathBuf> {
    MAINS.iter().map(|main| folder.join(main)).find(|main| main.is_file())
}

/// In order, without editors' hidden files and backups.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let all = folder.read_dir().into_iter().flatten().flatten();
    let mut shown: Vec<_> =
        all.filter(|it| !is_litter(&it.file_name().to_string_lossy())).map(|it| it.path()).collect();
    shown.sort();
    shown
}

fn text_of(file: &Path) -> Option<Arc<str>> {
    let mut bytes = Vec::new();
    File::open(file).ok()?.take(Limit::TEXT.bytes as u64 + 1).read_to_end(&mut bytes).ok()?;
    (bytes.len() <= Limit::TEXT.bytes).then(|| Document::decode(String::new(), &bytes).text)
}
