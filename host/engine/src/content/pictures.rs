//! The PNGs that go with a script.

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};

use super::document::Document;
use super::root::Root;

const MOST_BYTES: usize = 4 << 20;

/// Whether a path ends in `.png`, in any case.
pub fn is_png(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png"))
}

/// All in a script's own folder. One file may lie anywhere, so of its neighbours only those that it names are read.
pub fn of<'a>(
    root: &Root,
    script: &Path,
    code: impl Iterator<Item = &'a Document> + Clone,
) -> Result<BTreeMap<String, Document>> {
    let (mut pictures, mut bytes) = (BTreeMap::new(), 0);
    if !code.clone().any(|file| file.text.contains("define_sprite")) {
        return Ok(pictures);
    }
    let folder = if root.is_file(script) { script.with_file_name("") } else { script.to_owned() };
    let paths: Vec<PathBuf> = match root.is_file(script) {
        true => {
            let is_inside = |name: &PathBuf| {
                name.components().all(|it| matches!(it, Component::Normal(_) | Component::CurDir))
            };
            let named = code
                .flat_map(|file| file.text.split(['"', '\'']))
                .map(|name| name.replace("\\\\", "/").into());
            named
                .filter(|name: &PathBuf| is_png(name) && is_inside(name))
                .map(|name| folder.join(name))
                .collect()
        }
        false => root.files_under(script),
    };
    for path in paths.into_iter().filter(|path| is_png(path) && root.is_file(path)) {
        let parts =
            path.strip_prefix(&folder)?.iter().filter(|part| *part != ".").map(|part| part.to_string_lossy());
        let name = Vec::from_iter(parts).join("/");
        if let Entry::Vacant(place) = pictures.entry(name) {
            let picture = root.read(&path)?;
            bytes += picture.bytes().len();
            ensure!(bytes <= MOST_BYTES, "the PNGs of {} are over the limit of 4 MiB", script.display());
            place.insert(picture);
        }
    }
    Ok(pictures)
}
