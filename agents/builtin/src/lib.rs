//! The strategies that come with umatobi. The harness offers them by name, and the crates beside this
//! one export four of them as plugins.

mod agents;
mod lookahead;
mod mcts;
mod noise;
mod policy;
mod search;

use std::fmt;

use umatobi_sdk::{AnyGame, abi, plugin_table};

pub use agents::{DpOptimal, Greedy, NoisyOptimal, Random};
pub use lookahead::Lookahead;
pub use mcts::Mcts;
pub use noise::{Mode, Noise};
pub use search::Searchable;

/// A built-in agent with its options.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Builtin {
    Random,
    Greedy,
    DpOptimal,
    NoisyOptimal(Noise),
    Lookahead(Lookahead),
    Mcts(Mcts),
}

impl Builtin {
    /// The agents whose chances can be computed exactly, with their default options.
    pub const EXACT: [Builtin; 4] =
        [Builtin::Random, Builtin::Greedy, Builtin::DpOptimal, Builtin::NoisyOptimal(Noise::DEFAULT)];

    /// Every agent, with its default options.
    pub fn all() -> impl Iterator<Item = Builtin> + Clone {
        Builtin::EXACT
            .into_iter()
            .chain([Builtin::Lookahead(Lookahead::DEFAULT), Builtin::Mcts(Mcts::DEFAULT)])
    }

    pub fn named(name: &str) -> Option<Builtin> {
        Builtin::all().find(|agent| agent.name() == name)
    }

    pub fn searches(self) -> bool {
        matches!(self, Builtin::Lookahead(_) | Builtin::Mcts(_))
    }

    /// Whether it plays moves on its own copy of the game, which with secrets takes a guess.
    pub fn looks_ahead(self) -> bool {
        self.searches() || self == Builtin::Greedy
    }

    pub fn needs_solution(self) -> bool {
        matches!(self, Builtin::DpOptimal | Builtin::NoisyOptimal(_))
    }

    /// The same agent with these options. One that takes none ignores them.
    pub fn with_options(self, options: &str) -> Result<Builtin, String> {
        match self {
            Builtin::NoisyOptimal(_) => options.parse().map(Builtin::NoisyOptimal),
            Builtin::Lookahead(_) => Lookahead::parse(options).map(Builtin::Lookahead),
            Builtin::Mcts(_) => Mcts::parse(options).map(Builtin::Mcts),
            _ => Ok(self),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Builtin::Random => "random",
            Builtin::Greedy => "greedy",
            Builtin::DpOptimal => "dp-optimal",
            Builtin::NoisyOptimal(_) => "noisy-optimal",
            Builtin::Lookahead(_) => "lookahead",
            Builtin::Mcts(_) => "mcts",
        }
    }

    /// The options in full, as the agent's set-up reads them.
    pub fn options(self) -> String {
        match self {
            Builtin::NoisyOptimal(noise) => noise.to_string(),
            Builtin::Lookahead(Lookahead { depth }) => format!("depth={depth}"),
            Builtin::Mcts(Mcts { playouts }) => format!("playouts={playouts}"),
            _ => String::new(),
        }
    }

    pub fn table(self) -> abi::Plugin {
        match self {
            Builtin::Random => plugin_table!(for<G> Random, AnyGame),
            Builtin::Greedy => plugin_table!(for<G> Greedy, AnyGame),
            Builtin::DpOptimal => plugin_table!(for<G> DpOptimal<G>),
            Builtin::NoisyOptimal(_) => plugin_table!(for<G> NoisyOptimal<G>),
            Builtin::Lookahead(_) => plugin_table!(for<G> Lookahead, AnyGame),
            Builtin::Mcts(_) => plugin_table!(for<G> Mcts, AnyGame),
        }
    }
}

/// The agent's spec, with its options in full.
impl fmt::Display for Builtin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.options() {
            options if options.is_empty() => f.write_str(self.name()),
            options => write!(f, "{}:{options}", self.name()),
        }
    }
}
