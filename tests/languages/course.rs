//! Calls a course's game through its table, and bots in Rust and C that are lent that table.

use std::cell::Cell;
use std::collections::HashSet;
use std::ffi::{CStr, c_void};
use std::ptr;

use serde_json::{Value, json};
use umatobi_agents::Builtin;
use umatobi_sdk::plugin::game_table;
use umatobi_sdk::{
    Agent, AnyGame, CustomGame, Game, Move, Outcome, Random, Seat, Setting, Settings, Turn, Typed, abi,
    plugin_table, testing,
};

use super::plugin::{Bits, REPORTED, load, random, report};

const ODD_CELL: &str = "\"[\\\n\t蛙]";

/// Take one coin, or take two and move again. Whoever takes the last one wins.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Pile {
    coins: i32,
    taken: [i32; 2],
    to_move: Seat,
    fault: String,
}

const PANIC_LINE: u32 = line!() + 2;
fn jam() -> ! {
    panic!("the \"pile\" jammed")
}

impl CustomGame for Pile {
    type Move = &'static str;
    const ABOUT: &str = "Take coins.";
    const SETTINGS: &[Setting] = &[Setting::number("coins", 9), Setting::text("fault", "none")];

    /// A pile of no coins stands for one that is dealt.
    fn start(random: &mut Random, settings: &Settings) -> Result<Self, String> {
        let coins = match settings.number_in("coins", 0..=99)? {
            0 => 1 + random.below(1000) as i32,
            coins => coins,
        };
        Ok(Pile { coins, taken: [0, 0], to_move: Seat::First, fault: settings.text("fault").into() })
    }

    fn to_move(&self) -> Seat {
        self.to_move
    }

    fn legal_moves(&self) -> Vec<&'static str> {
        match &*self.fault {
            "stuck" => vec![],
            "wide" => vec!["take1"; 50_001],
            _ => ["take1", "take2"].into_iter().take(self.coins as usize).collect(),
        }
    }

    fn after(&self, choice: &str) -> Self {
        if self.fault == "jam" {
            jam();
        }
        let (count, to_move) = if choice == "take1" { (1, self.to_move.other()) } else { (2, self.to_move) };
        let mut next = Pile { coins: self.coins - count, to_move, ..self.clone() };
        next.taken[self.to_move.index()] += count;
        if next.coins == 0 {
            next.to_move = self.to_move;
        }
        next
    }

    fn winner(&self) -> Option<Outcome> {
        (self.coins == 0).then_some(Outcome::Win(self.to_move))
    }

    fn scores(&self) -> Option<[i32; 2]> {
        Some(self.taken)
    }

    fn grid(&self) -> Option<Vec<Vec<String>>> {
        Some(vec![vec![ODD_CELL.into(), String::new()], vec![], vec!["o".repeat(2000)]])
    }
}

const TABLE: abi::GameTable = game_table::<Pile>();

fn start(settings: &CStr, deal: u64) -> (*mut c_void, abi::Status) {
    let mut status = abi::Status::default();
    // SAFETY: the settings end in a zero byte.
    (unsafe { (TABLE.start)(settings.as_ptr().cast(), deal, &mut status) }, status)
}

fn after(position: *mut c_void, choice: Move) -> *mut c_void {
    // SAFETY: the tests pass only positions that the table made, and never release them.
    unsafe { (TABLE.after)(position, choice, &mut abi::Status::default()) }
}

fn json_text(what: u32) -> Value {
    let mut buffer = [0; 1000];
    // SAFETY: these texts need no position, and the buffer has this much room.
    let length = unsafe { (TABLE.text)(ptr::null(), what, 0, buffer.as_mut_ptr(), 1000) };
    serde_json::from_slice(&buffer[..length as usize]).unwrap()
}

#[test]
fn a_game_describes_itself_and_says_whether_it_was_dealt() {
    let settings = json!([["coins", 9], ["fault", "none"]]);
    let expected = json!({"type": std::any::type_name::<Pile>(), "about": "Take coins.", "chance": false, "settings": settings});
    assert_eq!(json_text(abi::text::DESCRIPTION), expected);
    assert_eq!(start(c"coins=9,fault=none", 0).1.flags, 0);
    assert_eq!(start(c"coins=0,fault=none", 0).1.flags, abi::DEALT);
}

#[test]
fn a_panic_in_a_game_is_reported_with_its_line() {
    assert!(after(start(c"coins=9,fault=jam", 0).0, 1).is_null());
    let place = format!("{}:{PANIC_LINE}", file!());
    let message = "panicked: the \"pile\" jammed";
    let expected = json!({"refused": false, "place": place, "method": "after", "message": message});
    assert_eq!(json_text(abi::text::FAILURE), expected);
}

