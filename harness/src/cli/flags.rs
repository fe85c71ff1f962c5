//! Flags and arguments that several commands take.

use std::ops::RangeInclusive;
use std::path::Path;

use clap::Args;
use clap::builder::RangedI64ValueParser;
use umatobi_sdk::{Game, Move};

use super::console::Console;
use crate::arena::GameSetup;
use crate::error::{Error, Result};
use crate::games::{Seed, Spec};
use crate::runs::Progress;
use crate::text::quoted;
use crate::tournament::{BotSource, Limits, MEGABYTES, MILLISECONDS, ROUNDS};

pub fn within(range: RangeInclusive<u32>) -> RangedI64ValueParser<u32> {
    RangedI64ValueParser::new().range(i64::from(*range.start())..=i64::from(*range.end()))
}

#[derive(Args, Clone)]
pub struct SeedFlag {
    /// A whole number or any text [default: one is drawn]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    pub seed: Option<Seed>,
}

impl SeedFlag {
    /// A seed that had to be drawn is shown, if it `matters`.
    pub fn resolve(&self, matters: bool, console: &Console) -> Result<Seed> {
        let seed = self.seed.clone().map_or_else(Seed::draw, Ok)?;
        if matters && self.seed.is_none() {
            console.note(&format!("Drew a seed. To repeat this, add --seed {seed}"));
        }
        Ok(seed)
    }
}

#[derive(Args, Clone, Copy)]
pub struct RoundFlag {
    /// The round, which picks the deal
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = within(ROUNDS))]
    pub round: u32,
}

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Limits")]
pub struct LimitFlags {
    /// Processor time for each move
    #[arg(long, value_name = "MS", default_value_t = Limits::default().move_ms, value_parser = within(MILLISECONDS))]
    move_ms: u32,

    /// Processor time for starting and setting up
    #[arg(long, value_name = "MS", default_value_t = Limits::default().setup_ms, value_parser = within(MILLISECONDS))]
    setup_ms: u32,

    /// Memory for each bot
    #[arg(long, value_name = "MB", default_value_t = Limits::default().memory_mb, value_parser = within(MEGABYTES))]
    memory_mb: u32,
}

impl LimitFlags {
    pub fn limits(self) -> Limits {
        Limits {
            move_ms: self.move_ms,
            setup_ms: self.setup_ms,
            memory_mb: self.memory_mb,
            ..Limits::default()
        }
    }

    /// The flags that differ from their defaults, each after a space.
    pub fn words(self) -> String {
        let usual = Limits::default();
        let flags = [
            ("move-ms", self.move_ms, usual.move_ms),
            ("setup-ms", self.setup_ms, usual.setup_ms),
            ("memory-mb", self.memory_mb, usual.memory_mb),
        ];
        flags
            .iter()
            .filter(|(_, given, usual)| given != usual)
            .map(|(flag, given, _)| format!(" --{flag} {given}"))
            .collect()
    }
}

/// Outside a tournament file, a game's label is its name.
pub fn event(spec: &Spec, seed: Seed, limits: Limits) -> GameSetup {
    GameSetup { label: spec.game().to_owned(), spec: spec.clone(), seed, limits }
}

/// A bot named on the command line.
pub fn entry(text: &str) -> Result<BotSource> {
    BotSource::parse(text, "", Path::new("")).map_err(Error::input)
}

/// A move as a person typed it.
pub fn legal_move(position: &impl Game, typed: &str) -> Result<Move, String> {
    typed.parse().ok().filter(|&choice| position.is_legal(choice)).ok_or_else(|| {
        match position.move_count() {
            0 => format!("{} comes after the end of the game; remove it", quoted(typed)),
            1 => format!("{} is not a legal move; the only one is 1", quoted(typed)),
            count => format!("{} is not a legal move; they are 1 to {count}", quoted(typed)),
        }
    })
}

/// Reads a number that may have decimals.
pub fn between(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.trim().parse::<f64>().ok().filter(|number| range.contains(number));
        // Adding 0 turns -0 into 0.
        number.map(|number| number + 0.0).ok_or_else(|| {
            format!("give a number from {} to {}, with a point for decimals", range.start(), range.end())
        })
    }
}
