//! All that the engine needs of a computer. It is handed this, and so runs wherever Rust and C do.

use std::ffi::OsString;
use std::fmt;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;

/// Clocks, chance, a console and files to read. Each has a default for a system that lacks it.
pub trait System: fmt::Debug + Sync {
    /// The time since some moment. No result depends on it, unless bots are throttled.
    fn now(&self) -> Duration {
        Duration::ZERO
    }

    /// The same, but only what this thread has computed for.
    fn processor_time(&self) -> Duration {
        self.now()
    }

    /// For seeds and tokens, which are only as secret as this is.
    fn random_bits(&self) -> u64;

    /// Shows a line that a script has printed, or a warning.
    fn print(&self, _line: &str) {}

    /// Tells of an error that is no reason to stop.
    fn warn(&self, error: &anyhow::Error) {
        self.print(&format!("warning: {error:#}"));
    }

    /// A file's contents.
    fn open(&self, _path: &Path) -> io::Result<Box<dyn Read>> {
        Err(ErrorKind::NotFound.into())
    }

    /// The names in a folder, in any order. What can't be listed has none.
    fn entries(&self, _folder: &Path) -> Vec<OsString> {
        Vec::new()
    }

    /// Whether there is a file here, or a link to one.
    fn is_file(&self, _path: &Path) -> bool {
        false
    }

    /// Whether there is a symbolic link here.
    fn is_link(&self, _path: &Path) -> bool {
        false
    }

    /// A whole path with no links in it, if anything is there.
    fn real_path(&self, _path: &Path) -> Option<PathBuf> {
        None
    }

    /// Whether the file or the folder here is a bot that runs as a process.
    fn is_program(&self, _path: &Path) -> bool {
        false
    }
}

/// Somewhere to write a replay or a trace.
pub struct Output {
    name: PathBuf,
    file: Box<dyn Write>,
}

impl Output {
    /// Messages call it by this name.
    pub fn new(name: &Path, file: impl Write + 'static) -> Self {
        Self { name: name.to_owned(), file: Box::new(file) }
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) -> anyhow::Result<()> {
        self.file.write_all(bytes).with_context(|| SystemFault::writing(&self.name))
    }

    pub(crate) fn flush(&mut self) -> anyhow::Result<()> {
        self.file.flush().with_context(|| SystemFault::writing(&self.name))
    }
}

/// An error, or its context, that lies with this computer, and so is never a bot's or a game's result.
#[derive(Clone, Debug)]
pub struct SystemFault(pub String);

impl SystemFault {
    /// For a failed write.
    pub fn writing(path: impl AsRef<Path>) -> Self {
        Self(format!("cannot write {}", path.as_ref().display()))
    }

    /// Parts the errors: the outer one is the computer's, and the inner one any other.
    pub fn sift<T>(result: anyhow::Result<T>) -> anyhow::Result<anyhow::Result<T>> {
        match result {
            Err(error) if error.is::<Self>() => Err(error),
            other => Ok(other),
        }
    }
}

impl fmt::Display for SystemFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for SystemFault {}
