//! A shell guards each group, and waits on a pipe from Cabinet. The system closes that pipe even after `kill -9`.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

/// Leads a group of processes, which all end when it is told to end them or Cabinet is gone.
pub struct ProcessGroup(Child);

impl ProcessGroup {
    /// Starts a process in a new group, which also takes in all that it starts.
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        let group = Self::start("kill -s KILL 0", Path::new(""))?;
        let child = command.process_group(group.0.id() as i32).spawn()?;
        Ok((group, child))
    }

    /// Asks a process to end.
    pub fn give_notice(child: &mut Child) {
        if let Ok(None) = child.try_wait() {
            signal(child.id() as i32, libc::SIGTERM);
        }
    }

    pub fn kill_group(&self) {
        signal(-(self.0.id() as i32), libc::SIGKILL);
    }

    /// The guard goes on, so that it can still end them.
    pub fn set_paused(&self, is_paused: bool) {
        signal(-(self.0.id() as i32), if is_paused { libc::SIGSTOP } else { libc::SIGCONT });
        signal(self.0.id() as i32, libc::SIGCONT);
    }

    fn start(last_act: &str, folder: &Path) -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell
            .args(["-c", &format!("trap '' HUP; read -r _; {last_act}"), "cabinet-cleanup"])
            .arg(folder)
            .process_group(0);
        shell.current_dir("/").stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        shell.spawn().map(Self)
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.kill_group();
        let _ = self.0.wait();
    }
}

pub fn new_workspace() -> io::Result<PathBuf> {
    let folder = tempfile::Builder::new().prefix("cabinet-").tempdir()?.keep().canonicalize()?;
    // The second try is for a bot that was still writing during the first.
    std::mem::forget(ProcessGroup::start(r#"rm -rf "$1" || rm -rf "$1""#, &folder)?);
    Ok(folder)
}

/// The caller must not have waited for the process yet, or its number could be another's by now.
#[expect(unsafe_code)]
fn signal(process: i32, signal: i32) {
    // SAFETY: it takes no memory.
    unsafe { libc::kill(process, signal) };
}
