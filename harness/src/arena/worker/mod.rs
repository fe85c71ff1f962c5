//! A plugin's worker: this same program, confined, calling the plugin as the referee asks.

mod distress;
mod plugin;

use std::ffi::c_void;
use std::io::{self, BufReader, Read, Write};
use std::ptr;

use rand_chacha::ChaCha8Rng;

use self::plugin::Plugin;
use super::wire;
use crate::games::stream;
use crate::system::child::Channel;

/// One of the games that are running.
struct Game {
    /// The plugin's own.
    state: *mut c_void,
    row: Vec<i32>,
    history: Vec<u32>,
    stream: ChaCha8Rng,
}

/// Answers the referee until it closes the channel.
pub fn serve(channel: Channel) -> io::Result<()> {
    let mut output = distress::share(channel.output);
    let mut input = BufReader::with_capacity(1 << 16, channel.input);
    let (mut body, mut reply) = (Vec::new(), Vec::new());

    if read(&mut input, &mut body)?.is_none() {
        return Ok(());
    }
    let setup: wire::Setup = serde_json::from_slice(&body)?;
    distress::catch_signals(setup.traced);
    plugin::buffer_by_line();
    let plugin = Plugin::load(&setup);
    wire::write(&mut reply, wire::ANSWER, |body| body.push(plugin.lockstep().into()));

    let mut games = Games::default();
    loop {
        if !reply.is_empty() {
            plugin::flush();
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

/// Places are reused from batch to batch, which saves allocating.
#[derive(Default)]
struct Games {
    places: Vec<Game>,
    running: usize,
}

impl Games {
    fn begin(&mut self, plugin: &Plugin, body: &[u8]) -> Option<()> {
        fn take<const N: usize>(rest: &mut &[u8]) -> Option<[u8; N]> {
            rest.split_off(..N)?.try_into().ok()
        }
        fn list<'a>(rest: &mut &'a [u8], width: usize) -> Option<&'a [u8]> {
            let count = u16::from_le_bytes(take(rest)?);
            rest.split_off(..width * usize::from(count))
        }
        self.places[..self.running].iter_mut().for_each(|game| plugin.finish(game));
        self.running = 0;
        let mut rest = body;
        let keys: [[u8; 32]; 2] = [take(&mut rest)?, take(&mut rest)?];
        while let Some([seat]) = take(&mut rest) {
            let stream = stream(keys[usize::from(seat)], u32::from_le_bytes(take(&mut rest)?));
            match self.places.get_mut(self.running) {
                Some(game) => game.stream = stream,
                None => self.places.push(Game {
                    state: ptr::null_mut(),
                    row: Vec::new(),
                    history: Vec::new(),
                    stream,
                }),
            }
            let game = &mut self.places[self.running];
            game.row.clear();
            game.row.extend(
                list(&mut rest, 2)?.as_chunks().0.iter().map(|&ball| i32::from(i16::from_le_bytes(ball))),
            );
            game.history.clear();
            game.history.extend(list(&mut rest, 1)?.iter().map(|&choice| u32::from(choice)));
            self.running += 1;
        }
        Some(())
    }

    fn answer(&mut self, plugin: &Plugin, body: &[u8], moves: &mut Vec<u8>) {
        for &[low, high, own, theirs] in body.as_chunks().0 {
            let game = &mut self.places[usize::from(u16::from_le_bytes([low, high]))];
            for choice in [own, theirs] {
                if choice != 0 {
                    game.history.push(choice.into());
                }
            }
            moves.extend_from_slice(&plugin.choose(game, self.running == 1).to_le_bytes());
        }
    }
}
