//! Runs a Rust game for the harness, by the messages of `custom::wire`.

use std::ffi::{CString, c_void};
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::ptr;
use std::rc::Rc;

use serde_json::Value;
use umatobi_sdk::abi::{self, GameTable, Status};
use umatobi_system::frame::{self, write, write_json};
use umatobi_system::text::joined;

use super::identities::{Identities, Owned, ParentMove};
use super::library::{self, TableFailure};
use super::watchdog;
use crate::custom::wire;
use crate::custom::wire::{Description, Failure, Load, Text, Traits};

/// The kind of the first request that a game's worker gets.
pub const FIRST_REQUEST: u8 = wire::LOAD;

/// Answers the first request, whose body is given, and the others until the channel closes or the game fails.
pub fn serve(mut input: impl Read, mut output: &'static File, mut body: Vec<u8>) -> io::Result<()> {
    let load: Load = serde_json::from_slice(&body)?;
    if load.watchdog {
        watchdog::start(output)?;
    }
    watchdog::begin(None);
    let loaded = Server::load(&load);
    watchdog::rest();
    let mut reply = Vec::new();
    let mut server = match loaded {
        Ok((server, description)) => {
            write_json(&mut reply, frame::ANSWER, &description);
            server
        }
        Err(stop) => {
            stop.write(&mut reply, None);
            return output.write_all(&reply);
        }
    };
    loop {
        output.write_all(&reply)?;
        reply.clear();
        match frame::read(&mut input, &mut body)? {
            Some(wire::CONFIGURE) => {
                watchdog::begin(None);
                match server.configure(&serde_json::from_slice::<Vec<_>>(&body)?) {
                    Ok(traits) => write_json(&mut reply, frame::ANSWER, &traits),
                    Err(stop) if stop.0.refused => {
                        write(&mut reply, frame::REFUSED, |body| body.extend(stop.0.message.bytes()));
                    }
                    Err(stop) => stop.write(&mut reply, None),
                }
            }
            Some(wire::RUN) => server.run(&body, &mut reply),
            Some(_) => return Err(io::ErrorKind::InvalidData.into()),
            None => return Ok(()),
        }
        watchdog::rest();
    }
}

/// Why a request cannot be answered. The box keeps the results of the quick operations small.
struct Stop(Box<TableFailure>);

impl Stop {
    #[cold]
    fn new(method: &str, message: String) -> Stop {
        Stop(Box::new(TableFailure { method: method.into(), message, ..Default::default() }))
    }

    /// Replaces the reply.
    fn write(self, reply: &mut Vec<u8>, operation: Option<usize>) {
        let TableFailure { refused, location, method, mut message } = *self.0;
        if refused && method == "start" {
            message = format!(
                "refuses settings that it accepted for another deal ({message}); refuse them for all"
            );
        }
        reply.clear();
        write_json(reply, frame::FAILED, &Failure { operation, location, method, message });
    }
}

struct HeldPosition {
    owned: Rc<Owned>,
    /// Its number once it is identified, and the move that made it if its parent was.
    number: Option<u32>,
    origin: Option<ParentMove>,
}

struct Server {
    table: GameTable,
    lower_wins: bool,
    settings: CString,
    slots: Vec<Option<HeldPosition>>,
    identities: Identities,
}

impl Server {
    fn load(load: &Load) -> Result<(Server, Description), Stop> {
        let table = library::open(Path::new(&load.file)).map_err(|message| Stop::new("", message))?;
        let server = Server {
            table,
            lower_wins: load.lower_wins,
            settings: CString::default(),
            slots: Vec::new(),
            identities: Identities::default(),
        };
        let mut json = Vec::new();
        server.append_text(None, [abi::text::DESCRIPTION, 0], "ABOUT", &mut json)?;
        let unreadable = |_| Stop::new("", "gives no description; use `export_game!(MyGame);`".into());
        Ok((server, serde_json::from_slice(&json).map_err(unreadable)?))
    }

