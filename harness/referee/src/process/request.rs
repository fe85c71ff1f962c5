//! Writes what a worker is asked: frames for a plugin, and lines of text for a program.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::Rng;
use umatobi_game::{Limits, stream};
use umatobi_sdk::Outcome;
use umatobi_system::frame;

use super::protocol::{Heading, write_line};
use crate::player::{Question, StreamKeys};
use crate::running_game::Slot;
use crate::wire;

/// The two ways of talking to a bot.
pub enum Channel {
    /// Frames, to a worker that has loaded a plugin.
    Plugin,
    /// Lines of text, to a program. `by_runner` is true for our own script around a Python bot.
    Program { by_runner: bool, heading: Heading, streams: Vec<ChaCha8Rng> },
}

/// The next request to a worker, and what the worker has been told so far.
pub struct Requests {
    pub channel: Channel,
    pub unsent: Vec<u8>,
    /// For each running game, how many plies the worker has been told, or `None` before its first turn.
    pub told: Vec<Option<u32>>,
    pub has_secrets: bool,
}

impl Requests {
    pub fn begin(&mut self, games: &Question, keys: &[StreamKeys]) {
        self.told.clear();
        self.told.resize(games.slots.len(), None);
        let keys_of = |slot: Slot| &keys[usize::from(games.game(slot).pair)][slot.side()];
        if let Channel::Program { streams, .. } = &mut self.channel {
            let stream_of = |&slot: &Slot| {
                stream(keys_of(slot)[games.seat(slot).index()], games.game(slot).number.round())
            };
            *streams = games.slots.iter().map(stream_of).collect();
            return;
        }
        let deals = games.boards.deals();
        frame::write(&mut self.unsent, wire::BEGIN, |body| {
            for slots in games.slots.chunk_by(|&one, &other| games.game(one).pair == games.game(other).pair) {
                body.extend(keys_of(slots[0]).as_flattened());
                body.extend((slots.len() as u16).to_le_bytes());
                for &slot in slots {
                    let numbers =
                        if self.has_secrets { Default::default() } else { deals[slot.board()].numbers() };
                    body.push(games.seat(slot).index() as u8);
                    body.extend_from_slice(&games.game(slot).number.round().to_le_bytes());
                    body.extend_from_slice(&(numbers.len() as u16).to_le_bytes());
                    body.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
                }
            }
        });
    }

    /// `is_lockstep` says whether the bot can interleave games.
    pub fn ask(&mut self, question: &Question, limits: Limits, is_lockstep: bool) {
        let bank = |slot: Slot| question.game(slot).bank(slot.side(), limits.bank()).as_millis() as u32;
        let Channel::Program { by_runner, heading, streams } = &mut self.channel else {
            if limits.bank_ms > 0 {
                let banks = question.slots.iter().flat_map(|&slot| [slot.number() as u32, bank(slot)]);
                frame::write(&mut self.unsent, wire::BANKS, |body| {
                    body.extend(banks.flat_map(u32::to_le_bytes))
                });
            }
            return if self.has_secrets { self.ask_with_views(question) } else { self.ask_plugin(question) };
        };
        let mut turns = Vec::with_capacity(question.slots.len());
        for (&slot, view) in question.slots.iter().zip(question.views) {
            let end = question.record(slot);
            let mut turn = heading.turn(view, question.seat(slot), end, streams[slot.number()].next_u64());
            turn.view = view.text.as_deref().filter(|_| *by_runner);
            turn.slot = is_lockstep.then_some(slot.number());
            if end.is_none() {
                turn.new_game =
                    Some(self.told[slot.number()].replace(question.moves(slot).len() as u32).is_none());
                turn.bank_ms = (limits.bank_ms > 0).then(|| bank(slot));
            }
            turns.push(turn);
        }
        if is_lockstep {
            write_line(&mut self.unsent, &turns)
        } else {
            write_line(&mut self.unsent, &turns[0])
        }
    }

    /// Tells a plugin who won, before it is asked about games that are over.
    pub fn note_results(&mut self, question: &Question) {
        let result = |&slot: &Slot| {
            let to_move = question.boards.statuses()[slot.board()].to_move;
            let winner = match question.record(slot).expect("the game is over").outcome {
                Outcome::Win(seat) => seat.index(),
                Outcome::Draw => 2,
            };
            [slot.number(), to_move.index(), winner].map(|number| (number as u16).to_le_bytes())
        };
        if let Channel::Plugin = self.channel {
            let results = question.slots.iter().flat_map(result).flatten();
            frame::write(&mut self.unsent, wire::RESULTS, |body| body.extend(results));
        }
    }

    fn ask_with_views(&mut self, question: &Question) {
        frame::write(&mut self.unsent, wire::VIEWS, |body| {
            for (slot, view) in question.slots.iter().zip(question.views) {
                let text = view.text.as_deref().unwrap_or_default();
                body.extend(
                    [slot.number(), text.len()].map(|number| (number as u32).to_le_bytes()).as_flattened(),
                );
                body.extend(text.bytes());
            }
        });
        frame::write(&mut self.unsent, wire::ASK, |body| {
            for &slot in question.slots {
                let turn = question.moves(slot).len();
                self.told[slot.number()] = Some(turn as u32);
                let count = question.game(slot).move_count(turn, question.boards.statuses()[slot.board()]);
                // How many moves an opponent had when it forfeited would tell of its cards.
                let count = if question.record(slot).is_some() { count.min(1) } else { count };
                body.extend([slot.number() as u16, count as u16, 0].map(u16::to_le_bytes).as_flattened());
            }
        });
    }

    fn ask_plugin(&mut self, &Question { games, boards, slots, .. }: &Question) {
        let (statuses, deals) = (boards.statuses(), boards.deals());
        frame::write(&mut self.unsent, wire::ASK, |body| {
            let word = |number: usize| (number as u16).to_le_bytes();
            for slot in slots {
                let (game, number) = (&games[slot.board()], slot.number());
                let turn = game.turn_of(slot.side());
                let told = self.told[number].replace(turn as u32);
                let move_count = game.move_count(turn, statuses[slot.board()]) as usize;
                match (told, &game.moves[told.unwrap_or(0) as usize..turn]) {
                    // Nearly always a bot has only to hear of its own last move and of the reply.
                    (Some(_), &[own, reply]) => {
                        body.extend_from_slice(
                            [number, move_count, 2, own as usize, reply as usize].map(word).as_flattened(),
                        );
                    }
                    (_, moves) => {
                        let opening = if told.is_none() { &deals[slot.board()].opening[..] } else { &[] };
                        body.extend_from_slice(
                            [number, move_count, opening.len() + moves.len()].map(word).as_flattened(),
                        );
                        for &choice in opening.iter().chain(moves) {
                            body.extend_from_slice(&word(choice as usize));
                        }
                    }
                }
            }
        });
    }
}
