//! Writes what a worker is asked: binary messages for a plugin, and lines of text for a program.

use std::rc::Rc;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::Rng;
use umatobi_sdk::Outcome;

use super::game::{RunningGame, Slot};
use super::player::Player;
use super::{protocol, wire};
use crate::games::{Boards, Deal, Position, stream};

/// The keys of a pair's random streams, by side and then by seat.
pub type StreamKeys = [[[u8; 32]; 2]; 2];

/// The games of a batch that a worker is asked about. Either all of them are over, or none is.
pub struct Question<'q> {
    pub games: &'q [RunningGame],
    pub deals: &'q [Rc<Deal>],
    pub boards: &'q dyn Boards,
    pub slots: &'q [Slot],
    /// For a program, the position in each of the slots.
    pub positions: &'q [Rc<dyn Position>],
}

/// The two ways of talking to a bot.
pub enum Channel {
    /// Binary messages, to a worker that has loaded a plugin.
    Plugin,
    /// Lines of text, to a program. `by_runner` is true for our own script around a Python bot.
    Program { by_runner: bool, heading: String, streams: Vec<ChaCha8Rng> },
}

/// The next request to a worker, and what the worker has been told so far.
pub struct Requests {
    pub channel: Channel,
    pub unsent: Vec<u8>,
    /// For each running game, how many plies the worker has been told, or `None` before its first turn.
    pub told: Vec<Option<u32>>,
}

impl Requests {
    /// Ends the worker's games and gives it those in these slots. `keys` has those of every pair.
    pub fn begin(&mut self, games: &[RunningGame], deals: &[Rc<Deal>], slots: &[Slot], keys: &[StreamKeys]) {
        self.told.clear();
        self.told.resize(slots.len(), None);
        let keys_of = |slot: &Slot| &keys[usize::from(games[slot.place()].pair)][slot.side()];
        match &mut self.channel {
            Channel::Plugin => wire::write(&mut self.unsent, wire::BEGIN, |body| {
                for slots in slots.chunk_by(|one, other| games[one.place()].pair == games[other.place()].pair)
                {
                    body.extend(keys_of(&slots[0]).as_flattened());
                    body.extend((slots.len() as u16).to_le_bytes());
                    for slot in slots {
                        let (number, deal) = (games[slot.place()].number, &deals[slot.place()]);
                        body.push(number.seat(slot.side()).index() as u8);
                        body.extend_from_slice(&number.round().to_le_bytes());
                        body.extend_from_slice(&(deal.numbers.len() as u16).to_le_bytes());
                        deal.numbers.iter().for_each(|number| body.extend_from_slice(&number.to_le_bytes()));
                    }
                }
            }),
            Channel::Program { streams, .. } => {
                streams.clear();
                streams.extend(slots.iter().map(|slot| {
                    let number = games[slot.place()].number;
                    stream(keys_of(slot)[number.seat(slot.side()).index()], number.round())
                }));
            }
        }
    }

    /// `is_lockstep` says whether the bot can interleave games.
    pub fn ask(&mut self, question: &Question, player: &Player, is_lockstep: bool) {
        let Question { games, deals, boards, slots, positions } = *question;
        let bank =
            |slot: &Slot| games[slot.place()].bank(slot.side(), player.limits.bank()).as_millis() as u32;
        let has_bank = player.limits.bank_ms > 0;
        let Channel::Program { heading, streams, .. } = &mut self.channel else {
            if has_bank {
                let banks = slots.iter().flat_map(|slot| [slot.number() as u32, bank(slot)]);
                wire::write(&mut self.unsent, wire::BANKS, |body| {
                    body.extend(banks.flat_map(u32::to_le_bytes))
                });
            }
            return self.ask_plugin(question);
        };
        for (index, (slot, position)) in slots.iter().zip(positions).enumerate() {
            let game = &games[slot.place()];
            let moves = &game.moves[..game.turn_of(slot.side())];
            let turn = protocol::Turn {
                position: &**position,
                seat: game.number.seat(slot.side()),
                deal: &deals[slot.place()],
                moves,
                names: boards.names(slot.place()),
                new_game: self.told[slot.number()].replace(moves.len() as u32).is_none(),
                bank_ms: has_bank.then(|| bank(slot)),
                slot: is_lockstep.then_some(slot.number()),
                end: game.record(boards.statuses()[slot.place()]),
                bits: streams[slot.number()].next_u64(),
            };
            self.unsent.extend(is_lockstep.then_some(if index == 0 { b'[' } else { b',' }));
            turn.write(&mut self.unsent, heading, &player.setup.spec);
        }
        self.unsent.extend(if is_lockstep { &b"]\n"[..] } else { b"\n" });
    }

    /// Tells a plugin who won, before it is asked about games that are over.
    pub fn note_results(&mut self, Question { games, boards, slots, .. }: &Question) {
        let result = |slot: &Slot| {
            let status = boards.statuses()[slot.place()];
            let winner = match games[slot.place()].record(status).expect("the game is over").outcome {
                Outcome::Win(seat) => seat.index(),
                Outcome::Draw => 2,
            };
            [slot.number(), status.to_move.index(), winner].map(|number| (number as u16).to_le_bytes())
        };
        if let Channel::Plugin = self.channel {
            wire::write(&mut self.unsent, wire::RESULTS, |body| {
                body.extend(slots.iter().flat_map(result).flatten())
            });
        }
    }

    fn ask_plugin(&mut self, &Question { games, deals, boards, slots, .. }: &Question) {
        let statuses = boards.statuses();
        wire::write(&mut self.unsent, wire::ASK, |body| {
            let word = |number: usize| (number as u16).to_le_bytes();
            for slot in slots {
                let (game, number) = (&games[slot.place()], slot.number());
                let turn = game.turn_of(slot.side());
                let told = self.told[number].replace(turn as u32);
                let move_count = game.move_count(turn, statuses[slot.place()]) as usize;
                match (told, &game.moves[told.unwrap_or(0) as usize..turn]) {
                    // Nearly always a bot has only to hear of its own last move and of the reply.
                    (Some(_), &[own, reply]) => {
                        body.extend_from_slice(
                            [number, move_count, 2, own as usize, reply as usize].map(word).as_flattened(),
                        );
                    }
                    (_, moves) => {
                        let opening = if told.is_none() { &deals[slot.place()].opening[..] } else { &[] };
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