    fn configure(&mut self, settings: &[(String, Value)]) -> Result<Traits, Stop> {
        let pairs = settings.iter().map(|(name, value)| match value {
            Value::String(text) => format!("{name}={text}"),
            number => format!("{name}={number}"),
        });
        let zero_byte = |_| Stop::new("SETTINGS", "has a zero byte in a setting; remove it".into());
        self.settings = CString::new(joined(pairs, ",")).map_err(zero_byte)?;
        let status = self.start(0, 0)?;
        let scores = self.ask(self.table.scores, self.slot(0))?.1 == 1;
        let secrets = match self.view(1, 0, 0) {
            Err(stop) if !stop.0.refused => return Err(stop),
            view => view.is_ok(),
        };
        Ok(Traits { dealt: status.flags & abi::DEALT != 0, scores, estimate: false, secrets })
    }

    fn run(&mut self, body: &[u8], reply: &mut Vec<u8>) {
        let mut failed = None;
        write(reply, frame::ANSWER, |results| {
            for (index, &words) in body.as_chunks::<4>().0.as_chunks::<4>().0.iter().enumerate() {
                watchdog::begin(Some(index));
                if let Err(stop) = self.operate(words.map(u32::from_le_bytes), results) {
                    failed = Some((index, stop));
                    break;
                }
            }
        });
        if let Some((index, stop)) = failed {
            stop.write(reply, Some(index));
        }
    }

    #[inline]
    fn operate(&mut self, [code, slot, first, second]: [u32; 4], results: &mut Vec<u8>) -> Result<(), Stop> {
        match code {
            wire::START => {
                results.extend(packed(self.start(slot, u64::from(first) | u64::from(second) << 32)?))
            }
            wire::AFTER => {
                let from = self.slot(first);
                let mut buffer = NAME_BUFFER;
                let name = self.name(from, second, &mut buffer)?;
                let origin =
                    self.slots[first as usize].as_ref().and_then(|from| Some((from.number?, second)));
                let status = self.store(slot, from.after(&self.table, second), origin)?;
                results.extend_from_slice(&packed(status));
                results.push(name.len() as u8);
                results.extend_from_slice(name);
            }
            wire::TEXT => {
                let start = results.len() + 4;
                results.extend([0; 4]);
                self.text(self.slot(slot), first, results)?;
                let length = (results.len() - start) as u32;
                results[start - 4..start].copy_from_slice(&length.to_le_bytes());
            }
            wire::SCORES => {
                let (scores, answer) = self.ask(self.table.scores, self.slot(slot))?;
                results.push((answer == 1).into());
                results.extend(scores.map(i32::to_le_bytes).as_flattened());
            }
            wire::ESTIMATE => {
                let (estimate, _) = self.ask(self.table.estimate, self.slot(slot))?;
                results.extend(if self.lower_wins { 0.0 - estimate } else { estimate }.to_le_bytes());
            }
            // A library has all its dependencies compiled in.
            wire::IMPORTS => results.extend(0u32.to_le_bytes()),
            wire::IDENTIFY => results.extend(self.identify(slot)?.to_le_bytes()),
            wire::RECALL => {
                let owned = self.identities.recall(&self.table, first).ok_or_else(|| self.failure())?;
                *self.slot_mut(slot) = Some(HeldPosition { owned, number: Some(first), origin: None });
            }
            wire::WEIGHTS => {
                let weights = self.weights(self.slot(slot))?;
                results.extend(
                    [weights.len() as u32].iter().chain(&weights).flat_map(|word| word.to_le_bytes()),
                );
            }
            wire::PAYOFFS | wire::PAYOFF_RANGE => {
                let function =
                    if code == wire::PAYOFFS { self.table.payoffs } else { self.table.payoff_range };
                let answer = function.map(|function| self.ask(function, self.slot(slot))).transpose()?;
                let (floats, answer) = answer.unwrap_or_default();
                results.push((answer == 1).into());
                results.extend(floats.map(f64::to_le_bytes).as_flattened());
            }
            wire::VIEW => {
                let text = self.view(slot, first, second)?;
                results.extend((text.len() as u32).to_le_bytes().iter().chain(&text));
            }
            wire::GUESS => results.extend(self.guess(slot, first, second)?),
            wire::EQUAL => {
                // SAFETY: positions in slots are alive.
                match unsafe { (self.table.equal)(self.slot(slot).position, self.slot(first).position) } {
                    ..0 => return Err(self.failure()),
                    answer => results.push((answer == 1).into()),
                }
            }
            _ => unreachable!("the harness sends no operation {code}"),
        }
        Ok(())
    }

