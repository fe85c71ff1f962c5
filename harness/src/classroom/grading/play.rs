//! Every bot plays the same deals against the same panel, under the same name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::stored::Evaluations;
use crate::arena::Player;
use crate::classroom::intake::{Files, probe};
use crate::classroom::rubric::{PANEL, Rubric};
use crate::digest::Digest;
use crate::error::{Error, Result, catch_bot_error};
use crate::files;
use crate::runs::Session;
use crate::runs::panel::{Evaluation, Panel, evaluate};
use crate::runs::prepare::{BuildOptions, build, build_all, hold_trials};
use crate::text::quoted;
use crate::tournament::{BotSource, GameNumber, names};

/// Random streams are derived from names, so every bot has this one.
const NAME: &str = "student";

/// Collects bots, and plays those whose games are not stored yet.
pub struct Grader<'a> {
    rubric: &'a Rubric,
    session: &'a Session,
    /// The folder of stored games.
    store: &'a Path,
    /// The hash of all that the games depend on but the bot. The weights are not among it.
    conditions: Digest,
    /// The bots that have yet to play, by the file for their games.
    waiting: BTreeMap<PathBuf, BotSource>,
}

impl<'a> Grader<'a> {
    pub fn new(rubric: &'a Rubric, store: &'a Path, session: &'a Session) -> Result<Self> {
        files::make_folder(store)?;
        names::lookalike("the rubric's seed", rubric.games[0].seed.as_str())
            .inspect(|warning| session.console.warn(warning));
        // Stored games are found by this text, so limits without a bank must keep theirs.
        let limits = format!("{:?}", rubric.limits).replace(" bank_ms: 0,", "");
        let terms = format!("{} {limits} {}", rubric.rounds, session.host.sandbox());
        let mut conditions = Digest::new("umatobi exam").field(env!("CARGO_PKG_VERSION")).field(terms);
        for setup in &rubric.games {
            conditions =
                conditions.field(&setup.label).field(setup.spec.to_string()).field(setup.seed.as_str());
        }
        Ok(Grader { rubric, session, store, conditions, waiting: BTreeMap::new() })
    }

    /// Returns the file that will hold the bot's games. Bots that are the same share one.
    pub fn add(&mut self, bot: &Files) -> Result<PathBuf> {
        let file = self.store.join(self.conditions.clone().field(bot.hash()).hex());
        if !self.waiting.contains_key(&file) && Evaluations::load(&file).is_none() {
            self.waiting.insert(file.clone(), self.source(bot)?);
        }
        Ok(file)
    }

    /// Reads a file that [`add`](Self::add) returned, once the bots have played.
    pub fn load(file: &Path) -> Result<Evaluations> {
        Evaluations::load(file)
            .ok_or_else(|| Error::machine(format!("cannot read {}; grade again", file.display())))
    }

    fn source(&self, bot: &Files) -> Result<BotSource> {
        let folder = self.session.host.folder()?.keep();
        bot.write(&folder)?;
        Ok(BotSource::path(folder, ""))
    }

    /// Plays the waiting bots, and returns how many they were. Each one's games are stored as soon
    /// as it has finished, so that an interruption loses little.
    pub fn play(self) -> Result<usize> {
        let Grader { rubric, session, .. } = self;
        if self.waiting.is_empty() {
            return Ok(0);
        }
        self.check_crates()?;
        let built =
            build_all(&self.waiting.values().collect::<Vec<_>>(), BuildOptions::new(rubric.limits), session)?;
        let mut places = Vec::new();
        let mut candidates = Vec::new();
        for (file, bot) in self.waiting.keys().zip(built) {
            match bot {
                Ok(bot) => {
                    places.extend((0..rubric.games.len()).map(|label| (file, label)));
                    candidates.extend(rubric.games.iter().map(|setup| Player::new(NAME, bot.clone(), setup)));
                }
                Err(error) => Evaluations::failed(error).save(file)?,
            }
        }

        let trials = hold_trials(&candidates, None, session)?;
        let mut unsaved: BTreeMap<&PathBuf, Evaluations> = BTreeMap::new();
        let mut players = Vec::new();
        for (((file, label), candidate), trial) in places.into_iter().zip(candidates).zip(trials) {
            let admitted = trial.reproducible.map_err(|error| error.reason);
            unsaved.entry(file).or_default().labels.push(admitted.clone().map(|_| Evaluation::default()));
            players.extend(
                admitted.map(|reproducible| (file, label, candidate.after_trial(reproducible, trial.usage))),
            );
        }

        let panels = rubric
            .games
            .iter()
            .map(|setup| Panel::new(&PANEL, setup, session))
            .collect::<Result<Vec<_>>>()?;
        let bots: Vec<_> = players.iter().map(|(_, label, player)| (player, &panels[*label])).collect();
        evaluate(&bots, rubric.rounds, false, None, session, |place, evaluation| {
            let (file, label, _) = players[place];
            require_fair(&evaluation, &rubric.games[label].label)?;
            unsaved.entry(file).or_default().labels[label] = Ok(evaluation);
            let is_last = players.get(place + 1).is_none_or(|&(next, ..)| next != file);
            is_last.then(|| unsaved.remove(file)).flatten().map_or(Ok(()), |finished| finished.save(file))
        })?;
        // The bots that remain were left out of every game.
        unsaved.iter().try_for_each(|(file, evaluations)| evaluations.save(file))?;
        Ok(self.waiting.len())
    }

    /// A mistake in the teacher's list of crates must not be held against the students who rely on it.
    fn check_crates(&self) -> Result<()> {
        if self.rubric.crates.is_empty() {
            return Ok(());
        }
        let built = build(
            &self.source(&probe(&self.rubric.crates))?,
            BuildOptions::new(self.rubric.limits),
            self.session,
        );
        let wrong = |error| Error::input(format!("the rubric's [crates] are wrong: with them, {error}"));
        catch_bot_error(built)?.map(drop).map_err(wrong)
    }
}

/// A win that one of our own agents gave away by forfeit would be a grade by luck.
fn require_fair(evaluation: &Evaluation, label: &str) -> Result<()> {
    for (agent, records) in PANEL.iter().zip(&evaluation.games) {
        let mut games = (0..).map(GameNumber).zip(records.iter());
        if let Some((_, record)) = games.find(|(number, record)| record.is_forfeited_by(number.seat(1))) {
            return Err(Error::input(format!(
                "the panel's {} forfeits {}, as it {}; raise the rubric's [limits]",
                agent.name(),
                quoted(label),
                record.detail
            )));
        }
    }
    Ok(())
}
