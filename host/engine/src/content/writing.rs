//! Writing files without losing what was there.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::SystemFault;

/// Writes a file that must not exist yet, and the folders above it.
pub fn create_new(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let folders = path.parent().map_or(Ok(()), fs::create_dir_all);
    folders.with_context(|| format!("cannot make the folder for {}", path.display()))?;
    match File::create_new(path).and_then(|mut file| file.write_all(contents.as_ref())) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("{} already exists, and is left as it is", path.display())
        }
        written => written.with_context(|| SystemFault::writing(path)),
    }
}

/// Moves a file out of the way, to a name that is not in use, and gives that name.
pub fn set_aside(path: &Path) -> Result<PathBuf> {
    let mut names = (1..).map(|number: u32| path.with_added_extension(format!("old{number}")));
    let aside = names.find(|name| !name.exists()).context("no name is free")?;
    fs::rename(path, &aside).with_context(|| format!("cannot move {} aside", path.display()))?;
    Ok(aside)
}
