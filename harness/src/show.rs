//! How `match` and `replay` show a game.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use clap::Args;
use umatobi_results::report::game::Match;
use umatobi_results::report::page;
use umatobi_results::report::page::Reproduction;
use umatobi_system::signals::leave_interruptions_to_a_debugger;
use umatobi_system::{Console, Error, Result, bail, files};

use crate::terminal::Terminal;

#[derive(Args, Clone)]
pub struct ShowFlags {
    /// Print the game as a row of games.csv, and nothing else
    #[arg(long)]
    pub csv: bool,

    /// Write the game as a page to step through, in place of printing it
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,

    /// Run this bot without limits or sandbox: Rust and C under gdb, Python to a breakpoint() or an exception
    #[arg(long, value_name = "NAME")]
    pub debug: Option<String>,
}

impl ShowFlags {
    /// Checks the flags before the game. From here on, Ctrl-C is left to a debugger.
    pub fn prepare(&self) -> Result<()> {
        if self.debug.is_some() {
            if !std::io::stdin().is_terminal() {
                bail!("--debug needs a terminal to type in");
            }
            leave_interruptions_to_a_debugger();
        }
        self.html.as_deref().map_or(Ok(()), check_page_path)
    }

    /// Prints the game, or writes its page. An `anonymous` page withholds the bots' own words.
    pub fn show(
        &self,
        game: &Match,
        again: Reproduction,
        anonymous: bool,
        terminal: &Terminal,
    ) -> Result<()> {
        let undrawn = |cause| {
            terminal.warn_undrawn(&cause);
            game.list_moves()
        };
        if let Some(path) = &self.html {
            let page = page::game(game, anonymous, again, &|cause| terminal.warn_undrawn(cause))?;
            files::replace(path, page.as_bytes())?;
            terminal.note(&format!("The game's page is {}", path.display()));
        } else if !self.csv {
            terminal.print(&game.narrate().unwrap_or_else(undrawn))?;
        }
        if self.csv {
            terminal.print(&game.csv())?;
        }
        game.irreproducible().inspect(|warning| terminal.warn(warning));
        Ok(())
    }
}

/// A slip of the hand must not replace a tournament file or a table with a page.
fn check_page_path(path: &Path) -> Result<()> {
    let is_page =
        path.extension().is_some_and(|end| ["html", "htm"].iter().any(|page| end.eq_ignore_ascii_case(page)));
    let fault = if path.is_dir() || path.exists() && !is_page {
        "exists, and is not a page"
    } else if path.parent().is_some_and(|folder| !Path::new(".").join(folder).is_dir()) {
        "is in a folder that does not exist"
    } else {
        return Ok(());
    };
    Err(Error::input(format!("{} {fault}; give --html a file such as game.html", path.display())))
}
