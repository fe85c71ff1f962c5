//! Tries one bot as a tournament would, and then against each built-in agent.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use umatobi_agents::Builtin;

use super::load::load_game;
use super::panel::{Evaluation, Panel, evaluate};
use super::prepare::{BuildOptions, build_copies, copy_all, hold_trials};
use super::session::Session;
use super::solution::solve_if_small;
use crate::analysis::tally::Tally;
use crate::arena::{BotOutput, OutputKind, Player, Pool, Referee, Trial, When};
use crate::bots::{Program, module, tidy_trace};
use crate::error::{BotError, Fault, Result, catch_bot_error};
use crate::games::{Ending, Seed, Spec};
use crate::parallel::lock;
use crate::report::check::{Findings, cannot_play, conclusion, failed, passed, title, warned};
use crate::tournament::{BotSource, GameNumber, GameSetup, GameSource, Limits, names};

const ROUNDS: u32 = 20;
/// A slow bot plays fewer rounds, so that checking it in one game takes about this long.
const TIME_PER_GAME: Duration = Duration::from_secs(10);
/// In a game that is not solved, the panel's strongest agent searches about this many positions a move.
const PANEL_POSITIONS: f64 = 400.0;
/// How many mistakes are shown, shared among the games.
const MISTAKES: usize = 3;

pub struct Check<'a> {
    /// The bot, as the user typed it.
    pub bot: &'a str,
    /// With no games, the bot is tried in every built-in game that it plays.
    pub games: &'a [GameSource],
    pub rounds: Option<u32>,
    pub seed: &'a Seed,
    pub limits: Limits,
    /// The flags that `match` needs to play under the same limits, each after a space.
    pub flags: &'a str,
}

