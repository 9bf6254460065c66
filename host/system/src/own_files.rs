//! The one rule for a user's folder: Cabinet removes or replaces only a file that it wrote, and that
//! nobody has changed since.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Result, anyhow};
use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3;

use crate::files::set_aside;
use crate::stderr::warn;
use cabinet_engine::SystemFault;

/// A line for each file: a digest of its name and contents. Without it, every file is the user's.
const LEDGER: &str = ".cabinet-files";
const NOT_OWN: &str = "is not as Cabinet wrote it";
/// How the name starts of a file that is being written, or was when a run was killed.
const DRAFT: &str = ".cabinet-draft-";

/// A folder, and which of the files in it are as Cabinet left them. Names are paths within it.
pub struct OwnFiles {
    folder: PathBuf,
    ledger: Mutex<Ledger>,
}

struct Ledger {
    digests: HashSet<u128>,
    /// Whether the file has lines for what is gone.
    is_stale: bool,
}

impl OwnFiles {
    /// The folder need not exist yet.
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(LEDGER);
        let text = match fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            read => read.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let digests = text.lines().flat_map(|line| u128::from_str_radix(line, 16)).collect();
        Ok(Self { folder: folder.to_owned(), ledger: Mutex::new(Ledger { digests, is_stale: false }) })
    }

    /// Whether it knows of no file, as in a folder that is new, or from before there were ledgers.
    pub fn is_blank(&self) -> bool {
        self.ledger().digests.is_empty()
    }

    /// Where the file of this name is.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.join(name)
    }

    /// Whether the file is there, as Cabinet left it.
    pub fn is_own(&self, name: impl AsRef<Path>) -> bool {
        self.own_digest(name.as_ref()).is_some()
    }

    /// Whether a file may be written under this name.
    pub fn is_free(&self, name: impl AsRef<Path>) -> bool {
        self.path(&name).symlink_metadata().is_err() || self.is_own(name)
    }

    /// Fails unless it may.
    pub fn check_free(&self, name: impl AsRef<Path>) -> Result<()> {
        let taken =
            || anyhow!("a file is there that Cabinet didn't write, or that has changed; move it away");
        self.is_free(&name)
            .then_some(())
            .ok_or_else(taken)
            .with_context(|| SystemFault::writing(self.path(name)))
    }

    /// `grades.csv`, `grades.new.csv`, `grades.new2.csv` and so on.
    pub fn names_beside(name: &str) -> impl Iterator<Item = String> {
        let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let later = (2..).map(move |number: u32| format!("{stem}.new{number}{ending}"));
        [name.to_owned(), format!("{stem}.new{ending}")].into_iter().chain(later)
    }

    /// The first of those that is free.
    pub fn free_name(&self, name: &str) -> String {
        Self::names_beside(name).find(|name| self.is_free(name)).expect("the numbers never end")
    }

    /// For a file that is only read by people: the same, with a warning if the user's has the name.
    pub fn name_beside(&self, name: &str) -> String {
        let free = self.free_name(name);
        if free != name {
            let [kept, new] = [name, &free].map(|it| self.path(it));
            warn(format_args!(
                "{} {NOT_OWN}, and is left as it is; the new one is {}",
                kept.display(),
                new.display()
            ));
        }
        free
    }

    /// For a file that works only under its name: moves the user's out of the way, and says where to.
    pub fn make_way(&self, name: impl AsRef<Path>) -> Result<()> {
        let path = self.path(&name);
        if !self.is_free(name) {
            warn(format_args!(
                "{} {NOT_OWN}, and is kept as {}",
                path.display(),
                set_aside(&path)?.display()
            ));
        }
        Ok(())
    }

    /// Takes these files, as they are now, for ones that Cabinet wrote: all of them, or after a kill none.
    pub fn adopt<P: AsRef<Path>>(&self, names: impl IntoIterator<Item = P>) -> Result<()> {
        let digests = names.into_iter().map(|name| read_digest(name.as_ref(), &self.path(&name)));
        self.note(digests.collect::<Result<_>>()?)
    }

    /// Writes a file in one step, and waits for the disk.
    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<()> {
        self.write_with(name, |file| file.write_all(contents.as_ref()))
    }

    /// The same, piece by piece.
    pub fn write_with(
        &self,
        name: impl AsRef<Path>,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let write = |draft: &Path| {
            let mut file = BufWriter::new(File::create_new(draft)?);
            fill(&mut file).and_then(|()| file.into_inner()?.sync_all())
        };
        self.put(&name, |draft| write(draft).with_context(|| SystemFault::writing(self.path(&name))))
    }

    /// Puts in place, in one step, whatever `make` creates at the path that it is given.
    pub fn put<T>(&self, name: impl AsRef<Path>, make: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        let (name, path) = (name.as_ref(), self.path(&name));
        let folder = path.parent().unwrap_or(&self.folder);
        let draft = fs::create_dir_all(folder)
            .and_then(|()| tempfile::Builder::new().prefix(DRAFT).rand_bytes(12).make_in(folder, |_| Ok(())))
            .with_context(|| SystemFault::writing(&path))?;
        let made = make(draft.path())?;
        self.move_in(draft.path(), name).map(|()| made)
    }

    /// Moves one of Cabinet's files, or all that it has in a folder. The user's stay where they are.
    pub fn rename(&self, name: impl AsRef<Path>, new_name: impl AsRef<Path>) -> Result<()> {
        self.take_each(name.as_ref(), |file| {
            let inside = file.strip_prefix(&name)?;
            let place: PathBuf = new_name.as_ref().iter().chain(inside).collect();
            let folder = self.path(&place).with_file_name("");
            fs::create_dir_all(&folder).with_context(|| SystemFault::writing(&folder))?;
            self.move_in(&self.path(file), &place)
        })
    }

    /// Removes the same.
    pub fn remove(&self, name: impl AsRef<Path>) -> Result<()> {
        let is_draft =
            |file: &PathBuf| file.file_name().is_some_and(|it| it.to_string_lossy().starts_with(DRAFT));
        self.list(&name).into_iter().filter(is_draft).for_each(|draft| _ = fs::remove_file(self.path(draft)));
        self.take_each(name.as_ref(), |file| {
            let path = self.path(file);
            fs::remove_file(&path).with_context(|| SystemFault(format!("cannot remove {}", path.display())))
        })
    }

    /// The names of all the files at or below a name, whoever's they are.
    pub fn list(&self, name: impl AsRef<Path>) -> Vec<PathBuf> {
        let entries = WalkDir::new(self.path(name)).follow_root_links(false).into_iter().flatten();
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        files.flat_map(|file| file.path().strip_prefix(&self.folder).map(Path::to_owned)).collect()
    }

    /// The folders that this leaves empty go too.
    fn take_each(&self, name: &Path, take: impl Fn(&Path) -> Result<()>) -> Result<()> {
        for file in self.list(name) {
            let Some(digest) = self.own_digest(&file) else { continue };
            take(&file)?;
            self.ledger().forget(digest);
            let mut folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(name));
            _ = folders.try_for_each(|folder| fs::remove_dir(self.path(folder)));
        }
        Ok(())
    }

    /// The ledger comes first, so that a kill between the steps leaves either file known.
    fn move_in(&self, source: &Path, name: &Path) -> Result<()> {
        self.check_free(name)?;
        let old = self.own_digest(name);
        self.note(vec![read_digest(name, source)?])?;
        fs::rename(source, self.path(name)).with_context(|| SystemFault::writing(self.path(name)))?;
        if let Some(old) = old.filter(|old| self.own_digest(name) != Some(*old)) {
            self.ledger().forget(old);
        }
        Ok(())
    }

    fn note(&self, digests: Vec<u128>) -> Result<()> {
        let (path, mut ledger) = (self.path(LEDGER), self.ledger());
        let lines: String = digests.iter().filter(|&&it| ledger.digests.insert(it)).map(line).collect();
        let file = File::options().create(true).append(true).open(&path);
        file.and_then(|mut file| file.write_all(lines.as_bytes())).with_context(|| SystemFault::writing(path))
    }

    fn own_digest(&self, name: &Path) -> Option<u128> {
        digest(name, &self.path(name)).ok().filter(|digest| self.ledger().digests.contains(digest))
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().expect("nothing panics with the ledger in hand")
    }
}

