//! Running, showing and reproducing tournaments.

#[path = "../support/mod.rs"]
mod support;

mod input;
mod knockout;
mod known_answers;
mod opponents;
mod replay;
mod reproduction;
mod results;
mod sameness;

const BUILTINS: &str =
    "random = 'random'\ngreedy = 'greedy'\ndp-optimal = 'dp-optimal'\nnoisy-optimal = 'noisy-optimal'\n";

/// A tournament on all three games. `more` adds bots.
fn tournament(rounds: u32, more: &str) -> String {
    format!(
        "seed = 42\nrounds = {rounds}\n[games]\nleapfrog = 'leapfrog:opening=7'\nstones = 'stones:balls=30,opening=1'\ncount = 'count'\n\
         [bots]\n{BUILTINS}{more}"
    )
}
