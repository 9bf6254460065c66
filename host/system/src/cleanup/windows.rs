//! A group is a job object. The system closes it when Cabinet ends, and so ends the job's processes.
#![expect(unsafe_code)]

use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle, RawHandle};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::{io, ptr};

use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectExtendedLimitInformation, SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{CREATE_NO_WINDOW, CREATE_SUSPENDED};

const LOCK: &str = "lock";

// `ResumeThread` needs the handle of the first thread, which `Child` doesn't give.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: RawHandle) -> i32;
}

/// Holds a group of processes, which all end when it is told to end them or Cabinet is gone.
pub struct ProcessGroup(OwnedHandle);

impl ProcessGroup {
    /// Starts a process in a new group, which also takes in all that it starts.
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        let group = Self::new()?;
        // It must start nothing before it is in the job.
        let mut child = command.creation_flags(CREATE_SUSPENDED | CREATE_NO_WINDOW).spawn()?;
        let (job, process) = (group.0.as_raw_handle(), child.as_raw_handle());
        // SAFETY: both handles are open.
        if unsafe { AssignProcessToJobObject(job, process) == 0 || NtResumeProcess(process) < 0 } {
            let error = io::Error::last_os_error();
            return child.kill().and(Err(error));
        }
        Ok((group, child))
    }

    /// Windows has no way to ask a process to end.
    pub fn give_notice(_: &mut Child) {}

    /// What a program uses is not known here, so none is paused.
    pub fn set_paused(&self, _: bool) {}

    pub fn kill_group(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }

    fn new() -> io::Result<Self> {
        // SAFETY: a job needs neither attributes nor a name, and its handle is ours to close.
        let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(ptr::null(), ptr::null())) };
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // The second keeps a bot that crashes from waiting in a dialogue.
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let (kind, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: the handle is open, and the limits are of that kind and size.
        match unsafe { SetInformationJobObject(job.as_raw_handle(), kind, (&raw const limits).cast(), size) }
        {
            0 => Err(io::Error::last_os_error()),
            _ => Ok(Self(job)),
        }
    }
}

/// Windows removes no library that is loaded, so each run removes the folders of those that have ended.
pub fn new_workspace() -> io::Result<PathBuf> {
    let shared = std::env::temp_dir().join("cabinet-runs");
    fs::create_dir_all(&shared)?;
    for folder in shared.read_dir()?.flatten().map(|entry| entry.path()).filter(|path| path.is_dir()) {
        // While a run lasts, it holds the lock beside its folder, which can't be removed.
        let _ = fs::remove_file(folder.with_extension(LOCK));
        if !folder.with_extension(LOCK).exists() {
            let _ = fs::remove_dir_all(folder);
        }
    }
    let hold = |path: &Path| File::options().write(true).create_new(true).share_mode(0).open(path);
    let lock = tempfile::Builder::new().prefix("run-").suffix(&format!(".{LOCK}")).make_in(&shared, hold)?;
    let folder = lock.path().with_extension("");
    std::mem::forget(lock);
    fs::create_dir(&folder).map(|()| folder)
}
