//! Tries one bot as a tournament would, and then against a panel of opponents.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use umatobi_agents::Builtin;
use umatobi_build::{BotSource, BuiltBot, Language, Profile, Program, module, tidy_trace};
use umatobi_game::{Ending, Game, GameNumber, GameRef, GameSetup, GameSpec, Limits, Seed, Terms};
use umatobi_referee::{BotOutput, Entrant, OutputKind, Trial, When};
use umatobi_results::analysis::tally::Tally;
use umatobi_results::report::check::{
    Findings, Opponent, cannot_play, conclusion, failed, passed, title, warned,
};
use umatobi_results::report::commands::session_flags;
use umatobi_system::parallel::lock;
use umatobi_system::{Fault, Result, Session, catch_bot_error, names};

use crate::panel::{Panel, play_until_forfeit};
use crate::prepare::{BuildOptions, build, build_copies, copy_all, hold_trials};

pub const ROUNDS: u32 = 20;
/// What a person at a terminal will wait for.
pub const TIME_PER_GAME: Duration = Duration::from_secs(10);
/// In a game that is not solved, the panel's strongest agent searches about this many positions a move.
const PANEL_POSITIONS: f64 = 400.0;
/// How many mistakes are shown, shared among the games.
const MISTAKES: usize = 3;

pub struct CheckRequest<'a> {
    /// The bot, as the user typed it.
    pub bot: &'a str,
    /// With no games, the bot is tried in every built-in game that it plays.
    pub games: &'a [GameSpec],
    /// The opponents, as the user typed them. With none, built-in agents that suit the game are chosen.
    pub against: &'a [String],
    pub rounds: Option<u32>,
    /// Without `rounds`, a slow bot plays so few that checking it in one game takes about this long.
    pub patience: Duration,
    pub seed: &'a Seed,
    pub limits: Limits,
}

