//! Which of a student's files is their bot.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use cabinet_engine::content::{self, Limit};
use walkdir::WalkDir;

use cabinet_system::archive::{Archive, is_litter, shown};
use cabinet_system::bot_files;
use cabinet_system::files::read_text;

const MOST_LISTED: usize = 5;

/// Whether a file is meant to be run, rightly or not. Prose may speak of `function think`, but not at a line's start.
pub fn is_code(file: &Path) -> bool {
    let is_text = file.extension().is_none_or(|ending| ending.eq_ignore_ascii_case("txt"));
    let starts_think = |line: &str| line.split_whitespace().collect::<String>().starts_with("functionthink(");
    let is_lua_text = || read_text(file, Limit::TEXT).is_ok_and(|it| it.text.lines().any(starts_think));
    content::is_lua(&without_txt(file))
        || bot_files::is_source(file)
        || bot_files::main_of(file).is_some()
        || (is_text && !is_write_up(file) && is_lua_text())
}

/// Whether a file is a bot both by its ending and by its text.
pub fn is_bot(file: &Path) -> bool {
    (content::is_lua(&without_txt(file)) || bot_files::is_python(file)) && bot_files::defines_think(file)
}

/// How many bots a file or a folder holds, up to two. A zip is taken for one.
pub fn bots_in(path: &Path) -> usize {
    let entries = WalkDir::new(path).into_iter().filter_entry(is_own).flatten();
    entries
        .filter(|it| is_bot(it.path()) || Archive::is_zip(it.path()) || it.file_name() == "bot.yaml")
        .take(2)
        .count()
}

/// Whether a file is for the teacher to read, and not for a bot.
pub fn is_write_up(file: &Path) -> bool {
    let [stem, ending] =
        [file.file_stem(), file.extension()].map(|it| it.unwrap_or_default().to_ascii_lowercase());
    ["readme", "notes", "report"].iter().any(|it| stem == *it && (ending.is_empty() || ending == "txt"))
        || ["pdf", "doc", "docx", "odt", "rtf", "md", "html"].iter().any(|it| ending == *it)
}

/// `bot.lua` for `bot.lua.txt`, as some editors save it.
pub fn without_txt(path: &Path) -> PathBuf {
    let ends_in =
        |path: &Path, ending: &str| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending));
    let inner = path.with_extension("");
    let is_code = ["lua", "py", "yaml"].iter().any(|ending| ends_in(&inner, ending));
    if ends_in(path, "txt") && is_code { inner } else { path.to_owned() }
}

/// Refuses a file that was handed in by itself and can't be a bot.
pub fn check_loose(file: &Path) -> Result<()> {
    ensure!(is_code(file), no_bot(&[file.file_name().unwrap_or_default().into()]));
    Ok(())
}

/// Whether these are one bot, what it requires, and what holds no code, as against several students' files.
pub fn is_bot_with_its_files(entries: &[&Path]) -> bool {
    let (bots, others): (Vec<&Path>, Vec<_>) = entries.iter().partition(|it| is_bot(it));
    let ([bot], [_, ..]) = (&bots[..], &others[..]) else { return false };
    let text = read_text(bot, Limit::TEXT).unwrap_or_default().text;
    let lines = text.lines().filter(|line| line.contains("require"));
    let words: Vec<_> = lines.flat_map(|line| line.split(['"', '\'', '.', '/'])).collect();
    let is_required = |other: &Path| {
        words.iter().any(|word| without_txt(other).file_stem().is_some_and(|stem| stem == *word))
    };
    others.iter().all(|other| is_required(other) || !holds_code(other))
}

pub fn holds_code(path: &Path) -> bool {
    holds(path, is_code)
}

/// Whether it has what is meant as a bot, rightly or not.
pub fn may_hold_bot(path: &Path) -> bool {
    holds(path, |file| is_code(file) && !is_helper(file))
}

fn holds(path: &Path, is_wanted: impl Fn(&Path) -> bool) -> bool {
    let mut files = WalkDir::new(path).into_iter().filter_entry(is_own).flatten();
    files.any(|it| Archive::is_zip(it.path()) || is_wanted(it.path()))
}

/// The other bots in the folder of a `main.lua` or a `main.py`, unless that names them.
pub fn passed_over(main: &Path) -> Vec<PathBuf> {
    let text = read_text(main, Limit::TEXT).unwrap_or_default().text;
    let is_named =
        |file: &Path| without_txt(file).file_stem().is_some_and(|it| text.contains(&*it.to_string_lossy()));
    let beside = main.with_file_name("").read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    beside.filter(|it| is_bot(main) && it != main && is_bot(it) && !is_named(it)).collect()
}

