//! A batch of games in progress, each in one slot of the game's process.

use std::iter::repeat_n;
use std::rc::Rc;
use std::sync::Arc;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::Rng;
use umatobi_sdk::{Move, Random};

use super::game::{Borrowed, CourseGame};
use super::position::CoursePosition;
use super::reply::View;
use super::wire::{self, Failure};
use crate::error::{Error, Result};
use crate::games::rules::{Boards, Deal, Position, Status};
use crate::games::seed::{Dealing, opening_stream};
use crate::text::quoted;

/// How often an opening that ends the game is drawn again.
pub(super) const MOST_OPENINGS: u32 = 1000;

pub(super) fn opening_move(stream: &mut ChaCha8Rng, move_count: Move) -> Move {
    1 + Random::new(&mut || stream.next_u32()).below(move_count)
}

pub struct CourseBoards<'a> {
    game: &'a Arc<CourseGame>,
    dealing: Dealing,
    process: Borrowed<'a>,
    statuses: Vec<Status>,
    /// The names of each board's moves so far, separated by spaces.
    names: Vec<String>,
    /// Once a position has been asked for, the view of a lone board comes with every move.
    /// That saves a round trip for each move of a bot that is a program.
    prefetches: bool,
    view: Option<View>,
}

impl<'a> CourseBoards<'a> {
    pub fn new(game: &'a Arc<CourseGame>, dealing: Dealing) -> Result<Self> {
        let process = game.borrow()?;
        Ok(CourseBoards {
            game,
            dealing,
            process,
            statuses: Vec::new(),
            names: Vec::new(),
            prefetches: false,
            view: None,
        })
    }

    /// Puts these boards at the start of their deals.
    fn start(&mut self, boards: &[usize], deals: &[u64]) -> Result<()> {
        self.view = None;
        boards.iter().for_each(|&board| self.process.start(board, deals[board]));
        let statuses =
            self.process.run(|reply| boards.iter().map(|_| reply.status()).collect::<Result<Vec<_>, _>>())?;
        self.statuses.extend(&statuses[..deals.len() - self.statuses.len()]);
        for (&board, status) in boards.iter().zip(statuses) {
            if status.outcome.is_some() {
                return Err(self.process.fault(
                    board,
                    "winner",
                    "is over before the first move; return no winner while the game goes on",
                ));
            }
            self.statuses[board] = status;
            self.names[board].clear();
        }
        Ok(())
    }

    /// Starts every board, and plays a random opening on it that does not end the game.
    fn open(&mut self, deals: &[u64]) -> Result<()> {
        let mut boards: Vec<usize> = (0..deals.len()).collect();
        if self.dealing.opening == 0 {
            return self.start(&boards, deals);
        }
        let mut streams: Vec<_> = deals.iter().map(|&deal| opening_stream(deal)).collect();
        for _ in 0..MOST_OPENINGS {
            self.start(&boards, deals)?;
            for _ in 0..self.dealing.opening {
                let going = boards.iter().filter(|&&board| self.statuses[board].outcome.is_none());
                let random_move = |&board: &usize| {
                    (board, opening_move(&mut streams[board], self.statuses[board].move_count))
                };
                self.play(&going.map(random_move).collect::<Vec<_>>())?;
            }
            boards.retain(|&board| self.statuses[board].outcome.is_some());
            if boards.is_empty() {
                return Ok(());
            }
        }
        let (opening, name) = (self.dealing.opening, quoted(&self.game.name));
        Err(Error::input(format!(
            "opening={opening} ended the game {name} a thousand times in a row; make it shorter"
        )))
    }
}

impl Boards for CourseBoards<'_> {
    fn deal(&mut self, rounds: &[u32]) -> Result<Vec<Rc<Deal>>> {
        // The two games of a round stand side by side, and share their deal.
        let alike = || rounds.chunk_by(|one, other| one == other);
        let numbers: Vec<u64> =
            alike().flat_map(|games| repeat_n(self.dealing.number(games[0]), games.len())).collect();
        self.statuses.clear();
        self.names.resize(rounds.len(), String::new());
        self.open(&numbers)?;
        let mut deals = Vec::with_capacity(rounds.len());
        for games in alike() {
            let line = self.process.line(deals.len()).expect("the board has been started");
            deals.extend(repeat_n(Rc::new(Deal::numbered(line.deal, line.moves.clone())), games.len()));
        }
        Ok(deals)
    }

    fn play(&mut self, moves: &[(usize, Move)]) -> Result<()> {
        if moves.is_empty() {
            return Ok(());
        }
        moves.iter().for_each(|&(board, choice)| self.process.after(board, board, choice));
        let prefetches = self.prefetches && self.statuses.len() == 1;
        if prefetches {
            self.process.ask_view(0, false);
        }
        self.view = self.process.run(|reply| {
            for &(board, _) in moves {
                let (status, name) = reply.played()?;
                if !self.game.has_named_moves && !name.bytes().all(|byte| byte.is_ascii_digit()) {
                    return Err(Failure::mixed(reply.latest()));
                }
                let names = &mut self.names[board];
                if !names.is_empty() {
                    names.push(' ');
                }
                names.push_str(name);
                self.statuses[board] = status;
            }
            prefetches.then(|| reply.view(false)).transpose()
        })?;
        for &(board, _) in moves {
            let plies = self.process.line(board).map_or(0, |line| line.moves.len());
            self.statuses[board] = self.statuses[board].within(plies, self.game.max_plies);
        }
        Ok(())
    }

    fn statuses(&self) -> &[Status] {
        &self.statuses
    }

    fn positions(&mut self, boards: &[usize]) -> Result<Vec<Rc<dyn Position>>> {
        self.prefetches = true;
        let views = match self.view.take() {
            Some(view) => vec![view],
            None => {
                boards.iter().for_each(|&board| self.process.ask_view(board, false));
                self.process.run(|reply| boards.iter().map(|_| reply.view(false)).collect())?
            }
        };
        let position = |(&board, view): (&usize, View)| {
            Ok(Rc::new(CoursePosition::new(self.game, &mut self.process, board, self.statuses[board], view)?)
                as _)
        };
        boards.iter().zip(views).map(position).collect()
    }

    fn names(&self, board: usize) -> &str {
        &self.names[board]
    }

    fn scores(&mut self) -> Result<Vec<Option<[i32; 2]>>> {
        let boards = if self.game.has_scores { 0..self.statuses.len() } else { 0..0 };
        boards.clone().for_each(|board| self.process.ask(wire::SCORES, board));
        self.process.run(|reply| boards.map(|_| reply.scores()).collect())
    }
}
