//! Games as the rest of the harness sees them. A [`Spec`] names a game and its settings, and gives
//! its [`Rules`]. No other module knows which games there are.

mod builtin;
pub mod course;
mod marks;
mod numbers;
mod record;
mod rules;
mod seed;
mod spec;

pub use builtin::Classic;
pub use marks::{Accuracy, GameMarks, Proof, ProvedMistake};
pub use numbers::write_numbers;
pub use record::{Decoder, Ending, Record, Records, winner_name};
pub use rules::{Boards, Deal, Grid, Marker, Ply, Position, Round, Rules, Solution, Status, solved};
pub use seed::{Seed, stream};
pub use spec::{Spec, split_settings};
