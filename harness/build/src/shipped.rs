//! Knows the agents and games that ship with this program by their contents. They may run where other
//! people's code may not.

use std::path::Path;

use umatobi_system::files::sorted_names;
use umatobi_system::{Result, Session};

use crate::Program;
use crate::stage::{Recipe, SourceCopy};

/// The contents of their files, and of the SDK and the solver that they use. `build.rs` lists them.
const SHIPPED: &[&[u8]] = include!(concat!(env!("OUT_DIR"), "/shipped.rs"));

impl SourceCopy {
    /// Holds the code to `Session::allow_code`, unless it is our own. `what` names it.
    pub fn require_sandbox(&self, what: &str, session: &Session) -> Result<()> {
        let is_ours = match self.recipe {
            Recipe::Ready(Program::Builtin { .. }) => true,
            Recipe::Ready(Program::Command { .. }) | Recipe::Rust { uses_registry: true } => false,
            _ => session.host.missing_sandbox()?.is_some() && is_shipped(&self.folder),
        };
        if is_ours { Ok(()) } else { session.allow_code(what) }
    }
}

/// Whether every file in a copy of ours is a shipped one.
pub fn is_shipped(path: &Path) -> bool {
    if let Ok(names) = sorted_names(path) {
        return names.iter().all(|name| is_shipped(&path.join(name)));
    }
    let Ok(bytes) = std::fs::read(path) else { return false };
    if path.ends_with("Cargo.toml") { builds_only_its_folder(&bytes) } else { SHIPPED.contains(&&bytes[..]) }
}

/// A copy's manifest is rewritten, so it cannot be compared. It is enough that it brings in no other code.
fn builds_only_its_folder(manifest: &[u8]) -> bool {
    let Ok(manifest) = toml::from_slice::<toml::Value>(manifest) else { return false };
    let has =
        |section: &str, key: &str| manifest.get(section).is_some_and(|section| section.get(key).is_some());
    !has("package", "build") && !has("lib", "path")
}
