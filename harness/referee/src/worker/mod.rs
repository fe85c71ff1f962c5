//! A plugin's worker: this same program, confined, calling the plugin as the referee asks. The
//! same process runs a Rust game for the harness, if its first message asks for that.

mod plugin;

use std::io::{self, BufReader, Write};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::Rng;
use umatobi_agents::{Builtin, Noise};
use umatobi_game::{SolvedGame, server, stream};
use umatobi_sdk::{Move, Random};
use umatobi_solver::Solved;
use umatobi_system::child::Channel;
use umatobi_system::frame::{self, read, take};
use umatobi_system::worker::{buffer_by_line, catch_signals, flush, share};

use self::plugin::{Plugin, PluginGame};
use crate::{Abilities, wire};

/// Answers the referee until it closes the channel.
pub fn serve(channel: Channel) -> io::Result<()> {
    let mut output = share(channel.output);
    let mut input = BufReader::with_capacity(1 << 16, channel.input);
    let (mut body, mut reply) = (Vec::new(), Vec::new());

    match read(&mut input, &mut body)? {
        None => return Ok(()),
        Some(server::FIRST_REQUEST) => return server::serve(input, output, body),
        Some(_) => {}
    }
    let setup: wire::Setup = serde_json::from_slice(&body)?;
    catch_signals(setup.traced);
    buffer_by_line();
    let bot = Bot::load(&setup);
    let abilities = match &bot {
        Bot::Plugin(plugin) => plugin.abilities(),
        Bot::Perfect(..) => Abilities { lockstep: true, ..Abilities::default() },
    };
    frame::write(&mut reply, frame::ANSWER, |body| body.push(abilities.to_byte()));

    let mut games = Games::default();
    loop {
        if !reply.is_empty() {
            flush();
            output.write_all(&reply)?;
            reply.clear();
        }
        match read(&mut input, &mut body)? {
            Some(wire::BEGIN) => games.begin(&bot, &body).ok_or(io::ErrorKind::InvalidData)?,
            Some(wire::BANKS) => games.set_banks(&body),
            Some(wire::VIEWS) => games.set_views(&body).ok_or(io::ErrorKind::InvalidData)?,
            Some(wire::RESULTS) => games.set_results(&body),
            Some(_) => frame::write(&mut reply, frame::ANSWER, |moves| games.answer(&bot, &body, moves)),
            None => return Ok(()),
        }
    }
}

enum Bot {
    Plugin(Plugin),
    /// dp-optimal, or with noise noisy-optimal, playing from a solution that the harness has made.
    Perfect(SolvedGame, Option<Noise>),
}

impl Bot {
    fn load(setup: &wire::Setup) -> Bot {
        let Some(solved) = setup.game.solution() else { return Bot::Plugin(Plugin::load(setup)) };
        let is_perfect =
            matches!(&setup.agent, wire::Agent::Builtin(name) if name == Builtin::DpOptimal.name());
        Bot::Perfect(solved, setup.options.parse().ok().filter(|_| !is_perfect))
    }

    #[inline]
    fn choose(&self, game: &mut PluginGame, move_count: Move, is_alone: bool) -> i64 {
        match self {
            Bot::Plugin(plugin) => plugin.choose(game, move_count, is_alone),
            Bot::Perfect(solved, noise) => {
                let position = solved.position(&game.deal, &game.history, move_count);
                let mut bits = || game.stream.next_u32();
                noise
                    .map_or_else(
                        || position.best(),
                        |noise| noise.choose(&position, &mut Random::new(&mut bits)),
                    )
                    .into()
            }
        }
    }
}

/// The games that are running. Their buffers are reused from batch to batch, which saves allocating.
#[derive(Default)]
struct Games {
    slots: Vec<PluginGame>,
    running: usize,
}

impl Games {
    fn begin(&mut self, bot: &Bot, mut body: &[u8]) -> Option<()> {
        if let Bot::Plugin(plugin) = bot {
            for game in &mut self.slots[..self.running] {
                plugin.finish(game);
            }
        }
        self.running = 0;
        while !body.is_empty() {
            // Copying a generator that has its key is quicker than making one.
            let keyed = [take(&mut body)?, take(&mut body)?].map(|key| stream(key, 0));
            for _ in 0..u16::from_le_bytes(take(&mut body)?) {
                self.add(&keyed, &mut body)?;
            }
        }
        Some(())
    }

    /// Starts the game that comes next in a `BEGIN`.
    fn add(&mut self, keyed: &[ChaCha8Rng; 2], body: &mut &[u8]) -> Option<()> {
        let [seat] = take(body)?;
        let keyed = &keyed[usize::from(seat)];
        if self.slots.len() == self.running {
            self.slots.push(PluginGame::new(keyed.clone()));
        }
        let game = &mut self.slots[self.running];
        game.stream.clone_from(keyed);
        game.stream.set_stream(u32::from_le_bytes(take(body)?).into());
        let count = usize::from(u16::from_le_bytes(take(body)?));
        let numbers = body.split_off(..4 * count)?.as_chunks().0;
        game.deal.clear();
        game.deal.extend(numbers.iter().map(|&number| i32::from_le_bytes(number)));
        game.history.clear();
        game.seat = seat.into();
        game.to_move = seat.into();
        game.winner = -1;
        self.running += 1;
        Some(())
    }

    fn set_results(&mut self, body: &[u8]) {
        for result in body.as_chunks().0.as_chunks::<3>().0 {
            let [slot, to_move, winner] = result.map(u16::from_le_bytes);
            let game = &mut self.slots[usize::from(slot)];
            game.to_move = to_move.into();
            game.winner = winner.into();
        }
    }

    fn set_views(&mut self, mut body: &[u8]) -> Option<()> {
        while !body.is_empty() {
            let [slot, length] =
                [take(&mut body)?, take(&mut body)?].map(|word| u32::from_le_bytes(word) as usize);
            self.slots[slot].view = [body.split_off(..length)?, &[0]].concat();
        }
        Some(())
    }

    fn set_banks(&mut self, body: &[u8]) {
        for pair in body.as_chunks().0.as_chunks::<2>().0 {
            let [slot, bank_ms] = pair.map(u32::from_le_bytes);
            self.slots[slot as usize].bank_ms = bank_ms;
        }
    }

    fn answer(&mut self, bot: &Bot, body: &[u8], moves: &mut Vec<u8>) {
        let mut words = body.as_chunks().0.iter().map(|&word| u16::from_le_bytes(word));
        while let (Some(slot), Some(move_count), Some(count)) = (words.next(), words.next(), words.next()) {
            let game = &mut self.slots[usize::from(slot)];
            for choice in words.by_ref().take(count.into()) {
                game.history.push(choice.into());
            }
            let choice = bot.choose(game, move_count.into(), self.running == 1);
            moves.extend_from_slice(&choice.to_le_bytes());
        }
    }
}
