//! Plays two bots until the sequential test can say which is stronger.

use std::ops::ControlFlow;

use umatobi_agents::Builtin;

use super::prepare::{enter, warn_of_retries};
use super::scheduler::play_in_order;
use super::session::Session;
use super::solution::solve_if_small;
use crate::analysis::score::PairScore;
use crate::analysis::sequential::SequentialTest;
use crate::analysis::tally::Tally;
use crate::error::Result;
use crate::games::GameMarks;
use crate::report::comparison::{Comparison, answer, csv};
use crate::tournament::{BotSource, GameRef, GameSetup, names};

/// A bot that is not reproducible gets a fresh worker after this many rounds.
pub(super) const ROUNDS_PER_WORKER: u32 = 10;

/// `bots` are the two bots as the user typed them.
pub fn compare(
    bots: [&str; 2],
    setup: &GameSetup,
    test: SequentialTest,
    as_csv: bool,
    session: &Session,
) -> Result<()> {
    let [new, old] = [BotSource::from_argument(bots[0])?, BotSource::from_argument(bots[1])?];
    if [&new, &old].iter().any(|bot| bot.agent().is_some_and(Builtin::needs_solution)) {
        solve_if_small(setup, 1..=test.max_rounds, session)?;
    }
    let names = names::distinct([&new.default_name(), &old.default_name()]);
    let new = enter(&names[0], &new, setup, session)?;
    let old = enter(&names[1], &old, setup, session)?;

    let mut score = PairScore::new([0, 1], Default::default(), setup.spec.varies());
    let mut tallies: [Tally; 2] = Default::default();
    play_in_order(
        &[[&new, &old]],
        [test.max_rounds, ROUNDS_PER_WORKER],
        None,
        session,
        |_, number, record| {
            score.add_game(number, record);
            for (side, tally) in tallies.iter_mut().enumerate() {
                tally.add_game(
                    GameRef { label: 0, pair: [0, 1], number },
                    side,
                    record,
                    &GameMarks::default(),
                );
            }
            let is_decided = number.swapped() && test.verdict(score.samples).is_some();
            Ok(if is_decided { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        },
    )?;
    for player in [&new, &old] {
        warn_of_retries(player, "`umatobi check` shows more", session);
    }
    let comparison =
        Comparison { setup, sources: bots, test, pair: score, tallies, sandbox: session.host.sandbox() };
    session.console.print(&if as_csv { csv(&comparison) } else { answer(&comparison) })
}
