//! What the solver knows of a game: the worth of moves, the table of best moves, and exact odds.

use std::rc::Rc;

use umatobi_agents::Builtin;
use umatobi_game::{Forecast, Game, GameSetup, Position, Round, solved};
use umatobi_sdk::Seat;
use umatobi_solver::Odds;
use umatobi_system::Result;
use umatobi_system::text::{counted, excerpt, joined};

use super::board::drawing;
use super::commands::seed_flag;
use super::csv::Csv;
use super::game::{final_score, letter, prospect, result};
use super::style::{BOLD, amount, decimals, paint, table};

/// The game, as the first line of an answer.
pub fn heading(game: &Game) -> String {
    paint(BOLD, excerpt(&game.to_string(), 100)) + "\n"
}

/// Breaks a list into lines that fit a terminal, indented like a drawing.
pub fn wrapped(numbers: &[impl ToString]) -> String {
    numbers
        .chunks(20)
        .map(|line| format!("      {}\n", joined(line.iter().map(ToString::to_string), " ")))
        .collect()
}

/// The heading, and what the round dealt.
pub fn deal(game: &Game, round: &Round) -> Result<String> {
    let mut text = heading(game);
    if game.draws_rows() {
        text += &format!("The row:\n{}", wrapped(&round.deal.row));
    }
    if game.opening > 0 {
        text += &format!("The opening:\n{}", wrapped(&opening(round)?));
    }
    Ok(text)
}

fn opening(round: &Round) -> Result<Vec<String>> {
    Ok(round.follow(&[])?.iter().map(|ply| ply.name.clone()).collect())
}

/// The worth of each move, and how perfect play goes on.
pub fn worths(game: &Game, position: &Rc<dyn Position>) -> Result<String> {
    let solution = solved(&**position)?;
    let status = position.status();
    let board = drawing(&**position);
    let outcome = prospect(solution.forecast);
    if let Some(outcome) = status.outcome {
        return Ok(format!("\n{board}\nThe game is over: {}.\n", result(outcome)));
    }
    if status.is_chance {
        return Ok(format!("\n{board}\nChance is to move. Perfect play ends in {outcome}.\n"));
    }
    let worth = |choice| match solution.forecast {
        Forecast::Chances(_) => precise(solution.value(choice)),
        _ => amount(solution.value(choice)),
    };
    let row = |choice| {
        let remark = if solution.mark(choice).is_mistake() {
            "mistake"
        } else if choice == solution.best {
            "best"
        } else {
            ""
        };
        vec![position.name(choice), position.describe(choice), worth(choice), remark.to_owned()]
    };
    let moves = table(&["move", "", "worth", ""], &[1, 3], (1..=status.move_count).map(row));
    let text = format!(
        "\n{board}\n{} is to move. Worth is {}.\n\n{moves}\nPerfect play ends in {outcome}",
        letter(status.to_move),
        game.worth_meaning()
    );
    let Forecast::Outcome(forecast) = solution.forecast else { return Ok(text + ".\n") };
    let mut line = Vec::new();
    let mut last = Rc::clone(position);
    while last.status().outcome.is_none() {
        let best = solved(&*last)?.best;
        line.push(last.name(best));
        last = last.after(&[best])?;
    }
    let scores = last.scores().map(|scores| final_score(scores, forecast)).unwrap_or_default();
    Ok(format!("{text}{scores}, after {}:\n{}", counted(line.len() as u64, "move"), wrapped(&line)))
}

pub fn worths_csv(position: &dyn Position) -> Result<String> {
    let solution = solved(position)?;
    let mut csv = Csv::new(["move", "worth", "best"]);
    let digits = if matches!(solution.forecast, Forecast::Outcome(_)) { 0 } else { 9 };
    for choice in (1..=position.status().move_count).filter(|_| !position.status().is_chance) {
        csv.row([
            position.name(choice),
            decimals(solution.value(choice), digits),
            (choice == solution.best).to_string(),
        ]);
    }
    Ok(csv.into_text())
}

