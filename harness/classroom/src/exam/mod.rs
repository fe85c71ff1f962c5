//! Plays bots against the panel, and counts their points. Nothing here knows whose a bot is, so a
//! grade cannot depend on a name or on a classmate.

mod breakdown;
mod evaluations;
mod grader;
mod migration;
mod play;
mod points;
mod rounds;
mod sample;
mod scale;
mod store;

pub use breakdown::{Adjustment, Breakdown, GradeLine, Rank};
pub use evaluations::{Evaluations, Obstacle};
pub use grader::{Exam, Grader, Pause, load_games};
pub use points::{Points, hundredths};
pub use scale::Scale;
pub use store::Store;

/// Random streams are derived from names, so every bot has this one.
const NAME: &str = "student";
const FIRST_MOVE: &str = "def choose(turn): return turn['legal'][0]\n";
