//! Keeps the bots that are to be graded, and works out from the stored games which more each of them needs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use umatobi_agents::Builtin;
use umatobi_build::{BotSource, Language};
use umatobi_commands::panel::Evaluation;
use umatobi_commands::prepare::{copy_all, hash_of};
use umatobi_game::{GameId, GameRef, GameSetup, Records, Terms};
use umatobi_results::analysis::score::PairScore;
use umatobi_results::report::commands::{MatchCommand, session_flags};
use umatobi_system::parallel::lock;
use umatobi_system::text::quoted;
use umatobi_system::{BotError, Digest, Error, Fault, Result, Session, bail, names};

use super::sample::Sample;
use super::store::{Store, Trials};
use super::{Evaluations, FIRST_MOVE, NAME, Obstacle, Points, Scale, migration, rounds};
use crate::intake::Files;
use crate::rubric::{Anchor, Measure, PanelForfeits, Rubric};

/// Every bot plays the same deals against the same panel, under the same name.
pub struct Grader<'a> {
    pub(super) rubric: &'a Rubric,
    pub setups: Vec<GameSetup>,
    pub session: &'a Session,
    pub pause: Option<&'a Pause>,
    pub(super) store: Store,
    /// The start of the key under which earlier releases stored a bot's games.
    earlier_conditions: Option<Digest>,
    /// The bots by their hashes, so that bots which are the same play once.
    pub(super) bots: BTreeMap<String, Candidate>,
    /// The names and hashes of the bots at the bottom of the scale, and at its top.
    anchors: [Vec<(String, String)>; 2],
    scales: Mutex<BTreeMap<u32, Arc<Scale<'a>>>>,
}

/// Makes a grader give up once a game ends after this moment. Another can go on from the stored games.
pub struct Pause {
    pub at: Instant,
    pub has_come: AtomicBool,
}

pub(super) struct Candidate {
    pub code: Code,
    pub trials: Trials,
    /// The rounds after which its grade is looked at next, or was found to be final.
    pub rounds: u32,
    pub is_final: bool,
}

pub(super) enum Code {
    /// A student's file, folder or archive. It is read again only if it has to play.
    Submission(PathBuf),
    Teachers(BotSource),
}

/// A bot's games, and what they earn.
pub struct Exam<'a> {
    pub evaluations: Evaluations,
    pub scale: Arc<Scale<'a>>,
    pub earned: Points,
    pub obstacle: Option<Obstacle>,
}

impl<'a> Grader<'a> {
    /// Loads the games, and plays the bots of the scale. So a fault in the rubric shows before any student plays.
    pub fn new(rubric: &'a Rubric, folder: &Path, session: &'a Session) -> Result<Self> {
        if let Some(file) = &rubric.file {
            session.host.keep_secret(file)?;
        }
        if let Some(warning) = names::lookalike("the rubric's seed", rubric.seed.as_str()) {
            session.console.warn(&warning);
        }
        if rubric.course.python.is_some() {
            umatobi_build::python(&session.host)?;
        }
        Grader::in_games(rubric, load_games(rubric, session)?, folder, session)?.with_scale()
    }

    /// A grader for games that are loaded already, which has played nothing yet.
    pub fn in_games(
        rubric: &'a Rubric,
        setups: Vec<GameSetup>,
        folder: &Path,
        session: &'a Session,
    ) -> Result<Self> {
        let mut panel = Vec::new();
        for opponent in &rubric.panel {
            panel.push([opponent.name.clone(), identify(&opponent.value, rubric, session)?]);
        }
        let sandbox = session.host.sandbox();
        let own_panel = if rubric.has_own_panel { &panel[..] } else { &[] };
        Ok(Grader {
            earlier_conditions: (rubric.course == Default::default())
                .then(|| migration::conditions(rubric, &setups, own_panel, sandbox)),
            store: Store::open(folder, rubric, &setups, panel, sandbox)?,
            rubric,
            setups,
            session,
            pause: None,
            bots: BTreeMap::new(),
            anchors: Default::default(),
            scales: Mutex::default(),
        })
    }

    pub fn with_scale(mut self) -> Result<Self> {
        let rubric = self.rubric;
        self.anchors = [self.add_anchors(&rubric.scale[0])?, self.add_anchors(&rubric.scale[1])?];
        if rubric.has_perfect_top(&self.setups) {
            let perfect = Anchor::Bot {
                name: Builtin::DpOptimal.name().into(),
                source: BotSource::builtin(Builtin::DpOptimal),
            };
            self.anchors[1] = self.add_anchors(&[perfect])?;
        }
        self.play_anchors()?;
        Ok(self)
    }

