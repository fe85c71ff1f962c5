//! The first steps of every confined process. They are ours, and run before any of a bot's code.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, FromRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde::{Deserialize, Serialize};

use super::sandbox::Policy;
use super::{Protection, Role, platform};

pub const ARGUMENT: &str = "__worker";

const MOST_OPEN_FILES: u64 = 256;

/// Sent down the child's input, so that nothing shows in its arguments.
#[derive(Serialize, Deserialize)]
pub(super) struct Orders {
    pub role: Role,
    pub policy: Option<Policy>,
    /// The program to become. Empty for a plugin's worker, which is this program.
    pub program: Vec<OsString>,
}

/// The pipes from and to the harness.
pub struct Channel {
    pub input: File,
    pub output: File,
}

/// Confines this process and tells the harness what holds. It returns only in a plugin's worker.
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

    // If the harness died before the parent-death signal was set, this meets the end of input.
    let mut length = [0; 4];
    channel.input.read_exact(&mut length)?;
    let mut orders = vec![0; u32::from_le_bytes(length) as usize];
    channel.input.read_exact(&mut orders)?;
    let orders: Orders = serde_json::from_slice(&orders)?;

    lower(Resource::Core, 0)?;
    lower(Resource::Fsize, orders.role.scratch_bytes())?;
    platform::volunteer_for_oom();
    let protection = match &orders.policy {
        Some(policy) => {
            if orders.role == Role::Bot {
                lower(Resource::Nofile, MOST_OPEN_FILES)?;
            }
            platform::confine(orders.role, policy)?
        }
        None => Protection::default(),
    };
    channel.output.write_all(&[protection.landlock, protection.seccomp.into()])?;
    // The harness sends nothing more until this arrives, so no input is lost in a buffer.

    let Some((program, arguments)) = orders.program.split_first() else {
        return Ok(channel);
    };
    let error = Command::new(program).args(arguments).stdin(channel.input).stdout(channel.output).exec();
    Err(io::Error::new(error.kind(), format!("cannot start {}: {error}", program.display())))
}

/// Moves the channel out of the way, so that what a plugin prints goes to its log.
fn take_standard_streams() -> io::Result<Channel> {
    platform::close_inherited();
    let own = |stream: &dyn AsFd| stream.as_fd().try_clone_to_owned().map(File::from);
    let channel = Channel { input: own(&io::stdin())?, output: own(&io::stdout())? };
    rustix::stdio::dup2_stdin(OwnedFd::from(File::open("/dev/null")?))?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok(channel)
}

fn lower(resource: Resource, most: u64) -> io::Result<()> {
    let most = Some(getrlimit(resource).maximum.map_or(most, |maximum| maximum.min(most)));
    Ok(setrlimit(resource, Rlimit { current: most, maximum: most })?)
}
