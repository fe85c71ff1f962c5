//! A batch of games in progress, each in one slot of the game's process.

use std::iter::repeat_n;
use std::rc::Rc;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::Rng;
use serde_json::value::RawValue;
use umatobi_sdk::{Move, Random};
use umatobi_system::text::{joined, quoted};
use umatobi_system::{Error, Result};

use super::engine::{Borrowed, Engine};
use super::reply::Texts;
use super::wire::{self, Failure};
use crate::custom::position::require_agreement;
use crate::custom::process::Line;
use crate::rules::{Boards, Deal, Status};
use crate::seed::{Dealing, opening_stream};
use crate::{Annex, Luck, Moves, Sight, View};

/// How often an opening that ends the game is drawn again.
pub(super) const MOST_OPENINGS: u32 = 1000;

pub(super) fn opening_move(stream: &mut ChaCha8Rng, move_count: Move) -> Move {
    1 + Random::new(&mut || stream.next_u32()).below(move_count)
}

pub struct CustomBoards<'a> {
    game: &'a Engine,
    dealing: Dealing,
    process: Borrowed<'a>,
    deals: Vec<Rc<Deal>>,
    statuses: Vec<Status>,
    /// The names of each board's moves so far, separated by spaces.
    names: Vec<String>,
    /// Once a view has been asked for, the texts of a lone board come with every move.
    /// That saves a round trip for each move of a bot that is a program.
    prefetches: bool,
    texts: Option<Texts>,
    /// In a game with chance, what each board draws from.
    dice: Vec<Dice>,
}

struct Dice {
    luck: Luck,
    /// Those of the board's position, which come with every move.
    weights: Vec<u32>,
    /// How many moves chance has made since the last one of a player.
    draws: u32,
}

impl<'a> CustomBoards<'a> {
    pub fn new(game: &'a Engine, dealing: Dealing) -> Result<Self> {
        let process = game.borrow()?;
        Ok(CustomBoards {
            game,
            dealing,
            process,
            deals: Vec::new(),
            statuses: Vec::new(),
            names: Vec::new(),
            prefetches: false,
            texts: None,
            dice: Vec::new(),
        })
    }

    /// Puts these boards at the start of their deals.
    fn start(&mut self, boards: &[usize], deals: &[u64]) -> Result<()> {
        self.texts = None;
        for &board in boards {
            self.process.start(board, deals[board]);
            if self.game.has_chance {
                self.process.ask(wire::WEIGHTS, board);
            }
        }
        let statuses = self.process.run(|reply| {
            let status = |&board: &usize| {
                let status = reply.status()?;
                if let Some(dice) = self.dice.get_mut(board) {
                    dice.weights = reply.weights(status)?;
                }
                Ok(status)
            };
            boards.iter().map(status).collect::<Result<Vec<_>, _>>()
        })?;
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

    fn is_current(&self, &Sight { board, moves, .. }: &Sight) -> bool {
        self.process
            .line(board)
            .is_some_and(|line| line.moves.len() == self.deals[board].opening.len() + moves.len())
    }

    fn plies(&self, board: usize) -> usize {
        self.process.line(board).map_or(0, |line| line.moves.len())
    }

    /// With secrets, `texts` are those of the view, which has this `text`.
    fn view(
        &mut self,
        sight: &Sight,
        slot: usize,
        status: Status,
        (text, texts): (Option<String>, Texts),
    ) -> Result<View> {
        if text.is_none() || status.mover() == Some(sight.seat) {
            require_agreement(self.game, &mut self.process, slot, status, &texts)?;
        }
        let (deal, names) = (&self.deals[sight.board], &self.names[sight.board]);
        let history = || {
            if self.is_current(sight) {
                names.clone()
            } else {
                joined(names.split(' ').take(deal.opening.len() + sight.moves.len()), " ")
            }
        };
        let named = |names| Moves::Named { names, are_numbers: !self.game.has_named_moves };
        Ok(View {
            position: RawValue::from_string(texts.json).expect("it was checked when it was read"),
            to_move: status.to_move,
            legal: named(texts.moves[..texts.moves.len().min(status.move_count as usize)].join(" ")),
            history: text.is_none().then(history).map(named),
            deal: deal.number.filter(|_| text.is_none()),
            text,
        })
    }
}

impl Boards for CustomBoards<'_> {
    fn deal(&mut self, rounds: &[u32], luck: &[Luck]) -> Result<()> {
        // The two games of a round stand side by side, and share their deal unless it is secret.
        let is_secret = self.game.has_secrets && self.dealing.fixed.is_none();
        let alike = || rounds.chunk_by(|one, other| one == other && !is_secret);
        let numbers: Vec<u64> = if is_secret {
            luck.iter().map(|luck| luck.deal()).collect()
        } else {
            alike().flat_map(|games| repeat_n(self.dealing.number(games[0]), games.len())).collect()
        };
        let with_chance = luck.iter().filter(|_| self.game.has_chance);
        self.dice = with_chance.map(|&luck| Dice { luck, weights: Vec::new(), draws: 0 }).collect();
        self.statuses.clear();
        self.names.resize(rounds.len(), String::new());
        self.process.begin_games(rounds.len() == 1 && !self.game.dealt);
        self.open(&numbers)?;
        self.deals.clear();
        for games in alike() {
            let line = self.process.line(self.deals.len()).expect("the board has been started");
            self.deals.extend(repeat_n(Rc::new(Deal::numbered(line.deal, line.moves.clone())), games.len()));
        }
        Ok(())
    }

