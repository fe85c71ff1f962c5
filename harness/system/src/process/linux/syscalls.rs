//! seccomp: which system calls a confined process may make. Anything not listed fails:
//! an old call with `EPERM`, and a recent one, or an x32 one, with `ENOSYS`.

use std::collections::BTreeMap;
use std::io;

use libc::*;
use seccompiler::SeccompAction::{Allow, Errno, KillProcess};
use seccompiler::{
    BpfProgram, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule, TargetArch,
    sock_filter,
};

use crate::Role;

#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    // Memory, threads and signal handlers.
    SYS_brk, SYS_mmap, SYS_mprotect, SYS_mremap, SYS_msync, SYS_munmap, SYS_mincore, SYS_membarrier,
    SYS_get_mempolicy, SYS_pkey_alloc, SYS_pkey_free, SYS_pkey_mprotect, SYS_futex, SYS_rseq, SYS_set_robust_list,
    SYS_set_tid_address, SYS_exit, SYS_exit_group, SYS_execve, SYS_restart_syscall,
    SYS_rt_sigaction, SYS_rt_sigpending, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4, SYS_wait4, SYS_waitid,
    // Clocks and waiting.
    SYS_clock_getres, SYS_clock_gettime, SYS_clock_nanosleep, SYS_gettimeofday, SYS_nanosleep, SYS_getitimer,
    SYS_setitimer, SYS_times, SYS_timerfd_create, SYS_timerfd_gettime, SYS_timerfd_settime, SYS_epoll_create1,
    SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2, SYS_eventfd2, SYS_ppoll, SYS_pselect6,
    // Facts about the process and the machine.
    SYS_getcpu, SYS_getcwd, SYS_getegid, SYS_geteuid, SYS_getgid, SYS_getgroups, SYS_getpgid, SYS_getpid,
    SYS_getppid, SYS_getpriority, SYS_getrandom, SYS_getresgid, SYS_getresuid, SYS_getrusage, SYS_gettid, SYS_getuid,
    SYS_capget, SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_max,
    SYS_sched_get_priority_min, SYS_sysinfo, SYS_uname,
    // Descriptors.
    SYS_close, SYS_close_range, SYS_copy_file_range, SYS_dup, SYS_dup3, SYS_fdatasync, SYS_flock, SYS_fstat,
    SYS_fstatfs, SYS_fsync, SYS_ftruncate, SYS_getdents64, SYS_lseek, SYS_pipe2, SYS_pread64, SYS_preadv,
    SYS_pwrite64, SYS_pwritev, SYS_read, SYS_readv, SYS_write, SYS_writev, SYS_recvfrom, SYS_sendto, SYS_shutdown,
    SYS_getsockname, SYS_getsockopt,
    // Paths, which Landlock guards.
    SYS_chdir, SYS_fchdir, SYS_faccessat, SYS_faccessat2, SYS_linkat, SYS_newfstatat,
    SYS_readlinkat, SYS_renameat2, SYS_statfs, SYS_statx, SYS_symlinkat, SYS_unlinkat,
];

/// Older forms of the calls above, which not every processor has.
#[rustfmt::skip]
const ALLOWED_LEGACY: &[c_long] = match () {
    #[cfg(target_arch = "x86_64")]
    () => &[
        SYS_access, SYS_alarm, SYS_arch_prctl, SYS_dup2, SYS_epoll_create, SYS_epoll_wait, SYS_fadvise64,
        SYS_getdents, SYS_getpgrp, SYS_getrlimit, SYS_link, SYS_lstat, SYS_pause, SYS_pipe,
        SYS_poll, SYS_readlink, SYS_rename, SYS_renameat, SYS_rmdir, SYS_select, SYS_sendfile, SYS_stat,
        SYS_symlink, SYS_time, SYS_unlink,
    ],
    // renameat, sendfile, getrlimit and fadvise64, which the libc crate does not name with every C library.
    #[cfg(target_arch = "aarch64")]
    () => &[38, 71, 163, 223],
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    () => &[],
};

