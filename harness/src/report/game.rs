//! One game drawn move by move, with the solver's marks.

use umatobi_sdk::{Move, Outcome, Seat};
use umatobi_solver::Solver;

use super::style::{BAD, BOLD, FAINT, WARNING, indented, paint, percent};
use crate::analysis::marks::{Examiner, Ply, Round};
use crate::arena::GameSetup;
use crate::for_game;
use crate::games::{Hosted, Record, Seed};
use crate::runs::exhibition::Printed;
use crate::text::{counted, excerpt, printable, printable_lines, shell_word};
use crate::tournament::GameId;

/// How many lines of one move's output are shown: this many of its first, and of its last.
const PRINTED_LINES: usize = 20;

/// The name of a person who plays.
pub const YOU: &str = "you";

pub fn show(event: &GameSetup, id: &GameId, record: Record, printed: &[Printed; 2]) -> String {
    let names = id.names.each_ref().map(|name| excerpt(name, 32));
    let heading = format!(
        "{}  {}",
        paint(BOLD, printable(&id.to_string())),
        paint(FAINT, excerpt(&event.spec.to_string(), 80))
    );
    let body = for_game!(event.spec, G => narrate(&Examiner::<G>::new(event).round(id.round), &names, record, printed));
    format!("{heading}\nA is {} and moves first. B is {}.\n{body}", names[0], names[1])
}

/// A position, set in from the margin.
pub fn drawing<G: Hosted>(position: &G) -> String {
    indented(&position.draw(), "      ")
}

pub fn letter(seat: Seat) -> &'static str {
    ["A", "B"][seat.index()]
}

/// "3 (jumps from 1 to 4)".
pub fn described<G: Hosted>(position: &G, choice: Move) -> String {
    format!("{choice} ({})", position.describe(choice))
}

/// "a win for A".
pub fn result(outcome: Outcome) -> String {
    match outcome {
        Outcome::Win(seat) => format!("a win for {}", letter(seat)),
        Outcome::Draw => "a draw".to_owned(),
    }
}

/// What a mistake cost, and the better move. `None` for any other move.
pub fn criticism<G: Hosted>(solver: &Solver<G>, position: &G, choice: Move) -> Option<String> {
    let mark = Some(solver.mark(position, choice)).filter(|mark| mark.is_mistake())?;
    let prospect = |position: &G, seat: Seat| match solver.forecast(position) {
        Outcome::Win(winner) if winner == seat => "a win",
        Outcome::Win(_) => "a loss",
        Outcome::Draw => "a draw",
    };
    let [before, after] =
        [position, &position.after(choice)].map(|reached| prospect(reached, position.to_move()));
    let points = position.scores().map(|_| format!("costs {}", counted(mark.cost as u64, "point")));
    let turn = (before != after).then(|| format!("turns {before} into {after}"));
    let cost = points.into_iter().chain(turn).collect::<Vec<_>>().join(" and ");
    Some(format!("it {cost}. Best was {}", described(position, solver.best(position))))
}

/// The line below a move that was a mistake, or nothing.
pub(super) fn mark<G: Hosted>(solver: &Solver<G>, position: &G, choice: Move) -> String {
    let line = |why| format!("      {} {why}.\n", paint(WARNING, "Mistake:"));
    criticism(solver, position, choice).map(line).unwrap_or_default()
}

/// "  12. A plays 3 (says 4, 5, 6)".
pub fn move_line<G: Hosted>(index: usize, position: &G, choice: Move) -> String {
    format!("{:>4}. {} plays {}\n", index + 1, letter(position.to_move()), described(position, choice))
}

/// The moves of a game that was just played, with their marks and without drawings. A game that
/// was left unfinished has no `record`.
pub fn review<G: Hosted>(
    round: &Round<G>,
    names: &[String; 2],
    moves: &[u8],
    record: Option<Record>,
) -> String {
    let mut text = format!("{}  A is {}, B is {}\n", paint(BOLD, "Review"), names[0], names[1]);
    let mut last = round.deal.position.clone();
    for Ply { index, position, choice, .. } in round.plies(moves) {
        text += &(move_line(index, &position, choice) + &mark(&round.solver, &position, choice));
        last.play(choice);
    }
    let Some(record) = record else { return text };
    if record.ending.is_forfeit() {
        text += &format!("The bot forfeits ({}): {}\n", record.ending, printable(record.detail));
    }
    text + "\n" + &conclusion(round, names, record, &last)
}

