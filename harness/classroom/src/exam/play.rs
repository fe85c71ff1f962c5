//! Plays the games that the bots to be graded lack, in waves: after each, some grades are final.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::{ControlFlow, Range};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use umatobi_build::BotSource;
use umatobi_commands::panel::Panel;
use umatobi_commands::prepare::{BuildOptions, build, build_all, hold_trials};
use umatobi_commands::run::say_most;
use umatobi_game::GameSetup;
use umatobi_referee::scheduler::{self, Pairing};
use umatobi_referee::{Entrant, Pool, hold_trial};
use umatobi_results::Key;
use umatobi_system::text::quoted;
use umatobi_system::{Error, Result, bail, catch_bot_error, parallel};

use super::grader::Code;
use super::store::Verdict;
use super::{FIRST_MOVE, Grader, NAME, rounds};
use crate::intake::{Files, Submission, probe};

/// Games of one bot that the journal lacks.
struct Gap {
    label: usize,
    opponent: usize,
    games: Range<u32>,
}

/// For each bot that has been built, its entrant under each label where it plays.
type Entrants<'s> = BTreeMap<String, Vec<Option<Entrant<'s>>>>;

impl<'a> Grader<'a> {
    /// Plays until every grade is final, and returns how many students' bots had to play.
    pub fn play(&mut self) -> Result<usize> {
        let setups = self.setups.clone();
        let mut panels = Vec::new();
        let mut entrants = Entrants::new();
        loop {
            self.store.refresh()?;
            let mut waiting = BTreeSet::new();
            for bot in self.bots.keys() {
                if !self.is_tried(bot) || !self.gaps(bot, self.bots[bot].rounds)?.is_empty() {
                    waiting.insert(bot.clone());
                }
            }
            if waiting.is_empty() {
                if self.look_at_grades()? {
                    continue;
                }
                return Ok(entrants
                    .keys()
                    .filter(|bot| matches!(self.bots[*bot].code, Code::Submission(_)))
                    .count());
            }
            if panels.is_empty() {
                self.check_crates()?;
                self.check_packages()?;
                let opponents = || {
                    self.rubric.panel.iter().map(|opponent| (opponent.name.as_str(), opponent.value.clone()))
                };
                panels = setups
                    .iter()
                    .map(|setup| Panel::new(opponents(), setup, self.session))
                    .collect::<Result<_>>()?;
            }
            let newcomers: Vec<&String> = waiting.iter().filter(|bot| !entrants.contains_key(*bot)).collect();
            if !newcomers.is_empty() {
                self.admit(&newcomers, &setups, &mut entrants)?;
                self.announce(&waiting, &entrants, &panels)?;
            }
            self.play_wave(&waiting, &entrants, &panels)?;
            self.keep_retries(&entrants)?;
        }
    }

    fn is_tried(&self, bot: &str) -> bool {
        let trials = &self.bots[bot].trials;
        trials.failure.is_some()
            || (0..self.setups.len()).all(|label| trials.by_game.contains_key(self.store.trial_key(label)))
    }

    fn key(&self, bot: &str, label: usize, opponent: usize) -> Key {
        self.store.key(bot, self.bots[bot].trials.attempt, label, opponent)
    }

    fn gaps(&self, bot: &str, rounds: u32) -> Result<Vec<Gap>> {
        let trials = &self.bots[bot].trials;
        let plays = |label: &usize| {
            trials.by_game.get(self.store.trial_key(*label)).is_some_and(|verdict| verdict.admission.is_ok())
        };
        let mut gaps = Vec::new();
        for label in (0..self.setups.len()).filter(plays).filter(|_| trials.failure.is_none()) {
            for opponent in 0..self.rubric.panel.len() {
                let wanted = 0..self.game_count(bot, label, opponent, rounds)?;
                let missing = self.store.journal.missing(self.key(bot, label, opponent), wanted);
                gaps.extend(missing.into_iter().map(|games| Gap { label, opponent, games }));
            }
        }
        Ok(gaps)
    }