#[test]
fn a_game_fails_for_its_own_faults_and_refuses_those_of_its_caller() {
    let check = |position: *mut c_void, refused: bool, message: &str| {
        let failure = json_text(abi::text::FAILURE);
        assert!(position.is_null());
        assert_eq!(failure["refused"], refused);
        assert!(failure["message"].as_str().unwrap().contains(message), "{failure}");
    };
    check(start(c"coins=9,fault=stuck", 0).0, false, "no legal move and no winner");
    check(start(c"coins=9,fault=wide", 0).0, false, "lists 50001 moves");
    check(start(c"coins=100,fault=none", 0).0, true, "coins must be 0 to 99, not 100");
    check(after(start(c"coins=9,fault=none", 0).0, 0), true, "move 0");
    check(after(start(c"coins=9,fault=none", 0).0, 3), true, "move 3");
}

#[test]
fn a_general_and_a_typed_position_show_all_that_the_game_knows() {
    fn check<G: Game>(start: &G) {
        assert_eq!((start.after(1).to_move(), start.after(2).to_move()), (Seat::Second, Seat::First));
        assert_eq!(start.after(1).after(2).scores(), Some([1, 2]));
        assert_eq!(start.after(1).after(2).after(1).outcome(), Some(Outcome::Win(Seat::Second)));
        assert!(start.after(2).after(2).is_over());
        assert_ne!(start.after(1), start.after(2));
        assert_eq!(HashSet::from([start.after(1), start.after(2), start.clone().after(1)]).len(), 2);
    }
    let pile: Pile = testing::start("coins=4", 0).unwrap();
    let general = testing::any_game(pile.clone());
    check(&general);
    assert_eq!(general, testing::any_game(pile.clone()));
    assert_eq!((general.move_name(2), general.grid()), ("take2".into(), pile.grid()));
    assert_eq!(general.after(1).after(2).estimate(), -1.0);

    let typed = testing::typed(pile);
    check(&typed);
    assert_eq!((typed.move_at(2), typed.number_of("take1"), typed.after(2).coins), ("take2", 1, 2));
    assert!(testing::start::<Pile>("coin=4", 0).is_err());
}

#[test]
fn shuffling_swaps_from_the_back() {
    let mut items = [0, 1, 2, 3];
    // These draws are 1 of 4, 0 of 3 and 1 of 2.
    let mut draws = [0x5000_0000, 0x1000_0000, 0x9000_0000].into_iter();
    Random::new(&mut || draws.next().unwrap()).shuffle(&mut items);
    assert_eq!(items, [2, 3, 0, 1]);
}

thread_local! {
    /// How many positions the lent table has made, and how many it has freed.
    static COUNTS: Cell<(u32, u32)> = const { Cell::new((0, 0)) };
}

fn count(made: u32, freed: u32) {
    COUNTS.set((COUNTS.get().0 + made, COUNTS.get().1 + freed));
}

static COUNTING_TABLE: abi::GameTable = {
    unsafe extern "C" fn start(settings: *const u8, deal: u64, status: *mut abi::Status) -> *mut c_void {
        count(1, 0);
        // SAFETY: the bot makes the same promises to both tables.
        unsafe { (TABLE.start)(settings, deal, status) }
    }
    unsafe extern "C" fn after(
        position: *const c_void,
        choice: u32,
        status: *mut abi::Status,
    ) -> *mut c_void {
        count(1, 0);
        // SAFETY: as above.
        unsafe { (TABLE.after)(position, choice, status) }
    }
    unsafe extern "C" fn release(position: *mut c_void) {
        count(0, 1);
        // SAFETY: as above.
        unsafe { (TABLE.release)(position) }
    }
    abi::GameTable { start, after, release, ..TABLE }
};

const DEAL: u64 = 0x8000_0001_9000_0002;

/// A bot in one game of `Pile`.
struct Bot {
    table: abi::Plugin,
    settings: &'static CStr,
    prepared: *mut c_void,
    game: *mut c_void,
    bits: Bits,
}

impl Bot {
    fn new(table: abi::Plugin, options: &'static CStr) -> Bot {
        Bot::set_up(table, c"coins=9,fault=none", options).unwrap()
    }

