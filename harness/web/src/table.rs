//! Plays one game after another for the person at a board.

use std::cell::RefCell;
use std::sync::Mutex;

use umatobi_build::{BuiltBot, tidy_trace};
use umatobi_game::{GameNumber, GameSetup};
use umatobi_referee::{BotOutput, Entrant, OutputKind, Player, Pool, Referee, When};
use umatobi_results::report::game::YOU;
use umatobi_sdk::Seat;
use umatobi_system::parallel::lock;
use umatobi_system::text::{printable, printable_lines, tail};
use umatobi_system::{Error, Result, Session};

use crate::person::{AtTheBoard, Sitting};
use crate::state::{Action, BotReport, Line, State};

/// The page shows this many of a bot's latest outputs, and so many bytes from the end of each.
const MOST_OUTPUTS: usize = 200;
const LONGEST_OUTPUT: usize = 4000;

pub struct Table {
    /// Gives the game for a round.
    pub load: Box<dyn Fn(u32) -> Result<GameSetup> + Send>,
    pub round: u32,
    pub seat: Seat,
    /// Without one, a second person plays.
    pub opponent: Option<Opponent>,
    pub session: Session,
}

pub struct Opponent {
    pub name: String,
    pub bot: BuiltBot,
    /// Whether the person may see what it prints, and how it fails.
    pub is_own: bool,
}

impl Table {
    pub(crate) fn host(mut self, line: &Line) {
        loop {
            line.show(State { is_busy: true, ..State::default() });
            let action = self.play(line).unwrap_or_else(|error| {
                let is_private = self.opponent.as_ref().is_some_and(|opponent| !opponent.is_own);
                let error = if is_private {
                    "This game cannot go on.".to_owned()
                } else {
                    printable_lines(&error.to_string())
                };
                line.show(State { error: Some(error), ..State::default() });
                line.next_action()
            });
            match action {
                None => return,
                Some(Action::ChangeSides) => self.seat = self.seat.other(),
                Some(_) => {}
            }
            self.round += 1;
        }
    }

    /// Plays until the person asks for another game, or the board is closed.
    fn play(&self, line: &Line) -> Result<Option<Action>> {
        let setup = &(self.load)(self.round)?;
        let number = GameNumber::with_seat(self.round, self.seat.other());
        let entrants = match &self.opponent {
            Some(Opponent { name, bot, .. }) => {
                [Entrant::new(name, bot.clone(), setup).with_traces(), Entrant::named(YOU, setup)]
            }
            None => number.seated(["player 1", "player 2"]).map(|name| Entrant::named(name, setup)),
        };
        let report = Mutex::default();
        let shows_output = self.opponent.as_ref().is_some_and(|opponent| opponent.is_own);
        let observer = |output: BotOutput| note(&mut lock(&report), output, shows_output);
        let names = number.seated(entrants.each_ref().map(|entrant| entrant.name.as_str()));
        let own_seat = self.opponent.as_ref().map(|_| self.seat);
        let sitting =
            RefCell::new(Sitting::new(setup, self.round, names, own_seat, &report, line, &self.session));
        let mut pool = Pool::new(&self.session.host, Some(&observer), 1);
        let mut referee = Referee::new(&mut pool, &[entrants.each_ref()])?;
        if let Some(Opponent { name, .. }) = &self.opponent {
            referee.set_up(0).map_err(|error| Error::naming_bot(error, name))?;
        }
        loop {
            let person = || Box::new(AtTheBoard(&sitting)) as Box<dyn Player>;
            let played = sitting.borrow().moves.clone();
            let records =
                referee.play_with([self.opponent.is_none().then(person), Some(person())], number, &played);
            let mut sitting = sitting.borrow_mut();
            let action = match sitting.departure.take() {
                Some(action) => action,
                None => sitting.review(&records?)?,
            };
            let Some(Action::Undo) = action else { return Ok(action) };
            *lock(&report) = BotReport::default();
            sitting.undo()?;
        }
    }
}

fn note(report: &mut BotReport, output: BotOutput, shows_output: bool) {
    let text = || printable_lines(tail(&tidy_trace(output.text), LONGEST_OUTPUT));
    match output.kind {
        OutputKind::Timed(time) => {
            report.last_ms = 1000.0 * time.as_secs_f64();
            report.total_ms += report.last_ms;
        }
        OutputKind::Printed if shows_output => {
            let heading = match output.when {
                When::Move { ply, .. } => format!("Move {}", ply + 1),
                When::Setup => "Setting up".to_owned(),
                _ => "At the end".to_owned(),
            };
            report.printed.drain(..report.printed.len().saturating_sub(MOST_OUTPUTS));
            report.printed.push((heading, text()));
        }
        OutputKind::Forfeit(note) if shows_output => {
            report.printed.pop_if(|(_, printed)| *printed == text());
            report.failure = Some((printable(note.lines().next().unwrap_or_default()), text()));
        }
        _ => {}
    }
}
