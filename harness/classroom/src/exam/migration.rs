//! Moves a bot's games into the journal from a class folder of format 1 or 2, which had them in one file.

use serde::Deserialize;
use umatobi_commands::panel::Evaluation;
use umatobi_game::{GameSetup, Identity, Limits, Usage};
use umatobi_system::{BotError, Digest, Fault, Result};

use super::store::{Store, Trials, Verdict};
use crate::rubric::Rubric;

pub(super) const FOLDER: &str = "transcripts";

/// Such a file holds a checksum, and then this as JSON.
#[derive(Deserialize)]
struct Transcript {
    failure: Option<String>,
    output: String,
    labels: Vec<Result<Evaluation, String>>,
    #[serde(default)]
    could_start: bool,
}

/// The start of each file's key. `panel` has the names and hashes of the rubric's own opponents.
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

/// Gives the bot's trials, if it has such a file.
pub(super) fn adopt(store: &Store, conditions: &Digest, bot: &str) -> Result<Option<Trials>> {
    let bytes = std::fs::read(store.folder.join(FOLDER).join(conditions.clone().field(bot).hex()))
        .unwrap_or_default();
    let sound = bytes
        .split_first_chunk()
        .filter(|(checksum, json)| **checksum == crc32fast::hash(json).to_le_bytes());
    let Some(transcript) = sound.and_then(|(_, json)| serde_json::from_slice::<Transcript>(json).ok()) else {
        return Ok(None);
    };
    let failure =
        transcript.failure.map(|reason| BotError { fault: Fault::Build, reason, output: transcript.output });
    let mut trials = Trials { failure, ..Trials::default() };
    let fault = if transcript.could_start { Fault::Unsupported } else { Fault::Crash };
    for (label, evaluation) in transcript.labels.into_iter().enumerate() {
        for (opponent, games) in evaluation.iter().flat_map(|evaluation| &evaluation.games).enumerate() {
            store.writer.append(store.key(bot, 0, label, opponent), 0, games)?;
        }
        let first_retry = evaluation.as_ref().ok().and_then(|evaluation| evaluation.first_retry.clone());
        let admission =
            evaluation.map(|played| played.reproducible).map_err(|reason| BotError::new(fault, reason));
        trials.by_game.insert(
            store.trial_key(label).clone(),
            Verdict { admission, usage: Usage::default(), first_retry },
        );
    }
    store.save_trials(bot, &trials).map(|()| Some(trials))
}
