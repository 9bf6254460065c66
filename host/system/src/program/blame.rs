//! Whether a program's failure is its own, or this computer's.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::ExitStatus;

use anyhow::anyhow;

use cabinet_engine::SystemFault;
use cabinet_engine::content::Limit;

use crate::files::read_text;

/// How a shell or `env` ends for want of a command, and how `make` tells of that.
const NO_COMMAND: (i32, &str) = (127, "] Error 127");
/// As they show one in a command's name.
const CARRIAGE_RETURNS: [&str; 3] = ["\u{fffd}: not found", r"\r'", r"\r’"];
const HALF_A_COMPILER: &str = "fatal error: cannot execute";
/// Python's best known. Any other module that is missing may be a helper that wasn't handed in.
const PACKAGES: &str = "gymnasium jax matplotlib networkx numba numpy onnxruntime pandas scipy sklearn stable_baselines3 tensorflow torch";
/// How languages tell of memory that they were refused, in lower case.
const NO_MEMORY: [&str; 4] = ["memory", "bad_alloc", "malloc", "failed to map segment"];
/// How they tell of what confinement refuses.
const REFUSALS: [&str; 9] = [
    "permission denied",
    "fxr",
    "is denied",
    "exception (13)",
    "create coreclr",
    "not implemented",
    "cross-device",
    "resolve host",
    "dial tcp",
];
pub const CONFINED: &str = "
  if it works in your shell: it is confined, so it has no network and no /proc, writes only to $TMPDIR, and reads only its own folder and installed tools
  put what it downloads in its folder, or build it beforehand and run what that makes; or name more folders in CABINET_READABLE, or add --trust-programs";
/// What a confined program may map.
pub const MOST_DATA: u64 = 2 << 30;

/// How often Linux has ended a process for want of memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Memory(Option<u64>);

impl Memory {
    pub fn now() -> Self {
        let counts = fs::read_to_string("/proc/vmstat").unwrap_or_default();
        Self(counts.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok()))
    }
}

/// For a program that couldn't be started. Messages call it `shown`.
pub fn for_start(program: &Path, shown: &str, error: &io::Error) -> anyhow::Error {
    const NOT_RUNNABLE: i32 = if cfg!(windows) { 193 } else { 8 };
    let is_from_windows = || read_text(program, Limit::TEXT).is_ok_and(|it| it.text.contains("\r\n"));
    let (is_own, advice) = match error.kind() {
        ErrorKind::NotFound if program.is_relative() => {
            (false, "; it is not installed here, or not on the path")
        }
        ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidInput if !program.is_file() => {
            (true, "")
        }
        ErrorKind::NotFound if is_from_windows() => (true, "; its #! line ends as lines do on Windows"),
        ErrorKind::NotFound if !has_shebang(program) => (true, "; it was built for another system"),
        ErrorKind::NotFound => (false, "; its #! line names no interpreter here"),
        ErrorKind::PermissionDenied => {
            (true, "; it needs `chmod +x`, or lies where a confined bot can't read")
        }
        _ => (error.raw_os_error() == Some(NOT_RUNNABLE), ""),
    };
    let words = format!("cannot start {shown}: {error}{advice}");
    if is_own { anyhow!(words) } else { anyhow!(SystemFault(words)) }
}

/// For one that has failed with these words. It has a status unless Cabinet stopped it.
pub fn for_end(words: String, status: Option<ExitStatus>, at_start: Memory) -> anyhow::Error {
    let Some(status) = status else { return anyhow!(words) };
    let is_killed_for_memory = status.code().is_none() && Memory::now() != at_start;
    let tells_of_memory = NO_MEMORY.iter().any(|sign| words.to_lowercase().contains(sign));
    let lacks_command = (status.code() == Some(NO_COMMAND.0) || words.contains(NO_COMMAND.1))
        && ["not found", "No such file"].iter().any(|sign| words.contains(sign));
    let lack = match () {
        () if lacks_command && CARRIAGE_RETURNS.iter().any(|sign| words.contains(sign)) => {
            return anyhow!("{words}\n  its script's lines end as on Windows; save it with LF");
        }
        () if lacks_command || words.contains(HALF_A_COMPILER) => "lacks a command",
        () if PACKAGES.split(' ').any(|name| words.contains(&format!("No module named '{name}'"))) => {
            "lacks a package"
        }
        () if is_killed_for_memory || (tells_of_memory && has_low_memory_limit()) => "has too little memory",
        () => return anyhow!(words),
    };
    anyhow!(SystemFault(format!("this computer {lack} for it: {words}")))
}

pub fn tells_of_refusal(words: &str) -> bool {
    REFUSALS.iter().any(|sign| words.to_lowercase().contains(sign))
}

fn has_shebang(program: &Path) -> bool {
    read_text(program, Limit::TEXT).is_ok_and(|it| it.text.starts_with("#!"))
}

/// Whether Cabinet itself was given less than a program is due, as by `ulimit -v`.
fn has_low_memory_limit() -> bool {
    let limits = fs::read_to_string("/proc/self/limits").unwrap_or_default();
    let of_memory = limits
        .lines()
        .filter_map(|it| it.strip_prefix("Max data size").or(it.strip_prefix("Max address space")));
    of_memory
        .filter_map(|rest| rest.split_whitespace().next()?.parse().ok())
        .any(|most: u64| most < MOST_DATA)
}