    /// Returns the bot's hash. With `again`, it plays even if its games are stored.
    pub fn add(&mut self, bot: &Files, path: &Path, again: bool) -> Result<String> {
        let hash = bot.hash();
        // What it lacked to load may have been installed since.
        self.enter(&hash, Code::Submission(path.to_owned()), again, |error| error.fault == Fault::Crash)?;
        Ok(hash)
    }

    fn enter(
        &mut self,
        hash: &str,
        code: Code,
        again: bool,
        is_retried: fn(&BotError) -> bool,
    ) -> Result<()> {
        if self.bots.contains_key(hash) {
            return Ok(());
        }
        let mut trials = self.store.trials(hash);
        if let (None, Some(conditions)) = (&trials, &self.earlier_conditions) {
            trials = migration::adopt(&self.store, conditions, hash)?;
        }
        let mut trials = trials.unwrap_or_default();
        if again {
            trials = Trials { attempt: trials.attempt + 1, ..Trials::default() };
        }
        trials.failure.take_if(|error| is_retried(error));
        trials.by_game.retain(|_, verdict| !verdict.admission.as_ref().is_err_and(is_retried));
        let is_final = matches!(code, Code::Teachers(_));
        self.bots.insert(
            hash.to_owned(),
            Candidate { code, trials, rounds: rounds::first(self.rubric), is_final },
        );
        Ok(())
    }

    fn add_anchors(&mut self, anchors: &[Anchor]) -> Result<Vec<(String, String)>> {
        let mut added = Vec::new();
        for anchor in anchors {
            let (name, source) = match anchor {
                Anchor::Score(_) => continue,
                Anchor::Bot { name, source } => (name.as_str(), source.clone()),
                Anchor::FirstMove => ("first-move", self.write(&Files::single("bot.py", FIRST_MOVE))?),
                Anchor::Starter => {
                    let starter =
                        self.setups.iter().map(|setup| setup.game.starter()).max().unwrap_or_default();
                    let (path, code) = starter.code(Language::Python);
                    ("starter", self.write(&Files::single(path, code))?)
                }
            };
            let hash = identify(&source, self.rubric, self.session)?;
            self.enter(&hash, Code::Teachers(source), false, |_| true)?;
            added.push((name.to_owned(), hash));
        }
        Ok(added)
    }

    /// The ends of a sound scale may be the wrong way round after a few rounds, so only all rounds can refute it.
    fn play_anchors(&mut self) -> Result<()> {
        let mut rounds = rounds::first(self.rubric);
        loop {
            self.extend_anchors(rounds);
            self.play()?;
            let Err(error) = self.scale(rounds)?.check() else { return Ok(()) };
            rounds = rounds::next(self.rubric, rounds, f64::INFINITY).ok_or(error)?;
        }
    }

    pub(super) fn extend_anchors(&mut self, rounds: u32) {
        for (_, hash) in self.anchors.iter().flatten() {
            let anchor = self.bots.get_mut(hash).expect("it has been entered");
            anchor.rounds = anchor.rounds.max(rounds);
        }
    }

    /// Puts a bot's files in scratch space.
    pub(super) fn write(&self, bot: &Files) -> Result<BotSource> {
        let folder = self.session.host.folder()?.keep();
        bot.write(&folder)?;
        Ok(BotSource::path(folder, ""))
    }

    /// A hash of all that decides what a bot earns. Only grades with the same one can stand together.
    pub fn terms(&self) -> String {
        let anchors =
            self.anchors.iter().flat_map(|end| end.iter().map(|(_, hash)| hash.as_str()).chain([""]));
        self.rubric.add_numbers(anchors.fold(self.store.digest(), Digest::field)).hex()
    }

    /// The number of games that a bot has against one opponent after so many rounds. With `precision`, two that
    /// have only repeated themselves at first play no more.
    pub(super) fn game_count(&self, bot: &str, label: usize, opponent: usize, rounds: u32) -> Result<u32> {
        let (first, varies) = (2 * rounds::first(self.rubric), self.setups[label].game.varies());
        let repeats = 2 * rounds > first
            && !varies
            && PairScore::of(&self.games(bot, label, opponent, first)?, varies).repeats();
        Ok(if repeats { first } else { 2 * rounds })
    }

    fn games(&self, bot: &str, label: usize, opponent: usize, count: u32) -> Result<Records> {
        self.store
            .journal
            .records(self.store.key(bot, self.bots[bot].trials.attempt, label, opponent), 0..count)
    }

