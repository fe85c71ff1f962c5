//! Every bot plays the same deals against the same panel, under the same name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use umatobi_build::{BotSource, Language};
use umatobi_commands::panel::{Evaluation, Panel, evaluate};
use umatobi_commands::prepare::{BuildOptions, build, build_all, copy_all, hash_of, hold_trials};
use umatobi_game::{GameNumber, GameSetup, Terms};
use umatobi_referee::Entrant;
use umatobi_system::text::quoted;
use umatobi_system::{Digest, Error, Fault, Host, Result, Session, bail, catch_bot_error, files, names};

use super::sample::Sample;
use super::scale::Scale;
use super::stored::Evaluations;
use super::{key, migration};
use crate::intake::{Files, probe};
use crate::rubric::{Anchor, Measure, Rubric};

/// Random streams are derived from names, so every bot has this one.
const NAME: &str = "student";
const FIRST_MOVE: &str = "def choose(turn): return turn['legal'][0]\n";

/// Collects bots, and plays those whose games are not stored yet.
pub struct Grader<'a> {
    rubric: &'a Rubric,
    setups: Vec<GameSetup>,
    session: &'a Session,
    /// The folder of stored games.
    store: &'a Path,
    /// The hash of all that the games depend on but the bot. The weights are not among it.
    conditions: Digest,
    /// What earlier releases had in its place.
    earlier_conditions: Digest,
    /// The bots that have yet to play, by the file for their games.
    waiting: BTreeMap<PathBuf, BotSource>,
}

impl<'a> Grader<'a> {
    /// Loads the games, and plays the bots of the scale. So a fault in the rubric shows before any student plays.
    pub fn new(rubric: &'a Rubric, store: &'a Path, session: &'a Session) -> Result<(Self, Scale<'a>)> {
        files::make_folder(store)?;
        if let Some(file) = &rubric.file {
            session.host.keep_secret(file)?;
        }
        names::lookalike("the rubric's seed", rubric.seed.as_str())
            .inspect(|warning| session.console.warn(warning));
        let setups = load_games(rubric, session)?;
        let own_panel = rubric.panel.iter().filter(|_| rubric.has_own_panel);
        let panel = own_panel
            .map(|opponent| Ok([opponent.name.clone(), identify(&opponent.value, rubric, session)?]));
        let (panel, sandbox) = (panel.collect::<Result<Vec<_>>>()?, session.host.sandbox());
        let conditions = key::conditions(rubric, &setups, &panel, sandbox);
        let earlier_conditions = migration::conditions(rubric, &setups, &panel, sandbox);
        let mut grader = Grader {
            rubric,
            setups,
            session,
            store,
            conditions,
            earlier_conditions,
            waiting: BTreeMap::new(),
        };
        let ends = [grader.play_anchors(&rubric.scale[0])?, grader.play_anchors(&rubric.scale[1])?];
        let scale = Scale::new(rubric, grader.setups.clone(), ends)?;
        Ok((grader, scale))
    }

    /// Returns the file that will hold the bot's games. Bots that are the same share one. With `again`, the
    /// bot plays even if its games are stored.
    pub fn add(&mut self, bot: &Files, again: bool) -> Result<PathBuf> {
        let file = self.file(&bot.hash());
        if !self.waiting.contains_key(&file) && (again || !Evaluations::are_final(&file)) {
            self.waiting.insert(file.clone(), self.source(bot)?);
        }
        Ok(file)
    }

    pub fn host(&self) -> &Host {
        &self.session.host
    }

    /// Reads a file that [`add`](Self::add) returned, once the bots have played.
    pub fn load(file: &Path) -> Result<Evaluations> {
        Evaluations::load(file)
            .ok_or_else(|| Error::machine(format!("cannot read {}; grade again", file.display())))
    }

    /// A hash of all that decides what a bot earns. Only grades with the same one can stand together.
    pub fn terms(&self, scale: &Scale) -> String {
        scale.add_to(self.conditions.clone()).hex()
    }

