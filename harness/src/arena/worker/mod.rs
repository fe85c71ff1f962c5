//! A plugin's worker: this same program, confined, calling the plugin as the referee asks. The
//! same process runs a Rust game for the harness, if its first message asks for that.

mod crash_report;
mod game_library;
mod game_server;
mod identities;
mod lent_library;
mod lent_proxy;
mod message;
mod perfect;
mod plugin;
mod stdio;
mod watchdog;

use std::io::{self, BufReader, Write};

use rand_chacha::ChaCha8Rng;
use umatobi_agents::Builtin;

use self::message::read;
use self::perfect::Perfect;
use self::plugin::{Game, Plugin};
use super::wire;
use crate::games::{course, stream};
use crate::system::child::Channel;

/// Answers the referee until it closes the channel.
pub fn serve(channel: Channel) -> io::Result<()> {
    let mut output = crash_report::share(channel.output);
    let mut input = BufReader::with_capacity(1 << 16, channel.input);
    let (mut body, mut reply) = (Vec::new(), Vec::new());

    match read(&mut input, &mut body)? {
        None => return Ok(()),
        Some(course::wire::LOAD) => return game_server::serve(input, output, body),
        Some(_) => {}
    }
    let setup: wire::Setup = serde_json::from_slice(&body)?;
    crash_report::catch_signals(setup.traced);
    stdio::buffer_by_line();
    let bot = Bot::load(&setup);
    let abilities = match &bot {
        Bot::Plugin(plugin) => plugin.abilities(),
        Bot::Perfect(_) => wire::Abilities { lockstep: true, wants_results: false },
    };
    wire::write(&mut reply, wire::ANSWER, |body| body.push(abilities.to_byte()));

    let mut games = Games::default();
    loop {
        if !reply.is_empty() {
            stdio::flush();
            output.write_all(&reply)?;
            reply.clear();
        }
        match read(&mut input, &mut body)? {
            Some(wire::BEGIN) => games.begin(&bot, &body).ok_or(io::ErrorKind::InvalidData)?,
            Some(wire::BANKS) => games.set_banks(&body),
            Some(wire::RESULTS) => games.set_results(&body),
            Some(_) => wire::write(&mut reply, wire::ANSWER, |moves| games.answer(&bot, &body, moves)),
            None => return Ok(()),
        }
    }
}

enum Bot {
    Plugin(Plugin),
    Perfect(Perfect),
}

impl Bot {
    fn load(setup: &wire::Setup) -> Bot {
        match (&setup.agent, &setup.course_game) {
            (
                wire::Agent::Builtin(name),
                Some(wire::CourseGame { rules: wire::CourseRules::Solution(file), max_plies, .. }),
            ) => {
                let agent = Builtin::named(name).and_then(|agent| agent.with_options(&setup.options).ok());
                Bot::Perfect(Perfect::load(agent, file, *max_plies))
            }
            _ => Bot::Plugin(Plugin::load(setup)),
        }
    }
}

/// The games that are running. Their buffers are reused from batch to batch, which saves allocating.
#[derive(Default)]
struct Games {
    places: Vec<Game>,
    running: usize,
}

impl Games {
    fn begin(&mut self, bot: &Bot, mut body: &[u8]) -> Option<()> {
        if let Bot::Plugin(plugin) = bot {
            self.places[..self.running].iter_mut().for_each(|game| plugin.finish(game));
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
        if self.places.len() == self.running {
            self.places.push(Game::new(keyed.clone()));
        }
        let game = &mut self.places[self.running];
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
            let [place, to_move, winner] = result.map(u16::from_le_bytes);
            let game = &mut self.places[usize::from(place)];
            game.to_move = to_move.into();
            game.winner = winner.into();
        }
    }

    fn set_banks(&mut self, body: &[u8]) {
        for pair in body.as_chunks().0.as_chunks::<2>().0 {
            let [place, bank_ms] = pair.map(u32::from_le_bytes);
            self.places[place as usize].bank_ms = bank_ms;
        }
    }

    fn answer(&mut self, bot: &Bot, body: &[u8], moves: &mut Vec<u8>) {
        let mut words = body.as_chunks().0.iter().map(|&word| u16::from_le_bytes(word));
        while let (Some(place), Some(move_count), Some(count)) = (words.next(), words.next(), words.next()) {
            let game = &mut self.places[usize::from(place)];
            words.by_ref().take(count.into()).for_each(|choice| game.history.push(choice.into()));
            let choice = match bot {
                Bot::Plugin(plugin) => plugin.choose(game, move_count.into(), self.running == 1),
                Bot::Perfect(perfect) => perfect.choose(game, move_count.into()).into(),
            };
            moves.extend_from_slice(&choice.to_le_bytes());
        }
    }
}

fn take<const N: usize>(body: &mut &[u8]) -> Option<[u8; N]> {
    body.split_off(..N)?.try_into().ok()
}
