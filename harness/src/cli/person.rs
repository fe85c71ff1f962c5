//! The person at the terminal in `play`: shows them the game, and asks for their moves.

use std::io::{BufRead, IsTerminal, Read, stdin};

use umatobi_sdk::{Move, Outcome, Seat};

use super::Console;
use super::flags::legal_move;
use crate::analysis::marks::Round;
use crate::error::{Context, Result};
use crate::games::Hosted;
use crate::report::game::{described, drawing, move_line, result};
use crate::text::excerpt;

const LONGEST_LINE: u64 = 1000;

pub struct Person<'a, G: Hosted> {
    round: &'a Round<'a, G>,
    seat: Seat,
    console: &'a Console,
    /// The moves since the opening that they have seen, and where those lead.
    moves: Vec<u8>,
    position: G,
    has_left: bool,
}

impl<'a, G: Hosted> Person<'a, G> {
    /// Shows the starting position.
    pub fn new(round: &'a Round<'a, G>, seat: Seat, console: &'a Console) -> Result<Self> {
        let position = round.deal.position.clone();
        console.out(&format!("\n{}\n", drawing(&position)))?;
        Ok(Person { round, seat, console, moves: Vec::new(), position, has_left: false })
    }

    pub fn moves(&self) -> &[u8] {
        &self.moves
    }

    pub fn has_left(&self) -> bool {
        self.has_left
    }

    /// Shows those of the game's moves that are new to them.
    pub fn watch(&mut self, moves: &[u8]) -> Result<()> {
        for &choice in &moves[self.moves.len()..] {
            let line =
                move_line(self.round.deal.opening.len() + self.moves.len(), &self.position, choice.into());
            self.position.play(choice.into());
            self.moves.push(choice);
            self.console.out(&format!("{line}{}\n", drawing(&self.position)))?;
        }
        Ok(())
    }

    /// Gives no move if they leave, or take their last move back.
    pub fn ask(&mut self, moves: &[u8]) -> Result<Option<Move>> {
        self.watch(moves)?;
        loop {
            let choices = match self.position.move_count() {
                1 => "only 1".to_owned(),
                count => format!("1 to {count}"),
            };
            self.console.out(&format!("Your move ({choices}): "))?;
            let typed = self.read()?.unwrap_or_else(|| "quit".to_owned());
            let reply = match typed.to_lowercase().as_str() {
                "" => continue,
                "quit" | "q" | "exit" => {
                    self.has_left = true;
                    return Ok(None);
                }
                // It is their turn, so their own move is the last but one.
                "undo" | "u" if self.moves.len() >= 2 => return self.undo().map(|()| None),
                "undo" | "u" => "You have no move to take back.\n".to_owned(),
                "hint" | "h" => self.hint(),
                "help" | "?" => self.help(),
                _ => match legal_move(&self.position, &typed) {
                    Ok(choice) => {
                        return self.watch(&[moves, &[choice as u8]].concat()).map(|()| Some(choice));
                    }
                    Err(cause) => format!("{cause}. You can also type hint, undo, help or quit.\n"),
                },
            };
            self.console.out(&reply)?;
        }
    }

    fn undo(&mut self) -> Result<()> {
        self.moves.truncate(self.moves.len() - 2);
        self.position = self.round.deal.position.clone();
        self.moves.iter().for_each(|&choice| self.position.play(choice.into()));
        self.console.out(&format!("Your last move is taken back.\n{}\n", drawing(&self.position)))
    }

    fn hint(&self) -> String {
        let (solver, position) = (&self.round.solver, &self.position);
        let prospect = match solver.forecast(position) {
            Outcome::Win(winner) if winner == self.seat => "a win for you".to_owned(),
            other => result(other),
        };
        format!(
            "Best is {}. Perfect play from here is {prospect}.\n",
            described(position, solver.best(position))
        )
    }

    fn help(&self) -> String {
        let moves = self
            .position
            .legal_moves()
            .map(|choice| format!("{choice:>6}  {}\n", self.position.describe(choice)));
        format!(
            "{}\n{}  hint  shows the best move\n  undo  takes your last move back\n  quit  leaves the game\n",
            G::HOW_TO_PLAY,
            moves.collect::<String>()
        )
    }

    /// The next line, or `None` at the end of the input.
    fn read(&self) -> Result<Option<String>> {
        let (mut input, mut line) = (stdin().lock(), Vec::new());
        let length =
            input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).or_cannot("read a move")?;
        if length as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
            input.skip_until(b'\n').or_cannot("read a move")?;
        }
        let typed = String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().to_owned();
        // A terminal has echoed the line already, but never the end of the input.
        if length == 0 || !input.is_terminal() {
            self.console.out(&(excerpt(&typed, 80) + "\n"))?;
        }
        Ok((length > 0).then_some(typed))
    }
}
