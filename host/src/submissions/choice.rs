//! Which of a student's files is their bot.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use cabinet_engine::content::{self, Document, Limit, programs};
use walkdir::WalkDir;

use crate::archive::{is_litter, shown};

const MOST_LISTED: usize = 5;

/// Whether a file is meant to be run, rightly or not.
pub fn is_code(file: &Path) -> bool {
    let is_text = file.extension().is_none_or(|ending| ending.eq_ignore_ascii_case("txt"));
    content::is_meant_as_lua(file)
        || programs::is_source(file)
        || programs::main_of(file).is_some()
        || (is_text && !has_name_of_notes(file) && programs::defines_think(file))
}

/// Refuses a file that was handed in by itself and can't be a bot.
pub fn check_loose(file: &Path) -> Result<()> {
    ensure!(is_code(file), no_bot(&[file.file_name().unwrap_or_default().into()]));
    Ok(())
}

/// Whether these are one bot and what it requires, as against several students' files.
pub fn is_bot_with_helper(entries: &[PathBuf]) -> bool {
    let (bots, others): (Vec<_>, Vec<_>) = entries.iter().partition(|it| programs::defines_think(it));
    let ([bot], [_, ..]) = (&bots[..], &others[..]) else { return false };
    let text = Document::read(bot, Limit::TEXT).unwrap_or_default().text;
    let lines = text.lines().filter(|line| line.contains("require"));
    let words: Vec<_> = lines.flat_map(|line| line.split(['"', '\'', '.', '/'])).collect();
    others.iter().all(|other| words.iter().any(|word| other.file_stem().is_some_and(|stem| stem == *word)))
}

/// The file or the folder to seat.
pub fn bot_in(folder: &Path) -> Result<PathBuf> {
    let (mut bots, mut files) = (Vec::new(), Vec::new());
    let mut entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_own);
    while let Some(entry) = entries.next() {
        let path = entry?.into_path();
        if !path.is_dir() {
            bots.extend((is_code(&path) && programs::defines_think(&path)).then(|| path.clone()));
            files.push(path);
        } else if (path == folder || !path.is_symlink()) && is_marked(&path) {
            entries.skip_current_dir();
            bots.push(path);
        }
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
            .filter(|it| it.starts_with(folder) && programs::main_of(it).as_ref() == Some(bot))
            .unwrap_or(bot)
            .to_owned()),
        _ => bail!("more than one file could be the bot: {}; leave only one", listed(&within(folder, &bots))),
    }
}

/// Whether an entry is the student's work, and not a system's or a tool's.
pub fn is_own(entry: &walkdir::DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_tools = programs::TOOLS_FOLDERS.contains(&&*name) || entry.path().join("pyvenv.cfg").exists();
    entry.depth() == 0 || !(is_litter(&name) || is_tools)
}

/// A `main.py` with no `think` only tries the bot out.
pub fn is_marked(folder: &Path) -> bool {
    let mentions_think =
        |main: &Path| Document::read(main, Limit::TEXT).is_ok_and(|it| it.text.contains("think"));
    programs::main_in(folder)
        .is_some_and(|main| !main.is_symlink() && (!programs::is_python(&main) || mentions_think(&main)))
}

fn is_foreign(file: &Path) -> bool {
    programs::is_source(file) && !programs::is_python(file)
}

fn has_name_of_notes(file: &Path) -> bool {
    file.file_stem().is_some_and(|stem| ["readme", "notes"].iter().any(|it| stem.eq_ignore_ascii_case(it)))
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