/// The flag that repeats a seed, as a shell takes it.
pub fn seed_flag(seed: &Seed) -> String {
    let separator = if seed.as_str().starts_with('-') { '=' } else { ' ' };
    printable(&format!("--seed{separator}{}", shell_word(seed.as_str())))
}

/// A file or a bot as one argument of a command, and never as a flag.
pub fn argument(text: &str) -> String {
    let prefix = if text.starts_with('-') { "./" } else { "" };
    printable(&shell_word(&format!("{prefix}{text}")))
}

fn narrate<G: Hosted>(
    round: &Round<G>,
    names: &[String; 2],
    record: Record,
    printed: &[Printed; 2],
) -> String {
    let said = |seat: Seat, ply: Option<usize>| {
        printed[seat.index()].get(&ply).map(|text| quote(text)).unwrap_or_default()
    };
    let player = |seat: Seat| format!("{} {}", letter(seat), names[seat.index()]);
    let mut text = String::new();
    for seat in Seat::BOTH.into_iter().filter(|seat| printed[seat.index()].contains_key(&None)) {
        text += &format!("\n{}, setting up:\n{}", player(seat), said(seat, None));
    }

    let mut position = round.deal.start.clone();
    text += &format!("\n{}\n", drawing(&position));
    let opening = round.deal.opening.len();
    let mut plies = 0;
    for choice in round.deal.opening.iter().chain(record.moves).map(|&choice| Move::from(choice)) {
        if !position.is_legal(choice) {
            break;
        }
        let (seat, number, what) = (position.to_move(), plies + 1, described(&position, choice));
        if plies < opening {
            text += &paint(FAINT, format!("{number:>4}. The opening plays {what} for {}", letter(seat)));
            text += "\n";
        } else {
            text += &format!("{number:>4}. {} plays {what}\n{}", player(seat), said(seat, Some(plies)));
            text += &mark(&round.solver, &position, choice);
        }
        position.play(choice);
        plies += 1;
        text += &format!("{}\n", drawing(&position));
    }

    if let (true, Outcome::Win(winner)) = (record.ending.is_forfeit(), record.outcome) {
        let (loser, how) = (winner.other(), paint(BAD, format!("forfeits ({})", record.ending)));
        text += &format!(
            "{:>4}. {} {how}: {}\n{}\n",
            plies + 1,
            player(loser),
            printable(record.detail),
            said(loser, Some(plies))
        );
    }
    text + &conclusion(round, names, record, &position)
}

fn conclusion<G: Hosted>(round: &Round<G>, names: &[String; 2], record: Record, last: &G) -> String {
    let mut verdict = match record.outcome {
        Outcome::Win(seat) if names[seat.index()] == YOU => format!("You ({}) win", letter(seat)),
        Outcome::Win(seat) => format!("{} ({}) wins", names[seat.index()], letter(seat)),
        Outcome::Draw => "The game is drawn".to_owned(),
    };
    match last.scores() {
        _ if record.ending.is_forfeit() => verdict += " by forfeit",
        Some([a, b]) => verdict += &format!(", {} to {}", a.max(b), a.min(b)),
        None => {}
    }
    let forecast = result(round.forecast());
    let mut text = format!("{} With perfect play, this deal is {forecast}.\n", paint(BOLD, verdict + "."));
    for (name, accuracy) in
        names.iter().zip(round.judge(record).into_iter().flat_map(|judged| judged.accuracy))
    {
        text += &match accuracy.share() {
            Some(share) => format!(
                "{name}: {} in {}, accuracy {}\n",
                counted(accuracy.mistakes, "mistake"),
                counted(accuracy.decisions, "decision"),
                percent(share)
            ),
            None => format!("{name}: no decision to make\n"),
        };
    }
    text
}

/// A bot's own words, set apart from ours.
pub(super) fn quote(printed: &str) -> String {
    let safe = printable_lines(printed);
    let mut lines: Vec<String> = safe.lines().map(|line| line.chars().take(500).collect()).collect();
    if let Some(hidden @ 2..) = lines.len().checked_sub(2 * PRINTED_LINES) {
        lines.splice(
            PRINTED_LINES..PRINTED_LINES + hidden,
            [format!("[{} left out]", counted(hidden as u64, "line"))],
        );
    }
    indented(&lines.join("\n"), "      │ ")
}
