//! `umatobi match`

use std::time::Duration;

use clap::Args;
use umatobi_build::BotSource;
use umatobi_commands::one_game::{Manner, play};
use umatobi_commands::prepare::build;
use umatobi_game::{GameId, GameSetup, GameSpec, Terms};
use umatobi_results::report::commands::{MatchCommand, session_flags};
use umatobi_results::report::game;
use umatobi_results::report::page::Reproduction;
use umatobi_system::text::folded;
use umatobi_system::{Error, Result, names};

use crate::flags::{CourseFlags, LimitFlags, MachineFlags, RoundFlag, SeedFlag};
use crate::show::ShowFlags;
use crate::terminal::Terminal;

/// With bots that never think for longer than this, a trial adds little to the time of one game.
const QUICK_MOVE: Duration = Duration::from_millis(5);

/// Play one game, and show it move by move
#[derive(Args)]
#[command(after_help = "Examples:
  umatobi match leapfrog greedy dp-optimal
  umatobi match stones:balls=12 mybot.py:depth=3 random --seed 7 --html game.html
  umatobi match leapfrog:opening=7 ada.py bob.py --seed 1 --label race --round 2 --names ada bob")]
pub struct Match {
    /// leapfrog, stones, count or the path of a game, with any settings
    game: GameSpec,

    /// The bot that moves first: a built-in agent, a file or a folder, with any options after a colon
    first: String,

    /// The bot that moves second
    second: String,

    #[command(flatten)]
    seed: SeedFlag,

    #[command(flatten)]
    round: RoundFlag,

    /// The game's label in a tournament, on which deals and chances depend [default: the game's name]
    #[arg(long)]
    label: Option<String>,

    /// The bots' names in a tournament, on which their chances depend [default: from their files]
    #[arg(long, num_args = 2, value_names = ["FIRST", "SECOND"], action = clap::ArgAction::Set)]
    names: Vec<String>,

    #[command(flatten)]
    show: ShowFlags,

    #[command(flatten)]
    machine: MachineFlags,

    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    course: CourseFlags,
}

impl Match {
    pub fn execute(self, terminal: &'static Terminal) -> Result<()> {
        let sources = [BotSource::from_argument(&self.first)?, BotSource::from_argument(&self.second)?];
        let usual_names = names::distinct([&sources[0].default_name(), &sources[1].default_name()]);
        let names = self.names(&usual_names).map_err(Error::Input)?;
        self.label.as_deref().map_or(Ok(()), names::check_label).map_err(Error::Input)?;
        self.show.prepare()?;
        let (seed, session) =
            (self.seed.seed(false, terminal)?, self.course.apply(self.machine.open(terminal)?)?);
        let label = self.label.as_deref().map_or(self.game.name(), str::trim);
        let terms = Terms::new(&seed, self.limits.limits()?, self.round.round..=self.round.round);
        let setup = GameSetup::load(&self.game, Terms { label: Some(label), ..terms }, &session)?;
        let is_fixed =
            |source: &BotSource| source.agent().is_some_and(|agent| setup.game.is_fixed_for(agent));
        self.seed.mention(&seed, setup.game.varies() || !sources.iter().all(is_fixed), terminal);
        let id = GameId::new(label, self.round.round, names);

        // A page, and the note about a drawn seed, both say how to play the game again.
        let is_quick = |game: &game::Match| {
            !game.record().ending.is_forfeit() && game.slowest.iter().all(|&(time, _)| time < QUICK_MOVE)
        };
        let needs_trial = |game: &_| self.show.html.is_some() || self.seed.seed.is_none() && is_quick(game);
        let manner =
            Manner { debug: self.show.debug.as_deref(), aliases: &[None, None], needs_trial: &needs_trial };
        let game =
            play(&setup, &id, manner, &session, |seat, options| build(&sources[seat], options, &session))?;
        let sources = [&*self.first, &self.second];
        let command = MatchCommand {
            setup: &setup,
            spec: &setup.game.brief(),
            id: &id,
            sources,
            usual_names,
            flags: &session_flags(&session),
        };
        let again = Reproduction { directions: "where this page was made", command: command.text() };
        self.show.show(&game, again, false, terminal)
    }

    fn names<'a>(&'a self, usual: &'a [String; 2]) -> Result<[&'a str; 2], String> {
        let [first, second] =
            <&[String; 2]>::try_from(&self.names[..]).unwrap_or(usual).each_ref().map(|name| name.trim());
        for name in &[first, second] {
            names::check("name", name)?;
        }
        if folded(first) == folded(second) {
            Err("--names gives both bots the same name; tell them apart".into())
        } else {
            Ok([first, second])
        }
    }
}
