//! Lets the tests run on a machine that has no Landlock.

use std::io::Write;

/// The commands that refuse other people's code there.
const REFUSING: [&str; 8] = ["run", "compare", "noise", "replay", "report", "merge", "grade", "gradescope"];

pub fn is_there() -> bool {
    const ASK_FOR_VERSION: u32 = 1;
    // SAFETY: with this flag and no rules, the call only returns a number.
    unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_FOR_VERSION) > 0 }
}

/// Splits a command as a shell would. The tests trust their own bots, and say so where they have to.
pub fn arguments(command: &str) -> Vec<String> {
    let mut words = shlex::split(command).unwrap();
    let name = words.iter().find(|word| *word != "class");
    if !is_there()
        && name.is_some_and(|name| REFUSING.contains(&&**name))
        && !command.contains("--no-sandbox")
    {
        words.push("--no-sandbox".into());
    }
    words
}

/// This goes past `eprintln!`, whose output is hidden for a test that passes.
pub fn say_that_it_cannot_run() {
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    let _ =
        std::io::stderr().write_all(format!("{test} CANNOT RUN: this machine has no Landlock\n").as_bytes());
}

/// Ends a test that needs the sandbox where there is none, and says so.
macro_rules! needs_landlock {
    () => {
        if !$crate::support::landlock::is_there() {
            return $crate::support::landlock::say_that_it_cannot_run();
        }
    };
}

pub(crate) use needs_landlock;
