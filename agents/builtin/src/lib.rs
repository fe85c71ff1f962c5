//! The four strategies that come with umatobi. The crates beside this one export them as
//! plugins, and the harness offers the same tables by name.

mod agents;
mod noise;
mod policy;

use std::fmt;

use umatobi_sdk::{AnyGame, abi, plugin_table};

pub use agents::{DpOptimal, Greedy, NoisyOptimal, Random};
pub use noise::{Mode, Noise};

/// A built-in agent with its options.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Builtin {
    Random,
    Greedy,
    DpOptimal,
    NoisyOptimal(Noise),
}

impl Builtin {
    /// Every agent, with its default options.
    pub const ALL: [Builtin; 4] =
        [Builtin::Random, Builtin::Greedy, Builtin::DpOptimal, Builtin::NoisyOptimal(Noise::DEFAULT)];

    pub fn named(name: &str) -> Option<Builtin> {
        Builtin::ALL.into_iter().find(|agent| agent.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Builtin::Random => "random",
            Builtin::Greedy => "greedy",
            Builtin::DpOptimal => "dp-optimal",
            Builtin::NoisyOptimal(_) => "noisy-optimal",
        }
    }

    /// The options in full, as the agent's set-up reads them.
    pub fn options(self) -> String {
        match self {
            Builtin::NoisyOptimal(noise) => noise.to_string(),
            _ => String::new(),
        }
    }

    pub fn table(self) -> abi::Plugin {
        match self {
            Builtin::Random => plugin_table!(for<G> Random, AnyGame),
            Builtin::Greedy => plugin_table!(for<G> Greedy),
            Builtin::DpOptimal => plugin_table!(for<G> DpOptimal<G>),
            Builtin::NoisyOptimal(_) => plugin_table!(for<G> NoisyOptimal<G>),
        }
    }
}

/// The agent's spec, with its options in full.
impl fmt::Display for Builtin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Builtin::NoisyOptimal(noise) => write!(f, "{}:{noise}", self.name()),
            _ => f.write_str(self.name()),
        }
    }
}
