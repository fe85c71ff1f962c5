//! Checks a game's views and guesses, along a few random games.

use umatobi_sdk::{Random, Seat, testing};
use umatobi_system::Result;

use super::engine::Engine;
use super::process::GameProcess;
use crate::Status;

/// A game must hide something in one of so many.
const MOST_GAMES: u64 = 32;

/// The slots of the position, of a view, of a guess from that, and of the guess's own view.
const POSITION: usize = 0;
const VIEW: usize = 1;
const GUESS: usize = 2;
const VIEW_OF_GUESS: usize = 3;

/// Looks at about so many plies, and returns whether the game can guess.
pub(super) fn check(game: &Engine, process: &mut GameProcess, plies: usize) -> Result<bool> {
    let mut bits = testing::bits(0);
    let mut random = Random::new(&mut bits);
    let (mut hides_something, mut has_guess, mut seen) = (false, None, 0);
    for deal in 0.. {
        if deal == MOST_GAMES && !hides_something {
            let message = "gives views that are the whole position in every game; blank what the seat may not know, or remove `seen_by`";
            return Err(process.fault(POSITION, "seen_by", message));
        }
        process.start(POSITION, deal);
        let mut status = process.run(|reply| reply.status())?;
        for _ in 0..game.max_plies {
            if seen >= plies && hides_something && (has_guess.is_some() || deal >= MOST_GAMES) {
                return Ok(has_guess == Some(true));
            }
            seen += 1;
            for seat in Seat::BOTH {
                let is_to_move = status.mover() == Some(seat);
                process.ask_view(VIEW, POSITION, seat, true);
                process.compare(VIEW, POSITION);
                let ((text, _), is_whole) =
                    process.run(|reply| Ok((reply.view(is_to_move, true)?, reply.is_equal()?)))?;
                hides_something |= !is_whole;
                if is_to_move && has_guess != Some(false) {
                    has_guess = Some(check_guess(process, status, &text, random.next_u32())?);
                }
            }
            if status.outcome.is_some() {
                break;
            }
            process.after(POSITION, POSITION, 1 + random.below(status.move_count));
            status = process.run(|reply| Ok(reply.played()?.0))?;
        }
    }
    unreachable!("the deals never end")
}

/// `view` is the text of the mover's view. Returns whether the game can guess.
fn check_guess(process: &mut GameProcess, status: Status, view: &str, seed: u32) -> Result<bool> {
    process.guess(GUESS, VIEW, seed);
    let Some(guessed) = process.run(|reply| reply.guessed())? else { return Ok(false) };
    process.view(VIEW_OF_GUESS, GUESS, status.to_move);
    if process.run(|reply| Ok(reply.limited_text()? != view))? || guessed != status {
        let message = "guesses a position that does not have the view which it came from; let `guess` fill in only what `seen_by` has blanked";
        return Err(process.fault(POSITION, "guess", message));
    }
    Ok(true)
}
