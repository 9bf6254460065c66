//! Which files are a program's own.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};
use walkdir::{DirEntry, WalkDir};

use cabinet_engine::content::{Document, Limit, OffLimits};

use crate::bot_files;
use crate::files::read_text;
use crate::native::Native;

const MOST_ENTRIES: usize = 20_000;
const MOST_SOURCE_MEBIBYTES: usize = 32;

/// What a Python bot of one file may read: itself, and the files and packages beside it that its
/// code names. Its folder may be anything, such as a home or a whole class's.
pub fn named_by(main: &Document, path: &Path, apart_from: &OffLimits) -> Result<Vec<PathBuf>> {
    let folder = path.with_file_name("");
    let whole_folder = folder.join(".").canonicalize()?;
    let is_free = |name: &Path| {
        let is_shown = |part| matches!(part, Component::Normal(it) if !it.to_string_lossy().starts_with('.'));
        let is_no_link =
            || folder.join(name).canonicalize().is_ok_and(|real| real == whole_folder.join(name));
        let mut within = name.ancestors().filter(|it| *it != Path::new("")).map(|it| folder.join(it));
        name.components().all(is_shown)
            && is_no_link()
            && !apart_from.overlaps(&Native, &folder.join(name))
            && !within.any(|it| bot_files::is_a_bot(&it))
    };
    let (mut own, mut unread) = (BTreeSet::from([path.to_owned()]), vec![main.text.clone()]);
    while let Some(text) = unread.pop() {
        for name in names_in(&text) {
            let file = folder.join(&name);
            let is_there = file.is_file() || (file.join("__init__.py").is_file() && name != Path::new(""));
            if is_there && is_free(&name) && own.insert(file.clone()) {
                let code = sources_and_data(&[file], path)?.0.into_values();
                unread.extend(code.map(|module| module.text));
            }
        }
    }
    Ok(own.into_iter().collect())
}

/// The paths that Python code may mean.
fn names_in(code: &str) -> BTreeSet<PathBuf> {
    let mut names = BTreeSet::new();
    for line in code.lines() {
        // A path may be put together from a few strings in a row.
        let quoted: Vec<_> =
            line.split(['"', '\'']).skip(1).step_by(2).map(|it| it.trim_start_matches("./")).collect();
        names.extend((1..=3).flat_map(|count| quoted.windows(count)).map(PathBuf::from_iter));

        let words = line.split(|it: char| !(it.is_alphanumeric() || "_.".contains(it)));
        let words = words.filter(|word| !word.is_empty() && line.contains("import"));
        let modules: Vec<PathBuf> = words.map(|word| word.split('.').collect()).collect();
        // In `from a import b`, `b` may be a file of the folder `a`.
        let inside = modules.iter().filter_map(|module| Some(modules.get(1)?.join(module)));
        for module in inside.chain(modules.iter().cloned()) {
            names.extend(module.ancestors().flat_map(|it| [it.to_owned(), it.with_extension("py")]));
        }
    }
    names
}

/// The source code in these files and folders, apart from the main file, and the other files' paths.
pub fn sources_and_data(own: &[PathBuf], main: &Path) -> Result<(BTreeMap<String, Document>, Vec<PathBuf>)> {
    let is_its_own = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || bot_files::TOOLS_FOLDERS.contains(&&*name))
    };
    let (mut sources, mut data, mut bytes, label) = (BTreeMap::new(), Vec::new(), 0, main.display());
    let limit = Limit { bytes: MOST_SOURCE_MEBIBYTES << 20, wording: "32 MiB for a program's source code" };
    let entries = own
        .iter()
        .flat_map(|path| WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_its_own));
    for (count, entry) in entries.enumerate() {
        ensure!(count < MOST_ENTRIES, "the folder of {label} is over the limit of {MOST_ENTRIES} files");
        let entry = entry?;
        let path = entry.path().strip_prefix(".").unwrap_or(entry.path());
        let main = main.strip_prefix(".").unwrap_or(main);
        if !entry.file_type().is_file() || path == main {
            continue;
        }
        if bot_files::is_source(path) || bot_files::is_build_file(path) {
            let source = read_text(path, limit)?;
            bytes += source.text.len();
            ensure!(bytes <= limit.bytes, "the folder of {label} is over the limit of {}", limit.wording);
            let name = path.strip_prefix(main.with_file_name("")).unwrap_or(path);
            sources.insert(name.to_string_lossy().replace('\\', "/"), source);
        } else {
            data.push(path.to_owned());
        }
    }
    Ok((sources, data))
}
