//! The harness's side of the plugin table. Whatever goes wrong here ends the worker, with a report
//! to the referee.

use std::error::Error;
use std::ffi::c_void;
use std::path::Path;
use std::ptr;

use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::Rng;
use umatobi_agents::Builtin;
use umatobi_sdk::abi;

use super::{crash_report, lent_library, lent_proxy};
use crate::arena::wire;

/// The size of the table in the first release, which ended with `finish`.
const FIRST_TABLE_SIZE: usize = std::mem::offset_of!(abi::Plugin, finish) + size_of::<usize>();

/// One of the games that the worker is playing.
pub struct Game {
    /// The plugin's own state for this game, or null before its first turn.
    pub state: *mut c_void,
    pub deal: Vec<i32>,
    pub history: Vec<u32>,
    pub seat: u32,
    pub bank_ms: u32,
    pub to_move: u32,
    pub winner: i32,
    pub stream: ChaCha8Rng,
}

impl Game {
    pub fn new(stream: ChaCha8Rng) -> Game {
        let state = ptr::null_mut();
        Game { state, deal: vec![], history: vec![], seat: 0, bank_ms: 0, to_move: 0, winner: -1, stream }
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
        let table = table.unwrap_or_else(|reason| crash_report::give_up(abi::FAILED, &reason));
        let (Some(set_up), Some(choose)) = (table.setup, table.choose) else {
            crash_report::give_up(abi::FAILED, "is not a plugin: its table has no `setup` or no `choose`");
        };
        // The table promises that these last as long as the process.
        let text = |text: &str| format!("{text}\0").leak().as_ptr();
        let base = abi::Setup {
            size: size_of::<abi::Setup>() as u32,
            move_ms: setup.move_ms,
            game: text(&setup.game),
            options: text(&setup.options),
            rules: setup.rules.clone().leak().as_ptr(),
            rules_length: setup.rules.len() as u32,
            report: crash_report::report,
        };
        let setup: *const abi::Setup = match &setup.course_game {
            None => Box::leak(Box::new(base)),
            Some(_) if table.flags & abi::COURSE_GAMES == 0 => crash_report::give_up(abi::UNSUPPORTED, ""),
            Some(course) => Box::into_raw(Box::new(abi::CourseSetup {
                base: abi::Setup { size: size_of::<abi::CourseSetup>() as u32, ..base },
                game: Box::leak(Box::new(game_table(&course.rules))),
                settings: text(&course.settings),
                max_plies: course.max_plies,
            }))
            .cast(),
        };
        let mut bot = ptr::null_mut();
        // SAFETY: the arguments are as `abi` describes. A plugin that breaks its side of the
        // contract can harm only this process, which is there for that purpose.
        check(unsafe { set_up(setup, &mut bot) });
        Plugin { choose, finish: table.finish, flags: table.flags, bot }
    }

    pub fn abilities(&self) -> wire::Abilities {
        wire::Abilities {
            lockstep: self.flags & abi::LOCKSTEP != 0,
            wants_results: self.flags & abi::RESULTS != 0,
        }
    }

    #[inline]
    pub fn choose(&self, game: &mut Game, move_count: u32, alone: bool) -> i64 {
        unsafe extern "C" fn random(stream: *mut c_void) -> u32 {
            // SAFETY: this is the stream that the turn lends, which nothing else uses meanwhile.
            unsafe { &mut *stream.cast::<ChaCha8Rng>() }.next_u32()
        }
        let turn = abi::Turn {
            size: size_of::<abi::FullTurn>() as u32,
            flags: if alone { abi::ALONE } else { 0 },
            deal: game.deal.as_ptr(),
            history: game.history.as_ptr(),
            deal_length: game.deal.len() as u32,
            history_length: game.history.len() as u32,
            random,
            stream: ptr::from_mut(&mut game.stream).cast(),
        };
        let Game { seat, bank_ms, to_move, winner, .. } = *game;
        let turn = abi::FullTurn { base: turn, seat, move_count, bank_ms, to_move, winner };
        let mut choice = 0;
        // SAFETY: `bot` came from this plugin's `setup`, and the rest outlives the call.
        check(unsafe { (self.choose)(self.bot, &mut game.state, ptr::from_ref(&turn).cast(), &mut choice) });
        choice
    }

    pub fn finish(&self, game: &mut Game) {
        let state = std::mem::replace(&mut game.state, ptr::null_mut());
        if let Some(finish) = self.finish.filter(|_| !state.is_null()) {
            // SAFETY: the state came from this plugin's `choose`, and is not used again.
            unsafe { finish(self.bot, state) };
        }
    }
}

fn game_table(rules: &wire::CourseRules) -> abi::GameTable {
    match *rules {
        wire::CourseRules::Library { ref file, lower_wins } => lent_library::table(file, lower_wins),
        wire::CourseRules::Pipes { to_game, from_game } => {
            lent_proxy::connect(to_game, from_game).expect("the harness passes two open pipes");
            lent_proxy::TABLE
        }
        wire::CourseRules::Solution(_) | wire::CourseRules::NotNeeded => lent_proxy::TABLE,
    }
}

#[inline]
fn check(status: i32) {
    if status != abi::OK {
        crash_report::give_up(status, "it gave no reason");
    }
}

/// The library is never unloaded: the bot may have threads running in it.
fn open(path: &Path) -> Result<abi::Plugin, String> {
    // SAFETY: loading runs the bot's code, and this process is confined for that purpose.
    let library = unsafe { Library::open(Some(path), RTLD_NOW | RTLD_LOCAL) }
        .map_err(|error| format!("cannot be loaded: {}", error.source().unwrap_or(&error)))?;
    let library = Box::leak(Box::new(library));
    // SAFETY: only the symbol's address is taken here.
    let table = unsafe { library.get::<*const abi::Plugin>(abi::SYMBOL) }.map(|symbol| *symbol);
    let table = table.ok().filter(|table| !table.is_null()).ok_or(
        "is not a plugin, as it exports no agent; add `export_agent!(MyBot: Leapfrog, Stones, Count);` in Rust, or `UMATOBI_EXPORT(choose)` in C",
    )?;
    // SAFETY: every version of the table starts with these two numbers.
    let [version, size] = unsafe { table.cast::<[u32; 2]>().read_unaligned() };
    if version != abi::VERSION {
        return Err(format!(
            "has ABI version {version}, but this umatobi plays version {}; build it again with this umatobi",
            abi::VERSION
        ));
    }
    if (size as usize) < FIRST_TABLE_SIZE {
        return Err(format!("is not a plugin: its table is {size} bytes long, which is too short"));
    }
    // SAFETY: the table has `size` bytes. Fields that a later release has added to ours stay zero,
    // which for each of them means that it is absent.
    unsafe {
        let mut known: abi::Plugin = std::mem::zeroed();
        let length = size_of::<abi::Plugin>().min(size as usize);
        ptr::copy_nonoverlapping(table.cast::<u8>(), ptr::from_mut(&mut known).cast(), length);
        Ok(known)
    }
}