    fn file(&self, bot_hash: &str) -> PathBuf {
        let [file, earlier] = [&self.conditions, &self.earlier_conditions]
            .map(|conditions| self.store.join(conditions.clone().field(bot_hash).hex()));
        migration::adopt(&earlier, &file);
        file
    }

    fn source(&self, bot: &Files) -> Result<BotSource> {
        let folder = self.session.host.folder()?.keep();
        bot.write(&folder)?;
        Ok(BotSource::path(folder, ""))
    }

    fn build_options(&self) -> BuildOptions<'a> {
        BuildOptions { secret: self.rubric.file.as_deref(), ..BuildOptions::new(self.rubric.limits) }
    }

    /// Gives the samples of the bots at one end of the scale.
    fn play_anchors(&mut self, anchors: &[Anchor]) -> Result<Vec<Vec<Sample>>> {
        let mut bots = Vec::new();
        for anchor in anchors {
            let (name, source) = match anchor {
                Anchor::Score(_) => continue,
                Anchor::Bot { name, source } => (name.as_str(), source.clone()),
                Anchor::FirstMove => ("first-move", self.source(&Files::single("bot.py", FIRST_MOVE))?),
                Anchor::Starter => {
                    let (path, code) = self
                        .setups
                        .iter()
                        .map(|setup| setup.game.starter())
                        .max()
                        .unwrap_or_default()
                        .code(Language::Python);
                    ("starter", self.source(&Files::single(path, code))?)
                }
            };
            let file = self.file(&identify(&source, self.rubric, self.session)?);
            if Evaluations::load(&file).is_none_or(|stored| stored.first_problem().is_some()) {
                self.waiting.insert(file.clone(), source);
            }
            bots.push((name, file));
        }
        self.play()?;
        let samples = |(name, file): (&str, PathBuf)| {
            let evaluations = Grader::load(&file)?;
            match evaluations.first_problem() {
                Some(reason) => Err(Error::input(format!(
                    "{} in the rubric's [scale] cannot play: {reason}",
                    quoted(name)
                ))),
                None => Ok(Sample::all(&evaluations, self.rubric, &self.setups)),
            }
        };
        bots.into_iter().map(samples).collect()
    }

    /// Plays the waiting bots, and returns how many they were. Each one's games are stored as soon
    /// as it has finished, so that an interruption loses little.
    pub fn play(&mut self) -> Result<usize> {
        let waiting = std::mem::take(&mut self.waiting);
        let Grader { rubric, setups, session, .. } = &*self;
        if waiting.is_empty() {
            return Ok(0);
        }
        self.check_crates()?;
        self.check_packages()?;
        let opponents =
            || rubric.panel.iter().map(|opponent| (opponent.name.as_str(), opponent.value.clone()));
        let panels =
            setups.iter().map(|setup| Panel::new(opponents(), setup, session)).collect::<Result<Vec<_>>>()?;

        let built = build_all(&waiting.values().collect::<Vec<_>>(), self.build_options(), session)?;
        let mut indices = Vec::new();
        let mut candidates = Vec::new();
        for (file, bot) in waiting.keys().zip(built) {
            match bot {
                Ok(bot) => {
                    indices.extend((0..setups.len()).map(|label| (file, label)));
                    candidates.extend(setups.iter().map(|setup| Entrant::new(NAME, bot.clone(), setup)));
                }
                Err(error) => Evaluations::failed(error).save(file)?,
            }
        }

        let trials = hold_trials(&candidates, None, session)?;
        let mut unsaved: BTreeMap<&PathBuf, Evaluations> = BTreeMap::new();
        let mut entrants = Vec::new();
        for (((file, label), candidate), trial) in indices.into_iter().zip(candidates).zip(trials) {
            let evaluations = unsaved.entry(file).or_insert_with(Evaluations::started);
            evaluations.could_start &= !trial.admission().is_err_and(|error| error.fault == Fault::Crash);
            let admitted = trial.admission().map_err(|error| error.reason);
            evaluations.labels.push(admitted.clone().map(|_| Evaluation::default()));
            entrants.extend(
                admitted.map(|reproducible| (file, label, candidate.after_trial(reproducible, trial.usage))),
            );
        }

        let bots: Vec<_> = entrants.iter().map(|(_, label, entrant)| (entrant, &panels[*label])).collect();
        evaluate(&bots, rubric.rounds, false, None, session, |index, evaluation| {
            let (file, label, _) = entrants[index];
            require_fair(&evaluation, rubric, &setups[label].label)?;
            unsaved.entry(file).or_default().labels[label] = Ok(evaluation);
            let is_last = entrants.get(index + 1).is_none_or(|&(next, ..)| next != file);
            is_last.then(|| unsaved.remove(file)).flatten().map_or(Ok(()), |finished| finished.save(file))
        })?;
        // The bots that remain were left out of every game.
        for (file, evaluations) in &unsaved {
            evaluations.save(file)?;
        }
        Ok(waiting.len())
    }

    /// A mistake in the teacher's list of crates must not be held against the students who rely on it.
    fn check_crates(&self) -> Result<()> {
        if self.rubric.crates.is_empty() {
            return Ok(());
        }
        let built = build(&self.source(&probe(&self.rubric.crates))?, self.build_options(), self.session);
        let wrong = |error| Error::input(format!("the rubric's [crates] are wrong: with them, {error}"));
        catch_bot_error(built)?.map(drop).map_err(wrong)
    }

    /// Nor must a package that is missing here, or that does not load within the limits.
    fn check_packages(&self) -> Result<()> {
        for package in &self.rubric.packages {
            let code = format!("import {package}\n{FIRST_MOVE}");
            let bot =
                build(&self.source(&Files::single("bot.py", &code))?, self.build_options(), self.session)?;
            let trial =
                hold_trials(&[Entrant::new(NAME, bot, &self.setups[0])], None, self.session)?.remove(0);
            trial.reproducible.map_err(|error| {
                Error::machine(format!(
                    "the rubric's package {} does not load here, as {}; install it for the python3 on PATH, or raise the rubric's [limits]",
                    quoted(package),
                    error.reason
                ))
            })?;
        }
        Ok(())
    }
}

