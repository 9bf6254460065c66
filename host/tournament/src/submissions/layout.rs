//! Parts a class's folder into what each student has handed in.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cabinet_engine::SystemFault;
use walkdir::WalkDir;

use super::part::{Owner, Part};
use super::unpacking::{DEEPEST_ZIP, Unpacked};
use super::{choice, gradescope};
use crate::file_names::{MANIFEST, RESULTS};
use cabinet_system::archive::{Archive, is_litter, shown};
use cabinet_system::bot_files;
use cabinet_system::stderr::{note, warn};

/// Loose files with these names or endings are the teacher's, or Cabinet's own.
const TEACHERS_NAMES: [&str; 8] =
    ["readme", "notes", "report", "license", "licence", "instructions", "assignment", "index"];
const TEACHERS_ENDINGS: [&str; 9] = ["md", "csv", "xlsx", "ods", "json", "jsonl", "yaml", "yml", "replay"];

/// One student's files and folders: at least one, and the latest first.
pub struct Bundle {
    pub parts: Vec<Part>,
    pub attempts: usize,
    is_latest: bool,
}

#[derive(Default)]
pub struct Layout {
    pub unpacked: Unpacked,
    /// What lies on top of a download, and may have been handed in again beside the real bot.
    pub starters: Vec<PathBuf>,
}

/// What a folder holds, if it is a class's.
#[derive(Default)]
struct Class {
    bundles: Vec<Bundle>,
    nobodys: Vec<PathBuf>,
}

impl Layout {
    /// `None` for what can be seated as it is.
    pub fn bundles_at(&mut self, path: &Path) -> Result<Option<Vec<Bundle>>> {
        if !Archive::is_zip(path) && (!path.is_dir() || is_marked_bot(path)) {
            return Ok(None);
        }
        let whole = Part::of(path);
        let class = if whole.owner.is_known { Class::default() } else { self.class(path, 0)? };
        // A zip's own name says more than `bot` does.
        let is_one = match &class.bundles[..] {
            [only] => Archive::is_zip(path) && !only.parts[0].owner.is_known && only.parts[0].attempt == 0,
            bundles => bundles.is_empty(),
        };
        if is_one {
            return Ok(Some(bundled(vec![whole])));
        }
        self.starters.extend(class.nobodys.iter().filter(|file| choice::is_bot(file)).cloned());
        for file in &class.nobodys {
            warn(format_args!("{} is not taken for a submission", shown(&self.unpacked.origin(file))));
        }
        for Bundle { parts, attempts, is_latest } in class.bundles.iter().filter(|bundle| bundle.attempts > 1)
        {
            let name = shown(parts[0].owner.name.as_ref());
            match is_latest {
                true => note(format_args!("{name}: of {attempts} attempts, the latest counts")),
                false => warn(format_args!(
                    "{name}: the latest of {attempts} attempts has no bot, so an earlier one counts"
                )),
            }
        }
        Ok(Some(class.bundles))
    }

    /// Goes down through the folders that only wrap a class, or part it into groups.
    fn class(&mut self, path: &Path, zips_above: usize) -> Result<Class> {
        let (folder, zips) = match Archive::is_zip(path) {
            true => (self.unpacked.add(path)?, zips_above + 1),
            false => (path.to_owned(), zips_above),
        };
        let (nobodys, students) = sort_out(gradescope::assign(&folder, Part::all(&entries(&folder)?))?);
        let is_loose = !students.iter().any(|part| part.owner.is_known);
        let paths: Vec<_> = students.iter().map(|part| part.path.as_path()).collect();
        if is_marked_bot(&folder) || (is_loose && choice::is_bot_with_its_files(&paths)) {
            return Ok(Class::default());
        }
        let (mut class, mut own, is_wrapper) =
            (Class { nobodys, ..Class::default() }, Vec::new(), students.len() == 1);
        for part in students {
            let entry = &part.path;
            let may_open =
                entry.is_dir() && !entry.is_symlink() || Archive::is_zip(entry) && zips < DEEPEST_ZIP;
            let may_be_class =
                may_open && !part.owner.is_known && part.attempt == 0 && (is_wrapper || holds_owners(entry));
            // A zip that can't be opened is somebody's submission, and is refused as that.
            let inner = match may_be_class.then(|| self.class(entry, zips)) {
                Some(inner) if Archive::is_zip(entry) => SystemFault::sift(inner)?.ok(),
                inner => inner.transpose()?,
            };
            match inner
                .filter(|it| it.bundles.len() > 1 || it.bundles.iter().any(|it| it.parts[0].owner.is_known))
            {
                Some(inner) => {
                    class.bundles.extend(inner.bundles);
                    class.nobodys.extend(inner.nobodys);
                }
                None => own.push(part),
            }
        }
        class.bundles.extend(bundled(own));
        Ok(class)
    }
}

