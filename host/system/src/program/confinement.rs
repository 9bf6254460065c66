//! Confines a process on Linux: its files and signals by Landlock, and the rest by seccomp and limits.
#![expect(unsafe_code)]

#[path = "confinement/probe.rs"]
mod probe;
#[path = "confinement/system_calls.rs"]
mod system_calls;

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};
use landlock::{
    ABI, Access as _, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope, path_beneath_rules,
};
use rustix::fs::{Mode, OFlags};
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

pub use self::probe::programs_run_by;
use self::system_calls::Guards;
use super::blame::MOST_DATA;
use super::launch::Access;

/// The first that stops a file from being emptied, and the first that keeps signals in.
const FILES_ABI: ABI = ABI::V3;
const SIGNALS_ABI: ABI = ABI::V6;
const PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];
const IN_PREFIXES: [&str; 8] = ["bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share"];
const SYSTEM: [&str; 8] = [
    "/nix/store",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system/cpu",
];
/// How the names in `/etc` start that languages need. The rest could hold secrets, for one run by root.
const SETTINGS: [&str; 9] =
    ["ld.so", "alternatives", "localtime", "locale", "passwd", "nsswitch", "java", "python", "perl"];
const OPENSSL_SETTINGS: &str = "/etc/ssl/openssl.cnf";

/// The watchdog's limits are lower. These stop what could be done between two of its looks.
const MORE_THREADS: u64 = 1024;
const LARGEST_FILE: u64 = 256 << 20;
const MOST_OPEN_FILES: u64 = 1024;
const MOST_PROCESSORS: usize = 4;

/// Says what is lacking, if programs can't be confined.
pub fn check() -> Result<()> {
    ensure!(abi() >= ABI::V1, "confinement needs Linux 5.13 or later, with Landlock switched on");
    Ok(())
}

/// With no `access`, the process is only kept in its group, so that it can be ended with all that it starts.
pub fn apply(command: &mut Command, access: Option<&Access>, scratch: &Path) -> Result<()> {
    let mut filters = vec![system_calls::staying_in_the_group()?];
    let files = access.map(|access| file_rules(access, scratch)).transpose()?;
    if files.is_some() {
        let guards = Guards { emptying: abi() >= FILES_ABI, signals: abi() >= SIGNALS_ABI };
        filters.extend(system_calls::confining(guards)?);
    }
    let processors = some_processors();
    let most_threads = threads_on_this_computer().map(|threads| threads + MORE_THREADS);
    let enter = move || {
        fix_addresses();
        files.as_ref().map_or(Ok(()), |files| restrict(files, most_threads, &processors))?;
        let applied = filters.iter().try_for_each(|filter| seccompiler::apply_filter(filter));
        // One that is trusted runs even where there is no seccomp.
        applied.or_else(|_| if files.is_some() { Err(io::Error::last_os_error()) } else { Ok(()) })
    };
    // SAFETY: between the fork and the exec it makes only system calls, and allocates nothing.
    unsafe { command.pre_exec(enter) };
    Ok(())
}

/// Many languages order or hash objects by their addresses. Where a container forbids this, they stay random.
fn fix_addresses() {
    const ASK: libc::c_ulong = 0xffff_ffff;
    // SAFETY: both calls take only numbers.
    unsafe { libc::personality((libc::personality(ASK) | libc::ADDR_NO_RANDOMIZE) as libc::c_ulong) };
}

/// The kernel's, or a lower one in `CABINET_LANDLOCK_ABI`, by which an older kernel can be tried.
fn abi() -> ABI {
    const ASK_VERSION: u64 = 1;
    // SAFETY: with this flag it takes no memory.
    let offered =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0_u64, 0_u64, ASK_VERSION) } as i32;
    let asked = std::env::var("CABINET_LANDLOCK_ABI").ok().and_then(|it| it.parse().ok());
    ABI::from(asked.map_or(offered, |asked: i32| asked.min(offered)))
}

