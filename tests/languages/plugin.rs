//! Calls C bots through the plugin table, as the harness does.

use std::cell::RefCell;
use std::ffi::{CStr, c_void};
use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::{ptr, slice};

use libloading::Library;
use tempfile::TempDir;
use umatobi_sdk::{Move, Random, abi, testing};

use super::compile;

const ROW: [i32; 6] = [1, 20, 300, 4000, 5, 6];

thread_local!(pub(super) static REPORTED: RefCell<String> = const { RefCell::new(String::new()) });

pub(super) unsafe extern "C" fn report(_status: i32, message: *const u8, length: u32) {
    // SAFETY: the bot lends `length` bytes for this call.
    REPORTED.set(String::from_utf8_lossy(unsafe { slice::from_raw_parts(message, length as usize) }).into());
}

pub(super) type Bits = Box<dyn FnMut() -> u32>;

pub(super) unsafe extern "C" fn random(stream: *mut c_void) -> u32 {
    // SAFETY: `Bot::choose` passes its own `Bits`.
    unsafe { (*stream.cast::<Bits>())() }
}

pub(super) fn load(source: &str) -> abi::Plugin {
    let folder = TempDir::new().unwrap();
    // SAFETY: the library is one of the bots beside this file, and is never unloaded.
    unsafe {
        let library = Library::new(compile(&folder, &["-shared", "-fPIC", source])).unwrap();
        **Box::leak(Box::new(library)).get::<*const abi::Plugin>(abi::SYMBOL).unwrap()
    }
}

struct Bot {
    table: abi::Plugin,
    prepared: *mut c_void,
    bits: Bits,
}

impl Bot {
    /// Each game takes the rules 3 and 10, or as many of them as it needs.
    fn set_up(table: abi::Plugin, game: &'static CStr, options: &'static CStr) -> Result<Bot, (i32, String)> {
        static RULES: [i32; 2] = [3, 10];
        let setup = abi::Setup {
            size: size_of::<abi::Setup>() as u32,
            move_ms: 250,
            game: game.as_ptr().cast(),
            options: options.as_ptr().cast(),
            rules: RULES.as_ptr(),
            rules_length: 2,
            report,
        };
        let mut prepared = ptr::null_mut();
        // SAFETY: everything that `setup` points to is static.
        match unsafe { table.setup.unwrap()(&setup, &mut prepared) } {
            abi::OK => Ok(Bot { table, prepared, bits: Box::new(testing::bits(5)) }),
            status => Err((status, REPORTED.take())),
        }
    }

    fn choose(&mut self, game: &mut *mut c_void, history: &[Move]) -> i64 {
        let turn = abi::Turn {
            size: size_of::<abi::Turn>() as u32,
            flags: 0,
            deal: ROW.as_ptr(),
            history: history.as_ptr(),
            deal_length: ROW.len() as u32,
            history_length: history.len() as u32,
            random,
            stream: (&raw mut self.bits).cast(),
        };
        let mut choice = 0;
        // SAFETY: `game` is null or this bot's own, and the rest outlives the call.
        assert_eq!(unsafe { self.table.choose.unwrap()(self.prepared, game, &turn, &mut choice) }, abi::OK);
        choice
    }
}

#[test]
fn a_plain_c_bot_plays_every_game_alone_and_takes_no_options() {
    let table = load("plain.c");
    assert_eq!(
        (table.version, table.size as usize, table.flags),
        (abi::VERSION, size_of::<abi::Plugin>(), abi::CHANCE_AND_SECRETS)
    );
    for name in [c"leapfrog", c"stones", c"count"] {
        let (mut bot, mut game) = (Bot::set_up(table, name, c"").unwrap(), ptr::null_mut());
        let mut bits = testing::bits(5);
        for _ in 0..20 {
            assert_eq!(bot.choose(&mut game, &[]), i64::from(1 + Random::new(&mut bits).below(3)));
        }
    }
    assert_eq!(Bot::set_up(table, c"chess", c"").err(), Some((abi::UNSUPPORTED, String::new())));
    let refusal = (abi::REFUSED, "this bot takes no options".into());
    assert_eq!(Bot::set_up(table, c"count", c"depth=3").err(), Some(refusal));
}

#[test]
fn a_c_bot_states_its_games_options_and_lockstep() {
    let table = load("echo.c");
    assert_eq!(table.flags, abi::LOCKSTEP | abi::CHANCE_AND_SECRETS);
    assert_eq!(Bot::set_up(table, c"leapfrog", c"turns").err(), Some((abi::UNSUPPORTED, String::new())));
    assert_eq!(Bot::set_up(table, c"count", c"").err(), Some((abi::REFUSED, "ask me something".into())));
}

#[test]
fn each_game_of_a_c_bot_has_its_own_state() {
    let mut bot = Bot::set_up(load("echo.c"), c"stones", c"turns").unwrap();
    let (mut one, mut other) = (ptr::null_mut(), ptr::null_mut());
    assert_eq!(bot.choose(&mut one, &[]), 11);
    assert_eq!(bot.choose(&mut other, &[2]), 11);
    assert_eq!(bot.choose(&mut one, &[1, 1]), 20);
    // SAFETY: `one` is this bot's, and is not used again.
    unsafe { bot.table.finish.unwrap()(bot.prepared, one) };
    assert_eq!(bot.choose(&mut other, &[2, 1, 1]), 220);
}

#[test]
fn a_c_bot_is_lent_the_position_the_history_and_the_settings() {
    let table = load("echo.c");
    let ask = |question| Bot::set_up(table, c"stones", question).unwrap().choose(&mut ptr::null_mut(), &[2]);
    assert_eq!((ask(c"settings"), ask(c"last")), (253, 21));

    let (mut bot, mut game) = (Bot::set_up(table, c"stones", c"score").unwrap(), ptr::null_mut());
    assert_eq!(bot.choose(&mut game, &[]), 1);
    assert_eq!(bot.choose(&mut game, &[2, 1]), 4021);
}

#[test]
fn c_draws_as_rust_does() {
    let table = load("echo.c");
    let check = |question, draw: fn(&mut Random) -> i64| {
        let (mut bot, mut game) = (Bot::set_up(table, c"count", question).unwrap(), ptr::null_mut());
        let mut bits = testing::bits(5);
        for _ in 0..100 {
            assert_eq!(bot.choose(&mut game, &[]), draw(&mut Random::new(&mut bits)));
        }
    };
    // This bound rejects three draws in ten.
    check(c"below", |random| random.below(1_500_000_000).into());
    check(c"fraction", |random| (random.fraction() * 1e9) as i64);
}

#[test]
fn an_illegal_move_in_c_is_reported_with_its_line() {
    let folder = TempDir::new().unwrap();
    let program = compile(&folder, &["plain.c", "illegal.c"]);
    let output = Command::new(program).current_dir(&folder).output().unwrap();
    let message = "failed at illegal.c:17: move 4 was played where the legal moves are 1 to 3";
    let expected = format!("{}\n{} {message}\n", testing::bits(7)(), abi::FAILED);
    assert_eq!(String::from_utf8_lossy(&output.stdout), expected);
    assert_eq!(output.status.signal(), Some(libc::SIGABRT));
}