/// Puts each student's parts together, and keeps those of their latest attempt.
fn bundled(parts: Vec<Part>) -> Vec<Bundle> {
    let (mut all, mut places) = (Vec::<Vec<Part>>::new(), HashMap::new());
    for part in parts {
        let Owner { name, id, is_known } = &part.owner;
        let place = if *is_known {
            *places.entry(id.clone().ok_or(name.clone())).or_insert(all.len())
        } else {
            all.len()
        };
        all.resize_with(all.len().max(place + 1), Vec::new);
        all[place].push(part);
    }
    let latest = |mut parts: Vec<Part>| {
        if parts.iter().any(|part| part.attempt == 0) {
            parts.iter_mut().for_each(|part| part.attempt = 0);
        }
        parts.sort_by_key(|part| (Reverse((part.attempt, part.upload)), part.is_receipt));
        // A write-up or a script for plots that is handed in after the bot doesn't take its place.
        let attempts: Vec<_> = parts.chunk_by(|one, next| one.attempt == next.attempt).collect();
        let latest_with = |holds: fn(&Path) -> bool| {
            attempts.iter().find(|parts| parts.iter().any(|it| !it.is_receipt && holds(&it.path)))
        };
        let with_code = || latest_with(choice::may_hold_bot).or_else(|| latest_with(choice::holds_code));
        let first = (attempts.len() > 1).then(with_code).flatten().unwrap_or(&attempts[0])[0].clone();
        let (is_latest, attempts) = (first.attempt == parts[0].attempt, attempts.len());
        parts.retain(|part| part.attempt == first.attempt && part.is_receipt == first.is_receipt);
        Bundle { parts, attempts, is_latest }
    };
    all.into_iter().map(latest).collect()
}

/// Takes out the teacher's files, a starter's, and those that only lie beside somebody's bot.
fn sort_out(parts: Vec<Part>) -> (Vec<PathBuf>, Vec<Part>) {
    let is_download = parts.iter().any(|part| part.owner.is_known);
    let bots: HashSet<_> =
        parts.iter().filter(|it| choice::is_code(&it.path)).map(|it| it.owner.name.clone()).collect();
    let is_nobodys = |Part { path, owner, .. }: &Part| {
        let is_named_after_bot = || {
            let mut ends =
                owner.name.match_indices(['_', '-', ' ']).map(|(at, _)| at).chain([owner.name.len()]);
            ends.any(|end| bots.contains(&owner.name[..end]))
        };
        match () {
            () if owner.is_known || Archive::is_zip(path) => false,
            () if path.is_dir() => path.join(MANIFEST).is_file(),
            () if path.ends_with("main.lua") => true,
            () if is_download => path.ends_with("main.py") || !choice::is_bot(path),
            () => !choice::is_code(path) && (has_teachers_name(path) || is_named_after_bot()),
        }
    };
    let (nobodys, students): (Vec<_>, _) = parts.into_iter().partition(is_nobodys);
    (nobodys.into_iter().map(|part| part.path).collect(), students)
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let read = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut entries: Vec<PathBuf> = read.with_context(|| format!("cannot read {}", folder.display()))?;
    entries.retain(|entry| {
        let name = entry.file_name().unwrap_or_default().to_string_lossy();
        // The class's folder may be the one for the grades too.
        let is_result = RESULTS.contains(&&*name) && folder.join(MANIFEST).is_file();
        !is_litter(&name) && name != "__pycache__" && !is_result
    });
    entries.sort();
    Ok(entries)
}

/// An entry's name, with its folder's.
fn tail(path: &Path) -> &Path {
    path.ancestors().nth(2).and_then(|above| path.strip_prefix(above).ok()).unwrap_or(path)
}

/// A starter's `main.lua`, or one student's `main.py`, must not swallow the whole class.
fn is_marked_bot(folder: &Path) -> bool {
    let Some(main) = bot_files::main_in(folder).or_else(|| bot_files::main_of(folder)) else { return false };
    let others: Vec<_> = entries(folder).into_iter().flatten().filter(|it| *it != main).collect();
    // A program's packages may each have a `think` of their own.
    let most_in_one = if main.ends_with("main.lua") { usize::MAX } else { 1 };
    let bots = || {
        others
            .iter()
            .map(|it| choice::bots_in(it).min(most_in_one))
            .filter(|&count| count > 0)
            .take(2)
            .sum::<usize>()
    };
    let is_students =
        |it: &PathBuf| (Part::of(it).owner.is_known || holds_owners(it)) && choice::bots_in(it) > 0;
    bots() < 2 && !others.iter().any(is_students)
}

fn holds_owners(path: &Path) -> bool {
    let on_disk = WalkDir::new(path).min_depth(1).max_depth(3).into_iter().flatten();
    on_disk.into_iter().any(|entry| Owner::is_in(tail(entry.path())))
        || (Archive::is_zip(path) && Archive::paths_in_zip(path).iter().any(|it| Owner::is_in(it)))
}

fn has_teachers_name(path: &Path) -> bool {
    let is_among = |part: Option<&std::ffi::OsStr>, list: &[&str]| {
        list.iter().any(|it| part.is_some_and(|part| part.eq_ignore_ascii_case(it)))
    };
    is_among(path.file_stem(), &TEACHERS_NAMES) || is_among(path.extension(), &TEACHERS_ENDINGS)
}