impl CheckRequest<'_> {
    /// Prints each finding as it is made, and returns whether the bot is ready for a tournament.
    pub fn run(&self, session: &Session) -> Result<bool> {
        for typed in [self.bot].into_iter().chain(self.against.iter().map(String::as_str)) {
            BotSource::from_argument(typed).map(drop)?;
        }
        names::lookalike("the seed", self.seed.as_str()).inspect(|warning| session.console.warn(warning));
        let specs = if self.games.is_empty() { GameSpec::defaults() } else { self.games.to_vec() };
        let terms = Terms::new(self.seed, self.limits, 1..=self.rounds.unwrap_or(ROUNDS));
        let setups = specs.iter().map(|spec| GameSetup::load(spec, terms.clone(), session));
        self.run_in(&setups.collect::<Result<Vec<_>>>()?, session)
    }

    /// The same, in games that are loaded already.
    pub fn run_in(&self, setups: &[GameSetup], session: &Session) -> Result<bool> {
        let source = BotSource::from_argument(self.bot)?;
        let name = source.default_name();
        let copy = copy_all(&[&source], None, session)?.remove(0);
        let built =
            build_copies(&[(&copy, &source.options)], BuildOptions::new(self.limits), session)?.remove(0);
        session.console.print(&title(&name))?;
        let is_python = built.as_ref().is_ok_and(|bot| matches!(bot.program, Program::Python { .. }));
        let installed = is_python.then(|| module::installed_note(&session.host)).flatten();
        for note in copy.iter().flat_map(|copy| &copy.notes).chain(&installed) {
            session.console.print(&warned(note))?;
        }
        let is_ready = match built {
            Ok(bot) => {
                let is_compiled = copy.as_ref().is_ok_and(|copy| copy.is_compiled())
                    || matches!(bot.program, Program::Plugin { .. });
                session.console.print(&passed(if is_compiled { "builds" } else { "needs no build" }))?;
                // A tournament's build lets Rust's arithmetic wrap round, so a second one looks for that.
                let is_rust = copy.as_ref().is_ok_and(|copy| copy.language() == Some(Language::Rust));
                let options = BuildOptions { profile: Profile::Checked, ..BuildOptions::new(self.limits) };
                let checked =
                    is_rust.then(|| build(&source, options, session)).map(catch_bot_error).transpose()?;
                let entrant = |setup| Entrant::new(&name, bot.clone(), setup).with_traces();
                self.try_games(setups.iter().map(entrant).collect(), checked.and_then(Result::ok), session)?
            }
            Err(error) => session.console.print(&cannot_play(&error)).map(|()| false)?,
        };
        session.console.print(&format!("\n{}", conclusion(&name, is_ready)))?;
        Ok(is_ready)
    }

    /// Returns whether the bot played some game, and failed in none.
    /// `checked` is the same bot, built to stop at arithmetic that overflows.
    fn try_games(
        &self,
        entrants: Vec<Entrant>,
        checked: Option<BuiltBot>,
        session: &Session,
    ) -> Result<bool> {
        let trials = hold_trials(&entrants, None, session)?;
        let is_unsupported =
            |trial: &Trial| trial.reproducible.as_ref().is_err_and(|error| error.fault == Fault::Unsupported);
        // A bot need not play every game, unless it was asked to.
        let has_no_game = trials.iter().all(is_unsupported);
        let may_skip = self.games.is_empty() && !has_no_game;

        let mut failures = Vec::new();
        let mut with_mistakes = Vec::new();
        for (entrant, trial) in entrants.into_iter().zip(trials) {
            session.console.print(&format!("\n{}", title(&entrant.setup.game.brief())))?;
            if may_skip && is_unsupported(&trial) {
                session.console.print(&warned("it does not play this game"))?;
                continue;
            }
            let (text, failure) = match trial.reproducible {
                Ok(reproducible) => {
                    let mut findings = self.play_panel(
                        entrant.after_trial(reproducible, trial.usage),
                        checked.as_ref(),
                        session,
                    )?;
                    findings.first_retry = findings.first_retry.or(trial.first_retry);
                    let found = (
                        findings.steps()?,
                        findings.total.forfeits.first().map(|forfeit| forfeit.detail.clone()),
                    );
                    let mistakes =
                        if found.1.is_none() { findings.find_mistakes(MISTAKES)? } else { Vec::new() };
                    if !mistakes.is_empty() {
                        with_mistakes.push((findings, mistakes));
                    }
                    found
                }
                Err(error) => (cannot_play(&error), Some(error.reason)),
            };
            let is_repeat = failure.as_ref().is_some_and(|failure| failures.contains(failure));
            session.console.print(&if is_repeat { failed("for the same reason") } else { text })?;
            failures.extend(failure);
        }

        if has_no_game {
            let advice = if self.games.iter().any(|game| game.path().is_some()) {
                "A bot for a course's game must say so, as the one from `umatobi new --game` does: with `AnyGame` in Rust, or UMATOBI_ANY_GAME in C."
            } else {
                "If it is a bot for a course's own game, add --game and the game's path."
            };
            session.console.print(&format!("\n{advice}\n"))?;
        }
        // A failure matters more than mistakes, and should not scroll out of sight.
        if failures.is_empty() && !with_mistakes.is_empty() {
            session.console.print(&format!("\n{}", title("Mistakes to learn from").trim_end()))?;
            for (findings, mistakes) in &with_mistakes {
                for (game, ply) in mistakes.iter().take((MISTAKES / with_mistakes.len()).max(1)) {
                    session.console.print(&findings.mistake(*game, ply))?;
                }
            }
        }
        Ok(failures.is_empty())
    }

    fn opponents(&self, game: &Game) -> Result<Vec<Opponent>> {
        let agents: Vec<Builtin> = if game.is_solved() {
            Builtin::EXACT.into()
        } else {
            [Builtin::Random, Builtin::Greedy]
                .into_iter()
                .chain(game.lookahead_within(PANEL_POSITIONS))
                .filter(|&agent| game.admit(agent).is_ok())
                .collect()
        };
        // Only the agents that search have other options than their defaults.
        let typed =
            |agent: &Builtin| if agent.searches() { agent.to_string() } else { agent.name().to_owned() };
        let all =
            if self.against.is_empty() { agents.iter().map(typed).collect() } else { self.against.to_vec() };
        let mut opponents: Vec<Opponent> = Vec::new();
        for typed in all {
            let source = BotSource::from_argument(&typed)?;
            let usual = source.default_name();
            let mut candidates =
                [usual.clone()].into_iter().chain((2..).map(|number| format!("{usual}-{number}")));
            let name = candidates.find(|name| opponents.iter().all(|earlier| earlier.name != *name));
            opponents.push(Opponent { name: name.expect("there is no end of numbers"), typed, source });
        }
        Ok(opponents)
    }

    fn play_panel<'a>(
        &'a self,
        entrant: Entrant<'a>,
        checked: Option<&BuiltBot>,
        session: &Session,
    ) -> Result<Findings<'a>> {
        let setup = entrant.setup;
        let opponents = self.opponents(&setup.game)?;
        // In lockstep, a slow move would hide among the quick ones of its batch.
        let session = &Session { batch: 1, ..session.clone() };
        let sources = opponents.iter().map(|opponent| (&*opponent.name, opponent.source.clone()));
        let panel = Panel::new(sources, setup, session)?;
        let affordable = self.patience.div_duration_f64(panel.time_per_round(&entrant)) as u32;
        let rounds = self.rounds.unwrap_or(affordable.clamp(1, ROUNDS));

        let traces = Mutex::new(HashMap::new());
        let times = Mutex::new(HashMap::new());
        let observer = |output: BotOutput| {
            let When::Move { opponent, round, seat, ply } = output.when else { return };
            let index =
                opponents.iter().position(|known| known.name == opponent && output.bot == entrant.name);
            let Some(index) = index else { return };
            let game = GameRef { label: 0, pair: [0, 1 + index], number: GameNumber::with_seat(round, seat) };
            match output.kind {
                OutputKind::Forfeit(_) => drop(lock(&traces).insert(game, tidy_trace(output.text))),
                OutputKind::Timed(time) if setup.limits.is_slow(time) => {
                    lock(&times).insert((game, ply), time);
                }
                _ => {}
            }
        };
        let evaluation = play_until_forfeit(&entrant, &panel, rounds, Some(&observer), session)?;
        let tallies = evaluation.tallies(0, setup);
        let total = Tally::sum(&tallies);
        let overflow = match checked.filter(|_| total.forfeits.is_empty()) {
            Some(bot) => {
                first_crash(&Entrant::new(&entrant.name, bot.clone(), setup), &panel, rounds, session)?
            }
            None => None,
        };
        let slowest = lock(&times).drain().max_by_key(|&(_, time)| time);
        let trace = total.forfeits.first().and_then(|forfeit| lock(&traces).remove(&forfeit.first));
        Ok(Findings {
            source: self.bot,
            name: entrant.name.clone(),
            setup,
            flags: session_flags(session),
            reproducible: evaluation.reproducible,
            usage: entrant.usage(),
            first_retry: entrant.first_retry.get().cloned(),
            failure_at_end: entrant.first_failure_at_end.get().cloned(),
            overflow,
            slowest,
            opponents,
            games: evaluation.games,
            tallies,
            total,
            trace: trace.unwrap_or_default(),
        })
    }
}

/// What a bot does in its first crash. This build is slower, so it plays fewer rounds, and a timeout is no finding.
fn first_crash(entrant: &Entrant, panel: &Panel, rounds: u32, session: &Session) -> Result<Option<String>> {
    let tallies =
        play_until_forfeit(entrant, panel, rounds.div_ceil(4), None, session)?.tallies(0, entrant.setup);
    let crash = Tally::sum(&tallies).forfeits.into_iter().find(|forfeit| forfeit.ending == Ending::Crash);
    Ok(crash.map(|crash| crash.detail))
}
