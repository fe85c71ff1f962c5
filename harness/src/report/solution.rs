//! What the solver knows of a game: the worth of moves, the table of best moves, and exact odds.

use umatobi_agents::Builtin;
use umatobi_sdk::Seat;
use umatobi_solver::{Odds, Solver};

use super::Csv;
use super::game::{drawing, letter, result, seed_flag};
use super::style::{BOLD, decimals, paint, table};
use crate::analysis::exact::differs_by_round;
use crate::analysis::marks::Round;
use crate::arena::GameSetup;
use crate::games::{Hosted, Spec};
use crate::text::{counted, excerpt, joined};

/// The game, as the first line of an answer.
pub fn heading(spec: &Spec) -> String {
    paint(BOLD, excerpt(&spec.to_string(), 100)) + "\n"
}

/// Numbers in lines that fit a terminal, set in like a drawing.
pub fn wrapped(numbers: &[impl ToString]) -> String {
    numbers
        .chunks(20)
        .map(|line| format!("      {}\n", joined(line.iter().map(ToString::to_string), " ")))
        .collect()
}

/// The heading, and what the round dealt.
pub fn deal<G: Hosted>(spec: &Spec, round: &Round<G>) -> String {
    let mut text = heading(spec);
    if spec.draws_rows() {
        text += &format!("The row:\n{}", wrapped(&round.deal.row));
    }
    if spec.opening() > 0 {
        text += &format!("The opening:\n{}", wrapped(&round.deal.opening));
    }
    text
}

pub fn worths<G: Hosted>(solver: &Solver<G>, position: &G) -> String {
    let (board, outcome) = (drawing(position), result(solver.forecast(position)));
    if position.is_over() {
        return format!("\n{board}\nThe game is over: {outcome}.\n");
    }
    let row = |choice| {
        let remark = match solver.mark(position, choice).is_mistake() {
            true => "mistake",
            false if choice == solver.best(position) => "best",
            false => "",
        };
        let worth = solver.worth(position, choice).to_string();
        vec![format!("{choice}"), position.describe(choice), worth, remark.to_owned()]
    };
    let moves = table(&["move", "", "worth", ""], &[1, 3], position.legal_moves().map(row));
    let line = solver.line(position);
    let last = line.iter().fold(position.clone(), |position, &choice| position.after(choice));
    let scores = last.scores().map(|[a, b]| format!(", {} to {}", a.max(b), a.min(b))).unwrap_or_default();
    format!(
        "\n{board}\n{} is to move. Worth is {}.\n\n{moves}\nPerfect play ends in {outcome}{scores}, after {}:\n{}",
        letter(position.to_move()),
        G::WORTH,
        counted(line.len() as u64, "move"),
        wrapped(&line)
    )
}

pub fn worths_csv<G: Hosted>(solver: &Solver<G>, position: &G) -> String {
    let mut csv = Csv::new(["move", "worth", "best"]);
    for (choice, worth) in position.legal_moves().zip(solver.worths(position)) {
        csv.row([choice.to_string(), worth.to_string(), (choice == solver.best(position)).to_string()]);
    }
    csv.into_text()
}

/// `n`, `p(n)` and `f[n,p(n)]` from 1 up to what the position has left.
fn best_moves<G: Hosted>(solver: &Solver<G>, position: &G) -> Vec<Vec<String>> {
    let (mut position, mut rows) = (position.clone(), Vec::new());
    while let Some(left @ 1..) = position.remaining() {
        let best = solver.best(&position);
        rows.push(vec![left.to_string(), best.to_string(), solver.worth(&position, best).to_string()]);
        position.play(1);
    }
    rows.reverse();
    rows
}

pub fn best_table<G: Hosted>(solver: &Solver<G>, position: &G) -> String {
    let rows = table(&["n", "p(n)", "f[n,p(n)]"], &[], best_moves(solver, position));
    format!("\nWith n left, p(n) is the best move.\nf[n,p(n)] is its worth: {}.\n\n{rows}", G::WORTH)
}

pub fn best_table_csv<G: Hosted>(solver: &Solver<G>, position: &G) -> String {
    let mut csv = Csv::new(["left", "take", "points"]);
    best_moves(solver, position).into_iter().for_each(|row| csv.row(row));
    csv.into_text()
}

/// Three decimals. Only a certainty is shown as 100% or 0%.
pub(super) fn precise(chance: f64) -> String {
    match 100.0 * chance {
        percent if 0.0 < percent && percent < 0.0005 => "<0.001%".to_owned(),
        percent if (99.9995..100.0 - 1e-10).contains(&percent) => ">99.999%".to_owned(),
        percent => decimals(percent, 3) + "%",
    }
}

fn chances(odds: Odds) -> [f64; 3] {
    [odds.win(Seat::First), odds.draw(), odds.win(Seat::Second)]
}

pub fn odds(spec: &Spec, [first, second]: [Builtin; 2], odds: Odds, perfect: Odds) -> String {
    let outcomes = [
        format!("{first} wins in the first seat"),
        "draw".to_owned(),
        format!("{second} wins in the second seat"),
    ];
    let rows = outcomes.into_iter().zip(chances(odds)).zip(chances(perfect));
    let rows = rows.map(|((outcome, chance), perfect)| vec![outcome, precise(chance), precise(perfect)]);
    heading(spec) + "\n" + &table(&["", "exact chance", "if both were perfect"], &[0], rows)
}

pub fn odds_csv(odds: Odds) -> String {
    let mut csv = Csv::new(["first_wins", "draw", "second_wins"]);
    csv.row(chances(odds).map(|chance| decimals(chance, 12)));
    csv.into_text()
}

/// Which deals the odds are about, where the spec leaves that open.
pub fn scope<G: Hosted>(event: &GameSetup, round: &Round<G>) -> String {
    let (spec, mut text) = (&event.spec, String::new());
    if spec.draws_rows() {
        let source = match differs_by_round(spec) {
            true => format!("{} --round {}", seed_flag(&event.seed), round.number),
            false => format!("deal={}", joined(spec.fixed_deal(), "")),
        };
        text += &format!(
            "These odds are for one row, the one that {source} deals:\n{}",
            wrapped(&round.deal.row)
        );
    }
    match (spec.opening(), spec.fixed_deal()) {
        (0, _) => {}
        (plies, None) => {
            text += &format!("All openings of {} are averaged exactly.\n", counted(plies.into(), "move"))
        }
        (_, Some(deal)) => {
            text += &format!("deal={deal} fixes the opening:\n{}", wrapped(&round.deal.opening))
        }
    }
    text
}