    /// Decides for each grade that is not final yet whether it is now, and returns whether any bot plays on.
    fn look_at_grades(&mut self) -> Result<bool> {
        let open: Vec<String> =
            self.bots.iter().filter(|(_, bot)| !bot.is_final).map(|(hash, _)| hash.clone()).collect();
        let look = |bot: &String| {
            let played = self.bots[bot].rounds;
            if played == self.rubric.rounds {
                return Ok(None);
            }
            let exam = self.exam(bot)?;
            Ok(rounds::next(self.rubric, played, exam.earned.doubt).filter(|_| exam.obstacle.is_none()))
        };
        let next = parallel::map(open.iter().collect(), self.session.jobs, look)?;
        for (bot, next) in open.iter().zip(&next) {
            let bot = self.bots.get_mut(bot).expect("it came from here");
            bot.is_final = next.is_none();
            bot.rounds = next.unwrap_or(bot.rounds);
        }
        let most = next.into_iter().flatten().max();
        self.extend_anchors(most.unwrap_or(0));
        Ok(most.is_some())
    }

    /// Builds these bots, and holds the trials that they lack. Each bot's are stored as soon as they are over.
    fn admit<'s>(
        &mut self,
        bots: &[&String],
        setups: &'s [GameSetup],
        entrants: &mut Entrants<'s>,
    ) -> Result<()> {
        let sources = bots.iter().map(|bot| self.source(bot)).collect::<Result<Vec<_>>>()?;
        let built = build_all(&sources.iter().collect::<Vec<_>>(), self.build_options(), self.session)?;
        let try_out = |(&hash, built): (&&String, Result<_, _>)| {
            let mut trials = self.bots[hash].trials.clone();
            trials.failure = built.as_ref().err().cloned();
            let mut entered = Vec::new();
            for ((label, setup), bot) in setups.iter().enumerate().zip(built.iter().cycle()) {
                let (mut entrant, key) =
                    (Entrant::new(NAME, Clone::clone(bot), setup), self.store.trial_key(label));
                entrant.alias = self.alias(hash, setup);
                if !trials.by_game.contains_key(key) {
                    let trial = hold_trial(&entrant, &self.session.host, None)?;
                    trials.by_game.insert(
                        key.clone(),
                        Verdict { admission: trial.admission(), usage: trial.usage, first_retry: None },
                    );
                }
                let Verdict { admission, usage, .. } = &trials.by_game[key];
                entered.push(
                    admission.as_ref().ok().map(|&reproducible| entrant.after_trial(reproducible, *usage)),
                );
            }
            self.store.save_trials(hash, &trials)?;
            self.session.console.advance(1);
            Ok((trials, entered))
        };
        let tried = self.session.stage("Trying bots", bots.len() as u64, || {
            parallel::map(bots.iter().zip(built).collect(), Pool::affordable(self.session.jobs), try_out)
        })?;
        for (&bot, (trials, entered)) in bots.iter().zip(tried) {
            self.bots.get_mut(bot).expect("it came from here").trials = trials;
            entrants.insert(bot.clone(), entered);
        }
        Ok(())
    }

    fn source(&self, bot: &str) -> Result<BotSource> {
        let path = match &self.bots[bot].code {
            Code::Teachers(source) => return Ok(source.clone()),
            Code::Submission(path) => path,
        };
        let files = Submission::read(path, &self.rubric.expectations()?)?.files;
        if files.hash() != bot {
            bail!(
                "{} changed just as it was to play; finished games are kept, so grade again",
                path.display()
            );
        }
        self.write(&files)
    }

    fn build_options(&self) -> BuildOptions<'a> {
        BuildOptions { secret: self.rubric.file.as_deref(), ..BuildOptions::new(self.rubric.limits) }
    }

    /// Says how long these bots could take, if they played all rounds.
    fn announce(&self, bots: &BTreeSet<String>, entrants: &Entrants, panels: &[Panel]) -> Result<()> {
        let (mut expected, mut most) = (0.0, 0.0);
        for bot in bots {
            let rounds = if self.bots[bot].is_final { self.bots[bot].rounds } else { self.rubric.rounds };
            for gap in self.gaps(bot, rounds)? {
                for entrant in pair(&entrants[bot], panels, &gap) {
                    expected +=
                        entrant.time_per_game().unwrap_or_default().as_secs_f64() * gap.games.len() as f64;
                    most += entrant.most_per_game().as_secs_f64() * gap.games.len() as f64;
                }
            }
        }
        say_most(expected, most, self.session);
        Ok(())
    }

    fn play_wave(&self, bots: &BTreeSet<String>, entrants: &Entrants, panels: &[Panel]) -> Result<()> {
        let mut pairings = Vec::new();
        for bot in bots {
            for gap in self.gaps(bot, self.bots[bot].rounds)? {
                let entrants = pair(&entrants[bot], panels, &gap);
                // What such a bot remembers of earlier games must not depend on the number of jobs.
                let undivided = entrants.iter().any(|entrant| !entrant.reproducible);
                pairings.push(Pairing {
                    tag: self.key(bot, gap.label, gap.opponent),
                    entrants,
                    games: gap.games,
                    undivided,
                });
            }
        }
        // The slowest bots start, so that no job is left with a long game at the end.
        pairings.sort_by_cached_key(|pairing| {
            Reverse(pairing.entrants[0].time_per_game().unwrap_or(Duration::ZERO))
        });
        let games = pairings.iter().map(|pairing| pairing.games.len() as u64).sum();
        let room = 2 + panels.iter().map(|panel| panel.0.len()).sum::<usize>();
        self.session.stage("Playing", games, || {
            scheduler::play(pairings.into_iter(), room, None, self.session, |key, first, records| {
                self.store.writer.append(key, first, &records)?;
                if let Some(pause) = self.pause.filter(|pause| pause.at < Instant::now()) {
                    pause.has_come.store(true, Ordering::Relaxed);
                    bail!("grading was paused");
                }
                Ok(ControlFlow::Continue(()))
            })
        })
    }

    /// Stores each bot's first failure that cost it nothing, for its feedback.
    fn keep_retries(&mut self, entrants: &Entrants) -> Result<()> {
        for (bot, entered) in entrants {
            let trials = &mut self.bots.get_mut(bot).expect("it came from here").trials;
            for (label, entrant) in entered.iter().enumerate() {
                let Some(error) = entrant.as_ref().and_then(|entrant| entrant.first_retry.get()) else {
                    continue;
                };
                let verdict =
                    trials.by_game.get_mut(self.store.trial_key(label)).expect("it has had its trial");
                verdict.first_retry.get_or_insert_with(|| error.reason.clone());
                self.store.save_trials(bot, trials)?;
            }
        }
        Ok(())
    }

    /// A mistake in the teacher's list of crates must not be held against the students who rely on it.
    pub fn check_crates(&self) -> Result<()> {
        if self.rubric.crates.is_empty() {
            return Ok(());
        }
        let built = build(&self.write(&probe(&self.rubric.crates))?, self.build_options(), self.session);
        let wrong = |error| Error::input(format!("the rubric's [crates] are wrong: with them, {error}"));
        catch_bot_error(built)?.map(drop).map_err(wrong)
    }

    /// Nor must a package that is missing here, or that does not load within the limits.
    pub fn check_packages(&self) -> Result<()> {
        for package in &self.rubric.packages {
            let code = format!("import {package}\n{FIRST_MOVE}");
            let bot =
                build(&self.write(&Files::single("bot.py", &code))?, self.build_options(), self.session)?;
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

fn pair<'e>(entered: &'e [Option<Entrant<'e>>], panels: &'e [Panel<'e>], gap: &Gap) -> [&'e Entrant<'e>; 2] {
    [
        entered[gap.label].as_ref().expect("only a bot that plays lacks games"),
        &panels[gap.label].0[gap.opponent],
    ]
}
