//! The runnable copies that a results folder keeps, each under the hash of its files.

use std::path::{Path, PathBuf};

use umatobi_system::{Error, Host, Result, catch_bot_error, files};

use crate::Program;
use crate::copy::{copy_name, copy_tree, is_litter};

/// Keeps a copy of a built folder among the `copies`, and returns its name there.
pub fn store_copy(folder: &Path, program: &Program, copies: &Path) -> Result<String> {
    let name = copy_name(folder)?;
    let stored = copies.join(&name);
    // A copy that was cut short has another hash.
    if stored.is_symlink() || !copy_name(&stored).is_ok_and(|found| found == name) {
        let _ = std::fs::remove_dir_all(&stored);
        catch_bot_error(copy_built(folder, &stored, program))?
            .map_err(|unfit| Error::machine(unfit.reason))?;
    }
    Ok(name)
}

/// Copies one of the `copies` out to scratch space, unless it is gone or has been changed.
pub fn restore_copy(copies: &Path, name: &str, program: &Program, host: &Host) -> Result<Option<PathBuf>> {
    let (stored, folder) = (copies.join(name), host.folder()?.keep());
    if stored.is_symlink() || catch_bot_error(copy_built(&stored, &folder, program))?.is_err() {
        return Ok(None);
    }
    if let Program::Command { words } = program
        && files::is_inward(Path::new(&words[0]))
    {
        // Some ways of sending a folder forget which files may be run.
        let _ = files::give_to_owner(&folder.join(&words[0]));
    }
    Ok((copy_name(&folder)? == name).then_some(folder))
}

/// Copies a built bot into or out of a results folder. Only litter that the folder has gained is
/// left out. A hidden file is the bot's own if `program` names it, as no other is ever copied.
fn copy_built(from: &Path, to: &Path, program: &Program) -> Result<()> {
    let named = match program {
        Program::Builtin { .. } => &[],
        Program::Plugin { file } | Program::Python { file } => std::slice::from_ref(file),
        Program::Command { words } => &words[..],
    };
    let is_named = |inner: &Path| named.iter().any(|word| from.join(word).starts_with(from.join(inner)));
    copy_tree(from, to, &|_, inner| is_litter(inner) && !is_named(inner), &|_| false)
}
