//! What `solve` and `odds` answer. Neither runs a bot.

use umatobi_agents::Builtin;
use umatobi_build::BotSource;
use umatobi_game::{GameSetup, Position};
use umatobi_results::report::solution;
use umatobi_sdk::Move;
use umatobi_system::text::{excerpt, quoted};
use umatobi_system::{Console, Error, Result, bail};

/// Solves the position that the typed moves lead to from the round's opening.
pub fn solve(setup: &GameSetup, round: u32, after: &str, as_table: bool, as_csv: bool) -> Result<String> {
    let game = &setup.game;
    let round = setup.rules.round(round)?;
    let mut position = round.position.clone();
    // The name of a move may hold a comma.
    let has_commas = position.names().is_some_and(|names| names.iter().any(|name| name.contains(',')));
    let words =
        after.split(|c: char| c.is_whitespace() || c == ',' && !has_commas).filter(|word| !word.is_empty());
    for (number, word) in (1..).zip(words) {
        let choice = legal_move(&*position, word)
            .map_err(|cause| Error::input(format!("move {number} of --after: {cause}")))?;
        position = position.after(&[choice])?;
    }
    if as_table && position.remaining().is_none() {
        bail!(
            "{} has no table, as no single number describes its positions; drop --table, and pick a position with --after",
            quoted(game.name())
        );
    }
    let answer = match (as_table, as_csv) {
        (true, _) => solution::best_table(game, position, as_csv)?,
        (false, true) => solution::worths_csv(&*position)?,
        (false, false) => solution::worths(game, &position)?,
    };
    Ok(if as_csv { answer } else { solution::deal(game, &round)? + &answer })
}

/// Reads a move as a person typed it.
pub(crate) fn legal_move(position: &dyn Position, typed: &str) -> Result<Move, String> {
    let status = position.status();
    let choice = match position.names() {
        None => typed.parse().ok().filter(|&choice| status.is_legal(choice)).or_else(|| {
            let is_typed =
                |&choice: &Move| position.piece(choice).is_some_and(|name| name.eq_ignore_ascii_case(typed));
            (1..=status.move_count).find(is_typed)
        }),
        Some(names) => {
            // Letter case counts only where two moves differ by nothing else.
            let alike: Vec<_> =
                (1..).zip(names).filter(|(_, name)| name.eq_ignore_ascii_case(typed)).collect();
            alike.iter().find(|(_, name)| alike.len() == 1 || *name == typed).map(|&(choice, _)| choice)
        }
    };
    choice.ok_or_else(|| match (status.move_count, position.names()) {
        (0, _) => format!("{} comes after the end of the game; remove it", quoted(typed)),
        (1, _) => format!("{} is not a legal move; the only one is {}", quoted(typed), position.name(1)),
        (_, Some(names)) => {
            format!("{} is not a legal move; they are {}", quoted(typed), excerpt(&names.join(" "), 300))
        }
        (count, None) => format!("{} is not a legal move; they are 1 to {count}", quoted(typed)),
    })
}

/// Prints the exact odds of two agents, which are given by seat as the user typed them.
pub fn odds(
    setup: &GameSetup,
    round: u32,
    agents: [&str; 2],
    as_csv: bool,
    console: &dyn Console,
) -> Result<()> {
    let agents = [builtin(agents[0])?, builtin(agents[1])?];
    let round = setup.rules.round(round)?;
    let odds = setup.game.odds(&round, agents)?;
    let scope = solution::scope(setup, &round)?;
    if as_csv {
        for line in scope.lines() {
            console.note(line);
        }
        return console.print(&solution::odds_csv(&setup.game, odds));
    }
    let perfect = setup.game.odds(&round, [Builtin::DpOptimal; 2])?;
    let gap = if scope.is_empty() { "" } else { "\n" };
    console.print(&(solution::odds(&setup.game, agents, odds, perfect) + gap + &scope))
}

fn builtin(text: &str) -> Result<Builtin> {
    let cause = match BotSource::from_argument(text)?.agent() {
        Some(agent) if !agent.searches() => return Ok(agent),
        Some(_) => "searches",
        None => "is not a built-in agent",
    };
    Err(Error::input(format!(
        "{} {cause}, so its chances cannot be computed; measure them with `umatobi compare`",
        quoted(text)
    )))
}