    fn weights(&self, slot: &Owned) -> Result<Vec<u32>, Stop> {
        let Some(ask) = self.table.weights.filter(|_| slot.status.to_move == abi::CHANCE) else {
            return Ok(Vec::new());
        };
        let mut weights = vec![0; slot.status.move_count as usize];
        // SAFETY: a position in a slot is alive, and there is a place for each of its moves.
        match unsafe { ask(slot.position, weights.as_mut_ptr()) } {
            ..0 => Err(self.failure()),
            0 => Ok(Vec::new()),
            1.. => Ok(weights),
        }
    }

    /// Returns the view's text. A game without secrets refuses this.
    fn view(&mut self, slot: u32, from: u32, seat: u32) -> Result<Vec<u8>, Stop> {
        let mut text = Vec::new();
        self.append_text(Some(self.slot(from)), [abi::text::VIEW, seat], "write_view", &mut text)?;
        let read_view = self.table.read_view.ok_or_else(|| Stop::new("", "cannot read a view".into()))?;
        let (real, terminated) = (self.slot(from).status, [&text[..], &[0]].concat());
        let is_to_move = real.to_move == seat && real.move_count > 0;
        // SAFETY: the text ends in a zero byte.
        let view = Owned::new(&self.table, |_| unsafe { read_view(terminated.as_ptr(), is_to_move.into()) });
        let mut view = view.ok_or_else(|| self.failure())?;
        // A view has no status, so its moves are counted by asking for their names.
        let mut buffer = NAME_BUFFER;
        let is_legal = |&choice: &u32| self.name(&view, choice, &mut buffer).is_ok();
        let move_count = (1..=if is_to_move { real.move_count + 1 } else { 0 }).take_while(is_legal).count();
        view.status.move_count = move_count as u32;
        self.store(slot, Some(view), None).map(|_| text)
    }

    fn guess(&mut self, slot: u32, view: u32, seed: u32) -> Result<[u8; 4], Stop> {
        let (view, guess) = (self.slot(view).position, self.table.guess);
        // SAFETY: a position in a slot is alive.
        let made =
            guess.and_then(|guess| Owned::new(&self.table, |status| unsafe { guess(view, seed, status) }));
        match self.store(slot, made, None) {
            Err(stop) if stop.0.refused => Ok([wire::NO_GUESS, 0, 0, 0]),
            status => status.map(packed),
        }
    }

    #[inline]
    fn slot(&self, slot: u32) -> &Owned {
        &self.slots[slot as usize].as_ref().expect("the harness reads only slots that it has filled").owned
    }

    #[inline]
    fn slot_mut(&mut self, slot: u32) -> &mut Option<HeldPosition> {
        if self.slots.len() <= slot as usize {
            self.slots.resize_with(slot as usize + 1, || None);
        }
        &mut self.slots[slot as usize]
    }

    fn start(&mut self, slot: u32, deal: u64) -> Result<Status, Stop> {
        // SAFETY: the settings end in a zero byte.
        let start =
            |status: &mut _| unsafe { (self.table.start)(self.settings.as_ptr().cast(), deal, status) };
        self.store(slot, Owned::new(&self.table, start), None)
    }

    /// Takes what `start` or `after` made.
    #[inline]
    fn store(&mut self, slot: u32, made: Option<Owned>, origin: Option<ParentMove>) -> Result<Status, Stop> {
        let made = made.ok_or_else(|| self.failure())?;
        let status = made.status;
        if status.move_count > wire::MOST_MOVES {
            let message =
                format!("lists more than {} moves; split a move into several turns", wire::MOST_MOVES);
            return Err(Stop::new("legal_moves", message));
        }
        let slot = self.slot_mut(slot);
        // Reusing the slot's allocation counts at millions of moves a second.
        let owned = match slot.take().map(|slot| slot.owned) {
            Some(mut owned) if Rc::strong_count(&owned) == 1 => {
                *Rc::get_mut(&mut owned).expect("it has one owner") = made;
                owned
            }
            _ => Rc::new(made),
        };
        *slot = Some(HeldPosition { owned, number: None, origin });
        Ok(status)
    }