    fn deals(&self) -> &[Rc<Deal>] {
        &self.deals
    }

    fn play(&mut self, moves: &[(usize, Move)]) -> Result<()> {
        if moves.is_empty() {
            return Ok(());
        }
        for &(board, choice) in moves {
            self.process.after(board, board, choice);
            if self.game.has_chance {
                self.process.ask(wire::WEIGHTS, board);
            }
        }
        let prefetches = self.prefetches && self.statuses.len() == 1;
        if prefetches {
            self.process.ask_texts(0, false);
        }
        self.texts = self.process.run(|reply| {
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
                if let Some(dice) = self.dice.get_mut(board) {
                    dice.weights = reply.weights(status)?;
                    dice.draws = if self.statuses[board].is_chance { dice.draws + 1 } else { 0 };
                }
                self.statuses[board] = status;
            }
            prefetches.then(|| reply.texts(false)).transpose()
        })?;
        for &(board, _) in moves {
            let status = self.statuses[board].within(self.plies(board), self.game.max_plies);
            if status.is_cut_off && self.statuses[board].is_chance {
                self.process.require_hand_over(board, self.dice[board].draws, self.game.max_plies)?;
            }
            self.statuses[board] = status;
        }
        Ok(())
    }

    fn statuses(&self) -> &[Status] {
        &self.statuses
    }

    fn draws(&self) -> Vec<(usize, Move)> {
        let waiting =
            self.dice.iter().zip(&self.statuses).enumerate().filter(|(_, (_, status))| status.is_chance);
        waiting
            .map(|(board, (dice, status))| {
                (board, dice.luck.draw(self.plies(board), status.move_count, &dice.weights))
            })
            .collect()
    }

    fn views(&mut self, sights: &[Sight]) -> Result<Vec<View>> {
        let has_secrets = self.game.has_secrets;
        self.prefetches = !has_secrets;
        if let [sight] = sights
            && self.is_current(sight)
            && let Some(texts) = self.texts.take()
        {
            return Ok(vec![self.view(sight, 0, self.statuses[0], (None, texts))?]);
        }
        let mut asked = Vec::with_capacity(sights.len());
        for sight in sights {
            // An earlier position is reached in a slot of its own, which a new worker's turns then follow.
            let slot = if self.is_current(sight) { sight.board } else { self.statuses.len() + sight.board };
            let line = (slot != sight.board).then(|| Line::after(&self.deals[sight.board], sight.moves));
            asked.push((slot, line.map(|line| self.process.go_to(slot, &line))));
            if has_secrets {
                self.process.ask_view(2 * self.statuses.len() + sight.board, slot, sight.seat, false);
            } else {
                self.process.ask_texts(slot, false);
            }
        }
        let mut answers = Vec::with_capacity(sights.len());
        self.process.run(|reply| {
            for (sight, (slot, read_status)) in sights.iter().zip(asked) {
                let status = read_status.map_or_else(|| Ok(self.statuses[slot]), |read| read(reply))?;
                let texts = if has_secrets {
                    reply
                        .view(status.mover() == Some(sight.seat), false)
                        .map(|(text, texts)| (Some(text), texts))?
                } else {
                    (None, reply.texts(false)?)
                };
                answers.push((slot, status, texts));
            }
            Ok(())
        })?;
        let view = |(sight, (slot, status, texts))| self.view(sight, slot, status, texts);
        sights.iter().zip(answers).map(view).collect()
    }

    fn names(&self, board: usize) -> &str {
        &self.names[board]
    }

    fn scores(&mut self) -> Result<Vec<Option<[i32; 2]>>> {
        let boards = if self.game.has_scores { 0..self.statuses.len() } else { 0..0 };
        for board in boards.clone() {
            self.process.ask(wire::SCORES, board);
        }
        self.process.run(|reply| boards.map(|_| reply.scores()).collect())
    }

    fn annexes(&mut self) -> Result<Vec<Annex>> {
        if !self.game.has_secrets && self.game.payoff_range.is_none() {
            return Ok(Vec::new());
        }
        let annex = |(deal, payoffs): (&Rc<Deal>, Option<[f64; 2]>)| Annex {
            deal: deal.number.filter(|_| self.game.has_secrets),
            payoffs: payoffs.map_or([None; 2], |payoffs| payoffs.map(Some)),
        };
        Ok(self.deals.iter().zip(self.process.payoffs(&self.statuses)?).map(annex).collect())
    }
}
