//! Downloads a Rust bot's dependencies from crates.io. This needs the network, so cargo runs
//! outside the sandbox, but it runs none of the dependencies' code.

use std::path::Path;
use std::process::Output;

use umatobi_system::{BotError, Context, Error, Host, Result, files, run_unconfined};

use crate::toolchain;

/// The folder in a copied crate that holds the downloads.
pub const VENDOR: &str = ".vendor";

/// The manifest of a crate that resolves whenever the registry can be reached.
const KNOWN_GOOD: &str =
    "package.name = 'probe'\nlib.path = 'lib.rs'\ndependencies.cfg-if = '1'\n[workspace]";

pub fn download(copy: &Path, host: &Host) -> Result<()> {
    let vendor = copy.join(VENDOR);
    let vendor = ["vendor", "--respect-source-config", &vendor.to_string_lossy(), "--offline"];
    if cargo(copy, &vendor)?.status.success() {
        return Ok(());
    }
    let online = cargo(copy, &vendor[..3])?;
    if online.status.success() {
        return Ok(());
    }
    let output = String::from_utf8_lossy(&online.stderr).replace(&*copy.to_string_lossy(), ".");

    // The bot is at fault only if the registry answers, and its dependencies still do not resolve.
    let probe = host.folder()?;
    files::write(&probe.path().join("Cargo.toml"), KNOWN_GOOD)?;
    let resolves = |folder| cargo(folder, &["update", "--workspace"]).map(|ran| ran.status.success());
    if resolves(probe.path())? && !resolves(copy)? {
        let reason = "its dependencies cannot be resolved; check their names and versions";
        return Err(Error::Bot(BotError { output, ..BotError::build(reason) }));
    }
    Err(Error::machine(format!("cannot download a bot's crates; check the network\n{output}")))
}

fn cargo(folder: &Path, arguments: &[&str]) -> Result<Output> {
    let (cargo, rustc) = toolchain::rust()?;
    let manifest = folder.join("Cargo.toml");
    let more = ["--quiet", "--manifest-path", &manifest.to_string_lossy()];
    run_unconfined(&cargo.program, &[arguments, &more].concat(), &[("RUSTC", rustc)]).or_cannot("start cargo")
}