    #[inline]
    fn name<'a>(&self, slot: &Owned, choice: u32, buffer: &'a mut NameBuffer) -> Result<&'a [u8], Stop> {
        let room = buffer.len() as u32;
        // SAFETY: a position in a slot is alive, and the buffer has this much room.
        let length =
            unsafe { (self.table.text)(slot.position, abi::text::MOVE, choice, buffer.as_mut_ptr(), room) };
        let length = usize::try_from(length).map_err(|_| self.failure())?;
        let fits = |name: &&[u8]| {
            name.len() <= wire::LONGEST_NAME
                || String::from_utf8_lossy(name).chars().count() <= wire::LONGEST_NAME
        };
        buffer.get(..length).filter(fits).ok_or_else(|| {
            let start = String::from_utf8_lossy(&buffer[..wire::LONGEST_NAME]);
            let limit = wire::LONGEST_NAME;
            Stop::new(
                "legal_moves",
                format!("names a move `{start}…` in more than {limit} characters; shorten it"),
            )
        })
    }

    fn text(&self, slot: &Owned, what: u32, results: &mut Vec<u8>) -> Result<(), Stop> {
        let (what, method) = match what {
            _ if what == Text::Json as u32 => (abi::text::JSON, "json"),
            _ if what == Text::Grid as u32 => (abi::text::GRID, "grid"),
            _ if what == Text::Drawing as u32 => (abi::text::DRAWING, "draw"),
            // A table from before there were pictures has no weights either.
            _ if what == Text::Picture as u32 && self.table.weights.is_none() => {
                results.extend(b"null");
                return Ok(());
            }
            _ if what == Text::Picture as u32 => (abi::text::PICTURE, "picture"),
            _ => return self.append_moves(slot, results),
        };
        self.append_text(Some(slot), [what, 0], method, results)
    }

    fn append_moves(&self, slot: &Owned, results: &mut Vec<u8>) -> Result<(), Stop> {
        let mut buffer = NAME_BUFFER;
        let name = |choice| Ok(String::from_utf8_lossy(self.name(slot, choice, &mut buffer)?).into_owned());
        let names: Vec<String> = (1..=slot.status.move_count).map(name).collect::<Result<_, Stop>>()?;
        let is_number = |name: &String| {
            name == "0" || name.starts_with(|c| c != '0') && name.bytes().all(|byte| byte.is_ascii_digit())
        };
        let json = if names.iter().all(is_number) {
            format!("[{}]", names.join(","))
        } else {
            Value::from(names).to_string()
        };
        results.extend(json.bytes());
        Ok(())
    }

    fn append_text(
        &self,
        slot: Option<&Owned>,
        what: [u32; 2],
        method: &str,
        bytes: &mut Vec<u8>,
    ) -> Result<(), Stop> {
        let position = slot.map_or(ptr::null(), |slot| slot.position.cast_const());
        // SAFETY: a position in a slot is alive.
        match unsafe { library::append_text(&self.table, position, what, bytes) } {
            None => Err(self.failure()),
            Some(..=wire::LONGEST_TEXT) => Ok(()),
            Some(length) => Err(Stop::new(
                method,
                format!(
                    "gives {length} bytes in `{method}`, and the limit is {}; shorten it",
                    wire::LONGEST_TEXT
                ),
            )),
        }
    }

    fn identify(&mut self, slot: u32) -> Result<u32, Stop> {
        let slot =
            self.slots[slot as usize].as_mut().expect("the harness reads only slots that it has filled");
        slot.number = self.identities.number(&self.table, &slot.owned, slot.origin);
        slot.number.ok_or_else(|| self.failure())
    }

    /// Calls a function of the table that stores a value, and returns that with the function's own answer.
    fn ask<T: Default>(
        &self,
        function: unsafe extern "C" fn(*const c_void, *mut T) -> i32,
        slot: &Owned,
    ) -> Result<(T, i32), Stop> {
        let mut value = T::default();
        // SAFETY: a position in a slot is alive.
        match unsafe { function(slot.position, &mut value) } {
            ..0 => Err(self.failure()),
            answer => Ok((value, answer)),
        }
    }

    #[cold]
    fn failure(&self) -> Stop {
        Stop(Box::new(TableFailure::latest(&self.table)))
    }
}

/// A character takes at most four bytes.
type NameBuffer = [u8; 4 * wire::LONGEST_NAME];
const NAME_BUFFER: NameBuffer = [0; _];

const _: () = assert!(umatobi_sdk::plugin::MOST_MOVES == wire::MOST_MOVES as usize);

#[inline]
fn packed(status: Status) -> [u8; 4] {
    let [low, high] = (status.move_count as u16).to_le_bytes();
    [status.to_move as u8, u8::try_from(status.winner).unwrap_or(3), low, high]
}
