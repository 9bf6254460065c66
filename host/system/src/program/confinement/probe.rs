//! Watches a tool tell its version, to learn which programs it starts.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, thread};

use anyhow::Result;

use super::super::launch::Access;
use crate::cleanup::temporary_folder;

const MOST_SECONDS: u32 = 5;
const OPTIONS: i32 = libc::PTRACE_O_TRACEEXEC
    | libc::PTRACE_O_TRACEFORK
    | libc::PTRACE_O_TRACEVFORK
    | libc::PTRACE_O_TRACECLONE
    | libc::PTRACE_O_EXITKILL;

/// In order, and none where tracing is forbidden. The tool has the user's environment and may read the user's files, but
/// is otherwise confined, and sees nothing of any bot.
pub fn programs_run_by(tool: &Path) -> Vec<PathBuf> {
    let (tool, (done, programs)) = (tool.to_owned(), mpsc::channel());
    // What a thread traces ends with it.
    let _ = thread::Builder::new().spawn(move || done.send(trace(&tool).unwrap_or_default()));
    programs.recv_timeout(Duration::from_secs(2 * u64::from(MOST_SECONDS))).unwrap_or_default()
}

fn trace(tool: &Path) -> Result<Vec<PathBuf>> {
    let (scratch, mut command) = (temporary_folder()?, Command::new(tool));
    command.arg("--version").current_dir(&scratch).env("TMPDIR", scratch.path());
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let submit = || {
        // SAFETY: it takes only a number.
        unsafe { libc::alarm(MOST_SECONDS) };
        ptrace(libc::PTRACE_TRACEME as _, 0, 0)
    };
    // SAFETY: between the fork and the exec it makes only system calls.
    unsafe { command.pre_exec(submit) };
    let readable =
        Path::new("/").read_dir()?.flatten().map(|it| it.path()).filter(|it| it != "/dev").collect();
    super::apply(&mut command, Some(&Access { readable, writable: Vec::new() }), scratch.path())?;
    let mut child = command.spawn()?;
    let (mut programs, mut status) = (Vec::new(), 0);
    // SAFETY: the status outlives the call.
    while let process @ 1.. = unsafe { libc::waitpid(-1, &mut status, libc::__WALL | libc::__WNOTHREAD) } {
        let passed_on = match libc::WSTOPSIG(status) {
            _ if !libc::WIFSTOPPED(status) && process as u32 == child.id() => break,
            _ if !libc::WIFSTOPPED(status) => continue,
            libc::SIGALRM => child.kill().map(|()| 0)?,
            libc::SIGSTOP | libc::SIGTRAP => {
                programs.extend(programs_of(process));
                let _ = ptrace(libc::PTRACE_SETOPTIONS as _, process, OPTIONS);
                0
            }
            signal => signal,
        };
        // It may just have been ended.
        let _ = ptrace(libc::PTRACE_CONT as _, process, passed_on);
    }
    Ok(programs)
}

/// A script is not what the process runs, but one of its first words.
fn programs_of(process: i32) -> Vec<PathBuf> {
    let line = fs::read(format!("/proc/{process}/cmdline")).unwrap_or_default();
    let words = line.split(|&byte| byte == 0).take(3).map(|word| PathBuf::from(OsStr::from_bytes(word)));
    fs::read_link(format!("/proc/{process}/exe"))
        .into_iter()
        .chain(words)
        .filter(|it| it.is_absolute())
        .collect()
}

fn ptrace(request: i64, process: i32, data: i32) -> std::io::Result<()> {
    // SAFETY: none of the requests made here takes memory.
    super::done(unsafe {
        libc::syscall(libc::SYS_ptrace, request, i64::from(process), 0_i64, i64::from(data))
    })
}
