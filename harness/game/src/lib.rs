//! Games as the rest of the harness sees them. A [`GameSpec`] is what somebody typed. Loading it gives a
//! [`GameSetup`], with the [`Game`] and its [`Rules`]. No other crate knows which kinds of game there are.

mod audit;
mod builtin;
mod custom;
mod facts;
mod game;
mod game_id;
mod lending;
mod limits;
mod marks;
mod record;
mod rules;
mod seed;
mod settings;
mod setup;
mod solution;
mod spec;
mod usage;
mod view;
mod worker;

pub use audit::{Audit, Size};
pub use builtin::Classic;
pub use custom::explore::Playout;
pub use facts::{GameFacts, Identity};
pub use game::Game;
pub use game_id::{GameId, GameNumber, GameRef};
pub use lending::{Loan, SolvedGame};
pub use limits::*;
pub use marks::{Accuracy, GameMarks, Proof, ProvedMistake};
pub use record::{Decoder, Ending, Record, Records, winner_name};
pub use rules::{Boards, Deal, Grid, Marker, Ply, Position, Round, Rules, Status, solved};
pub use seed::{Seed, stream};
pub use setup::{GameSetup, Terms};
pub use solution::Solution;
pub use spec::GameSpec;
pub use usage::Usage;
pub use view::{Moves, Sight, View};
pub use worker::server;
