//! Plays bots against the panel, and marks their games. Nothing here knows whose a bot is, so a
//! grade cannot depend on a name or on a classmate.

mod marks;
mod play;
mod stored;

pub use marks::{Marks, hundredths, require_winnable};
pub use play::Grader;
pub use stored::Evaluations;
