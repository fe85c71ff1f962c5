//! Perfect play for umatobi's games, by dynamic programming. It is kept out of the SDK, which
//! students receive.
//!
//! ```
//! use umatobi_sdk::{Count, Game};
//! use umatobi_solver::{Solved, Solver};
//!
//! let position = Count::new(10, 3);
//! let solver = Solver::new(&position);
//! assert_eq!(solver.at(&position).best(), 1);
//! assert_eq!(solver.at(&position).mistakes().collect::<Vec<_>>(), [2, 3]);
//! ```

mod count;
mod expectation;
mod graph;
mod leapfrog;
mod odds;
mod race;
mod solved;
mod solver;
mod stones;

pub use expectation::{Census, WORTH_OF_A_WIN};
pub use graph::{Graph, GraphPosition};
pub use odds::{Odds, TooLarge};
pub use solved::{Mark, Solved, worth_for};
pub use solver::{Solvable, Solver, TablePosition};
