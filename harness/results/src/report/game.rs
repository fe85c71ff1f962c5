//! One game drawn move by move, with the solver's marks.

use std::collections::BTreeMap;
use std::time::Duration;

use umatobi_game::{
    Ending, Forecast, GameId, GameMarks, GameSetup, Ply, Position, Proof, ProvedMistake, Record, Records,
    Round,
};
use umatobi_sdk::{Move, Outcome, Seat};
use umatobi_system::Result;
use umatobi_system::text::{counted, excerpt, grouped, printable, printable_lines, short_name};

use super::board::{drawing, drawing_after};
use super::commands::irreproducible;
use super::rows::{GameRows, game_columns};
use super::style::{BAD, BOLD, FAINT, WARNING, amount, decimals, indented, paint, percent};

/// How many lines of one move's output are shown: this many of its first, and of its last.
const PRINTED_LINES: usize = 20;

/// The name of a person who plays.
pub const YOU: &str = "you";

/// What a bot printed at each stage of one game.
pub type Printed = BTreeMap<Stage, String>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Setup,
    Ply(usize),
    End,
    Exit,
}

/// One finished game, with all that is needed to show it.
#[derive(Clone)]
pub struct Match {
    pub setup: GameSetup,
    pub id: GameId,
    /// This holds the one record.
    pub records: Records,
    /// What each seat's bot printed.
    pub printed: [Printed; 2],
    /// The time and the ply of each seat's slowest move.
    pub slowest: [(Duration, usize); 2],
    /// This is false for a seat whose bot is known not to be reproducible.
    pub is_reproducible: [bool; 2],
}

impl Match {
    pub fn new(setup: &GameSetup, id: &GameId, records: Records) -> Match {
        Match {
            setup: setup.clone(),
            id: id.clone(),
            records,
            printed: Default::default(),
            slowest: Default::default(),
            is_reproducible: [true; 2],
        }
    }

    /// The warning that playing this game again may give another, if there is cause for it.
    pub fn irreproducible(&self) -> Option<String> {
        irreproducible(&self.id, self.is_reproducible)
    }

