//! Finds the games of a class folder of format 1 or 2, which had another key.

use std::path::Path;

use umatobi_game::{GameSetup, Identity, Limits};
use umatobi_system::Digest;

use crate::Rubric;

pub(super) fn conditions(
    rubric: &Rubric,
    setups: &[GameSetup],
    panel: &[[String; 2]],
    sandbox: bool,
) -> Digest {
    let Limits { move_ms, bank_ms, setup_ms, memory_mb, build_ms } = rubric.limits;
    let bank = if bank_ms == 0 { String::new() } else { format!(" bank_ms: {bank_ms},") };
    let limits = format!(
        "move_ms: {move_ms},{bank} setup_ms: {setup_ms}, memory_mb: {memory_mb}, build_ms: {build_ms}"
    );
    let terms = format!("{} Limits {{ {limits} }} {sandbox}", rubric.rounds);
    let mut digest = Digest::new("umatobi exam").field("0.1.0").field(terms);
    for setup in setups {
        let Identity { spec, code } = setup.game.identity();
        digest = code
            .iter()
            .fold(digest.field(&setup.label).field(spec).field(rubric.seed.as_str()), Digest::field);
    }
    panel.as_flattened().iter().chain(&rubric.packages).fold(digest, Digest::field)
}

/// Gives a file of games its present name. If that fails, the bot only plays again.
pub(super) fn adopt(earlier: &Path, file: &Path) {
    if !file.exists() {
        let _ = std::fs::rename(earlier, file);
    }
}
