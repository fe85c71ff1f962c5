//! How each kind of bot is started.

use std::ffi::OsString;
use std::path::Path;

use umatobi_system::{Error, Host, Launch, Result, Role, files};

use crate::support::{START, compile_modules, support_folder};
use crate::{BuiltBot, Program, runtime, toolchain};

const RUNNER: &str = "umatobi_runner";
pub(crate) const RULES: &str = "umatobi_rules";

fn plain_launch(folder: &Path) -> Launch {
    let mut launch = Launch::new(Role::Bot, folder);
    let settings = [
        ("PYTHONHASHSEED", "0"),
        ("PYTHONUTF8", "1"),
        ("PYTHONDONTWRITEBYTECODE", "1"),
        // Numerical libraries would start a thread per core, all on the bot's clock.
        ("OMP_NUM_THREADS", "1"),
        // Libraries ask for the user's name, and the list of users cannot be read.
        ("USER", "bot"),
    ];
    launch.environment.extend(settings.map(|(name, value)| (name, value.into())));
    launch
}

/// Runs one of our own scripts in a bot's or a game's folder.
pub(crate) fn python_launch(folder: &Path, script: &str, host: &Host) -> Result<Launch> {
    let python = toolchain::python(host)?;
    let support = support_folder(host)?;
    let mut launch = plain_launch(folder);
    compile_modules(support, python)?;
    launch.args([&python.program, &support.join(START)]);
    launch.args([script]);
    launch.read = [&python.installation[..], &[support.to_owned()]].concat();
    launch.environment.extend(python.environment.clone());
    Ok(launch)
}

impl BuiltBot {
    /// With `debug`, the bot runs on the terminal: a plugin under gdb, and Python ready for pdb.
    pub fn launch(&self, host: &Host, memory_mb: u32, debug: bool) -> Result<Launch> {
        let mut launch = match self.program {
            Program::Python { .. } => python_launch(&self.folder, RUNNER, host)?,
            _ => plain_launch(&self.folder),
        };
        launch.debugger = debug.then(Vec::new);
        launch.start_in = launch.start_in.filter(|_| debug);
        match &self.program {
            Program::Builtin { .. } | Program::Plugin { .. } if debug => launch.debugger = Some(gdb(host)?),
            Program::Builtin { .. } | Program::Plugin { .. } => {}
            Program::Python { file } => {
                launch.args([file]);
                launch.args(debug.then_some("--debug"));
            }
            Program::Command { words } => {
                launch.args(words);
                // A relative path names one of the bot's own files. Any other program is installed.
                if let Some(word) = words.first().filter(|word| word.starts_with('/') || !word.contains('/'))
                {
                    let (program, installation) = toolchain::installed(word, host)?;
                    launch.program[0] = program.into();
                    launch.read = installation;
                    if toolchain::PYTHON_NAMES.contains(&word.as_str()) {
                        launch.environment.extend(toolchain::python(host)?.environment.clone());
                    }
                }
                runtime::fit(&mut launch, words, memory_mb);
            }
        }
        Ok(launch)
    }
}

fn gdb(host: &Host) -> Result<Vec<OsString>> {
    let gdb = umatobi_system::find_program("gdb")
        .ok_or_else(|| Error::machine("--debug needs gdb, which is not on PATH; install it"))?;
    let script = host.scratch().join("debug.gdb");
    files::write(&script, include_str!("debug.gdb"))?;
    let mut words = vec![gdb.into(), "--quiet".into(), "--command".into(), script.into()];
    words.extend(
        ["-iex", "set auto-load gdb-scripts off", "-iex", "set auto-load python-scripts off", "--args"]
            .map(OsString::from),
    );
    Ok(words)
}
