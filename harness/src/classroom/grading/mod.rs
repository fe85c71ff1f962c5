//! Plays bots against the panel, and marks their games. Nothing here knows whose a bot is, so a
//! grade cannot depend on a name or on a classmate.

mod exam;
mod marks;
mod transcript;

pub use exam::{Exam, Ticket};
pub use marks::{Game, Marker, Marks, hundredths};
pub use transcript::Transcript;
