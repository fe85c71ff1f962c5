//! Plays bots against the panel, and marks their games. Nothing here knows whose a bot is, so a
//! grade cannot depend on a name or on a classmate.

mod breakdown;
mod marks;
mod play;
mod sample;
mod scale;
mod stored;

pub use breakdown::{Adjustment, Breakdown, Line};
pub use marks::{Marks, hundredths};
pub use play::Grader;
pub use scale::Scale;
pub use stored::Evaluations;
