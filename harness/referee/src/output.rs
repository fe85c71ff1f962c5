//! How the arena passes on what bots print, and what happens to them.

use std::time::Duration;

use umatobi_game::{GameId, GameNumber, Position};
use umatobi_sdk::Seat;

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
    /// The bot failed as this note explains when it was told a result, which costs it nothing.
    Unscored(&'a str),
    /// The game is played again from its start, for the reason that this note gives.
    Starved(&'a str),
    /// The bot's answer took this long. Only a bot whose output a person will read is timed.
    Timed(Duration),
    /// The bot is about to be asked under a debugger, and may know this much.
    Debugging(&'a dyn Position),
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
    /// The bot is being told how this game ended.
    End {
        opponent: &'a str,
        round: u32,
        seat: Seat,
    },
    /// One of several games that ran in lockstep, against one opponent or several.
    Batch {
        opponent: Option<&'a str>,
        first_round: u32,
        last_round: u32,
    },
    /// The bot has been told to quit.
    Exit,
}

impl When<'_> {
    pub(crate) fn at_the_end(self) -> Self {
        match self {
            When::Move { opponent, round, seat, .. } => When::End { opponent, round, seat },
            other => other,
        }
    }
}

impl BotOutput<'_> {
    /// Says in words where the output comes from.
    pub fn heading(&self) -> String {
        let label = self.label;
        let id = |opponent, round, seat| {
            GameId::new(label, round, GameNumber::with_seat(round, seat).seated([self.bot, opponent]))
        };
        match self.when {
            When::Exit => format!("{label}, quitting"),
            When::Setup => format!("{label}, setting up"),
            When::Move { opponent, round, seat, ply } => {
                format!("{}, move {}", id(opponent, round, seat), ply + 1)
            }
            When::End { opponent, round, seat } => format!("{}, at the end", id(opponent, round, seat)),
            When::Batch { opponent: None, .. } => format!("{label}, against several opponents at once"),
            When::Batch { opponent: Some(opponent), first_round, last_round } => {
                format!("{label}, against {opponent}, rounds {first_round} to {last_round} at once")
            }
        }
    }
}
