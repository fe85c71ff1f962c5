//! `umatobi new`

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use umatobi_build::{BotSource, Language};
use umatobi_game::{GameSetup, GameSpec, Limits, Seed, Terms};
use umatobi_system::text::{argument, printable};
use umatobi_system::{Console, Result, bail};

use crate::flags::MachineFlags;
use crate::terminal::Terminal;

/// Write a working bot to start from
#[derive(Args)]
#[command(
    after_help = "Examples:\n  umatobi new mybot\n  umatobi new mybot --lang python --game games/othello.py"
)]
pub struct New {
    /// The folder to put it in
    dir: PathBuf,

    /// The language to write it in
    #[arg(long, value_enum, default_value = "rust", ignore_case = true)]
    lang: Lang,

    /// The path of the game that it is to play, with any settings [default: the built-in games]
    #[arg(long)]
    game: Option<GameSpec>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Lang {
    #[value(alias = "rs")]
    Rust,
    C,
    #[value(alias = "c++")]
    Cpp,
    #[value(alias = "py", alias = "python3")]
    Python,
    Java,
}

impl From<Lang> for Language {
    fn from(lang: Lang) -> Language {
        match lang {
            Lang::Rust => Language::Rust,
            Lang::C => Language::C,
            Lang::Cpp => Language::Cpp,
            Lang::Python => Language::Python,
            Lang::Java => Language::Java,
        }
    }
}

impl New {
    pub fn execute(self, terminal: &'static Terminal) -> Result<()> {
        let language = self.lang.into();
        if self.game.as_ref().and_then(GameSpec::path).is_some_and(|game| lies_in(&self.dir, game)) {
            bail!(
                "{} is in the game's folder, which every bot can read and a kit hands out; name a folder outside it",
                self.dir.display()
            );
        }
        let load = |spec| {
            let (seed, session) = (Seed::fixed("new"), MachineFlags::DEFAULT.open(terminal)?);
            let setup =
                GameSetup::load(spec, Terms::new(&seed, Limits::default(), Terms::NO_ROUNDS), &session)?;
            Result::<_>::Ok((setup.game.starter(), setup.game.facts))
        };
        let (starter, game) = self.game.as_ref().map(load).transpose()?.unzip();
        let code = starter.unwrap_or_default().write(&self.dir, language)?;
        let code = printable(&code.to_string_lossy());
        // A built-in agent's name always means the built-in.
        let folder = self.dir.to_string_lossy();
        let is_shadowed = !BotSource::from_argument(&folder).is_ok_and(|source| source.agent().is_none());
        let bot = argument(&if is_shadowed && self.dir.is_relative() {
            format!("./{folder}")
        } else {
            folder.into()
        });
        if let Some(game) = game {
            let (name, spec) = (printable(game.name()), argument(&game.brief()));
            return terminal.print(&format!(
                "Wrote a bot that plays {name}. Its code is in {code}\n\n{}\n\n\
                 Try it:\n    umatobi check {bot} --game {spec}\n\
                 Watch one game:\n    umatobi match {spec} {bot} random\n",
                game.how_to_play()
            ));
        }
        terminal.print(&format!(
            "Wrote a bot that plays all three games. Its code is in {code}\n\n\
             Try it, and see its mistakes:\n    umatobi check {bot}\n\
             Watch one game:\n    umatobi match stones {bot} greedy\n"
        ))
    }
}

/// Whether a path that may not exist yet would lie in a folder, which is given by its real path.
fn lies_in(path: &Path, folder: &Path) -> bool {
    let absolute = std::path::absolute(path).unwrap_or_default();
    absolute
        .ancestors()
        .find_map(|above| above.canonicalize().ok())
        .is_some_and(|real| real.starts_with(folder))
}