impl Check<'_> {
    /// Prints each finding as it is made, and returns whether the bot is ready for a tournament.
    pub fn run(&self, session: &Session) -> Result<bool> {
        let source = BotSource::from_argument(self.bot)?;
        let name = source.default_name();
        names::lookalike("the seed", self.seed.as_str()).inspect(|warning| session.console.warn(warning));
        let specs = self.games.iter().map(|game| load_game(game, None, self.limits, session));
        let specs = if self.games.is_empty() { Spec::varied() } else { specs.collect::<Result<_>>()? };
        let copy = copy_all(&[&source], None, session)?.remove(0);
        let built =
            build_copies(&[(&copy, &source.options)], BuildOptions::new(self.limits), session)?.remove(0);
        session.console.print(&title(&name))?;
        let is_python = built.as_ref().is_ok_and(|bot| matches!(bot.program, Program::Python { .. }));
        let installed = is_python.then(module::installed_note).flatten();
        for note in copy.iter().flat_map(|copy| &copy.notes).chain(&installed) {
            session.console.print(&warned(note))?;
        }
        let is_ready = match built {
            Ok(bot) => {
                let is_compiled = copy.is_ok_and(|copy| copy.is_compiled())
                    || matches!(bot.program, Program::Plugin { .. });
                session.console.print(&passed(if is_compiled { "builds" } else { "needs no build" }))?;
                let setups: Vec<_> =
                    specs.iter().map(|spec| GameSetup::unlabelled(spec, self.seed, self.limits)).collect();
                let rounds = self.rounds.unwrap_or(ROUNDS);
                setups.iter().try_for_each(|setup| solve_if_small(setup, 1..=rounds, session))?;
                self.try_games(
                    setups.iter().map(|setup| Player::new(&name, bot.clone(), setup)).collect(),
                    &name,
                    session,
                )?
            }
            Err(error) => session.console.print(&cannot_play(&error)).map(|()| false)?,
        };
        session.console.print(&format!("\n{}", conclusion(&name, is_ready)))?;
        Ok(is_ready)
    }

    /// Returns whether the bot played some game, and failed in none.
    fn try_games(&self, players: Vec<Player>, name: &str, session: &Session) -> Result<bool> {
        let trials = hold_trials(&players, None, session)?;
        let is_unsupported =
            |trial: &Trial| trial.reproducible.as_ref().is_err_and(|error| error.fault == Fault::Unsupported);
        // A bot need not play every game, unless it was asked to.
        let has_no_game = trials.iter().all(is_unsupported);
        let may_skip = self.games.is_empty() && !has_no_game;

        let mut failures = Vec::new();
        let mut with_mistakes = Vec::new();
        for (mut player, trial) in players.into_iter().zip(trials) {
            session.console.print(&format!("\n{}", title(&player.setup.spec.brief())))?;
            if may_skip && is_unsupported(&trial) {
                session.console.print(&warned("it does not play this game"))?;
                continue;
            }
            player.traced = true;
            let (text, failure) = match trial.reproducible {
                Ok(reproducible) => {
                    let mut findings =
                        self.play_panel(player.after_trial(reproducible, trial.usage), name, session)?;
                    findings.first_retry = findings.first_retry.or(trial.first_retry);
                    let found = (
                        findings.steps()?,
                        findings.total.forfeits.first().map(|forfeit| forfeit.detail.clone()),
                    );
                    let mistakes =
                        if found.1.is_none() { findings.find_mistakes(MISTAKES)? } else { Vec::new() };
                    with_mistakes.extend((!mistakes.is_empty()).then_some((findings, mistakes)));
                    found
                }
                Err(error) => {
                    let error = with_trace(error, &player, session)?;
                    (cannot_play(&error), Some(error.reason))
                }
            };
            let is_repeat = failure.as_ref().is_some_and(|failure| failures.contains(failure));
            session.console.print(&if is_repeat { failed("for the same reason") } else { text })?;
            failures.extend(failure);
        }

        if has_no_game {
            let advice = match self.games.iter().any(|game| matches!(game, GameSource::Course(_))) {
                true => {
                    "A bot for a course's game must say so, as the one from `umatobi new --game` does: with `AnyGame` in Rust, or UMATOBI_ANY_GAME in C."
                }
                false => "If it is a bot for a course's own game, add --game and the game's path.",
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

    fn play_panel<'a>(
        &'a self,
        player: Player<'a>,
        name: &'a str,
        session: &Session,
    ) -> Result<Findings<'a>> {
        let setup = player.setup;
        let agents: Vec<Builtin> = match setup.spec.is_solved() {
            true => Builtin::EXACT.into(),
            false => [Builtin::Random, Builtin::Greedy]
                .into_iter()
                .chain(setup.spec.lookahead_within(PANEL_POSITIONS))
                .collect(),
        };
        let per_round = player.time_per_game().unwrap_or_default() * 2 * agents.len() as u32;
        let rounds =
            self.rounds.unwrap_or((TIME_PER_GAME.div_duration_f64(per_round) as u32).clamp(1, ROUNDS));

        let traces = Mutex::new(HashMap::new());
        let keep_trace = |output: BotOutput| {
            if let (OutputKind::Forfeit(_), When::Move { opponent, round, seat, .. }) =
                (output.kind, output.when)
            {
                let number = GameNumber::with_seat(round, seat);
                lock(&traces).insert((opponent.to_owned(), number), tidy_trace(output.text));
            }
        };
        // In lockstep, a slow move would hide among the quick ones of its batch.
        let session = &Session { batch: 1, ..session.clone() };
        let panel = Panel::new(
            agents.iter().map(|&agent| (agent.name(), BotSource::builtin(agent))),
            setup,
            session,
        )?;
        let mut evaluation = Evaluation::default();
        evaluate(&[(&player, &panel)], rounds, true, Some(&keep_trace), session, |_, finished| {
            evaluation = finished;
            Ok(())
        })?;

        let tallies = evaluation.tallies(0, setup);
        let total = Tally::sum(&tallies);
        let forfeit = total.forfeits.first().filter(|forfeit| forfeit.ending != Ending::Timeout);
        let game = forfeit
            .map(|forfeit| (agents[forfeit.first.pair[1] - 1].name().to_owned(), forfeit.first.number));
        let trace = game.and_then(|game| lock(&traces).remove(&game)).unwrap_or_default();
        let Evaluation { reproducible, games, .. } = evaluation;
        let Check { bot: source, flags, .. } = *self;
        Ok(Findings {
            source,
            name,
            setup,
            flags,
            reproducible,
            usage: player.usage(),
            first_retry: player.first_retry.get().cloned(),
            agents,
            games,
            tallies,
            total,
            trace,
        })
    }
}

/// The trial prints no stack traces, as they are slow. Setting the bot up once more gets one.
fn with_trace(error: BotError, player: &Player, session: &Session) -> Result<BotError> {
    let mut pool = Pool::new(&session.host, None, 1);
    let again = catch_bot_error(Referee::new(&mut pool, [player; 2])?.set_up(0))?;
    Ok(again.err().unwrap_or(error))
}
