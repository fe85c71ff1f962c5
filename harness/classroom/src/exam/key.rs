//! The key under which a class folder stores a bot's games. It is a `Digest` of these fields, and then of
//! the bot's hash.
//!
//! | Fields | Hold |
//! | --- | --- |
//! | 1 | The seed |
//! | 1 | The rounds, the five limits, and 1 or 0 for the sandbox, each in 32 bits |
//! | 3 for each game | Its label, its spec, and the hash of its code or nothing |
//! | 1 | Nothing, which ends the games |
//! | 2 for each of the rubric's own panel | Its name, and its hash with its options |
//! | 1 | The packages, separated by spaces |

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
    let numbers = [rubric.rounds, move_ms, bank_ms, setup_ms, memory_mb, build_ms, sandbox.into()];
    let mut digest = Digest::new("umatobi class games").field(rubric.seed.as_str());
    digest = digest.field(numbers.map(u32::to_le_bytes).as_flattened());
    for setup in setups {
        let Identity { spec, code } = setup.game.identity();
        digest = digest.field(&setup.label).field(spec).field(code.unwrap_or_default());
    }
    panel.as_flattened().iter().fold(digest.field(""), Digest::field).field(rubric.packages.join(" "))
}