    pub fn record(&self) -> Record<'_> {
        self.records.get(0).expect("a match holds one game")
    }

    pub fn marks(&self) -> GameMarks {
        self.setup.rules.marker()(self.id.round, self.record()).unwrap_or_default()
    }

    /// The header of `games.csv`, and this game's row.
    pub fn csv(&self) -> String {
        let GameId { round, names: [first, second], .. } = &self.id;
        let with_payoffs = self.setup.game.payoff_range().is_some();
        let mut csv = game_columns(with_payoffs).into_bytes();
        GameRows::new(&self.setup, [first, second], with_payoffs).write(
            &mut csv,
            *round,
            self.record(),
            self.marks().scores,
        );
        String::from_utf8_lossy(&csv).into_owned()
    }

    /// Every move with the position after it, and what the bots printed.
    pub fn narrate(&self) -> Result<String> {
        let names = self.names();
        let player = |seat: Seat| format!("{} {}", letter(seat), names[seat.index()]);
        let said = |seat: Seat, stage| {
            self.printed[seat.index()].get(&stage).map(|text| quote(text)).unwrap_or_default()
        };
        let id = paint(BOLD, printable(&self.id.to_string()));
        let game = paint(FAINT, excerpt(&self.setup.game.to_string(), 80));
        let round = self.setup.rules.game(self.id.round, self.record().secret_deal())?;
        let [first, second] = Seat::BOTH
            .map(|seat| if Some(seat) == round.start.status().mover() { " and moves first" } else { "" });
        let mut text = format!("{id}  {game}\nA is {}{first}. B is {}{second}.\n", names[0], names[1]);
        if self.setup.game.has_secrets() {
            text += "This shows everything. Each bot was given only its own view.\n";
        }
        let outside_game = |stage, before: &str, doing: &str, after: &str| -> String {
            let seats = Seat::BOTH.into_iter().filter(|seat| self.printed[seat.index()].contains_key(&stage));
            seats
                .map(|seat| format!("{before}{}, {doing}:\n{}{after}", player(seat), said(seat, stage)))
                .collect()
        };
        text += &outside_game(Stage::Setup, "\n", "setting up", "");

        let record = self.record();
        let plies = round.review(record.moves, Proof::THOROUGH)?;
        text += &format!("\n{}\n", drawing(&*round.start));
        for ply in &plies {
            let seat = ply.before.status().to_move;
            let number = ply.index + 1;
            let what = played(ply);
            if ply.mover().is_none() {
                text += &move_line(ply);
            } else if ply.index < round.deal.opening.len() {
                text += &paint(FAINT, format!("{number:>4}. The opening plays {what} for {}", letter(seat)));
                text += "\n";
            } else {
                text += &format!("{number:>4}. {} plays {what}\n", player(seat));
                text += &(said(seat, Stage::Ply(ply.index)) + &mistake_line(ply));
            }
            text += &format!("{}\n", drawing_after(ply));
        }
        if let Some(loser) = Seat::BOTH.into_iter().find(|&seat| record.is_forfeited_by(seat)) {
            let how = paint(BAD, format!("forfeits ({})", record.ending));
            text +=
                &format!("{:>4}. {} {how}: {}\n", plies.len() + 1, player(loser), printable(record.detail));
            text += &format!("{}\n", said(loser, Stage::Ply(plies.len())));
        }
        text += &outside_game(Stage::End, "", "on hearing the result", "\n");
        text += &(outside_game(Stage::Exit, "", "quitting", "\n") + &self.conclusion());
        for (name, (time, ply)) in names.iter().zip(self.slowest) {
            if self.setup.limits.is_slow(time) {
                text += &format!(
                    "{name}: slowest at move {}, with {} ms\n",
                    ply + 1,
                    grouped(time.as_millis() as u64)
                );
            }
        }
        if round.start.solution().is_none() && self.setup.game.has_proofs() {
            text +=
                "This game is too large to solve, so a mistake is marked only where a search proved it.\n";
        }
        Ok(text)
    }

    /// The moves from the journal alone, for a game whose rules cannot run.
    pub fn list_moves(&self) -> String {
        let record = self.record();
        let [first, second] = self.names();
        let forfeit = record
            .ending
            .is_forfeit()
            .then(|| format!("Forfeit ({}): {}\n", record.ending, printable(record.detail)));
        let id = paint(BOLD, printable(&self.id.to_string()));
        format!(
            "{id}\nA is {first}. B is {second}.\n{}\n{}{}",
            printable(record.names),
            forfeit.unwrap_or_default(),
            self.conclusion()
        )
    }

    fn names(&self) -> [String; 2] {
        self.id.names.each_ref().map(|name| short_name(name))
    }

    /// Says who won, and how well each played.
    pub fn conclusion(&self) -> String {
        let (names, record, marks) = (self.names(), self.record(), self.marks());
        let mut verdict = match record.outcome {
            Outcome::Win(seat) if names[seat.index()] == YOU => format!("You ({}) win", letter(seat)),
            Outcome::Win(seat) => format!("{} ({}) wins", names[seat.index()], letter(seat)),
            Outcome::Draw => "The game is drawn".to_owned(),
        };
        match (marks.scores, record.payoffs()) {
            _ if record.ending.is_forfeit() => verdict += " by forfeit",
            _ if record.ending == Ending::MaxPlies => verdict += ", as it reached max_plies",
            (_, [Some(first), Some(second)]) => verdict += &format!(". {}", payoffs([first, second])),
            (Some(scores), _) => verdict += &final_score(scores, record.outcome),
            (None, _) => {}
        }
        let forecast =
            marks.forecast.map(|forecast| format!(" With perfect play, this deal is {}.", result(forecast)));
        let mut text = paint(BOLD, verdict + ".") + &forecast.unwrap_or_default() + "\n";
        for (name, accuracy) in names.iter().zip(marks.accuracy).filter(|_| marks.is_marked) {
            let mistakes = counted(accuracy.mistakes, "mistake");
            let decisions = counted(accuracy.decisions, "decision");
            text += &match accuracy.share() {
                Some(share) => format!("{name}: {mistakes} in {decisions}, accuracy {}\n", percent(share)),
                None => format!("{name}: no decision to make\n"),
            };
        }
        text
    }
}

/// The moves of a game that a person has just played in this seat, with their marks and without drawings.
pub fn review(round: &Round, names: &[String; 2], seat: Seat, moves: &[Move]) -> Result<String> {
    let mut text = format!(
        "{}  A is {}, B is {}\n",
        paint(BOLD, "Review"),
        short_name(&names[0]),
        short_name(&names[1])
    );
    for ply in &round.review(moves, Proof::THOROUGH)?[round.deal.opening.len()..] {
        text += &(move_line(&ply.seen_by(Some(seat))?) + &mistake_line(ply));
    }
    Ok(text)
}

pub fn letter(seat: Seat) -> &'static str {
    ["A", "B"][seat.index()]
}

/// Writes a move as "3 (jumps from 1 to 4)".
pub fn described(position: &dyn Position, choice: Move) -> String {
    with_words(&position.name(choice), &position.describe(choice))
}