fn load_games(rubric: &Rubric, session: &Session) -> Result<Vec<GameSetup>> {
    let mut setups = Vec::new();
    for game in &rubric.games {
        let terms = Terms::new(&rubric.seed, rubric.limits, 1..=rubric.rounds);
        let terms = Terms { label: Some(&game.name), secret: rubric.file.as_deref(), ..terms };
        setups.push(GameSetup::load(&game.value, terms, session)?);
    }
    let wants_accuracy = rubric.parts.iter().any(|&(measure, _)| measure == Measure::Accuracy);
    if wants_accuracy && !setups.iter().any(|setup| setup.game.is_solved()) {
        bail!(
            "the rubric gives a weight to `accuracy`, but none of its games is small enough to solve; remove that line"
        );
    }
    Ok(setups)
}

/// A text that changes when one of the teacher's bots does.
fn identify(bot: &BotSource, rubric: &Rubric, session: &Session) -> Result<String> {
    Ok(format!("{} {}", hash_of(&copy_all(&[bot], rubric.file.as_deref(), session)?[0]), bot.options))
}

/// A win that one of the panel gave away by forfeit would be a grade by luck.
fn require_fair(evaluation: &Evaluation, rubric: &Rubric, label: &str) -> Result<()> {
    for (opponent, records) in rubric.panel.iter().zip(&evaluation.games) {
        let mut games = (0..).map(GameNumber).zip(records.iter());
        if let Some((_, record)) = games.find(|(number, record)| record.is_forfeited_by(number.seat(1))) {
            bail!(
                "the panel's {} forfeits {}, as it {}; mend it, or raise the rubric's [limits]",
                quoted(&opponent.name),
                quoted(label),
                record.detail
            );
        }
    }
    Ok(())
}