    /// The bot must have played these rounds.
    fn evaluations(&self, bot: &str, rounds: u32) -> Result<Evaluations> {
        let trials = &self.bots[bot].trials;
        if let Some(error) = &trials.failure {
            return Ok(Evaluations::failed(error.clone()));
        }
        let mut labels = Vec::new();
        for label in 0..self.setups.len() {
            let verdict = &trials.by_game[self.store.trial_key(label)];
            let games =
                |opponent| self.games(bot, label, opponent, self.game_count(bot, label, opponent, rounds)?);
            let games = (0..self.rubric.panel.len()).map(games).collect::<Result<_>>()?;
            let first_retry = verdict.first_retry.clone();
            labels.push(verdict.admission.clone().map(|reproducible| Evaluation {
                reproducible,
                games,
                first_retry,
            }));
        }
        Ok(Evaluations { failure: None, labels })
    }

    /// The scale as its bots stand after these rounds, which are the very deals that a student's bot is judged on.
    fn scale(&self, rounds: u32) -> Result<Arc<Scale<'a>>> {
        let mut scales = lock(&self.scales);
        if let Some(scale) = scales.get(&rounds) {
            return Ok(Arc::clone(scale));
        }
        let samples = |(name, hash): &(String, String)| {
            let evaluations = self.evaluations(hash, rounds)?;
            // Perfect play that nobody asked for stands only where the game is solved.
            let is_unasked =
                self.rubric.scale[1].is_empty() && self.anchors[1].iter().any(|(_, top)| top == hash);
            if let Some(reason) = evaluations.first_problem().filter(|_| !is_unasked) {
                bail!("{} in the rubric's [scale] cannot play: {reason}", quoted(name));
            }
            match evaluations.obstacle(self.rubric) {
                Some(Obstacle { reason, is_adapters: true, .. }) => {
                    bail!("with {} of the rubric's [scale], {reason}", quoted(name))
                }
                Some(Obstacle { reason, .. }) => self.session.console.warn(&format!(
                    "against {} of the rubric's [scale], {reason}; such games are left out of the scale",
                    quoted(name)
                )),
                None => {}
            }
            Ok(self.samples(&evaluations, rounds))
        };
        let [bottom, top] =
            self.anchors.each_ref().map(|end| end.iter().map(samples).collect::<Result<Vec<_>, Error>>());
        let scale = Arc::new(Scale::new(self.rubric, self.setups.clone(), rounds, &[bottom?, top?]));
        Ok(Arc::clone(scales.entry(rounds).or_insert(scale)))
    }

    fn samples(&self, evaluations: &Evaluations, rounds: u32) -> Vec<Sample> {
        Sample::all(evaluations, &self.setups, rounds, self.rubric.panel_forfeits == Some(PanelForfeits::Win))
    }

    /// What a bot has earned, once [`play`](Self::play) is done.
    pub fn exam(&self, bot: &str) -> Result<Exam<'a>> {
        let rounds = self.bots[bot].rounds;
        self.judge(self.evaluations(bot, rounds)?, rounds)
    }

    /// The same for a submission that has no bot to play.
    pub fn exam_without_bot(&self, error: BotError) -> Result<Exam<'a>> {
        self.judge(Evaluations::failed(error), rounds::first(self.rubric))
    }

    fn judge(&self, evaluations: Evaluations, rounds: u32) -> Result<Exam<'a>> {
        let scale = self.scale(rounds)?;
        let earned = Points::new(&scale, self.samples(&evaluations, rounds), &evaluations);
        Ok(Exam { obstacle: evaluations.obstacle(self.rubric), evaluations, scale, earned })
    }

    /// The name that a bot's streams are derived from, unless it is the one that all share.
    pub(super) fn alias(&self, hash: &str, setup: &GameSetup) -> Option<String> {
        setup.game.versioned(NAME, hash).filter(|_| self.rubric.has_own_seed)
    }

    /// The command that plays one of a bot's games again. It holds the rubric's seed.
    pub fn command(&self, bot: &Path, hash: &str, GameRef { label, pair, number }: GameRef) -> String {
        let (setup, opponent) = (&self.setups[label], &self.rubric.panel[pair[1] - 1]);
        let source = match opponent.value.agent() {
            Some(agent) => agent.to_string(),
            None => format!("{}:{}", opponent.value.origin.to_text(), opponent.value.options),
        };
        let spec = self.rubric.games[label].value.to_text(|path| path.display().to_string());
        let bot = bot.to_string_lossy();
        let command = MatchCommand {
            setup,
            spec: &spec,
            id: &GameId {
                label: setup.label.clone(),
                round: number.round(),
                names: names::distinct(
                    number.seated([&self.alias(hash, setup).unwrap_or(NAME.into()), &opponent.name]),
                ),
            },
            sources: number.seated([&bot, source.trim_end_matches(':')]),
            usual_names: Default::default(),
            flags: &session_flags(self.session),
        };
        command.text()
    }
}

pub fn load_games(rubric: &Rubric, session: &Session) -> Result<Vec<GameSetup>> {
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
