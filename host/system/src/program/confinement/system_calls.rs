//! The system calls that a program may make. Any other seems not to exist.

use std::collections::BTreeMap;

use anyhow::Result;
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

type Rules = BTreeMap<i64, Vec<SeccompRule>>;

macro_rules! calls {
    ($($name:ident)*) => { &[$(libc::$name),*] };
}

/// These reach only the process itself, or what Landlock lets it reach.
const HARMLESS: &[i64] = calls! {
    SYS_read SYS_write SYS_readv SYS_writev SYS_pread64 SYS_pwrite64 SYS_preadv SYS_pwritev SYS_lseek
    SYS_close SYS_close_range SYS_dup SYS_dup3 SYS_pipe2 SYS_splice
    SYS_copy_file_range SYS_fstat SYS_newfstatat SYS_statx SYS_statfs SYS_fstatfs SYS_faccessat
    SYS_faccessat2 SYS_readlinkat SYS_getdents64 SYS_getcwd SYS_chdir SYS_fchdir SYS_mknodat
    SYS_unlinkat SYS_renameat2 SYS_linkat SYS_symlinkat SYS_ftruncate SYS_fsync
    SYS_fdatasync SYS_flock SYS_brk SYS_munmap SYS_mremap SYS_mprotect SYS_madvise
    SYS_msync SYS_mincore SYS_membarrier SYS_execve SYS_execveat SYS_exit SYS_exit_group SYS_wait4
    SYS_waitid SYS_futex SYS_set_tid_address SYS_set_robust_list SYS_rseq SYS_sched_yield
    SYS_sched_getaffinity SYS_sched_getparam SYS_sched_getscheduler SYS_sched_get_priority_max
    SYS_sched_get_priority_min SYS_getcpu SYS_getpriority SYS_rt_sigaction SYS_rt_sigprocmask
    SYS_rt_sigreturn SYS_rt_sigsuspend SYS_rt_sigpending SYS_rt_sigtimedwait SYS_sigaltstack SYS_signalfd4
    SYS_restart_syscall SYS_ppoll SYS_pselect6 SYS_epoll_create1 SYS_epoll_ctl SYS_epoll_pwait
    SYS_epoll_pwait2 SYS_eventfd2 SYS_timerfd_create SYS_timerfd_settime SYS_timerfd_gettime
    SYS_setitimer SYS_getitimer
    SYS_nanosleep SYS_clock_nanosleep SYS_clock_gettime SYS_clock_getres SYS_gettimeofday SYS_times
    SYS_getrusage SYS_getpid SYS_getppid SYS_gettid SYS_getpgid SYS_getsid SYS_getuid SYS_geteuid
    SYS_getgid SYS_getegid SYS_getresuid SYS_getresgid SYS_setresuid SYS_setresgid SYS_getgroups SYS_capget
    SYS_uname SYS_sysinfo SYS_getrandom SYS_sendto SYS_sendmsg SYS_recvfrom SYS_recvmsg SYS_shutdown
    SYS_getsockname SYS_getpeername SYS_getsockopt SYS_setsockopt
};
/// The older forms of the same.
#[cfg(target_arch = "x86_64")]
const HARMLESS_HERE: &[i64] = calls! {
    SYS_creat SYS_stat SYS_lstat SYS_access SYS_readlink SYS_getdents SYS_rmdir SYS_unlink
    SYS_rename SYS_renameat SYS_link SYS_symlink SYS_dup2 SYS_pipe SYS_sendfile SYS_poll SYS_select
    SYS_epoll_create SYS_epoll_wait SYS_fork SYS_vfork SYS_pause SYS_alarm SYS_time SYS_getpgrp
    SYS_getrlimit SYS_setrlimit SYS_arch_prctl
};
/// `renameat`, which `libc` doesn't name here.
#[cfg(target_arch = "aarch64")]
const HARMLESS_HERE: &[i64] = &[38];

/// Landlock lets these change any file or process of the user's. Tools stop if they fail, so they do nothing.
const IGNORED: &[i64] =
    calls! { SYS_fchmod SYS_fchmodat SYS_fchown SYS_fchownat SYS_utimensat SYS_sched_setaffinity };
#[cfg(target_arch = "x86_64")]
const IGNORED_HERE: &[i64] = calls! { SYS_chmod SYS_chown SYS_lchown };
#[cfg(target_arch = "aarch64")]
const IGNORED_HERE: &[i64] = &[];

const LEAVING: &[i64] = calls! { SYS_setsid SYS_setpgid };
/// These have the number of the argument that matters: the flags, the mode and the signal.
const OPENING: &[(i64, u8)] = &[
    (libc::SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, 1),
];
const MAKING_FOLDERS: &[(i64, u8)] = &[
    (libc::SYS_mkdirat, 2),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_mkdir, 1),
];
const SIGNALLING: &[(i64, u8)] = &[(libc::SYS_kill, 1), (libc::SYS_tkill, 1), (libc::SYS_tgkill, 2)];
/// Each takes room on the disk faster than the watchdog looks, as `fallocate` does.
const RESERVING: [i32; 3] = [0x4030_5828, 0x4030_582a, 0x4030_5839];
/// Each has a file send signals to a process.
const F_SETOWN_EX: i32 = 15;
const FIOSETOWN: i32 = 0x8901;
const SIOCSPGRP: i32 = 0x8902;

