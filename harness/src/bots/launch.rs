//! How each kind of bot is started.

use std::ffi::OsString;
use std::path::Path;

use super::{BuiltBot, Program, toolchain};
use crate::error::{Error, Result};
use crate::files;
use crate::system::{Host, Launch, Role};

const RUNNER: &str = "umatobi_runner.py";

/// The folder with `umatobi.h`, `umatobi.py` and the script that runs Python bots.
pub(super) fn support(host: &Host) -> Result<&Path> {
    let files = [
        ("umatobi.h", umatobi_sdk::source::C),
        ("umatobi.py", umatobi_sdk::source::PYTHON),
        (RUNNER, include_str!("umatobi_runner.py")),
    ];
    host.support(|folder| files.iter().try_for_each(|(name, text)| files::write(&folder.join(name), text)))
}

impl BuiltBot {
    /// With `debug`, the bot runs on the terminal: a plugin under gdb, and Python ready for pdb.
    pub fn launch(&self, host: &Host, debug: bool) -> Result<Launch> {
        let mut launch = Launch::new(Role::Bot, &self.folder);
        launch.debugger = debug.then(Vec::new);
        // Numerical libraries would start a thread per core, all on the bot's clock.
        let settings = [
            ("PYTHONHASHSEED", "0"),
            ("PYTHONUTF8", "1"),
            ("PYTHONDONTWRITEBYTECODE", "1"),
            ("OMP_NUM_THREADS", "1"),
        ];
        launch.environment.extend(settings.map(|(name, value)| (name, value.into())));
        match &self.program {
            Program::Builtin { .. } | Program::Plugin { .. } if debug => launch.debugger = Some(gdb(host)?),
            Program::Builtin { .. } | Program::Plugin { .. } => {}
            Program::Python { file } => {
                let (python, support) = (toolchain::python()?, support(host)?);
                launch.program =
                    vec![python.program.clone().into(), support.join(RUNNER).into(), file.into()];
                launch.program.extend(debug.then(|| "--debug".into()));
                launch.read = [&python.installation[..], &[support.to_owned()]].concat();
                launch.environment.push(("PYTHONUSERBASE", python.user_base.clone().into()));
            }
            Program::Command { words } => {
                launch.program = words.iter().map(OsString::from).collect();
                // Anything else is a file of the bot's own, named from its folder.
                if let Some(word) = words.first().filter(|word| word.starts_with('/') || !word.contains('/'))
                {
                    let (program, installation) = toolchain::installed(word)?;
                    (launch.program[0], launch.read) = (program.into(), installation);
                }
            }
        }
        Ok(launch)
    }
}

fn gdb(host: &Host) -> Result<Vec<OsString>> {
    let gdb = which::which("gdb")
        .map_err(|_| Error::machine("--debug needs gdb, which is not on PATH; install it"))?;
    let script = host.scratch().join("debug.gdb");
    files::write(&script, include_str!("debug.gdb"))?;
    let words = [
        "--quiet",
        "-iex",
        "set auto-load gdb-scripts off",
        "-iex",
        "set auto-load python-scripts off",
        "--command",
    ];
    Ok([gdb.into()]
        .into_iter()
        .chain(words.map(OsString::from))
        .chain([script.into(), "--args".into()])
        .collect())
}
