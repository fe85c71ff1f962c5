//! The harness's side of the plugin table. Whatever goes wrong here ends the worker, with a report
//! to the referee.

use std::ffi::c_void;
use std::path::Path;
use std::ptr;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::Rng;
use umatobi_agents::Builtin;
use umatobi_sdk::abi;
use umatobi_system::frame;
use umatobi_system::worker::{self, find_table, give_up};

use crate::{Abilities, wire};

/// Every table reaches at least to `finish`.
const SHORTEST_TABLE: usize = std::mem::offset_of!(abi::Plugin, finish) + size_of::<usize>();

/// One of the games that the worker is playing.
pub struct PluginGame {
    /// The plugin's own state for this game, or null before its first turn.
    pub state: *mut c_void,
    pub deal: Vec<i32>,
    pub history: Vec<u32>,
    /// In a game with secrets, the text of its view, with a zero byte at the end.
    pub view: Vec<u8>,
    pub seat: u32,
    pub bank_ms: u32,
    pub to_move: u32,
    pub winner: i32,
    pub stream: ChaCha8Rng,
}

impl PluginGame {
    pub fn new(stream: ChaCha8Rng) -> PluginGame {
        let state = ptr::null_mut();
        PluginGame {
            state,
            deal: vec![],
            history: vec![],
            view: vec![],
            seat: 0,
            bank_ms: 0,
            to_move: 0,
            winner: -1,
            stream,
        }
    }
}

/// A bot that is loaded and set up.
pub struct Plugin {
    choose: unsafe extern "C" fn(*mut c_void, *mut *mut c_void, *const abi::Turn, *mut i64) -> i32,
    finish: Option<unsafe extern "C" fn(*mut c_void, *mut c_void)>,
    flags: u64,
    bot: *mut c_void,
}

impl Plugin {
    pub fn load(setup: &wire::Setup) -> Plugin {
        let table = match &setup.agent {
            wire::Agent::Builtin(name) => Builtin::named(name)
                .map(Builtin::table)
                .ok_or_else(|| "cannot be loaded: there is no such built-in agent".into()),
            wire::Agent::Library(path) => open(path),
        };
        let table = table.unwrap_or_else(|reason| give_up(frame::FAILED, &reason));
        let (Some(set_up), Some(choose)) = (table.setup, table.choose) else {
            give_up(frame::FAILED, "is not a plugin: its table has no `setup` or no `choose`");
        };
        let setup = setup.game.to_setup(table.flags, &setup.options, setup.move_ms, report);
        let setup = setup.unwrap_or_else(|| give_up(frame::UNSUPPORTED, ""));
        let mut bot = ptr::null_mut();
        // SAFETY: the arguments are as `abi` describes. A plugin that breaks its side of the
        // contract can harm only this process, which is there for that purpose.
        check(unsafe { set_up(setup, &mut bot) });
        Plugin { choose, finish: table.finish, flags: table.flags, bot }
    }

    pub fn abilities(&self) -> Abilities {
        Abilities {
            lockstep: self.flags & abi::LOCKSTEP != 0,
            wants_results: self.flags & abi::RESULTS != 0,
            wants_views: false,
        }
    }

    #[inline]
    pub fn choose(&self, game: &mut PluginGame, move_count: u32, alone: bool) -> i64 {
        unsafe extern "C" fn random(stream: *mut c_void) -> u32 {
            // SAFETY: this is the stream that the turn lends, which nothing else uses meanwhile.
            unsafe { &mut *stream.cast::<ChaCha8Rng>() }.next_u32()
        }
        let turn = abi::Turn {
            size: size_of::<abi::ViewTurn>() as u32,
            flags: if alone { abi::ALONE } else { 0 },
            deal: game.deal.as_ptr(),
            history: game.history.as_ptr(),
            deal_length: game.deal.len() as u32,
            history_length: game.history.len() as u32,
            random,
            stream: ptr::from_mut(&mut game.stream).cast(),
        };
        let PluginGame { seat, bank_ms, to_move, winner, .. } = *game;
        let turn = abi::FullTurn { base: turn, seat, move_count, bank_ms, to_move, winner };
        let turn =
            abi::ViewTurn { base: turn, view: game.view.first().map_or(ptr::null(), |_| game.view.as_ptr()) };
        let mut choice = 0;
        // SAFETY: `bot` came from this plugin's `setup`, and the rest outlives the call.
        check(unsafe { (self.choose)(self.bot, &mut game.state, ptr::from_ref(&turn).cast(), &mut choice) });
        choice
    }

    pub fn finish(&self, game: &mut PluginGame) {
        let state = std::mem::replace(&mut game.state, ptr::null_mut());
        if let Some(finish) = self.finish.filter(|_| !state.is_null()) {
            // SAFETY: the state came from this plugin's `choose`, and is not used again.
            unsafe { finish(self.bot, state) };
        }
    }
}

fn kind_of(status: i32) -> u8 {
    match status {
        abi::UNSUPPORTED => frame::UNSUPPORTED,
        abi::REFUSED => frame::REFUSED,
        _ => frame::FAILED,
    }
}

/// The function that the plugin table lends to a bot.
unsafe extern "C" fn report(status: i32, message: *const u8, length: u32) {
    // SAFETY: the plugin lends `length` bytes for this call.
    let message =
        (!message.is_null()).then(|| unsafe { std::slice::from_raw_parts(message, length as usize) });
    worker::report(kind_of(status), message.unwrap_or(b"gave no reason"));
}

#[inline]
fn check(status: i32) {
    if status != abi::OK {
        give_up(kind_of(status), "failed: it gave no reason");
    }
}

fn open(path: &Path) -> Result<abi::Plugin, String> {
    let absent = "is not a plugin, as it exports no agent; add `export_agent!(MyBot: Leapfrog, Stones, Count);` in Rust, or `UMATOBI_EXPORT(choose)` in C";
    let (table, size) = find_table(path, abi::SYMBOL, abi::VERSION, absent)?;
    if size < SHORTEST_TABLE {
        return Err(format!("is not a plugin: its table is {size} bytes long, which is too short"));
    }
    // SAFETY: the table has `size` bytes. Fields that a later release has added to ours stay zero,
    // which for each of them means that it is absent.
    unsafe {
        let mut known: abi::Plugin = std::mem::zeroed();
        let length = size_of::<abi::Plugin>().min(size);
        ptr::copy_nonoverlapping(table, ptr::from_mut(&mut known).cast(), length);
        Ok(known)
    }
}