/// The best move and its worth for each amount that can be left, from 1 up to this position's.
pub fn best_table(game: &Game, mut position: Rc<dyn Position>, as_csv: bool) -> Result<String> {
    let mut rows = Vec::new();
    while let Some(left @ 1..) = position.remaining() {
        let solution = solved(&*position)?;
        rows.push(vec![left.to_string(), solution.best.to_string(), amount(solution.value(solution.best))]);

        position = position.after(&[1])?;
    }
    rows.reverse();
    if as_csv {
        let mut csv = Csv::new(["left", "take", "points"]);
        for row in rows {
            csv.row(row);
        }
        return Ok(csv.into_text());
    }
    let rows = table(&["n", "p(n)", "f[n,p(n)]"], &[], rows);
    Ok(format!(
        "\nWith n left, p(n) is the best move.\nf[n,p(n)] is its worth: {}.\n\n{rows}",
        game.worth_meaning()
    ))
}

/// Writes a chance with three decimals. Only a certainty is shown as 100% or 0%.
pub fn precise(chance: f64) -> String {
    match 100.0 * chance {
        percent if 0.0 < percent && percent < 0.0005 => "<0.001%".to_owned(),
        percent if (99.9995..100.0 - 1e-10).contains(&percent) => ">99.999%".to_owned(),
        percent => decimals(percent, 3) + "%",
    }
}

fn chances(odds: Odds) -> [f64; 3] {
    [odds.win(Seat::First), odds.draw(), odds.win(Seat::Second)]
}

pub fn odds(game: &Game, [first, second]: [Builtin; 2], odds: Odds, perfect: Odds) -> String {
    let outcomes = [
        format!("{first} wins in the first seat"),
        "draw".to_owned(),
        format!("{second} wins in the second seat"),
    ];
    let rows = outcomes.into_iter().zip(chances(odds)).zip(chances(perfect));
    let rows = rows.map(|((outcome, chance), perfect)| vec![outcome, precise(chance), precise(perfect)]);
    let payoffs = game.expected_payoffs(odds).zip(game.expected_payoffs(perfect)).map(|(paid, perfect)| {
        Seat::BOTH.map(|seat| {
            vec![
                format!("mean payoff of the {seat} seat"),
                amount(paid[seat.index()]),
                amount(perfect[seat.index()]),
            ]
        })
    });
    heading(game)
        + "\n"
        + &table(
            &["", "exact chance", "if both were perfect"],
            &[0],
            rows.chain(payoffs.into_iter().flatten()),
        )
}

pub fn odds_csv(game: &Game, odds: Odds) -> String {
    let payoffs = game.expected_payoffs(odds);
    let more = payoffs.map(|_| ["first_payoff", "second_payoff"]);
    let mut csv =
        Csv::new(["first_wins", "draw", "second_wins"].into_iter().chain(more.into_iter().flatten()));
    csv.row(
        chances(odds).into_iter().chain(payoffs.into_iter().flatten()).map(|figure| decimals(figure, 12)),
    );
    csv.into_text()
}

/// Says which deals the odds are about, where the spec leaves that open.
pub fn scope(GameSetup { game, seed, .. }: &GameSetup, round: &Round) -> Result<String> {
    let mut text = String::new();
    if game.draws_rows() {
        let source = if game.has_start_per_round() {
            format!("{} --round {}", seed_flag(seed), round.number)
        } else {
            format!("deal={}", joined(game.fixed_deal, ""))
        };
        text += &format!(
            "These odds are for one row, the one that {source} deals:\n{}",
            wrapped(&round.deal.row)
        );
    }
    if !game.draws_rows() && game.has_start_per_round() {
        text += &format!(
            "These odds are for one deal, the one of {} --round {}.\n",
            seed_flag(seed),
            round.number
        );
    }
    match (game.opening, game.fixed_deal) {
        (0, _) => {}
        (plies, None) => {
            text += &format!("All openings of {} are averaged exactly.\n", counted(plies.into(), "move"))
        }
        (_, Some(deal)) => text += &format!("deal={deal} fixes the opening:\n{}", wrapped(&opening(round)?)),
    }
    Ok(text)
}
