//! Zips and untidy folders, made into temporary folders within limits.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use cabinet_engine::SystemFault;
use walkdir::WalkDir;
use zip::ZipArchive;

use super::choice::{self, without_txt};
use super::part::Part;
use cabinet_system::archive::{Archive, is_litter, portable, shown};
use cabinet_system::cleanup::temporary_folder;
use cabinet_system::files::create_new;

/// Zips within zips.
pub const DEEPEST_ZIP: usize = 4;
const CLASS: Quota = Quota { files: 100_000, bytes: 2 << 30, wording: "100,000 files and 2 GiB for a class" };
const STUDENT: Quota =
    Quota { files: 5000, bytes: 64 << 20, wording: "5,000 files and 64 MiB for a submission" };

/// What may still be unpacked.
struct Quota {
    files: u64,
    bytes: u64,
    wording: &'static str,
}

impl Quota {
    fn take(&mut self, bytes: u64) -> Result<()> {
        let left = self.files.checked_sub(1).zip(self.bytes.checked_sub(bytes));
        (self.files, self.bytes) =
            left.with_context(|| format!("it is over the limit of {}", self.wording))?;
        Ok(())
    }
}

/// A class's zips. An entry that can't be taken is left as an empty file, so that only its owner is refused.
pub struct Unpacked {
    quota: Quota,
    /// Each folder, with the zip that it came from.
    folders: Vec<(PathBuf, PathBuf)>,
    flaws: Vec<(PathBuf, String)>,
}

impl Default for Unpacked {
    fn default() -> Self {
        Self { quota: CLASS, folders: Vec::new(), flaws: Vec::new() }
    }
}

impl Unpacked {
    /// Gives the folder that holds the zip's contents.
    pub fn add(&mut self, zip: &Path) -> Result<PathBuf> {
        let (folder, origin) = (temporary_folder()?.keep(), self.origin(zip));
        let flaws = unzip(zip, &folder, &mut self.quota);
        for (path, flaw) in flaws.with_context(|| format!("cannot unpack {}", shown(&origin)))? {
            if !path.exists() {
                create_new(&path, "")?;
            }
            self.flaws.push((path, flaw));
        }
        self.folders.push((folder.clone(), origin));
        Ok(folder)
    }

    /// A path as the user would find it.
    pub fn origin(&self, path: &Path) -> PathBuf {
        let within =
            self.folders.iter().find_map(|(folder, zip)| Some(zip.join(path.strip_prefix(folder).ok()?)));
        within.unwrap_or_else(|| path.to_owned())
    }

    pub fn flaw_in(&self, path: &Path) -> Option<&str> {
        self.flaws.iter().find(|(flawed, _)| flawed.starts_with(path)).map(|(_, flaw)| flaw.as_str())
    }
}

/// Whether a folder has a zip to open, or a `.txt` to take off.
pub fn needs_tidying(folder: &Path) -> bool {
    let mut entries = WalkDir::new(folder).into_iter().filter_entry(choice::is_own).flatten();
    !choice::is_marked(folder)
        && entries.any(|it| Archive::is_zip(it.path()) || without_txt(it.path()) != it.path())
}

/// A temporary folder with all of a student's parts under their own names, and each zip's contents beside it.
pub struct TidyCopy {
    pub folder: PathBuf,
    /// For each file that has lost a `.txt`, what it was.
    pub renamed: HashMap<PathBuf, PathBuf>,
}

impl TidyCopy {
    pub fn new(parts: &[Part]) -> Result<Self> {
        let (mut copy, mut quota) =
            (Self { folder: temporary_folder()?.keep(), renamed: HashMap::new() }, STUDENT);
        let mut add = |file: &Path, name: &Path| {
            quota.take(file.metadata()?.len())?;
            let place = free_place(copy.folder.join(name));
            write(&place, || fs::copy(file, &place).map(drop)).with_context(|| shown(name))
        };
        for (Part { path, .. }, own_name) in named(parts) {
            for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(choice::is_own) {
                let entry = entry?;
                if entry.file_type().is_file() {
                    add(
                        entry.path(),
                        Some(entry.path().strip_prefix(path)?).filter(|it| *it != "").unwrap_or(own_name),
                    )?;
                }
            }
        }
        copy.tidy(&copy.folder.clone(), &mut quota, 0).map(|()| copy)
    }

