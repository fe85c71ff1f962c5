//! The bots that a results folder keeps.

use umatobi_build::BuiltBot;
use umatobi_results::Results;
use umatobi_system::text::quoted;
use umatobi_system::{Error, Result, Session};

/// Copies out the bot that played under this name.
pub(super) fn restore_bot(results: &Results, name: &str, session: &Session) -> Result<BuiltBot> {
    let record = &results.manifest.bots[name];
    let bot = record.copy.as_ref().map(|copy| results.folder.restore(copy, &record.options, &session.host));
    let bot = bot.transpose()?.flatten().ok_or_else(|| {
        Error::input(format!(
            "the copy of {} under bots/ is missing or changed; replay one game with --with NAME=PATH or --from-log, or run the tournament again to restore it",
            quoted(name)
        ))
    })?;
    if !record.is_builtin() {
        session.allow_code("the folder's bots")?;
    }
    Ok(bot)
}