/// Landlock does not guard modes, times and extended attributes. Tools expect to copy them between
/// their own files, so these calls report success and do nothing.
const PRETENDED: &[c_long] = &[
    #[cfg(target_arch = "x86_64")]
    SYS_chmod,
    SYS_fchmod,
    SYS_fchmodat,
    SYS_utimensat,
    SYS_listxattr,
    // A bot that could pick a crowded core, or give way on one, could make itself look starved.
    SYS_sched_setaffinity,
    SYS_sched_yield,
];

/// The number of the first call that Linux 5.1 added, on every processor. Libraries try such a
/// recent call first, and fall back to an older one only on `ENOSYS`. One of them is `clone3`, which
/// cannot be allowed, as a filter cannot read its flags.
const FIRST_RECENT: c_long = 424;

const FOR_BUILDS: &[c_long] = &[
    #[cfg(target_arch = "x86_64")]
    SYS_fork,
    #[cfg(target_arch = "x86_64")]
    SYS_vfork,
    SYS_fallocate,
    SYS_recvmsg,
    SYS_sendmsg,
];

/// System calls, each with the patterns of arguments that match. An empty list matches every call.
type Rules = BTreeMap<c_long, Vec<SeccompRule>>;

/// Returns whether the kernel has seccomp filters for this processor.
pub fn restrict(role: Role) -> io::Result<bool> {
    let Ok(arch) = TargetArch::try_from(std::env::consts::ARCH) else {
        return Ok(false);
    };
    let own_id = rustix::process::getpid().as_raw_pid();
    // A death by SIGKILL is never held against a bot, so a bot that sends it to itself gets SIGSYS.
    let self_kill = [
        (SYS_kill, vec![rule([is(0, own_id), is(1, SIGKILL)])]),
        (SYS_tgkill, vec![rule([is(0, own_id), is(2, SIGKILL)])]),
    ];
    let compile = |rules: Rules, matched, otherwise| {
        SeccompFilter::new(rules, otherwise, matched, arch)
            .and_then(BpfProgram::try_from)
            .map_err(io::Error::other)
    };
    let allowed = allowed(role, own_id);
    let filters = [
        compile(self_kill.into(), KillProcess, Allow)?,
        compile(always(PRETENDED).collect(), Errno(0), Allow)?,
        // This filter comes last, as it forbids adding filters.
        [refuse_recent(&allowed), compile(allowed, Allow, Errno(EPERM as u32))?].concat(),
    ];
    for filter in filters {
        match seccompiler::apply_filter(&filter) {
            Ok(()) => {}
            Err(seccompiler::Error::Seccomp(error))
                if matches!(error.raw_os_error(), Some(ENOSYS | EINVAL | EPERM)) =>
            {
                return Ok(false);
            }
            Err(error) => return Err(io::Error::other(error)),
        }
    }
    Ok(true)
}

/// The first instructions of a filter, which answer `ENOSYS` to a recent call that is not allowed.
/// seccompiler cannot compare a call's number, and a rule for each number would slow every start.
fn refuse_recent(allowed: &Rules) -> BpfProgram {
    let instruction = |code: u32, k: u32, skip_if_true: usize, skip_if_false: usize| sock_filter {
        code: code as u16,
        k,
        jt: skip_if_true as u8,
        jf: skip_if_false as u8,
    };
    let exceptions: Vec<c_long> = allowed.range(FIRST_RECENT..).map(|(&call, _)| call).collect();
    let mut program = vec![
        // Load the call's number. Every jump skips to the end of these instructions.
        instruction(BPF_LD | BPF_W | BPF_ABS, 0, 0, 0),
        instruction(BPF_JMP | BPF_JGE, FIRST_RECENT as u32, 0, exceptions.len() + 1),
    ];
    for (index, &call) in exceptions.iter().enumerate() {
        program.push(instruction(BPF_JMP | BPF_JEQ, call as u32, exceptions.len() - index, 0));
    }
    program.push(instruction(BPF_RET, Errno(ENOSYS as u32).into(), 0, 0));
    program
}