    fn tidy(&mut self, folder: &Path, quota: &mut Quota, zips_above: usize) -> Result<()> {
        let entries: Vec<_> =
            WalkDir::new(folder).sort_by_file_name().into_iter().collect::<Result<_, _>>()?;
        for file in entries.iter().map(|entry| entry.path()).filter(|path| path.is_file()) {
            if Archive::is_zip(file) {
                ensure!(
                    zips_above < DEEPEST_ZIP,
                    "it is over the limit of {DEEPEST_ZIP} zips within each other"
                );
                let (inside, name) =
                    (free_place(file.with_extension("")), shown(file.strip_prefix(&self.folder)?));
                fs::create_dir(&inside).with_context(|| SystemFault::writing(&inside))?;
                if let Some((_, flaw)) =
                    unzip(file, &inside, quota).with_context(|| format!("cannot unpack {name}"))?.first()
                {
                    bail!("cannot unpack {name}: {flaw}");
                }
                self.tidy(&inside, quota, zips_above + 1)?;
            } else if !without_txt(file).exists() {
                fs::rename(file, without_txt(file))?;
                self.renamed.insert(without_txt(file), file.to_owned());
            }
        }
        Ok(())
    }
}

/// Each part with each name that it is to have. Of uploads with one name, code's is the latest, and data's the
/// one that was really called so.
fn named(parts: &[Part]) -> Vec<(&Part, &Path)> {
    let (mut named, mut taken) = (Vec::new(), HashSet::new());
    for part in parts {
        let is_data = !choice::is_code(&part.path) && !Archive::is_zip(&part.path);
        let is_anothers =
            || parts.iter().any(|other| other.other_name.is_none() && other.own_name == part.own_name);
        let gives_way = is_data && part.other_name.is_some() && is_anothers();
        if part.upload == 0 || (!gives_way && taken.insert(&part.own_name)) {
            named.push((part, &*part.own_name));
        }
        named.extend(
            part.other_name.as_deref().filter(|_| choice::bots_in(&part.path) == 0).map(|name| (part, name)),
        );
    }
    named
}

/// Gives the entries that couldn't be taken, each with its place and the reason.
fn unzip(path: &Path, folder: &Path, quota: &mut Quota) -> Result<Vec<(PathBuf, String)>> {
    let mut zip = ZipArchive::new(BufReader::new(File::open(path)?))?;
    let (mut wanted, mut flaws) = (Vec::new(), Vec::new());
    // All is counted before anything is written, so that a zip over the limit is refused at once.
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index)?;
        let name = entry.name()?.replace('\\', "/");
        let parts = name.split('/').filter(|part| !matches!(*part, "" | "." | ".."));
        let own_name = |part: &str| if cfg!(windows) { portable(part) } else { part.replace(':', "_") };
        let inside: PathBuf = parts.clone().map(own_name).collect();
        let flaw = match () {
            () if inside == Path::new("") || parts.clone().any(is_litter) => continue,
            () if name.starts_with('/') || name.split('/').any(|part| part == "..") => {
                "would lie outside its folder"
            }
            () if entry.is_symlink() && !choice::is_code(&inside) => continue,
            () if entry.is_symlink() => "is a link, and only files can be taken",
            () if entry.size() > STUDENT.bytes && !Archive::is_zip(&inside) => "is over the limit of 64 MiB",
            () => {
                quota.take(entry.size())?;
                wanted.push((index, name, folder.join(inside)));
                continue;
            }
        };
        flaws.push((folder.join(inside), format!("{} {flaw}", shown(name.as_ref()))));
    }
    for (index, name, place) in wanted {
        match write(&place, || extract(&mut zip, index, &place)) {
            Err(error) if error.is::<SystemFault>() => return Err(error),
            Err(error) => flaws.push((place, format!("{}: {error}", shown(name.as_ref())))),
            Ok(()) => {}
        }
    }
    Ok(flaws)
}

fn extract(zip: &mut ZipArchive<BufReader<File>>, index: usize, place: &Path) -> io::Result<()> {
    let entry = zip.by_index(index)?;
    if entry.is_dir() {
        return fs::create_dir_all(place);
    }
    let (size, mut options) = (entry.size(), File::options());
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600 | (entry.unix_mode().unwrap_or(0) & 0o100));
    let written =
        io::copy(&mut entry.take(size + 1), &mut options.write(true).create_new(true).open(place)?)?;
    if written > size { Err(io::Error::other("it is larger than the zip says")) } else { Ok(()) }
}

/// Only a full disk is the computer's fault. Any other failure comes from what was handed in.
fn write(place: &Path, make: impl FnOnce() -> io::Result<()>) -> Result<()> {
    place.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| make()).map_err(|error| {
        match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
                anyhow!(error).context(SystemFault::writing(place))
            }
            _ => anyhow!(error),
        }
    })
}

/// The path, or if that is taken, the first of `bot (2).lua` and so on that isn't.
fn free_place(wanted: PathBuf) -> PathBuf {
    let stem = wanted.file_stem().unwrap_or_default().to_string_lossy();
    let ending = wanted.extension().unwrap_or_default();
    let others = (2..)
        .map(|number: u32| wanted.with_file_name(format!("{stem} ({number})")).with_added_extension(ending));
    [wanted.clone()].into_iter().chain(others).find(|place| !place.exists()).expect("the numbers never end")
}