/// The same for a move that was played.
pub fn played(ply: &Ply) -> String {
    with_words(&ply.name, &ply.words)
}

fn with_words(name: &str, words: &str) -> String {
    if words.is_empty() { name.to_owned() } else { format!("{name} ({words})") }
}

pub fn payoffs([first, second]: [f64; 2]) -> String {
    format!("A gets {} and B {}", amount(first), amount(second))
}

/// Writes how perfect play ends, as "a win for A" or "a chance of 61.556% for A".
pub fn prospect(forecast: Forecast) -> String {
    match forecast {
        Forecast::Outcome(outcome) => result(outcome),
        Forecast::Chances([first, _]) => {
            format!("a winning chance of {} for A", super::solution::precise(first))
        }
        Forecast::Payoffs([first, second]) => {
            format!("a mean payoff of {} for A and {} for B", amount(first), amount(second))
        }
    }
}

/// Writes an outcome as "a win for A".
pub fn result(outcome: Outcome) -> String {
    match outcome {
        Outcome::Win(seat) => format!("a win for {}", letter(seat)),
        Outcome::Draw => "a draw".to_owned(),
    }
}

/// Writes the points as ", 12 to 7", with the winner's first.
pub fn final_score([first, second]: [i32; 2], outcome: Outcome) -> String {
    if outcome == Outcome::Win(Seat::Second) {
        format!(", {second} to {first}")
    } else {
        format!(", {first} to {second}")
    }
}

/// Says what a mistake cost, and which move was better. Any other move gives `None`.
pub fn criticism(ply: &Ply) -> Option<String> {
    let position = &*ply.before;
    let choice = ply.choice;
    if let Some(ProvedMistake { better, wins_within }) = ply.proof.mistake {
        let better = described(position, better);
        return Some(match wins_within {
            Some(plies) => format!("it threw away a forced win in {plies}. Playing {better} wins"),
            None => format!("it loses by force. Playing {better} holds at least a draw"),
        });
    }
    let solution = position.solution()?;
    let mark = Some(solution.mark(choice)).filter(|mark| mark.is_mistake())?;
    let loss = solution.value(solution.best) - solution.value(choice);
    let cost = match [solution.forecast, ply.after.solution()?.forecast] {
        [Forecast::Outcome(before), Forecast::Outcome(after)] => {
            let [before, after] = [before, after].map(|outcome| match outcome {
                Outcome::Win(winner) if winner == position.status().to_move => "a win",
                Outcome::Win(_) => "a loss",
                Outcome::Draw => "a draw",
            });
            let points =
                solution.counts_points.then(|| format!("costs {}", counted(mark.cost as u64, "point")));
            let turn = (before != after).then(|| format!("turns {before} into {after}"));
            points.into_iter().chain(turn).collect::<Vec<_>>().join(" and ")
        }
        [Forecast::Chances(_), _] => format!("costs {} points of winning chance", two_digits(100.0 * loss)),
        _ => format!("costs {} of the payoff to expect", two_digits(loss)),
    };
    Some(format!("it {cost}. Best was {}", described(position, solution.best)))
}

/// A small cost must not look like none.
fn two_digits(cost: f64) -> String {
    decimals(cost, (1.0 - cost.log10().floor()).clamp(1.0, 9.0) as usize)
}

/// The line below a move that was a mistake. It is empty for any other move.
fn mistake_line(ply: &Ply) -> String {
    let line = |why| format!("      {} {why}.\n", paint(WARNING, "Mistake:"));
    criticism(ply).map(line).unwrap_or_default()
}

/// Writes a move as "  12. A plays 3 (says 4, 5, 6)".
pub fn move_line(ply: &Ply) -> String {
    let mover = ply.mover().map_or("Chance draws".to_owned(), |seat| format!("{} plays", letter(seat)));
    format!(
        "{:>4}. {mover} {}\n",
        ply.index + 1,
        if ply.name == Ply::HIDDEN { "in secret".into() } else { played(ply) }
    )
}

/// Sets what a bot printed apart from our own words.
pub(super) fn quote(printed: &str) -> String {
    let safe = printable_lines(printed);
    let mut lines: Vec<String> = safe.lines().map(|line| line.chars().take(500).collect()).collect();
    if let Some(hidden @ 2..) = lines.len().checked_sub(2 * PRINTED_LINES) {
        let note = format!("[{} left out]", counted(hidden as u64, "line"));
        lines.splice(PRINTED_LINES..PRINTED_LINES + hidden, [note]);
    }
    indented(&lines.join("\n"), "      │ ")
}
