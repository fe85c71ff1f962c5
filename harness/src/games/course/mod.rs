//! A course's own game. Its rules are code from outside, so they run in a confined process.

pub mod wire;
