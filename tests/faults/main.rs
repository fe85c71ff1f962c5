//! Whatever a bot does, it costs that bot that game and nothing else.

#[path = "../support/mod.rs"]
mod support;

mod bank;
mod builds;
mod busy;
mod endings;
mod fairness;
mod languages;
mod left_out;
mod lockstep;
mod logs;
mod machines;
mod results;
mod sandbox;
mod state;
mod unconfined;
mod yields;