impl Ledger {
    fn forget(&mut self, digest: u128) {
        self.is_stale |= self.digests.remove(&digest);
    }
}

impl Drop for OwnFiles {
    /// Stale lines do no harm, so a failure to take them out is none.
    fn drop(&mut self) {
        let ledger = self.ledger();
        if ledger.is_stale {
            let lines: String = ledger.digests.iter().map(line).collect();
            let draft = tempfile::Builder::new().make_in(&self.folder, |draft| fs::write(draft, &lines));
            _ = draft.map(|draft| draft.persist(self.path(LEDGER)));
        }
    }
}

fn line(digest: &u128) -> String {
    format!("{digest:032x}\n")
}

fn read_digest(name: &Path, file: &Path) -> Result<u128> {
    digest(name, file).with_context(|| format!("cannot read {}", file.display()))
}

/// A link counts by where it leads, and not by what is there.
fn digest(name: &Path, file: &Path) -> io::Result<u128> {
    let mut hasher = Xxh3::new();
    name.iter().try_for_each(|part| write!(hasher, "{}/", part.display()))?;
    match file.symlink_metadata()? {
        it if it.is_symlink() => write!(hasher, "{}", file.read_link()?.display())?,
        it if it.is_file() => _ = io::copy(&mut File::open(file)?, &mut hasher)?,
        _ => return Err(ErrorKind::InvalidInput.into()),
    }
    Ok(hasher.digest128())
}
