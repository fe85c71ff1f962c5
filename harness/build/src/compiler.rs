//! Watches one run of a compiler, which may run a bot's code: `build.rs`, or a macro.

use std::io::Read;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use umatobi_system::files::{folder_size, free_space};
use umatobi_system::signals::{SIGKILL, signal_name};
use umatobi_system::text::grouped;
use umatobi_system::{BotError, Error, Exit, Host, Launch, Process, Result, Role};

const MOST_OUTPUT: usize = 1 << 20;
const MOST_MEMORY: u64 = 2 << 30;
const MOST_THREADS: u64 = 512;
const TICK: Duration = Duration::from_millis(20);

/// A compiler's command line, and what it is expected to make.
pub(crate) struct Compilation {
    pub launch: Launch,
    /// The path of the library, relative to the folder of `launch`.
    pub product: PathBuf,
    /// Everything besides the source that affects the library. It is part of the cache key.
    pub fingerprint: String,
}

/// Runs the compiler, and returns the path of the library.
pub(crate) fn run(compilation: &Compilation, host: &Host, allowance: Duration) -> Result<PathBuf> {
    let folder = &compilation.launch.folder;
    let (mut ended, mut output) = attempt(&compilation.launch, host, allowance)?;
    // When memory is short the kernel may kill a child of the compiler, which then exits as it does
    // for an error in the source. So a build counts as failed only when it has failed twice.
    if matches!(ended, Ok(Exit::Status(1..))) {
        (ended, output) = attempt(&compilation.launch, host, allowance)?;
    }
    let reason = match ended {
        // A link here could make us copy any file to where the bot may read it.
        Ok(Exit::Status(0)) => match folder.join(&compilation.product).canonicalize() {
            Ok(library) if library.starts_with(folder) => return Ok(library),
            _ => "its build made no library".to_owned(),
        },
        Ok(Exit::Signal(SIGKILL)) if host.sandbox() => {
            return Err(Error::machine("a build was killed from outside; if memory is short, lower --jobs"));
        }
        Ok(Exit::Signal(signal)) => format!("its build ended with {}", signal_name(signal)),
        Ok(Exit::Status(_)) => format!("it does not build: {}", first_error(&output)),
        Err(limit) => format!("its build was stopped at the limit of {limit}"),
    };
    if free_space(folder).is_some_and(|bytes| bytes < 32 << 20) {
        return Err(Error::machine(
            "the disk that holds TMPDIR is too full to build bots; make room and try again",
        ));
    }
    Err(Error::Bot(BotError { output, ..BotError::build(reason) }))
}

/// How a compiler ended, or else the limit at which it was stopped.
type Ended = Result<Exit, String>;

/// Runs the compiler once. Its messages come back without temporary paths.
fn attempt(launch: &Launch, host: &Host, allowance: Duration) -> Result<(Ended, String)> {
    let mut process = launch.start(host)?;
    let mut printed = Vec::new();
    let ended = watch(&mut process, launch, allowance, &mut printed);
    // These lines of the linker's mean nothing to a beginner, and name temporary files.
    let is_noise = |line: &&str| line.starts_with("collect2:") || line.contains(".o: in function");
    let printed = String::from_utf8_lossy(&printed);
    let mut output: String = printed.split_inclusive('\n').filter(|line| !is_noise(line)).collect();
    let support = launch.read.iter().map(PathBuf::as_path).filter(|path| path.starts_with(host.scratch()));
    for path in [&launch.folder, process.scratch()].into_iter().chain(support) {
        output = output.replace(&format!("{}/", path.display()), "").replace(&*path.to_string_lossy(), ".");
    }
    Ok((ended, output.replace("././", "")))
}

/// Collects what the compiler prints until it ends or passes a limit.
fn watch(process: &mut Process, launch: &Launch, allowance: Duration, printed: &mut Vec<u8>) -> Ended {
    // Time is counted by the tick, so that a suspended harness costs the build nothing.
    let mut spent = Duration::ZERO;
    let mut last_tick = Instant::now();
    let mut ticks = 0u32;
    loop {
        process.wait_for_output(TICK);
        let exit = process.exit();
        let before = printed.len();
        for pipe in [&mut process.log, &mut process.output] {
            let _ = pipe.take((MOST_OUTPUT + 1 - printed.len()) as u64).read_to_end(printed);
        }
        if printed.len() > MOST_OUTPUT {
            return Err("1 MiB of messages".to_owned());
        }
        if let Some(exit) = exit {
            return Ok(exit);
        }
        if last_tick.elapsed() < TICK {
            // A closed pipe makes `poll` return at once.
            std::thread::sleep(Duration::from_millis(u64::from(printed.len() == before)));
            continue;
        }
        spent += std::mem::replace(&mut last_tick, Instant::now()).elapsed().min(50 * TICK);
        if spent > allowance {
            return Err(format!("{} ms (build_ms)", grouped(allowance.as_millis() as u64)));
        }
        ticks += 1;
        if ticks.is_multiple_of(5) {
            check_size(process, launch)?;
        }
    }
}

fn check_size(process: &Process, launch: &Launch) -> Result<(), String> {
    let footprint = process.group_footprint();
    let room = Role::Build.scratch_bytes();
    if footprint.memory > MOST_MEMORY {
        Err("2 GiB of memory".to_owned())
    } else if footprint.threads > MOST_THREADS {
        Err(format!("{MOST_THREADS} processes and threads"))
    } else if folder_size(&launch.folder, room) + folder_size(process.scratch(), room) > room {
        Err("1 GiB of files".to_owned())
    } else {
        Ok(())
    }
}

/// The compiler's first error with its location, as one line. This only words the reason.
fn first_error(output: &str) -> String {
    let is_error = |line: &&str| {
        line.starts_with("error") || line.contains(" error: ") || line.contains("undefined reference")
    };
    let mut lines = output.lines().skip_while(|line| !is_error(line));
    let Some(error) = lines.next() else {
        // The rest of this line of the linker's names temporary files.
        let twice =
            output.split("multiple definition of ").nth(1).and_then(|rest| rest.split([';', '\n']).next());
        return twice.map_or("see the compiler's message".to_owned(), |name| {
            format!("{name} is defined in two files")
        });
    };
    match lines.next().and_then(|line| line.trim().strip_prefix("--> ")) {
        Some(location) => format!("{location}: {error}"),
        None => error.trim().to_owned(),
    }
}
