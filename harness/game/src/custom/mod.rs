//! A game that a course has written. Its rules are code from outside, so they run in a confined process.

mod boards;
pub mod check;
pub mod engine;
pub mod explore;
pub mod facts;
pub mod graph;
mod legend;
pub mod load;
mod memo;
mod position;
pub mod process;
mod proof;
pub mod readable;
mod reply;
pub mod rules;
mod secrets;
mod size;
pub mod solve;
pub mod wire;
