//! Plays two bots until the sequential test can say which is stronger.

use std::ops::{ControlFlow, RangeInclusive};

use umatobi_agents::Builtin;
use umatobi_build::BotSource;
use umatobi_game::{GameMarks, GameRef, GameSetup, Terms};
use umatobi_referee::scheduler::play_in_order;
use umatobi_results::analysis::score::PairScore;
use umatobi_results::analysis::sequential::{Rounds, SequentialTest};
use umatobi_results::analysis::tally::Tally;
use umatobi_results::report::commands::session_flags;
use umatobi_results::report::comparison::{Comparison, answer, csv};
use umatobi_system::{Result, Session, names};

use crate::prepare::{enter, warn_of_retries};

/// A bot that is not reproducible gets a fresh worker after this many rounds.
pub(crate) const ROUNDS_PER_WORKER: u32 = 10;

/// `bots` are the two bots as the user typed them. The game must be loaded for [`rounds_to_solve`].
pub fn compare(
    bots: [&str; 2],
    setup: &GameSetup,
    test: SequentialTest,
    as_csv: bool,
    session: &Session,
) -> Result<()> {
    let [new, old] = [BotSource::from_argument(bots[0])?, BotSource::from_argument(bots[1])?];
    let names = names::distinct([&new.default_name(), &old.default_name()]);
    let new = enter(&names[0], &new, setup, session)?;
    let old = enter(&names[1], &old, setup, session)?;

    let mut score = PairScore::new([0, 1], Default::default(), setup.game.varies());
    let mut rounds = Rounds::new(setup.game.payoff_range());
    let mut tallies: [Tally; 2] = Default::default();
    play_in_order(
        &[[&new, &old]],
        [test.max_rounds, ROUNDS_PER_WORKER],
        None,
        session,
        |_, number, record| {
            score.add_game(number, record);
            rounds.add_game(number, record);
            for (side, tally) in tallies.iter_mut().enumerate() {
                tally.add_game(
                    GameRef { label: 0, pair: [0, 1], number },
                    side,
                    record,
                    &GameMarks::default(),
                );
            }
            let is_decided = number.swapped() && test.verdict(&rounds).is_some();
            Ok(if is_decided { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        },
    )?;
    for entrant in [&new, &old] {
        warn_of_retries(entrant, "`umatobi check` shows more", session);
    }
    let comparison = Comparison {
        setup,
        sources: bots,
        test,
        pair: score,
        rounds,
        tallies,
        flags: session_flags(session),
    };
    session.console.print(&if as_csv { csv(&comparison) } else { answer(&comparison) })
}

/// A comparison marks no moves, so it needs a solution only for an agent that plays from one.
pub fn rounds_to_solve(bots: [&str; 2], test: SequentialTest) -> RangeInclusive<u32> {
    let plays_from_it =
        |bot| BotSource::from_argument(bot).is_ok_and(|bot| bot.agent().is_some_and(Builtin::needs_solution));
    if bots.into_iter().any(plays_from_it) { 1..=test.max_rounds } else { Terms::NO_ROUNDS }
}
