//! Plays bots against the panel, and counts their points. Nothing here knows whose a bot is, so a
//! grade cannot depend on a name or on a classmate.

mod breakdown;
mod key;
mod migration;
mod play;
mod points;
mod sample;
mod scale;
mod stored;

pub use breakdown::{Adjustment, Breakdown, GradeLine};
pub use play::Grader;
pub use points::{Points, hundredths};
pub use scale::Scale;
pub use stored::Evaluations;
