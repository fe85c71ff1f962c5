//! The commands that are shown to play a game again.

use std::path::Path;

use umatobi_game::{GameId, GameSetup, Limits, Seed};
use umatobi_system::Session;
use umatobi_system::text::{argument, joined, printable, quoted, shell_word};

/// The command that plays a tournament's game again, from its results or its file.
pub fn replay_command(from: &Path, id: &GameId, sandbox: bool) -> String {
    format!(
        "umatobi replay {} {}{}",
        argument(&from.to_string_lossy()),
        word(&id.to_string()),
        sandbox_flag(sandbox)
    )
}

/// A game between two bots outside a tournament. Each list is by seat.
pub struct MatchCommand<'a> {
    pub setup: &'a GameSetup,
    /// The game as a command names it.
    pub spec: &'a str,
    pub id: &'a GameId,
    /// The bots as a command names them, and the names that `match` would give them.
    pub sources: [&'a str; 2],
    pub usual_names: [String; 2],
    /// What [`session_flags`] gives.
    pub flags: &'a str,
}

impl MatchCommand<'_> {
    pub fn text(&self) -> String {
        let GameSetup { game, seed, limits, .. } = self.setup;
        let GameId { label, round, names } = self.id;
        let [spec, first, second] = [self.spec, self.sources[0], self.sources[1]].map(argument);
        let mut text = format!("umatobi match {spec} {first} {second} {} --round {round}", seed_flag(seed));
        if label != game.name() {
            text += &format!(" --label {}", word(label));
        }
        if *names != self.usual_names {
            text += &format!(" --names {} {}", word(&names[0]), word(&names[1]));
        }
        text + &limit_flags(*limits) + self.flags
    }
}

/// The flag that repeats a seed, as a shell takes it.
pub fn seed_flag(seed: &Seed) -> String {
    let separator = if seed.as_str().starts_with('-') { '=' } else { ' ' };
    format!("--seed{separator}{}", word(seed.as_str()))
}

/// The same for a page. With chance or secrets, the seed would give away the games that are still to come.
pub(super) fn public_seed_flag(seed: &Seed, has_luck: bool) -> String {
    if has_luck { "--seed SEED".to_owned() } else { seed_flag(seed) }
}

/// The flags for the limits that differ from their defaults, each after a space.
pub fn limit_flags(limits: Limits) -> String {
    let usual = Limits::default();
    let flags = [
        ("move-ms", limits.move_ms, usual.move_ms),
        ("bank-ms", limits.bank_ms, usual.bank_ms),
        ("setup-ms", limits.setup_ms, usual.setup_ms),
        ("memory-mb", limits.memory_mb, usual.memory_mb),
    ];
    let changed = flags.iter().filter(|(_, given, usual)| given != usual);
    changed.map(|(flag, given, _)| format!(" --{flag} {given}")).collect()
}

/// The flags that give another command this one's sandbox and adapter, each after a space.
pub fn session_flags(session: &Session) -> String {
    let mut flags = sandbox_flag(session.host.sandbox()).to_owned();
    if let Some(adapter) = &session.course.adapter {
        let here = Path::new(".").canonicalize().unwrap_or_default();
        flags += &format!(
            " --adapter {}",
            argument(&adapter.strip_prefix(here).unwrap_or(adapter).to_string_lossy())
        );
    }
    if let Some(file) = &session.course.submission {
        flags += &format!(" --submission {}", argument(file));
    }
    flags
}

/// A bot may play differently in the sandbox, so games that had none are repeated without.
pub fn sandbox_flag(sandbox: bool) -> &'static str {
    if sandbox { "" } else { " --no-sandbox" }
}

/// The warning beside a command, if any of its bots are not reproducible.
pub fn irreproducible(id: &GameId, are_reproducible: [bool; 2]) -> Option<String> {
    let culprits = id.names.iter().zip(are_reproducible).filter(|(_, is_reproducible)| !is_reproducible);
    let names: Vec<String> = culprits.map(|(name, _)| quoted(name)).collect();
    let verb = if names.len() == 1 { "is" } else { "are" };
    (!names.is_empty()).then(|| {
        format!(
            "{} {verb} not reproducible, so playing this again may give another game",
            joined(&names, " and ")
        )
    })
}

pub fn word(text: &str) -> String {
    printable(&shell_word(text))
}