fn file_rules(access: &Access, scratch: &Path) -> Result<OwnedFd> {
    let settings = Path::new("/etc").read_dir().into_iter().flatten().flatten();
    let settings =
        settings.filter(|file| SETTINGS.iter().any(|it| file.file_name().to_string_lossy().starts_with(it)));
    let installed = PREFIXES.iter().flat_map(|prefix| IN_PREFIXES.map(|part| Path::new(prefix).join(part)));
    let system = SYSTEM.into_iter().chain([OPENSSL_SETTINGS]).map(PathBuf::from);
    let readable = settings.map(|it| it.path()).chain(installed).chain(system).chain(access.readable.clone());
    let writable = access.writable.iter().map(PathBuf::as_path).chain([scratch, Path::new("/dev/null")]);
    let files = abi().min(FILES_ABI);
    let mut ruleset = Ruleset::default().handle_access(AccessFs::from_all(files))?;
    if abi() >= SIGNALS_ABI {
        ruleset = ruleset.scope(Scope::Signal)?;
    }
    let rules = ruleset
        .create()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(files)))?
        .add_rules(path_beneath_rules(writable, AccessFs::from_all(files)))?;
    Option::from(rules).context("Landlock made no rules")
}

fn threads_on_this_computer() -> Option<u64> {
    std::fs::read_to_string("/proc/loadavg").ok()?.split(['/', ' ']).nth(4)?.parse().ok()
}

/// Compilers and runtimes start a worker for each processor, which on a large computer would be over the limits.
fn some_processors() -> Option<CpuSet> {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    let (all, mut some) = (sched_getaffinity(None).ok()?, CpuSet::new());
    let all: Vec<_> = (0..CpuSet::MAX_CPU).filter(|&it| all.is_set(it)).collect();
    let first = NEXT.fetch_add(MOST_PROCESSORS, Ordering::Relaxed) + std::process::id() as usize;
    (0..MOST_PROCESSORS).for_each(|index| some.set(all[(first + index) % all.len()]));
    Some(some)
}

fn done(result: libc::c_long) -> io::Result<()> {
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// .NET doesn't start unless it can read the map of its own memory, whose path has the process's number.
fn allow_own_memory_map(files: &OwnedFd) {
    #[repr(C, packed)]
    struct PathBeneath(u64, i32);
    const PATH_BENEATH: u64 = 1;
    if let Ok(map) = rustix::fs::open(c"/proc/self/maps", OFlags::PATH | OFlags::CLOEXEC, Mode::empty()) {
        let rule = PathBeneath(AccessFs::ReadFile as u64, map.as_raw_fd());
        // SAFETY: the rule has the layout that the call takes, and outlives it.
        unsafe {
            libc::syscall(
                libc::SYS_landlock_add_rule,
                i64::from(files.as_raw_fd()),
                PATH_BENEATH,
                &raw const rule,
                0_u64,
            )
        };
    }
}

fn restrict(files: &OwnedFd, most_threads: Option<u64>, processors: &Option<CpuSet>) -> io::Result<()> {
    const CAPABILITIES_VERSION_3: u32 = 0x2008_0522;
    processors.iter().try_for_each(|processors| sched_setaffinity(None, processors))?;
    allow_own_memory_map(files);
    let limits = [
        (libc::RLIMIT_DATA, MOST_DATA),
        (libc::RLIMIT_NPROC, most_threads.unwrap_or(libc::RLIM_INFINITY)),
        (libc::RLIMIT_FSIZE, LARGEST_FILE),
        (libc::RLIMIT_NOFILE, MOST_OPEN_FILES),
        (libc::RLIMIT_CORE, 0),
    ];
    let (mut this_thread, no_capabilities) = ([CAPABILITIES_VERSION_3, 0], [0_u32; 6]);
    // SAFETY: each pointer is to a value of the layout that its call takes, which outlives the call.
    unsafe {
        for (resource, most) in limits {
            let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
            done(libc::getrlimit(resource, &mut limit).into())?;
            let most = most.min(limit.rlim_max);
            done(libc::setrlimit(resource, &libc::rlimit { rlim_cur: most, rlim_max: most }).into())?;
        }
        // Cabinet may itself have been handed open files.
        done(libc::syscall(
            libc::SYS_close_range,
            3_u64,
            u64::from(u32::MAX),
            u64::from(libc::CLOSE_RANGE_CLOEXEC),
        ))?;
        // Its orphans stay below it, where the watchdog counts them.
        done(libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1_u64, 0_u64, 0_u64, 0_u64).into())?;
        done(libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1_u64, 0_u64, 0_u64, 0_u64).into())?;
        done(libc::syscall(libc::SYS_capset, this_thread.as_mut_ptr(), no_capabilities.as_ptr()))?;
        done(libc::syscall(libc::SYS_landlock_restrict_self, i64::from(files.as_raw_fd()), 0_u64))
    }
}
