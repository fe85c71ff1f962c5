//! The person at the terminal in `play`. This shows them the game, and asks for their moves.

use std::cell::RefCell;
use std::rc::Rc;

use umatobi_game::{Forecast, GameSetup, Ply, Position, Round, Solution, seen_by};
use umatobi_referee::{Abilities, Player, Question};
use umatobi_results::report::board::{drawing, drawing_after};
use umatobi_results::report::game::{described, move_line, prospect};
use umatobi_sdk::{Move, Outcome, Seat};
use umatobi_system::text::excerpt;
use umatobi_system::{Console, Error, ReplyLimits, Result};

use crate::solve::legal_move;

pub struct Person<'a> {
    pub setup: &'a GameSetup,
    /// With secrets, its deal is known only once the game has begun.
    pub round: Round,
    pub seat: Seat,
    pub console: &'a dyn Console,
    /// The moves since the opening that they have been shown.
    pub plies: Vec<Ply>,
    pub has_seen_start: bool,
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
        if question.is_past(question.slots[0]) {
            answers.push(0);
            return Ok(());
        }
        person.begin(question.deal(question.slots[0]))?;
        let choice = limits.while_others_rest(|| person.ask(moves));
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

    fn view(&self) -> Result<Rc<dyn Position>> {
        seen_by(&self.position(), Some(self.seat))
    }

    /// Shows the start, unless they have seen it.
    pub fn begin(&mut self, deal: Option<u64>) -> Result<()> {
        if std::mem::replace(&mut self.has_seen_start, true) {
            return Ok(());
        }
        self.round = self.setup.rules.game(self.round.number, deal)?;
        self.console.print(&format!("{}\n", drawing(&*self.view()?)))
    }

    /// Shows those of the game's moves that are new to them.
    pub fn watch(&mut self, moves: &[Move]) -> Result<()> {
        for &choice in &moves[self.plies.len()..] {
            let ply = Ply::new(self.round.deal.opening.len() + self.plies.len(), choice, self.position())?;
            let seen = ply.seen_by(Some(self.seat))?;
            self.console.print(&format!("{}{}\n", move_line(&seen), drawing_after(&seen)))?;
            self.plies.push(ply);
        }
        Ok(())
    }

    /// Asks for a move. There is none if they leave, or take their last move back.
    fn ask(&mut self, moves: &[Move]) -> Result<Option<Move>> {
        self.watch(moves)?;
        let position = self.position();
        let last_own = self.plies.iter().rposition(|ply| ply.mover() == Some(self.seat));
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
                        .print(&format!("Your last move is taken back.\n{}\n", drawing(&*self.view()?)))?;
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
        match position.solution() {
            Some(solution) => hint(position, &solution) + "\n",
            None => format!(
                "There is no hint, as this game {}.\n",
                if self.setup.game.has_secrets() { "has secrets" } else { "is too large to solve" }
            ),
        }
    }

    fn help(&self, position: &dyn Position) -> String {
        let moves = (1..=position.status().move_count).map(|choice| {
            format!("{:>6}  {}", position.name(choice), position.describe(choice)).trim_end().to_owned()
                + "\n"
        });
        format!(
            "{}\n{}  hint  shows the best move\n  undo  takes your last move back\n  quit  leaves the game\n",
            self.setup.game.how_to_play(),
            moves.collect::<String>()
        )
    }
}

/// Tells the person who is to move what is best.
pub fn hint(position: &dyn Position, solution: &Solution) -> String {
    let prospect = match solution.forecast {
        Forecast::Outcome(Outcome::Win(winner)) if winner == position.status().to_move => {
            "a win for you".to_owned()
        }
        other => prospect(other),
    };
    format!("Best is {}. Perfect play from here is {prospect}.", described(position, solution.best))
}