/// Leaving the group of processes seems to succeed, and does nothing.
pub fn staying_in_the_group() -> Result<BpfProgram> {
    filter(always(&[LEAVING]), SeccompAction::Errno(0), SeccompAction::Allow)
}

/// What this kernel's Landlock sees to.
pub struct Guards {
    pub emptying: bool,
    pub signals: bool,
}

/// What Landlock doesn't guard is refused.
pub fn confining(guards: Guards) -> Result<Vec<BpfProgram>> {
    // A runtime that can't signal its own thread goes on only if it is told to try again.
    let unsent: &[i64] = if guards.signals { &[] } else { &[libc::SYS_tgkill] };
    let answers = [
        ([IGNORED, IGNORED_HERE].concat(), 0),
        (vec![libc::SYS_socket], libc::EACCES),
        (vec![libc::SYS_fallocate], libc::EOPNOTSUPP),
        (unsent.to_vec(), libc::EAGAIN),
    ];
    let mut allowed = always(&[HARMLESS, HARMLESS_HERE, LEAVING]);
    allowed.extend(answers.iter().flat_map(|(calls, _)| always(&[calls])));
    if guards.emptying {
        allowed.extend(always(&[&[libc::SYS_truncate, libc::SYS_openat2]]));
    }
    for &(call, flags) in OPENING {
        let with = |mask: i32, value| when(&[(flags, MaskedEq(mask as u64), value)]);
        let (keeps, writes) = (with(libc::O_TRUNC, 0)?, |mode| with(libc::O_ACCMODE, mode));
        let safe = vec![keeps, writes(libc::O_WRONLY)?, writes(libc::O_RDWR)?];
        allowed.insert(call, if guards.emptying { Vec::new() } else { safe });
    }
    // A folder that its owner can't read could neither be measured nor removed.
    for &(call, mode) in MAKING_FOLDERS {
        allowed.insert(call, vec![when(&[(mode, MaskedEq(0o700), 0o700)])?]);
    }
    // With `SIGCONT`, from itself or from a timer, it could run outside its turn.
    for &(call, signal) in SIGNALLING.iter().filter(|_| guards.signals) {
        allowed.insert(call, vec![when(&[(signal, Ne, libc::SIGCONT)])?]);
    }
    let requests = [FIOSETOWN, SIOCSPGRP].into_iter().chain(RESERVING);
    let escapes = (libc::CLONE_PARENT | libc::CLONE_NEWUSER) as u64;
    let of_type = |kind| when(&[(1, MaskedEq(0xf), kind)]);
    let without = |flag: i32| when(&[(3, MaskedEq(flag as u64), 0)]);
    allowed.extend([
        // Memory that is shared and in no file would count towards no limit.
        (libc::SYS_mmap, vec![without(libc::MAP_SHARED)?, without(libc::MAP_ANONYMOUS)?]),
        (libc::SYS_clone, vec![when(&[(0, MaskedEq(escapes), 0)])?]),
        (libc::SYS_prctl, vec![when(&[(0, Ne, libc::PR_SET_CHILD_SUBREAPER)])?]),
        // On another process, a limit is as good as a signal.
        (libc::SYS_prlimit64, vec![when(&[(0, Eq, 0)])?]),
        (libc::SYS_fcntl, vec![when(&[(1, Ne, libc::F_SETOWN), (1, Ne, F_SETOWN_EX)])?]),
        (libc::SYS_ioctl, vec![when(&Vec::from_iter(requests.map(|it| (1, Ne, it))))?]),
        (libc::SYS_umask, vec![when(&[(0, MaskedEq(0o700), 0)])?]),
        // A pair for datagrams could still send to any address.
        (libc::SYS_socketpair, vec![of_type(libc::SOCK_STREAM)?, of_type(libc::SOCK_SEQPACKET)?]),
    ]);
    let answering = answers.iter().filter(|(calls, _)| !calls.is_empty());
    let answering = answering.map(|(calls, error)| {
        filter(always(&[calls]), SeccompAction::Errno(*error as u32), SeccompAction::Allow)
    });
    // The last forbids adding filters.
    answering
        .chain([filter(allowed, SeccompAction::Allow, SeccompAction::Errno(libc::ENOSYS as u32))])
        .collect()
}

fn always(lists: &[&[i64]]) -> Rules {
    lists.concat().into_iter().map(|call| (call, Vec::new())).collect()
}

/// Holds if all of these hold, each of an argument by its number.
fn when(conditions: &[(u8, SeccompCmpOp, i32)]) -> Result<SeccompRule> {
    let conditions = conditions.iter().cloned().map(|(argument, comparison, value)| {
        SeccompCondition::new(argument, SeccompCmpArgLen::Dword, comparison, value as u64)
    });
    Ok(SeccompRule::new(conditions.collect::<Result<_, _>>()?)?)
}

fn filter(rules: Rules, matching: SeccompAction, other: SeccompAction) -> Result<BpfProgram> {
    Ok(SeccompFilter::new(rules, other, matching, std::env::consts::ARCH.try_into()?)?.try_into()?)
}
