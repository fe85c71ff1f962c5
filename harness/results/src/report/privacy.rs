//! An anonymous tournament's tables and pages quote no bot. A panic, a compiler's message or a
//! helper file's name may say whose the bot is, in forms that no search for names would find.

use umatobi_game::Record;

/// A forfeit's detail, or the reason that a bot is left out, as it may be published.
pub fn published(text: &str, anonymous: bool) -> &str {
    if anonymous && !text.is_empty() {
        "the reason is withheld, as this tournament is anonymous"
    } else {
        text
    }
}

#[inline]
pub fn published_record(record: Record, anonymous: bool) -> Record {
    Record { detail: published(record.detail, anonymous), ..record }
}
