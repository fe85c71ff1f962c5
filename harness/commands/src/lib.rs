//! What each command does, put together from builds, games, the referee and results. The reader of
//! tournament files is here too.

mod changes;
pub mod check;
pub mod compare;
pub mod entrants;
pub mod game_check;
pub mod merge;
pub mod noise;
pub mod one_game;
pub mod panel;
pub mod person;
pub mod play;
pub mod prepare;
pub mod publish;
pub mod replay;
pub mod run;
pub mod solve;
pub mod tournament;
