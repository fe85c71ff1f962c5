//! A class's server. `web` takes uploads and shows pages, `jobs` checks uploads and plays challenges, and `arena`
//! plays the rated games in whatever time those leave. All three work on one `Ladder`, whose truth is in files.

mod accounts;
mod arena;
mod challenges;
mod history;
mod jobs;
mod ladder;
mod matchmaker;
mod queue;
mod site;
mod start;
mod transcript;
mod web;

pub use start::{ServeRequest, serve};
