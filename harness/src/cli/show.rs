//! Playing and showing one game, for `match` and `replay`.

use std::ffi::c_int;
use std::io::IsTerminal;

use clap::Args;

use super::console::Console;
use crate::error::{Error, Result};
use crate::report::{game, game_csv};
use crate::runs::exhibition::Exhibit;
use crate::tournament::names;

#[derive(Args, Clone)]
pub struct ShowFlags {
    /// Print the game as a row of games.csv, and nothing else
    #[arg(long)]
    pub csv: bool,

    /// Run this bot without limits or sandbox: Rust and C under gdb, Python with breakpoint()
    #[arg(long, value_name = "NAME")]
    pub debug: Option<String>,
}

impl ShowFlags {
    /// For each of the two bots, whether it is to be debugged.
    pub fn debugged(&self, names: &[String; 2]) -> Result<[bool; 2]> {
        let Some(name) = &self.debug else { return Ok([false; 2]) };
        let seat = names::find("bot in this game named", name, names.iter().map(String::as_str))
            .map_err(Error::input)?;
        if !std::io::stdin().is_terminal() {
            return Err(Error::input("--debug needs a terminal to type in"));
        }
        leave_ctrl_c_to_the_debugger();
        Ok([seat == 0, seat == 1])
    }

    pub fn show(&self, exhibit: &Exhibit, console: &Console) -> Result<()> {
        let Exhibit { event, id, printed, .. } = exhibit;
        console.out(&if self.csv {
            game_csv(event, id, exhibit.record())
        } else {
            game::show(event, id, exhibit.record(), printed)
        })
    }
}

/// Ending here would leave the debugger on the terminal. A handler, unlike ignoring the signal,
/// is not inherited.
fn leave_ctrl_c_to_the_debugger() {
    extern "C" fn carry_on(_signal: c_int) {}
    // SAFETY: the handler does nothing.
    unsafe { libc::signal(libc::SIGINT, carry_on as extern "C" fn(c_int) as libc::sighandler_t) };
}
