//! The person at a board, as one of the referee's players.

use std::cell::RefCell;
use std::sync::Mutex;

use umatobi_agents::Builtin;
use umatobi_build::BuiltBot;
use umatobi_commands::person::hint;
use umatobi_game::{GameNumber, GameSetup, Position, Proof, Record, Records, seen_by};
use umatobi_referee::{Abilities, Entrant, Player, Pool, Question, Referee};
use umatobi_results::report::game::described;
use umatobi_results::report::page::{Shown, ViewerData};
use umatobi_sdk::{Move, Seat};
use umatobi_system::parallel::lock;
use umatobi_system::{Error, ReplyLimits, Result, Session};

use crate::state::{Action, BotReport, Hint, Line, Offer, State};

/// One game, as the board knows it.
pub(crate) struct Sitting<'a> {
    setup: &'a GameSetup,
    round: u32,
    /// The players by seat.
    names: [&'a str; 2],
    /// The person's seat, unless two people play.
    own_seat: Option<Seat>,
    report: &'a Mutex<BotReport>,
    line: &'a Line,
    session: &'a Session,
    deal: Option<u64>,
    pub moves: Vec<Move>,
    /// The plies at which a person moved.
    own_plies: Vec<usize>,
    /// Why the person has broken the game off. There is no action if the board was closed.
    pub departure: Option<Option<Action>>,
}

pub(crate) struct AtTheBoard<'s, 'a>(pub &'s RefCell<Sitting<'a>>);

impl Player for AtTheBoard<'_, '_> {
    fn set_up(&mut self, _limits: ReplyLimits) -> Result<Abilities> {
        Ok(Abilities::default())
    }

    fn choose(&mut self, question: &Question, limits: ReplyLimits, answers: &mut Vec<i64>) -> Result<()> {
        let (mut sitting, slot) = (self.0.borrow_mut(), question.slots[0]);
        if question.is_past(slot) {
            answers.push(0);
            return Ok(());
        }
        (sitting.deal, sitting.moves) = (question.deal(slot), question.moves(slot).to_vec());
        let choice = limits.while_others_rest(|| sitting.ask(question.seat(slot)))?;
        answers.push(choice.ok_or_else(|| Error::input("the game was broken off"))?.into());
        Ok(())
    }
}

impl<'a> Sitting<'a> {
    pub fn new(
        setup: &'a GameSetup,
        round: u32,
        names: [&'a str; 2],
        own_seat: Option<Seat>,
        report: &'a Mutex<BotReport>,
        line: &'a Line,
        session: &'a Session,
    ) -> Self {
        Sitting {
            setup,
            round,
            names,
            own_seat,
            report,
            line,
            session,
            deal: None,
            moves: Vec::new(),
            own_plies: Vec::new(),
            departure: None,
        }
    }

    /// The game as this seat sees it.
    fn state(&self, seat: Option<Seat>, record: Option<Record>) -> Result<State> {
        let mut game = ViewerData::new(self.names, std::slice::from_ref(self.setup), Proof::THOROUGH);
        game.add(Shown {
            label: 0,
            round: self.round,
            bots: [0, 1],
            deal: self.deal,
            moves: &self.moves,
            record,
            seat,
        });
        if let Some(error) = game.failure() {
            return Err(error.clone());
        }
        let mut report = lock(self.report).clone();
        // What a bot prints may give its cards away.
        if self.setup.game.has_secrets() && record.is_none() {
            report.is_withheld = !std::mem::take(&mut report.printed).is_empty();
        }
        Ok(State {
            game: Some(game),
            can_undo: !self.own_plies.is_empty(),
            bot: self.own_seat.map(|_| report),
            ..State::default()
        })
    }

    /// Waits for a move. There is none if they break the game off.
    fn ask(&mut self, seat: Seat) -> Result<Option<Move>> {
        let position = self.setup.rules.game(self.round, self.deal)?.position.after(&self.moves)?;
        let view = seen_by(&position, Some(seat))?;
        let drawing = view.drawing();
        let offer = |choice| {
            let name = view.name(choice);
            Offer {
                clicks: drawing.board().map(|board| board.locate(&name)).unwrap_or_default(),
                words: view.describe(choice),
                name,
            }
        };
        let mut hint = None;
        loop {
            self.line.show(State {
                mover: Some(seat.index()),
                moves: (1..=view.status().move_count).map(offer).collect(),
                needs_cover: self.own_seat.is_none() && self.setup.game.has_secrets(),
                hint: hint.take(),
                ..self.state(Some(seat), None)?
            });
            match self.line.next_action() {
                Some(Action::Move { choice }) if view.status().is_legal(choice) => {
                    self.own_plies.push(self.moves.len());
                    self.moves.push(choice);
                    self.line.show(State { is_busy: true, ..self.state(Some(seat), None)? });
                    return Ok(Some(choice));
                }
                Some(Action::Hint) => hint = Some(self.hint(&*view, seat)?),
                Some(Action::Move { .. }) => {}
                Some(Action::Undo) if self.own_plies.is_empty() => {}
                other => {
                    self.departure = Some(other);
                    return Ok(None);
                }
            }
        }
    }

    /// Where perfect play is not known, a built-in agent is asked in the person's place.
    fn hint(&self, view: &dyn Position, seat: Seat) -> Result<Hint> {
        if let Some(solution) = view.solution() {
            return Ok(Hint { text: hint(view, &solution), choice: Some(solution.best) });
        }
        let agent = self.setup.game.sparring_partner();
        if agent == Builtin::Random || agent.needs_solution() {
            return Ok(Hint {
                text: "There is no hint, as no built-in agent can search here.".to_owned(),
                choice: None,
            });
        }
        let folder = self.session.host.folder()?;
        let adviser = Entrant::new(
            self.names[seat.index()],
            BuiltBot::builtin(agent, folder.path().to_owned()),
            self.setup,
        );
        let other = Entrant::named(self.names[seat.other().index()], self.setup);
        let mut pool = Pool::new(&self.session.host, None, 1);
        let choice = Referee::new(&mut pool, &[[&adviser, &other]])?
            .suggest(GameNumber::with_seat(self.round, seat), &self.moves)?;
        let text =
            choice.map(|choice| format!("{agent} would play {}. It can be wrong.", described(view, choice)));
        Ok(Hint { text: text.unwrap_or_default(), choice })
    }

    /// Shows the finished game with its marks, until the person wants something else.
    pub fn review(&mut self, records: &Records) -> Result<Option<Action>> {
        let record = records.get(0).expect("the game is over");
        (self.deal, self.moves) = (record.secret_deal(), record.moves.to_vec());
        self.line.show(self.state(self.own_seat, Some(record))?);
        loop {
            match self.line.next_action() {
                Some(Action::Move { .. } | Action::Hint) => {}
                Some(Action::Undo) if self.own_plies.is_empty() => {}
                other => return Ok(other),
            }
        }
    }

    pub fn undo(&mut self) -> Result<()> {
        self.moves.truncate(self.own_plies.pop().unwrap_or_default());
        // Where two people have secrets, it is not yet known whose view comes next.
        let state = self.own_seat.map(|seat| self.state(Some(seat), None)).transpose()?;
        self.line.show(State { is_busy: true, ..state.unwrap_or_default() });
        Ok(())
    }
}
