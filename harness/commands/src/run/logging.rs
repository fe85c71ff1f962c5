//! Writes what happens to a bot into its log.

use umatobi_referee::{BotOutput, OutputKind};
use umatobi_results::{LogKind, Logs};
use umatobi_system::text::tail;

pub fn log(logs: &Logs, output: BotOutput) {
    let (kind, prefix, note) = match output.kind {
        OutputKind::Printed => return logs.add(output.bot, LogKind::Other, &output.heading(), output.text),
        OutputKind::Forfeit(note) => (LogKind::Forfeit, "FORFEIT in", note),
        OutputKind::Retry(note) => (LogKind::Other, "RETRIED in a fresh process, after failing in", note),
        OutputKind::Unscored(note) => (LogKind::Other, "FAILED, at no cost, in", note),
        OutputKind::Starved(note) => (LogKind::Other, "PLAYED AGAIN, on a busy machine:", note),
        OutputKind::Debugging(_) | OutputKind::Timed(_) => return,
    };
    let heading = format!("{prefix} {}", output.heading());
    logs.add(output.bot, kind, &heading, &format!("{note}\n{}", tail(output.text, 500)));
}
