//! How the arena passes on what bots print, and what happens to them.

use umatobi_sdk::Seat;

use crate::tournament::{GameId, GameNumber};

/// Is called with each piece of output, from any thread. With `None`, output is thrown away.
pub type Observer<'a> = Option<&'a (dyn Fn(BotOutput) + Sync)>;

/// Something for a bot's log. The text may come from the bot, and so may hold anything.
#[derive(Clone, Copy)]
pub struct BotOutput<'a> {
    pub label: &'a str,
    pub bot: &'a str,
    pub when: When<'a>,
    pub kind: OutputKind<'a>,
    pub text: &'a str,
}

#[derive(Clone, Copy)]
pub enum OutputKind<'a> {
    /// The text is what the bot printed.
    Printed,
    /// The bot forfeited, as this note explains. The text is what it printed on that turn.
    Forfeit(&'a str),
    /// The bot failed as this note explains, but not when it was asked again in a fresh worker.
    Retry(&'a str),
    /// The bot is about to be asked under a debugger. The text is a drawing of the position.
    Debugging,
}

/// The point in a bot's life that some output belongs to.
#[derive(Clone, Copy)]
pub enum When<'a> {
    Setup,
    /// `ply` counts from 0, the opening included.
    Move {
        opponent: &'a str,
        round: u32,
        seat: Seat,
        ply: usize,
    },
    /// One of several games that ran in lockstep.
    Batch {
        opponent: &'a str,
        first_round: u32,
        last_round: u32,
    },
    /// The bot has been told to quit.
    Exit,
}

impl BotOutput<'_> {
    /// Says in words where the output comes from.
    pub fn heading(&self) -> String {
        let label = self.label;
        match self.when {
            When::Exit => format!("{label}, quitting"),
            When::Setup => format!("{label}, setting up"),
            When::Move { opponent, round, seat, ply } => {
                let names = GameNumber::with_seat(round, seat).seated([self.bot, opponent]);
                format!("{}, move {}", GameId::new(label, round, names), ply + 1)
            }
            When::Batch { opponent, first_round, last_round } => {
                format!("{label}, against {opponent}, rounds {first_round} to {last_round} at once")
            }
        }
    }
}
