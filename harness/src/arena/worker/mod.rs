//! A plugin's worker: this same program, confined, calling the plugin as the referee asks.

mod crash_report;
mod plugin;
mod stdio;

use std::io::{self, BufReader, Read, Write};
use std::ptr;

use self::plugin::{Game, Plugin};
use super::wire;
use crate::games::stream;
use crate::system::child::Channel;

/// Answers the referee until it closes the channel.
pub fn serve(channel: Channel) -> io::Result<()> {
    let mut output = crash_report::share(channel.output);
    let mut input = BufReader::with_capacity(1 << 16, channel.input);
    let (mut body, mut reply) = (Vec::new(), Vec::new());

    if read(&mut input, &mut body)?.is_none() {
        return Ok(());
    }
    let setup: wire::Setup = serde_json::from_slice(&body)?;
    crash_report::catch_signals(setup.traced);
    stdio::buffer_by_line();
    let plugin = Plugin::load(&setup);
    wire::write(&mut reply, wire::ANSWER, |body| body.push(plugin.lockstep().into()));

    let mut games = Games::default();
    loop {
        if !reply.is_empty() {
            stdio::flush();
            output.write_all(&reply)?;
            reply.clear();
        }
        match read(&mut input, &mut body)? {
            Some(wire::BEGIN) => games.begin(&plugin, &body).ok_or(io::ErrorKind::InvalidData)?,
            Some(_) => wire::write(&mut reply, wire::ANSWER, |moves| games.answer(&plugin, &body, moves)),
            None => return Ok(()),
        }
    }
}

/// Reads a message's body and returns its kind, or `None` at the end of input.
fn read(input: &mut impl Read, body: &mut Vec<u8>) -> io::Result<Option<u8>> {
    let mut header = [0; wire::HEADER];
    let Some((kind, length, _)) = input.read_exact(&mut header).ok().and(wire::split_header(&header)) else {
        return Ok(None);
    };
    body.resize(length, 0);
    input.read_exact(body)?;
    Ok(Some(kind))
}

/// The games that are running. Their buffers are reused from batch to batch, which saves allocating.
#[derive(Default)]
struct Games {
    places: Vec<Game>,
    running: usize,
}

impl Games {
    fn begin(&mut self, plugin: &Plugin, mut body: &[u8]) -> Option<()> {
        fn take<const N: usize>(body: &mut &[u8]) -> Option<[u8; N]> {
            body.split_off(..N)?.try_into().ok()
        }
        self.places[..self.running].iter_mut().for_each(|game| plugin.finish(game));
        self.running = 0;
        let keys: [[u8; 32]; 2] = [take(&mut body)?, take(&mut body)?];
        while let Some([seat]) = take(&mut body) {
            let stream = stream(keys[usize::from(seat)], u32::from_le_bytes(take(&mut body)?));
            match self.places.get_mut(self.running) {
                Some(game) => game.stream = stream,
                None => self.places.push(Game {
                    state: ptr::null_mut(),
                    deal: vec![],
                    history: vec![],
                    seat: 0,
                    stream,
                }),
            }
            let count = usize::from(u16::from_le_bytes(take(&mut body)?));
            let numbers = body.split_off(..4 * count)?.as_chunks().0;
            let game = &mut self.places[self.running];
            game.deal.clear();
            game.deal.extend(numbers.iter().map(|&number| i32::from_le_bytes(number)));
            game.history.clear();
            game.seat = seat.into();
            self.running += 1;
        }
        Some(())
    }

    fn answer(&mut self, plugin: &Plugin, body: &[u8], moves: &mut Vec<u8>) {
        let mut words = body.as_chunks().0.iter().map(|&word| u16::from_le_bytes(word));
        while let (Some(place), Some(move_count), Some(count)) = (words.next(), words.next(), words.next()) {
            let game = &mut self.places[usize::from(place)];
            words.by_ref().take(count.into()).for_each(|choice| game.history.push(choice.into()));
            moves.extend_from_slice(&plugin.choose(game, move_count.into(), self.running == 1).to_le_bytes());
        }
    }
}
