//! Games as the rest of the harness sees them. A [`GameSpec`] is what somebody typed. Loading it gives a
//! [`GameSetup`], with the [`Game`] and its [`Rules`]. No other crate knows which kinds of game there are.

mod audit;
mod builtin;
mod custom;
mod drawing;
mod facts;
mod game;
mod game_id;
mod lending;
mod limits;
mod luck;
mod marks;
mod picture;
mod ply;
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

pub use audit::{Audit, Size, Survey};
pub use builtin::Classic;
pub use custom::explore::Playout;
pub use drawing::Drawing;
pub use facts::{GameFacts, Identity};
pub use game::Game;
pub use game_id::{GameId, GameNumber, GameRef};
pub use lending::{Loan, SolvedGame};
pub use limits::*;
pub use luck::Luck;
pub use marks::{Accuracy, GameMarks, Proof, ProvedMistake};
pub use picture::{Cell, Picture, Shape};
pub use ply::{Ply, Round};
pub use record::{Annex, Decoder, Ending, Record, Records, winner_name};
pub use rules::{Boards, Deal, Marker, Position, Rules, Status, seen_by, solved};
pub use seed::{Seed, stream};
pub use setup::{GameSetup, Terms};
pub use solution::{Forecast, Solution};
pub use spec::GameSpec;
pub use usage::Usage;
pub use view::{Moves, Sight, View};
pub use worker::server;
