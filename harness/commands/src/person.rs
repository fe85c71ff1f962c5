//! The person at the terminal in `play`. This shows them the game, and asks for their moves.

use std::cell::RefCell;
use std::rc::Rc;

use umatobi_game::{Ply, Position, Proof, Round};
use umatobi_referee::{Abilities, Player, Question};
use umatobi_results::report::game::{described, drawing, drawing_after, move_line, result};
use umatobi_sdk::{Move, Outcome, Seat};
use umatobi_system::text::excerpt;
use umatobi_system::{Console, Error, ReplyLimits, Result};

use crate::solve::legal_move;

pub struct Person<'a> {
    pub round: &'a Round,
    pub seat: Seat,
    pub how_to_play: &'a str,
    pub console: &'a dyn Console,
    /// The moves since the opening that they have been shown.
    pub plies: Vec<Ply>,
    pub exit: Option<Departure>,
}

/// Why the person has broken off a game. After `Undo`, it goes on from their `moves`.
pub enum Departure {
    Undo,
    Quit,
}

/// The person as one of the referee's players.
pub struct AtTheTerminal<'p, 'a>(pub &'p RefCell<Person<'a>>);

impl Player for AtTheTerminal<'_, '_> {
    fn set_up(&mut self, _limits: ReplyLimits) -> Result<Abilities> {
        Ok(Abilities::default())
    }

    fn choose(&mut self, question: &Question, limits: ReplyLimits, answers: &mut Vec<i64>) -> Result<()> {
        let (mut person, moves) = (self.0.borrow_mut(), question.moves(question.slots[0]));
        if let Some(earlier) = person.plies.get(moves.len()) {
            answers.push(earlier.choice.into());
            return Ok(());
        }
        for bot in limits.others {
            bot.pause();
        }
        let choice = person.ask(moves);
        for bot in limits.others {
            bot.resume();
        }
        answers.push(choice?.ok_or_else(|| Error::input("the game was broken off"))?.into());
        Ok(())
    }
}

impl Person<'_> {
    pub fn moves(&self) -> Vec<Move> {
        self.plies.iter().map(|ply| ply.choice).collect()
    }

    fn position(&self) -> Rc<dyn Position> {
        Rc::clone(self.plies.last().map_or(&self.round.position, |ply| &ply.after))
    }

    /// Shows those of the game's moves that are new to them.
    pub fn watch(&mut self, moves: &[Move]) -> Result<()> {
        for &choice in &moves[self.plies.len()..] {
            let before = self.position();
            let index = self.round.deal.opening.len() + self.plies.len();
            let ply = Ply { index, choice, after: before.after(&[choice])?, before, proof: Proof::default() };
            self.console.print(&format!("{}{}\n", move_line(&ply), drawing_after(&ply)))?;
            self.plies.push(ply);
        }
        Ok(())
    }

    /// Asks for a move. There is none if they leave, or take their last move back.
    fn ask(&mut self, moves: &[Move]) -> Result<Option<Move>> {
        self.watch(moves)?;
        let position = self.position();
        let last_own = self.plies.iter().rposition(|ply| ply.before.status().to_move == self.seat);
        loop {
            let choices = match (position.status().move_count, position.names()) {
                (1, _) => format!("only {}", position.name(1)),
                (_, Some(names)) => excerpt(&names.join(" "), 60),
                (count, None) => format!("1 to {count}"),
            };
            self.console.print(&format!("Your move ({choices}): "))?;
            let typed = self.console.read_line()?.unwrap_or_else(|| "quit".to_owned());
            let reply = match (typed.to_lowercase().as_str(), legal_move(&*position, &typed), last_own) {
                (_, Ok(choice), _) => return self.watch(&[moves, &[choice]].concat()).map(|()| Some(choice)),
                ("", ..) => continue,
                ("quit" | "q" | "exit", ..) => {
                    self.exit = Some(Departure::Quit);
                    return Ok(None);
                }
                ("undo" | "u", _, Some(ply)) => {
                    self.exit = Some(Departure::Undo);
                    self.plies.truncate(ply);
                    self.console
                        .print(&format!("Your last move is taken back.\n{}\n", drawing(&*self.position())))?;
                    return Ok(None);
                }
                ("undo" | "u", _, None) => "You have no move to take back.\n".to_owned(),
                ("hint" | "h", ..) => self.hint(&*position),
                ("help" | "?", ..) => self.help(&*position),
                (_, Err(cause), _) => format!("{cause}. You can also type hint, undo, help or quit.\n"),
            };
            self.console.print(&reply)?;
        }
    }

    fn hint(&self, position: &dyn Position) -> String {
        let Some(solution) = position.solution() else {
            return "There is no hint, as this game is too large to solve.\n".to_owned();
        };
        let prospect = match solution.forecast {
            Outcome::Win(winner) if winner == self.seat => "a win for you".to_owned(),
            other => result(other),
        };
        format!("Best is {}. Perfect play from here is {prospect}.\n", described(position, solution.best))
    }

    fn help(&self, position: &dyn Position) -> String {
        let moves = (1..=position.status().move_count).map(|choice| {
            format!("{:>6}  {}", position.name(choice), position.describe(choice)).trim_end().to_owned()
                + "\n"
        });
        format!(
            "{}\n{}  hint  shows the best move\n  undo  takes your last move back\n  quit  leaves the game\n",
            self.how_to_play,
            moves.collect::<String>()
        )
    }
}
