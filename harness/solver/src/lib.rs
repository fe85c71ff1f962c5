//! Perfect play for umatobi's games, by dynamic programming. It is kept out of the SDK, which
//! students receive.
//!
//! ```
//! use umatobi_sdk::{Count, Game};
//! use umatobi_solver::Solver;
//!
//! let position = Count::new(10, 3);
//! let solver = Solver::new(&position);
//! assert_eq!(solver.best(&position), 1);
//! assert_eq!(solver.worths(&position).collect::<Vec<_>>(), [1, -1, -1]);
//! ```

mod count;
mod graph;
mod graph_odds;
mod leapfrog;
mod odds;
mod race;
mod solver;
mod stones;

pub use graph::{Graph, GraphPosition, worth_for};
pub use odds::{Odds, Policy, TooLarge};
pub use solver::{Mark, Solvable, Solver};