/// The file or the folder to seat.
pub fn bot_in(folder: &Path) -> Result<PathBuf> {
    let (mut bots, mut files) = (Vec::new(), Vec::new());
    let mut entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_own);
    while let Some(entry) = entries.next() {
        let path = entry?.into_path();
        if !path.is_dir() {
            bots.extend(is_bot(&path).then(|| path.clone()));
            files.push(path);
        } else if (path == folder || !path.is_symlink()) && is_marked(&path) {
            entries.skip_current_dir();
            bots.push(path);
        }
    }
    if bots.is_empty() {
        bots.extend(
            files.iter().filter(|it| is_code(it) && !is_foreign(it) && bot_files::defines_think(it)).cloned(),
        );
    }
    if bots.is_empty() {
        // Loading it will say what is wrong.
        bots.extend(files.iter().filter(|file| is_code(file)).cloned());
        let names = within(folder, &bots);
        ensure!(
            bots.len() < 2 || bots.iter().any(|it| is_foreign(it)),
            "none of {} defines think",
            listed(&names)
        );
        if bots.iter().any(|it| is_foreign(it)) {
            bail!("cannot tell how to run {}: add a bot.yaml that says how", listed(&names));
        }
    }
    // A zip is often handed in beside what it holds.
    bots.dedup_by(|next, one| matches!((std::fs::read(one), std::fs::read(next)), (Ok(a), Ok(b)) if a == b));
    match &bots[..] {
        [] => bail!(no_bot(&within(folder, &files))),
        // With its folder, Python can read the data beside it.
        [bot] => Ok(bot
            .parent()
            .filter(|it| it.starts_with(folder) && bot_files::main_of(it).as_ref() == Some(bot))
            .unwrap_or(bot)
            .to_owned()),
        _ => bail!("more than one file could be the bot: {}; leave only one", listed(&within(folder, &bots))),
    }
}

/// Whether an entry is the student's work, and not a system's or a tool's.
pub fn is_own(entry: &walkdir::DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_tools = bot_files::TOOLS_FOLDERS.contains(&&*name) || entry.path().join("pyvenv.cfg").exists();
    entry.depth() == 0 || !(is_litter(&name) || is_tools)
}

/// A `main.py` or a `main.lua` that has nothing to do with `think` only tries the bot out.
pub fn is_marked(folder: &Path) -> bool {
    bot_files::main_in(folder).is_some_and(|main| !main.is_symlink() && !is_helper(&main))
}

/// Whether a file is Lua or Python that isn't even meant as a bot. What Lua requires may define a global.
fn is_helper(file: &Path) -> bool {
    let signs = match () {
        () if content::is_lua(&without_txt(file)) => &["think", "require"][..],
        () if bot_files::is_python(file) => &["think"],
        () => return false,
    };
    let code = bot_files::code_of(file).unwrap_or_default().to_lowercase();
    !signs.iter().any(|word| code.contains(word))
}

fn is_foreign(file: &Path) -> bool {
    bot_files::is_source(file) && !bot_files::is_python(file)
}

fn no_bot(files: &[PathBuf]) -> String {
    let has = |endings: &[&str]| {
        files
            .iter()
            .filter_map(|it| it.extension())
            .any(|it| endings.iter().any(|ending| it.eq_ignore_ascii_case(ending)))
    };
    let advice = match () {
        () if files.is_empty() => return "it is empty".to_owned(),
        () if has(&["ipynb"]) => "export the notebook as a .py file",
        () if has(&["rar", "7z", "tar", "gz", "tgz"]) => "only zips are unpacked",
        () => "hand in a .lua or a .py file",
    };
    format!("there is no bot in {}: {advice}", listed(files))
}

fn within(folder: &Path, paths: &[PathBuf]) -> Vec<PathBuf> {
    paths.iter().map(|path| path.strip_prefix(folder).unwrap_or(path).to_owned()).collect()
}

fn listed(paths: &[PathBuf]) -> String {
    let more = (paths.len() > MOST_LISTED).then(|| format!("{} more", paths.len() - MOST_LISTED));
    paths.iter().take(MOST_LISTED).map(|path| shown(path)).chain(more).collect::<Vec<_>>().join(", ")
}
