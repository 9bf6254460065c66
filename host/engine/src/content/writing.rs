//! Writing files without losing what was there.

use std::fmt;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

/// The context of a failed write, which is the computer's fault and never a bot's or a game's.
#[derive(Debug)]
pub struct CannotWrite(pub PathBuf);

impl fmt::Display for CannotWrite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot write {}", self.0.display())
    }
}

/// Writes a file that must not exist yet, and the folders above it.
pub fn create_new(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let folders = path.parent().map_or(Ok(()), fs::create_dir_all);
    folders.with_context(|| format!("cannot make the folder for {}", path.display()))?;
    match File::create_new(path).and_then(|mut file| file.write_all(contents.as_ref())) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("{} already exists, and is left as it is", path.display())
        }
        written => written.with_context(|| CannotWrite(path.to_owned())),
    }
}

/// Replaces a file in one step, so that it is never found half written.
pub fn replace(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    replace_with(path, |draft| {
        let mut file = File::create_new(draft)?;
        file.write_all(contents.as_ref()).and_then(|()| file.sync_all())
    })
}

/// Replaces a file in one step with whatever `make` creates at the path that it is given.
pub fn replace_with(path: &Path, make: impl FnMut(&Path) -> std::io::Result<()>) -> Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    let replaced = fs::create_dir_all(folder)
        .and_then(|()| Ok(tempfile::Builder::new().make_in(folder, make)?.persist(path)?));
    replaced.with_context(|| CannotWrite(path.to_owned()))
}

/// Moves a file out of the way, to a name that is not in use, and gives that name.
pub fn set_aside(path: &Path) -> Result<PathBuf> {
    let mut names = (1..).map(|number: u32| path.with_added_extension(format!("old{number}")));
    let aside = names.find(|name| !name.exists()).context("no name is free")?;
    fs::rename(path, &aside).with_context(|| format!("cannot move {} aside", path.display()))?;
    Ok(aside)
}