    fn set_up(table: abi::Plugin, settings: &'static CStr, options: &'static CStr) -> Result<Bot, i32> {
        let base = abi::Setup {
            size: size_of::<abi::CourseSetup>() as u32,
            move_ms: 250,
            game: c"pile".as_ptr().cast(),
            options: options.as_ptr().cast(),
            rules: [].as_ptr(),
            rules_length: 0,
            report,
        };
        let setup = abi::CourseSetup {
            base,
            game: &COUNTING_TABLE,
            settings: settings.as_ptr().cast(),
            max_plies: 1000,
        };
        let mut prepared = ptr::null_mut();
        // A Rust plugin sets the panic hook, which the other tests of this process need as it is.
        start(c"coins=1,fault=none", 0);
        // SAFETY: everything that `setup` points to is static.
        let status = unsafe { table.setup.unwrap()(ptr::from_ref(&setup).cast(), &mut prepared) };
        let bot = Bot { table, settings, prepared, game: ptr::null_mut(), bits: Box::new(testing::bits(5)) };
        if status == abi::OK { Ok(bot) } else { Err(status) }
    }

    fn choose(&mut self, history: &[Move]) -> i64 {
        let start = testing::typed::<Pile>(testing::start(self.settings.to_str().unwrap(), DEAL).unwrap());
        let position = history.iter().fold(start, |position, &choice| position.after(choice));
        self.choose_among(history, position.to_move(), position.move_count()).unwrap()
    }

    fn choose_among(&mut self, history: &[Move], seat: Seat, move_count: u32) -> Result<i64, String> {
        let deal = [DEAL as i32, (DEAL >> 32) as i32];
        let base = abi::Turn {
            size: size_of::<abi::FullTurn>() as u32,
            flags: 0,
            deal: deal.as_ptr(),
            history: history.as_ptr(),
            deal_length: 2,
            history_length: history.len() as u32,
            random,
            stream: (&raw mut self.bits).cast(),
        };
        let seat = seat.index() as u32;
        let turn = abi::FullTurn { base, seat, move_count, bank_ms: 0, to_move: seat, winner: -1 };
        let mut choice = 0;
        let choose = self.table.choose.unwrap();
        // SAFETY: `game` is null or this bot's own, and the rest outlives the call.
        let status =
            unsafe { choose(self.prepared, &mut self.game, ptr::from_ref(&turn).cast(), &mut choice) };
        if status == abi::OK { Ok(choice) } else { Err(REPORTED.take()) }
    }

    fn finish(self) {
        // SAFETY: `game` is this bot's, and is not used again.
        unsafe { self.table.finish.unwrap()(self.prepared, self.game) };
    }
}

#[test]
fn a_c_bot_sees_all_that_the_game_knows_and_frees_what_it_made() {
    let table = load("course.c");
    // After `take2` and `take1` the second seat is to move, and the first has three coins.
    let answers =
        [(c"count", 12), (c"texts", 0), (c"movers", 10), (c"scores", 32), (c"estimate", 1), (c"hashes", 10)];
    for (question, answer) in answers {
        let mut bot = Bot::new(table, question);
        assert_eq!(bot.choose(&[2, 1]), answer, "{question:?}");
        bot.finish();
    }
    let (made, freed) = COUNTS.get();
    assert!(made > 0 && made == freed);
}

#[test]
fn a_bot_that_does_not_look_ahead_never_runs_the_game() {
    let mut bot = Bot::new(Builtin::Random.table(), c"");
    assert!((1..=2).contains(&bot.choose(&[1, 2, 1])));
    assert_eq!(COUNTS.get(), (0, 0));
}

#[test]
fn a_rust_bot_is_given_the_first_type_that_fits() {
    #[derive(Clone, Default)]
    struct Coins;
    impl Agent<Typed<Pile>> for Coins {
        fn choose(&mut self, turn: &mut Turn<Typed<Pile>>) -> Move {
            turn.position().coins as Move
        }
    }
    impl Agent<AnyGame> for Coins {
        fn choose(&mut self, turn: &mut Turn<AnyGame>) -> Move {
            turn.position().move_name(2).len() as Move
        }
    }
    assert_eq!(Bot::new(plugin_table!(Coins: Typed<Pile>, AnyGame), c"").choose(&[2, 1]), 6);
    let mut general = Bot::new(plugin_table!(Coins: AnyGame, Typed<Pile>), c"");
    assert_eq!(general.choose(&[2, 1]), "take2".len() as i64);
    assert!(
        general
            .choose_among(&[2, 1, 1], Seat::First, 7)
            .unwrap_err()
            .contains("not at the referee's position")
    );

    let released = plugin_table!(for<G> umatobi_agents::Random);
    assert_eq!(Bot::set_up(released, c"coins=9,fault=none", c"").err(), Some(abi::UNSUPPORTED));
}
