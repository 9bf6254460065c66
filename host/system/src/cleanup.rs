//! Clears up after Cabinet, however it ends: the processes that it started, and its temporary files.

#[cfg_attr(unix, path = "cleanup/unix.rs")]
#[cfg_attr(windows, path = "cleanup/windows.rs")]
mod system;

use std::io;
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::Context;
use tempfile::TempDir;

pub(crate) use self::system::ProcessGroup;
use cabinet_engine::SystemFault;

/// A new folder, which is removed after Cabinet has ended in any way, if it hasn't gone before.
pub fn temporary_folder() -> anyhow::Result<TempDir> {
    workspace().and_then(tempfile::tempdir_in).with_context(|| SystemFault::writing(std::env::temp_dir()))
}

fn workspace() -> io::Result<PathBuf> {
    static FOLDER: Mutex<Option<PathBuf>> = Mutex::new(None);
    let mut known = FOLDER.lock().expect("making a folder doesn't panic");
    match &*known {
        Some(folder) => Ok(folder.clone()),
        None => Ok(known.insert(system::new_workspace()?).clone()),
    }
}
