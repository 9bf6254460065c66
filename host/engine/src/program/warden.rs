//! Clears up after Cabinet, however it ends.
//!
//! A warden is a shell that waits on a pipe from Cabinet. The system closes that pipe even after `kill -9`.

use std::io;
use std::path::PathBuf;
#[cfg(unix)]
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

use anyhow::Context;
use tempfile::TempDir;

use crate::content::CannotWrite;

/// Leads a group of processes, which all end when it is told to end them or Cabinet is gone.
#[cfg(unix)]
pub struct Warden(Child);

#[cfg(unix)]
impl Warden {
    fn start(last_act: &str, folder: PathBuf) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", &format!("read -r _; {last_act}"), "cabinet-warden"]).arg(folder).process_group(0);
        shell.current_dir("/").stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        shell.spawn().map(Self)
    }

    /// Puts a command's process, and so all that it starts, into a new group.
    pub fn over(command: &mut Command) -> io::Result<Self> {
        let warden = Self::start("kill -s KILL 0", PathBuf::new())?;
        std::os::unix::process::CommandExt::process_group(command, warden.0.id() as i32);
        Ok(warden)
    }

    pub fn kill_group(&self) {
        signal(-(self.0.id() as i32), libc::SIGKILL);
    }
}

#[cfg(unix)]
impl Drop for Warden {
    fn drop(&mut self) {
        self.kill_group();
        let _ = self.0.wait();
    }
}

/// The caller must not have waited for the process yet, or its number could be another's by now.
#[cfg(unix)]
#[expect(unsafe_code)]
pub fn signal(process: i32, signal: i32) {
    // SAFETY: it takes no memory.
    unsafe { libc::kill(process, signal) };
}

/// A new folder, which goes when Cabinet ends in any way, if it hasn't gone before.
pub fn temporary_folder() -> anyhow::Result<TempDir> {
    workspace().and_then(tempfile::tempdir_in).with_context(|| CannotWrite(std::env::temp_dir()))
}

fn workspace() -> io::Result<PathBuf> {
    static FOLDER: Mutex<Option<PathBuf>> = Mutex::new(None);
    let mut known = FOLDER.lock().expect("making a folder doesn't panic");
    if let Some(folder) = &*known {
        return Ok(folder.clone());
    }
    let folder = tempfile::Builder::new().prefix("cabinet-").tempdir()?.keep().canonicalize()?;
    // The second try is for a bot that was still writing during the first.
    #[cfg(unix)]
    std::mem::forget(Warden::start(r#"rm -rf "$1" || rm -rf "$1""#, folder.clone())?);
    Ok(known.insert(folder).clone())
}
