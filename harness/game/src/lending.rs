//! How a bot's process gets at the rules, so that it can look ahead.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use umatobi_agents::Builtin;
use umatobi_build::{BuiltBot, Program};
use umatobi_sdk::{Move, abi};
use umatobi_solver::{Graph, Solved};
use umatobi_system::worker::give_up;
use umatobi_system::{Launch, Process, Result, frame};

use crate::Game;
use crate::custom::engine::Engine;
use crate::custom::solve::read_solution;
use crate::facts::Kind;
use crate::worker::library::blame_game;
use crate::worker::{lent_library, lent_proxy};

/// What a plugin's worker is told of its game.
#[derive(Serialize, Deserialize)]
pub struct Loan {
    name: String,
    rules: Lent,
}

#[derive(Serialize, Deserialize)]
enum Lent {
    /// The settings of a game whose rules are in every SDK.
    Builtin(Vec<i32>),
    /// `settings` are as in `size=6,rule=misere`.
    Custom { settings: String, max_plies: u32, has_luck: bool, code: LentCode },
}

#[derive(Serialize, Deserialize)]
enum LentCode {
    /// The library of a Rust game, for the worker to load, and whether to turn its estimate round.
    Library { file: PathBuf, lower_wins: bool },
    /// The pipes to and from a copy of a Python game, which is loaded and configured already.
    Pipes([i32; 2]),
    /// The file of the game's solution, for a built-in agent that plays from it.
    Solution(PathBuf),
    /// The agent is `random`, which never looks ahead.
    NotNeeded,
}

impl Game {
    /// Lets a bot's process read what it needs of this game.
    pub fn open_to(&self, bot: &BuiltBot, launch: &mut Launch) -> Result<()> {
        let Some(engine) = &self.engine else { return Ok(()) };
        let folder = &engine.code()?.launch.folder;
        launch.read.push(folder.clone());
        launch.read.extend(solution_for(bot, engine).and_then(Path::parent).map(Path::to_owned));
        if let Program::Python { .. } = bot.program {
            launch.args([format!("--game={}", folder.join(&engine.file).display())]);
            if engine.lower_wins {
                launch.args(["--lower-wins"]);
            }
        }
        Ok(())
    }

    /// Makes a plugin's loan. It may come with a process that is to be the worker's companion.
    pub fn lend_to(&self, bot: &BuiltBot) -> Result<(Loan, Option<Process>)> {
        let mut companion = None;
        let rules = match (&self.kind, &self.engine) {
            (Kind::Builtin(settings), _) => Lent::Builtin(settings.numbers()),
            (_, engine) => {
                let engine = engine.as_ref().expect("a custom game has one");
                let code = if let Some(file) = solution_for(bot, engine) {
                    LentCode::Solution(file.to_owned())
                } else if bot.agent() == Some(Builtin::Random) {
                    LentCode::NotNeeded
                } else if engine.is_python() {
                    LentCode::Pipes(companion.insert(engine.start(false)?.into_process()).pipe_numbers())
                } else {
                    let file = engine.code()?.launch.folder.join(&engine.file);
                    LentCode::Library { file, lower_wins: engine.lower_wins }
                };
                Lent::Custom {
                    settings: engine.settings_text(),
                    max_plies: engine.max_plies,
                    has_luck: self.has_luck(),
                    code,
                }
            }
        };
        Ok((Loan { name: self.name().to_owned(), rules }, companion))
    }

    /// The most processes that the game needs for itself, and as companions, while so many workers play.
    pub fn own_processes(&self, workers: usize) -> usize {
        if self.engine.is_some() { 2 + workers } else { 0 }
    }
}

fn solution_for<'a>(bot: &BuiltBot, engine: &'a Engine) -> Option<&'a Path> {
    let solution = engine.solution.as_ref().filter(|_| bot.agent().is_some_and(Builtin::needs_solution))?;
    Some(&solution.file)
}

impl Loan {
    /// Makes what a plugin's `setup` is given, unless its table's `flags` say that it cannot take this game. It
    /// lasts as long as the process, as the table promises.
    pub fn to_setup(
        &self,
        flags: u64,
        options: &str,
        move_ms: u32,
        report: abi::Report,
    ) -> Option<*const abi::Setup> {
        let text = |text: &str| format!("{text}\0").leak().as_ptr();
        let setup = |size: usize, rules: &[i32]| abi::Setup {
            size: size as u32,
            move_ms,
            game: text(&self.name),
            options: text(options),
            rules: rules.to_vec().leak().as_ptr(),
            rules_length: rules.len() as u32,
            report,
        };
        match &self.rules {
            Lent::Builtin(rules) => Some(Box::into_raw(Box::new(setup(size_of::<abi::Setup>(), rules)))),
            Lent::Custom { .. } if flags & abi::COURSE_GAMES == 0 => None,
            Lent::Custom { has_luck: true, .. } if flags & abi::CHANCE_AND_SECRETS == 0 => give_up(
                frame::FAILED,
                "was built with an SDK that knows no chance or secrets, and so cannot play this game; build it again with the current one",
            ),
            Lent::Custom { settings, max_plies, code, .. } => {
                let setup = abi::CourseSetup {
                    base: setup(size_of::<abi::CourseSetup>(), &[]),
                    game: Box::leak(Box::new(code.table())),
                    settings: text(settings),
                    max_plies: *max_plies,
                };
                Some(Box::into_raw(Box::new(setup)).cast())
            }
        }
    }

    /// The solution, if the worker's agent is to play from that and never run the game.
    pub fn solution(&self) -> Option<SolvedGame> {
        let Lent::Custom { max_plies, code: LentCode::Solution(file), .. } = &self.rules else { return None };
        let graph = read_solution(file);
        let graph =
            graph.unwrap_or_else(|| give_up(frame::FAILED, "cannot be loaded: its solution is damaged"));
        Some(SolvedGame { graph, max_plies: *max_plies })
    }
}

impl LentCode {
    fn table(&self) -> abi::GameTable {
        match self {
            LentCode::Library { file, lower_wins } => lent_library::table(file, *lower_wins),
            LentCode::Pipes(pipes) => {
                lent_proxy::connect(*pipes).expect("the harness passes two open pipes");
                lent_proxy::TABLE
            }
            LentCode::Solution(_) | LentCode::NotNeeded => lent_proxy::TABLE,
        }
    }
}

/// A game's solution in a worker.
pub struct SolvedGame {
    graph: Graph,
    max_plies: u32,
}

impl SolvedGame {
    /// Follows a game from `Deal::numbers`. The worker ends if the solution does not agree with the referee.
    pub fn position(&self, deal: &[i32], history: &[Move], move_count: Move) -> impl Solved + use<'_> {
        let deal = deal.iter().rev().fold(0, |number, &half| number << 32 | u64::from(half as u32));
        let position = self.graph.start(deal, self.max_plies).and_then(|start| start.follow(history));
        position.filter(|position| position.move_count() == move_count).unwrap_or_else(|| {
            blame_game("", "plays otherwise than when it was solved; let every field that matters count in comparing positions")
        })
    }
}