fn allowed(role: Role, own_id: c_int) -> Rules {
    let one_of =
        |argument: u8, values: &[c_int]| values.iter().map(|&value| rule([is(argument, value)])).collect();
    let ioctls =
        [TCGETS, TCGETS2, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX].map(|request| request as c_int);
    let fcntls = [
        F_DUPFD,
        F_DUPFD_CLOEXEC,
        F_GETFD,
        F_SETFD,
        F_GETFL,
        F_SETFL,
        F_GETLK,
        F_SETLK,
        F_SETLKW,
        F_GETPIPE_SZ,
    ];
    // A process may set these limits, but not that on processor time, which ends in SIGKILL.
    let limits = [RLIMIT_NOFILE, RLIMIT_STACK, RLIMIT_AS, RLIMIT_DATA].map(|resource| resource as c_int);
    let prlimit = [0, own_id].into_iter().flat_map(|process| {
        let reading =
            SeccompCondition::new(2, SeccompCmpArgLen::Qword, SeccompCmpOp::Eq, 0).expect("a valid argument");
        limits
            .map(|limit| is(1, limit))
            .into_iter()
            .chain([reading])
            .map(move |what| rule([is(0, process), what]))
    });
    // Before Linux 6.2, Landlock lets a file that is opened only for reading be emptied.
    let open = |flags: u8| {
        let writing = [O_WRONLY, O_RDWR].map(|mode| rule([masked(flags, O_WRONLY | O_RDWR, mode)]));
        [rule([masked(flags, O_TRUNC, 0)])].into_iter().chain(writing).collect()
    };
    let pairs = [SOCK_STREAM, SOCK_SEQPACKET].map(|kind| rule([is(0, AF_UNIX), masked(1, 0xf, kind)]));
    let namespaces = CLONE_NEWNS
        | CLONE_NEWCGROUP
        | CLONE_NEWUTS
        | CLONE_NEWIPC
        | CLONE_NEWUSER
        | CLONE_NEWPID
        | CLONE_NEWNET;
    let (clone, extra) = match role {
        Role::Bot => (masked(0, namespaces | CLONE_THREAD, CLONE_THREAD), &[][..]),
        Role::Build => (masked(0, namespaces | CLONE_PARENT, 0), FOR_BUILDS),
    };
    let conditional = [
        (SYS_clone, vec![rule([clone])]),
        (SYS_openat, open(2)),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, open(1)),
        (SYS_kill, one_of(0, &[own_id])),
        (SYS_tgkill, one_of(0, &[own_id])),
        (SYS_sched_setaffinity, one_of(0, &[0, own_id])),
        (SYS_prlimit64, prlimit.collect()),
        (SYS_prctl, one_of(0, &[PR_GET_NAME, PR_SET_NAME, PR_GET_DUMPABLE, PR_CAPBSET_READ, PR_SET_VMA])),
        (SYS_ioctl, one_of(1, &ioctls)),
        (SYS_fcntl, one_of(1, &fcntls)),
        // Advice below 32 concerns only the caller's memory; 102 and 103 place guard pages.
        (SYS_madvise, vec![rule([masked(2, !31, 0)]), rule([masked(2, !1, 102)])]),
        (SYS_socketpair, pairs.into()),
        // A folder that its owner cannot list could be neither measured nor removed.
        (SYS_umask, vec![rule([masked(0, 0o700, 0)])]),
        (SYS_mkdirat, vec![rule([masked(2, 0o700, 0o700)])]),
        #[cfg(target_arch = "x86_64")]
        (SYS_mkdir, vec![rule([masked(1, 0o700, 0o700)])]),
    ];
    [ALLOWED, ALLOWED_LEGACY, PRETENDED, extra].into_iter().flat_map(always).chain(conditional).collect()
}

fn always(calls: &[c_long]) -> impl Iterator<Item = (c_long, Vec<SeccompRule>)> {
    calls.iter().map(|&call| (call, Vec::new()))
}

fn rule<const N: usize>(conditions: [SeccompCondition; N]) -> SeccompRule {
    SeccompRule::new(conditions.into()).expect("a rule has conditions")
}

fn is(argument: u8, value: c_int) -> SeccompCondition {
    masked(argument, !0, value)
}

/// Compares 32 bits, as the kernel does for these arguments.
fn masked(argument: u8, mask: c_int, value: c_int) -> SeccompCondition {
    let operation = SeccompCmpOp::MaskedEq((mask as u32).into());
    SeccompCondition::new(argument, SeccompCmpArgLen::Dword, operation, (value as u32).into())
        .expect("a valid argument")
}
