//! The start of every worker process: it confines itself before any of a bot's code runs.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde::{Deserialize, Serialize};

use super::sandbox::Policy;
use super::{Protection, Role, platform};
use crate::frame;

/// The hidden first argument that makes this program a worker.
pub const ARGUMENT: &str = "__worker";

/// The first frame that a worker reads, which holds its [`Settings`] as JSON.
pub(super) const CONFINE: u8 = 0;

const MOST_OPEN_FILES: u64 = 256;

/// How a worker is to confine itself, and what it is to run. The harness writes this to the
/// worker's input, as a bot could read it from the arguments.
#[derive(Serialize, Deserialize)]
pub(super) struct Settings {
    pub role: Role,
    /// `None` if the sandbox is off.
    pub policy: Option<Policy>,
    /// The command line to execute. It is empty for a plugin, which this program loads itself.
    pub program: Vec<OsString>,
    /// The descriptors to keep besides the channel.
    pub inherited: Vec<i32>,
    /// Whether it is to outlive the thread that started it. The reaper alone then ends it.
    pub is_shared: bool,
}

/// The pipes from and to the harness.
pub struct Channel {
    pub input: File,
    pub output: File,
}

/// Confines this process, tells the harness which protection is in force, and executes the
/// program. It returns only in a plugin's worker, which has no other program to execute.
///
/// Under a debugger, standard input and output stay with the terminal, and `inherited` names
/// the channel's descriptors.
pub fn enter(inherited: Option<[i32; 2]>) -> io::Result<Channel> {
    platform::die_with_parent()?;
    let mut channel = match inherited {
        // SAFETY: the harness opened these two for this process, and nothing else here knows them.
        Some([input, output]) => unsafe {
            Channel { input: File::from_raw_fd(input), output: File::from_raw_fd(output) }
        },
        None => take_standard_streams()?,
    };

    // If the harness died before the parent-death signal was set, this fails and ends us.
    let mut body = Vec::new();
    frame::read(&mut channel.input, &mut body)?;
    let settings: Settings = serde_json::from_slice(&body)?;

    if inherited.is_none() {
        let channel = [channel.input.as_raw_fd(), channel.output.as_raw_fd()];
        platform::close_inherited(&[&settings.inherited[..], &channel].concat());
    }
    if settings.is_shared {
        platform::outlive_parent()?;
    }
    set_limit(Resource::Core, 0)?;
    set_limit(Resource::Fsize, settings.role.scratch_bytes())?;
    platform::raise_oom_score();
    let protection = match &settings.policy {
        Some(policy) => {
            if settings.role == Role::Bot {
                set_limit(Resource::Nofile, MOST_OPEN_FILES)?;
            }
            platform::confine(settings.role, policy)?
        }
        None => Protection::default(),
    };
    channel.output.write_all(&[protection.landlock, protection.seccomp.into()])?;

    let Some((program, arguments)) = settings.program.split_first() else {
        return Ok(channel);
    };
    let error = Command::new(program).args(arguments).stdin(channel.input).stdout(channel.output).exec();
    Err(io::Error::new(error.kind(), format!("cannot start {}: {error}", program.display())))
}

/// Moves the channel off standard input and output, so that what a plugin prints goes to its log.
fn take_standard_streams() -> io::Result<Channel> {
    let duplicate = |stream: &dyn AsFd| stream.as_fd().try_clone_to_owned().map(File::from);
    let channel = Channel { input: duplicate(&io::stdin())?, output: duplicate(&io::stdout())? };
    rustix::stdio::dup2_stdin(OwnedFd::from(File::open("/dev/null")?))?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok(channel)
}

/// Sets both the soft and the hard limit, unless the hard limit is already lower.
fn set_limit(resource: Resource, most: u64) -> io::Result<()> {
    let most = Some(getrlimit(resource).maximum.map_or(most, |maximum| maximum.min(most)));
    Ok(setrlimit(resource, Rlimit { current: most, maximum: most })?)
}
