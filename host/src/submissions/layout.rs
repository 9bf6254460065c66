//! Parts a class's folder into what each student has handed in.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cabinet_engine::content::programs;
use walkdir::WalkDir;

use super::choice;
use super::owner::Owner;
use super::unpacking::{DEEPEST_ZIP, Part, Unpacked};
use crate::archive::{Archive, is_litter, shown};
use crate::stderr::warn;

/// Loose files with these names or endings are the teacher's, or Cabinet's own.
const TEACHERS_NAMES: [&str; 7] =
    ["readme", "notes", "license", "licence", "instructions", "assignment", "index"];
const TEACHERS_ENDINGS: [&str; 9] = ["md", "csv", "xlsx", "ods", "json", "jsonl", "yaml", "yml", "replay"];

/// One student's files and folders: at least one.
pub struct Bundle {
    pub owner: Owner,
    pub parts: Vec<Part>,
}

#[derive(Default)]
pub struct Layout {
    pub unpacked: Unpacked,
}

/// What a folder holds, if it is a class's.
#[derive(Default)]
struct Class {
    bundles: Vec<Bundle>,
    teachers: Vec<PathBuf>,
}

impl Layout {
    /// `None` for what can be seated as it is.
    pub fn bundles_at(&mut self, path: &Path) -> Result<Option<Vec<Bundle>>> {
        if !Archive::is_zip(path) && (!path.is_dir() || is_marked_bot(path)) {
            return Ok(None);
        }
        let class = if Owner::of(path).0.id.is_some() { Class::default() } else { self.class(path, 0)? };
        // A zip's own name says more than `bot` does.
        let is_one = match &class.bundles[..] {
            [only] => Archive::is_zip(path) && only.owner.id.is_none(),
            bundles => bundles.is_empty(),
        };
        if is_one {
            let mut whole = Class::default();
            whole.add(path);
            return Ok(Some(whole.bundles));
        }
        for file in &class.teachers {
            warn(format_args!("{} is not taken for a submission", shown(&self.unpacked.origin(file))));
        }
        Ok(Some(class.bundles))
    }

    /// Goes down through the folders that only wrap a class, or part it into groups.
    fn class(&mut self, path: &Path, zips_above: usize) -> Result<Class> {
        let (folder, zips) = match Archive::is_zip(path) {
            true => (self.unpacked.add(path)?, zips_above + 1),
            false => (path.to_owned(), zips_above),
        };
        let (teachers, students): (_, Vec<_>) = entries(&folder)?.into_iter().partition(|it| is_teachers(it));
        if is_marked_bot(&folder) || choice::is_bot_with_helper(&students) {
            return Ok(Class::default());
        }
        let mut class = Class { teachers, ..Class::default() };
        for entry in &students {
            let may_open =
                entry.is_dir() && !entry.is_symlink() || Archive::is_zip(entry) && zips < DEEPEST_ZIP;
            let may_be_class =
                may_open && !Owner::is_in(tail(entry)) && (students.len() == 1 || holds_owners(entry));
            // What can't be opened is somebody's submission, and is refused as that.
            let inner = may_be_class.then(|| self.class(entry, zips).ok()).flatten();
            match inner.filter(|it| {
                it.bundles.len() > 1 || it.bundles.iter().any(|it| Owner::is_in(tail(&it.parts[0].path)))
            }) {
                Some(inner) => {
                    class.bundles.extend(inner.bundles);
                    class.teachers.extend(inner.teachers);
                }
                None => class.add(entry),
            }
        }
        Ok(class)
    }
}

impl Class {
    fn add(&mut self, path: &Path) {
        let (owner, own_name) = Owner::of(path);
        let part = Part { path: path.to_owned(), own_name };
        match self.bundles.iter_mut().find(|bundle| bundle.owner == owner && owner.id.is_some()) {
            Some(bundle) => bundle.parts.push(part),
            None => self.bundles.push(Bundle { owner, parts: vec![part] }),
        }
    }
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let read = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut entries: Vec<PathBuf> = read.with_context(|| format!("cannot read {}", folder.display()))?;
    entries.retain(|entry| {
        let name = entry.file_name().unwrap_or_default().to_string_lossy();
        !is_litter(&name) && name != "__pycache__"
    });
    entries.sort();
    Ok(entries)
}

/// An entry's name, with its folder's.
fn tail(path: &Path) -> &Path {
    path.ancestors().nth(2).and_then(|above| path.strip_prefix(above).ok()).unwrap_or(path)
}

/// One student's `main.py` must not swallow the whole class.
fn is_marked_bot(folder: &Path) -> bool {
    let others = |main: PathBuf| entries(folder).into_iter().flatten().filter(move |it| *it != main);
    let is_alone = |main| others(main).filter(|it| programs::is_a_bot(it)).count() < 2;
    folder.join("main.lua").is_file() || programs::main_of(folder).is_some_and(is_alone)
}

fn holds_owners(path: &Path) -> bool {
    let on_disk = WalkDir::new(path).min_depth(1).max_depth(3).into_iter().flatten();
    on_disk.into_iter().any(|entry| Owner::is_in(tail(entry.path())))
        || (Archive::is_zip(path) && Archive::paths_in_zip(path).iter().any(|it| Owner::is_in(it)))
}

fn is_teachers(path: &Path) -> bool {
    let is_among = |part: Option<&std::ffi::OsStr>, list: &[&str]| {
        list.iter().any(|it| part.is_some_and(|part| part.eq_ignore_ascii_case(it)))
    };
    if path.is_dir() {
        return path.join("tournament.json").is_file();
    }
    (is_among(path.file_stem(), &TEACHERS_NAMES) || is_among(path.extension(), &TEACHERS_ENDINGS))
        && Owner::of(path).0.id.is_none()
        && !choice::is_code(path)
        && !Archive::is_zip(path)
}
