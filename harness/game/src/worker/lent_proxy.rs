//! The table that a bot is lent for a Python game. Each call is a request to the bot's own copy of
//! the game, and the worker ends if the game fails there.

use std::cell::RefCell;
use std::ffi::{CStr, c_void};
use std::fs::File;
use std::io::{self, BufReader, Write};
use std::ptr;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use serde_json::{Value, json};
use umatobi_sdk::abi::{self, GameTable, Status};
use umatobi_system::frame::{self, write};
use umatobi_system::worker::{adopt_pipe, give_up};

use crate::custom::wire;
use crate::custom::wire::{Failure, Text};
use crate::worker::library::blame_game;

/// Without `connect`, a bot that looks ahead through this fails.
pub const TABLE: GameTable = GameTable {
    version: abi::GAME_VERSION,
    size: size_of::<GameTable>() as u32,
    start,
    after,
    release,
    text,
    scores,
    estimate,
    hash,
    equal,
    weights: Some(weights),
    payoff_range: Some(payoff_range),
    payoffs: Some(payoffs),
    read_view: Some(read_view),
    guess: Some(guess),
};

/// This is global because the table's functions have no other way to reach it.
static GAME: OnceLock<Mutex<Connection>> = OnceLock::new();

thread_local! {
    /// Why this thread's latest call was refused.
    static REFUSAL: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Takes over the descriptors of the pipes to and from the copy of the game.
pub fn connect([to_game, from_game]: [i32; 2]) -> io::Result<()> {
    // SAFETY: these are the companion's pipes, and a worker connects once.
    let (output, input) = unsafe { (adopt_pipe(to_game)?, adopt_pipe(from_game)?) };
    let input = BufReader::new(input);
    GAME.get_or_init(|| {
        Mutex::new(Connection { output, input, buffer: Vec::new(), slots: 0, free: Vec::new() })
    });
    Ok(())
}

struct Connection {
    output: File,
    input: BufReader<File>,
    buffer: Vec<u8>,
    /// How many slots have ever been used.
    slots: u32,
    free: Vec<u32>,
}

fn game() -> MutexGuard<'static, Connection> {
    let Some(game) = GAME.get() else {
        give_up(frame::FAILED, "looked ahead, but was given no copy of the game");
    };
    game.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Connection {
    /// Returns the result of one operation.
    fn run(&mut self, operation: [u32; 4]) -> &[u8] {
        self.request(wire::RUN, operation.map(u32::to_le_bytes).as_flattened())
    }

    fn request(&mut self, kind: u8, body: &[u8]) -> &[u8] {
        self.buffer.clear();
        write(&mut self.buffer, kind, |frame| frame.extend(body));
        let sent = self.output.write_all(&self.buffer);
        match sent.and_then(|()| frame::read(&mut self.input, &mut self.buffer)) {
            Ok(Some(frame::ANSWER)) => &self.buffer,
            Ok(Some(frame::FAILED)) => {
                let failure: Failure = serde_json::from_slice(&self.buffer).unwrap_or_else(|_| lost());
                blame_game(&failure.location, &failure.message)
            }
            _ => lost(),
        }
    }

    /// Returns the first bytes of the result of one operation.
    fn ask<const N: usize>(&mut self, operation: [u32; 4]) -> [u8; N] {
        *self.run(operation).first_chunk().unwrap_or_else(|| lost())
    }

    fn text(&mut self, slot: u32, what: Text) -> String {
        let result = self.run([wire::TEXT, slot, what as u32, 0]);
        String::from_utf8_lossy(result.get(4..).unwrap_or_else(|| lost())).into_owned()
    }

    fn free_slot(&mut self) -> u32 {
        let slot = self.free.pop().unwrap_or(self.slots);
        self.slots = self.slots.max(slot + 1);
        slot
    }

    fn two_floats(&mut self, code: u32, slot: u32, floats: &mut [f64; 2]) -> i32 {
        let [are_there, bytes @ ..] = self.ask::<17>([code, slot, 0, 0]);
        *floats = [0, 1].map(|index| f64::from_le_bytes(bytes.as_chunks().0[index]));
        are_there.into()
    }

    /// Runs `START`, `AFTER` or `GUESS` into a free slot, and returns a handle to it.
    fn make(&mut self, code: u32, first: u32, second: u32, status: &mut Status) -> *mut c_void {
        let slot = self.free_slot();
        let [to_move, winner, low, high] = self.ask([code, slot, first, second]);
        if to_move == wire::NO_GUESS {
            self.free.push(slot);
            REFUSAL.set("gives no guess".into());
            return ptr::null_mut();
        }
        let move_count = u16::from_le_bytes([low, high]).into();
        let winner = if winner < 3 { winner.into() } else { -1 };
        *status = Status { to_move: to_move.into(), move_count, winner, flags: 0 };
        Handle::lend(slot, move_count)
    }
}

/// The copy runs within the bot's limits, so its end is the bot's failure.
fn lost() -> ! {
    give_up(frame::FAILED, "looked ahead, and its copy of the game stopped answering")
}

/// What a handle points to.
struct Handle {
    slot: u32,
    move_count: u32,
    names: OnceLock<Vec<String>>,
}

impl Handle {
    fn lend(slot: u32, move_count: u32) -> *mut c_void {
        Box::into_raw(Box::new(Handle { slot, move_count, names: OnceLock::new() })).cast()
    }

    /// The handle must be one that `lend` returned, and that is not released yet.
    unsafe fn of<'a>(handle: *const c_void) -> &'a Handle {
        // SAFETY: the caller promises this.
        unsafe { &*handle.cast() }
    }

    /// An illegal move must not reach the copy, which would take it for the game's failure.
    fn allows(&self, choice: u32) -> bool {
        let is_legal = (1..=self.move_count).contains(&choice);
        if !is_legal {
            REFUSAL
                .set(format!("was asked for move {choice} where there are {} legal moves", self.move_count));
        }
        is_legal
    }

    fn name(&self, choice: u32) -> String {
        let names = self.names.get_or_init(|| {
            let json = game().text(self.slot, Text::Moves);
            // Numbers are kept as text, since they may be too long for any type of number.
            let numbers = |_| json.split(',').map(|part| part.trim_matches(['[', ']', ' ']).into()).collect();
            serde_json::from_str(&json).unwrap_or_else(numbers)
        });
        names.get(choice as usize - 1).unwrap_or_else(|| lost()).clone()
    }

    /// The SDKs read escapes only of ASCII, so the grid is written again without any others.
    fn grid(&self) -> String {
        let json = game().text(self.slot, Text::Grid);
        serde_json::from_str::<Value>(&json).unwrap_or_else(|_| lost()).to_string()
    }
}

/// The copy has its settings already.
unsafe extern "C" fn start(_settings: *const u8, deal: u64, status: *mut Status) -> *mut c_void {
    // SAFETY: the bot lends a place for the status.
    game().make(wire::START, deal as u32, (deal >> 32) as u32, unsafe { &mut *status })
}

unsafe extern "C" fn after(handle: *const c_void, choice: u32, status: *mut Status) -> *mut c_void {
    // SAFETY: the bot passes a live handle, and lends a place for the status.
    let (from, status) = unsafe { (Handle::of(handle), &mut *status) };
    if from.allows(choice) { game().make(wire::AFTER, from.slot, choice, status) } else { ptr::null_mut() }
}

/// The copy drops the position when its slot is next used.
unsafe extern "C" fn release(handle: *mut c_void) {
    // SAFETY: the handle is a box that `lend` made, and the bot forgets it after this.
    game().free.push(unsafe { Box::from_raw(handle.cast::<Handle>()) }.slot);
}

unsafe extern "C" fn text(handle: *const c_void, what: u32, choice: u32, buffer: *mut u8, room: u32) -> i64 {
    // SAFETY: the bot passes null or a live handle.
    let position = (!handle.is_null()).then(|| unsafe { Handle::of(handle) });
    let text = match (what, position) {
        (abi::text::MOVE, Some(position)) if position.allows(choice) => position.name(choice),
        (abi::text::MOVE, Some(_)) => return -1,
        (abi::text::JSON, Some(position)) => game().text(position.slot, Text::Json),
        (abi::text::GRID, Some(position)) => position.grid(),
        (abi::text::DRAWING, Some(position)) => game().text(position.slot, Text::Drawing),
        // A Python game has no Rust type, so no bot takes it for the crate that it depends on.
        (abi::text::DESCRIPTION, _) => json!({"type": "", "about": "", "settings": []}).to_string(),
        (abi::text::FAILURE, _) => REFUSAL.with_borrow(|message| {
            json!({"refused": true, "place": "", "method": "", "message": message}).to_string()
        }),
        _ => {
            REFUSAL.set(format!("was asked for text {what}, which it does not have"));
            return -1;
        }
    };
    if room > 0 {
        // SAFETY: the bot lends `room` bytes.
        unsafe { ptr::copy_nonoverlapping(text.as_ptr(), buffer, text.len().min(room as usize)) };
    }
    text.len() as i64
}

unsafe extern "C" fn scores(handle: *const c_void, scores: *mut [i32; 2]) -> i32 {
    // SAFETY: the bot passes a live handle, and lends a place for the scores.
    let (position, scores) = unsafe { (Handle::of(handle), &mut *scores) };
    let [has_scores, points @ ..] = game().ask::<9>([wire::SCORES, position.slot, 0, 0]);
    *scores = [0, 1].map(|seat| i32::from_le_bytes(points.as_chunks().0[seat]));
    has_scores.into()
}

unsafe extern "C" fn estimate(handle: *const c_void, estimate: *mut f64) -> i32 {
    // SAFETY: the bot passes a live handle, and lends a place for the estimate.
    unsafe { *estimate = f64::from_le_bytes(game().ask([wire::ESTIMATE, Handle::of(handle).slot, 0, 0])) };
    0
}

unsafe extern "C" fn hash(handle: *const c_void, hash: *mut u64) -> i32 {
    // SAFETY: the bot passes a live handle, and lends a place for the hash.
    unsafe { *hash = u64::from_le_bytes(game().ask([wire::HASH, Handle::of(handle).slot, 0, 0])) };
    0
}

unsafe extern "C" fn equal(handle: *const c_void, other: *const c_void) -> i32 {
    // SAFETY: the bot passes two live handles.
    let (position, other) = unsafe { (Handle::of(handle), Handle::of(other)) };
    let [is_equal] = game().ask([wire::EQUAL, position.slot, other.slot, 0]);
    is_equal.into()
}

unsafe extern "C" fn weights(handle: *const c_void, weights: *mut u32) -> i32 {
    // SAFETY: the bot passes a live handle.
    let position = unsafe { Handle::of(handle) };
    let mut game = game();
    let given = game.run([wire::WEIGHTS, position.slot, 0, 0]).as_chunks().0.iter().skip(1);
    let given: Vec<u32> = given.take(position.move_count as usize).copied().map(u32::from_le_bytes).collect();
    // SAFETY: the bot lends a place for each legal move.
    unsafe { ptr::copy_nonoverlapping(given.as_ptr(), weights, given.len()) };
    (!given.is_empty()).into()
}

unsafe extern "C" fn payoff_range(handle: *const c_void, range: *mut [f64; 2]) -> i32 {
    // SAFETY: the bot passes a live handle, and lends a place for the range.
    unsafe { game().two_floats(wire::PAYOFF_RANGE, Handle::of(handle).slot, &mut *range) }
}

unsafe extern "C" fn payoffs(handle: *const c_void, payoffs: *mut [f64; 2]) -> i32 {
    // SAFETY: the bot passes a live handle, and lends a place for the payoffs.
    unsafe { game().two_floats(wire::PAYOFFS, Handle::of(handle).slot, &mut *payoffs) }
}

unsafe extern "C" fn read_view(text: *const u8, is_to_move: u32) -> *mut c_void {
    // SAFETY: the text ends in a zero byte.
    let text = unsafe { CStr::from_ptr(text.cast()) }.to_bytes();
    let mut game = game();
    let slot = game.free_slot();
    let body = [[slot, is_to_move].map(u32::to_le_bytes).as_flattened(), text].concat();
    let move_count = game.request(wire::READ_VIEW, &body).first_chunk().unwrap_or_else(|| lost());
    Handle::lend(slot, u32::from_le_bytes(*move_count))
}

unsafe extern "C" fn guess(view: *const c_void, seed: u32, status: *mut Status) -> *mut c_void {
    // SAFETY: the bot passes a live handle, and lends a place for the status.
    unsafe { game().make(wire::GUESS, Handle::of(view).slot, seed, &mut *status) }
}
