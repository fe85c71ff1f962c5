//! Turns an [`Agent`] into the C table. All of a Rust bot's `unsafe` is here.

mod panics;
mod playable;

use std::ffi::{CStr, c_void};
use std::io::Write;
use std::marker::PhantomData;
use std::slice;

pub use self::playable::Playable;
pub use crate::custom::table::{MOST_MOVES, game_table};
use crate::{Agent, CustomRules, Game, GameEnd, Outcome, Random, Seat, Setup, Turn, abi};

/// Makes the crate a plugin. Name the agent, and the games that it plays:
///
/// ```
/// # use umatobi_sdk::*;
/// # #[derive(Clone, Default)]
/// # struct Mine;
/// # impl<G: Game> Agent<G> for Mine {
/// #     fn choose(&mut self, turn: &mut Turn<G>) -> Move { turn.random_move() }
/// # }
/// export_agent!(Mine: Leapfrog, Stones, Count);
/// ```
///
/// An agent that is generic over the game can enter every built-in game:
///
/// ```
/// use umatobi_sdk::{Agent, Game, Move, Turn, export_agent};
///
/// #[derive(Clone, Default)]
/// struct Highest;
///
/// impl<G: Game> Agent<G> for Highest {
///     fn choose(&mut self, turn: &mut Turn<G>) -> Move {
///         turn.position().move_count()
///     }
/// }
///
/// export_agent!(for<G> Highest);
/// ```
///
/// A bot plays a course's own game only if it lists [`AnyGame`](crate::AnyGame) or
/// [`Typed`](crate::Typed), since a player may move twice in a row there. The first type that fits is
/// used: `export_agent!(Mine: Typed<ConnectFour>, AnyGame)`. Either may also follow the generic
/// form: `export_agent!(for<G> Highest, AnyGame)`.
#[macro_export]
macro_rules! export_agent {
    ($($agent:tt)+) => {
        #[doc(hidden)]
        #[unsafe(export_name = "umatobi_plugin")]
        pub static UMATOBI_PLUGIN: $crate::abi::Plugin = $crate::plugin_table!($($agent)+);
    };
}

/// The table that [`export_agent!`] exports, as a value.
#[doc(hidden)]
#[macro_export]
macro_rules! plugin_table {
    (@ $G:ident => $agent:ty, [$($game:ty),+]) => {{
        struct UmatobiExports;
        impl $crate::plugin::Exports for UmatobiExports {
            const WANTS_RESULTS: bool = false $(|| {
                #[allow(dead_code)]
                type $G = $game;
                <$agent as $crate::Agent<$G>>::ON_GAME_END.is_some()
            })+;

            fn find(offer: &$crate::plugin::Offer) -> ::core::option::Option<$crate::plugin::Prepare> {
                ::core::option::Option::None$(.or_else(|| {
                    #[allow(dead_code)]
                    type $G = $game;
                    $crate::plugin::preparer::<$G, $agent>(offer)
                }))+
            }
        }
        $crate::plugin::table::<UmatobiExports>()
    }};
    (@ $G:ident => $agent:ty, [$($listed:ty),*] and [$($module:ident: $game:ty),+]) => {
        $crate::plugin_table!(@ $G => $agent, [$($game),+ $(, $listed)*])
    };
    (for<$G:ident> $agent:ty $(, $listed:ty)* $(,)?) => {
        $crate::all_games!($crate::plugin_table { @ $G => $agent, [$($listed),*] and })
    };
    ($agent:ty : $($game:ty),+ $(,)?) => {
        $crate::plugin_table!(@ UmatobiGame => $agent, [$($game),+])
    };
}

/// The games that a plugin plays.
pub trait Exports {
    const WANTS_RESULTS: bool;

    fn find(offer: &Offer) -> Option<Prepare>;
}

/// The game that the harness asks a bot to play.
pub enum Offer<'a> {
    Builtin { name: &'a str, rules: &'a [i32] },
    Custom(CustomRules),
}

/// Sets an agent up, given the options and the time per move.
pub struct Prepare(Box<PrepareFn>);

type PrepareFn = dyn FnOnce(&str, u32) -> Result<Box<dyn Player>, String>;

/// Returns `None` unless `G` is the game on offer.
pub fn preparer<G: Playable, A: Agent<G>>(offer: &Offer) -> Option<Prepare> {
    let rules = match *offer {
        Offer::Builtin { name, rules } => (name == G::NAME).then(|| G::rules_from(rules))?,
        Offer::Custom(rules) => Some(G::custom_rules(rules)?),
    };
    Some(Prepare(Box::new(move |options, move_ms| {
        let rules = rules.ok_or("these rules are newer than the bot's SDK")?;
        let prototype = A::setup(&Setup { rules, options, move_ms })?;
        Ok(Box::new(Prepared { prototype, rules, move_ms, game: PhantomData::<G> }))
    })))
}

pub const fn table<E: Exports>() -> abi::Plugin {
    abi::Plugin {
        version: abi::VERSION,
        size: size_of::<abi::Plugin>() as u32,
        flags: abi::LOCKSTEP
            | abi::COURSE_GAMES
            | abi::CHANCE_AND_SECRETS
            | if E::WANTS_RESULTS { abi::RESULTS } else { 0 },
        setup: Some(setup::<E>),
        choose: Some(take_turn),
        finish: Some(finish),
    }
}

/// What the table's `bot` points to.
struct Bot {
    player: Box<dyn Player>,
    report: abi::Report,
}

/// An agent with its game's type erased. `game` is null, or a pointer that `answer` made.
trait Player {
    unsafe fn answer(&self, game: &mut *mut c_void, turn: *const abi::Turn) -> i64;
    unsafe fn finish(&self, game: *mut c_void);
}

struct Prepared<G: Game, A> {
    prototype: A,
    rules: G::Rules,
    move_ms: u32,
    game: PhantomData<G>,
}

/// What the table's `game` points to.
struct Playing<G, A> {
    agent: A,
    position: G,
    plies: usize,
}

impl<G: Playable, A: Agent<G>> Player for Prepared<G, A> {
    unsafe fn answer(&self, game: &mut *mut c_void, lent: *const abi::Turn) -> i64 {
        // SAFETY: the harness lends the turn for this call.
        let turn = unsafe { &*lent };
        if game.is_null() {
            // SAFETY: the harness lends `deal_length` numbers for this call.
            let deal = unsafe { slice::from_raw_parts(turn.deal, turn.deal_length as usize) };
            let position = G::begin(self.rules, deal);
            let playing = Playing { agent: self.prototype.clone(), position, plies: 0 };
            *game = Box::into_raw(Box::new(playing)).cast();
        }
        // SAFETY: `game` is the box made above, and the harness makes one call at a time.
        let playing = unsafe { &mut *game.cast::<Playing<G, A>>() };
        // SAFETY: the harness lends `history_length` moves for this call.
        let history = unsafe { slice::from_raw_parts(turn.history, turn.history_length as usize) };
        // SAFETY: the size says whether the turn has these fields.
        let full = (turn.size as usize >= size_of::<abi::FullTurn>())
            .then(|| unsafe { &*lent.cast::<abi::FullTurn>() });
        let status = || {
            let turn = full.expect("a course's game has full turns");
            let winner = if turn.move_count == 0 { turn.winner } else { -1 };
            abi::Status { to_move: turn.to_move, move_count: turn.move_count, winner, flags: 0 }
        };
        // SAFETY: the size says whether the turn has a view, which is null or ends in a zero byte.
        let view = (turn.size as usize >= size_of::<abi::ViewTurn>()).then(|| unsafe {
            let view = (*lent.cast::<abi::ViewTurn>()).view;
            (!view.is_null()).then(|| CStr::from_ptr(view.cast()))
        });
        match view.flatten() {
            Some(view) => playing.position.see(view, status(), full.is_some_and(|turn| turn.winner < 0)),
            None => playing.position.catch_up(&history[playing.plies..], status),
        }
        playing.plies = history.len();
        if let Some(full) = full.filter(|turn| turn.winner >= 0) {
            let end = GameEnd {
                position: &playing.position,
                history,
                seat: Seat::BOTH[full.seat as usize],
                outcome: Seat::BOTH
                    .get(full.winner as usize)
                    .map_or(Outcome::Draw, |&seat| Outcome::Win(seat)),
                is_forfeit: full.move_count > 0,
            };
            A::ON_GAME_END.inspect(|on_game_end| on_game_end(&mut playing.agent, &end));
            return 0;
        }

        // SAFETY: the stream lasts for this call, and `Turn` cannot outlive it.
        let mut bits = || unsafe { (turn.random)(turn.stream) };
        let random = Random::new(&mut bits);
        let bank_ms = full.map_or(0, |turn| turn.bank_ms);
        let mut turn = Turn { position: &playing.position, history, random, move_ms: self.move_ms, bank_ms };
        about_to_call(A::choose as *const ());
        playing.agent.choose(&mut turn).into()
    }

    unsafe fn finish(&self, game: *mut c_void) {
        // SAFETY: `game` is a box that `answer` made, and the harness forgets it after this.
        drop(unsafe { Box::from_raw(game.cast::<Playing<G, A>>()) });
    }
}

unsafe extern "C" fn setup<E: Exports>(lent: *const abi::Setup, bot: *mut *mut c_void) -> i32 {
    // SAFETY: the harness passes a `Setup` whose pointers are valid, as `abi` describes.
    let (setup, game, options, rules) = unsafe {
        let setup = &*lent;
        let text = |text: *const u8| CStr::from_ptr(text.cast()).to_string_lossy();
        let rules = slice::from_raw_parts(setup.rules, setup.rules_length as usize);
        (setup, text(setup.game), text(setup.options), rules)
    };
    let offer = if (setup.size as usize) < size_of::<abi::CourseSetup>() {
        Offer::Builtin { name: &game, rules }
    } else {
        // SAFETY: the size says that this is a `CourseSetup`, whose pointers last as long as the process.
        Offer::Custom(unsafe {
            let course = &*lent.cast::<abi::CourseSetup>();
            let table = abi::GameTable::copy(course.game);
            CustomRules::new(&game, CStr::from_ptr(course.settings.cast()), course.max_plies, table)
        })
    };
    panics::record();
    let prepare = || E::find(&offer).map(|Prepare(prepare)| prepare(&options, setup.move_ms));
    let Some(prepared) = panics::catch(setup.report, prepare) else {
        return abi::FAILED;
    };
    flush();
    match prepared {
        Some(Ok(player)) => {
            let ready = Box::new(Bot { player, report: setup.report });
            // SAFETY: the harness passes a place for one pointer.
            unsafe { bot.write(Box::into_raw(ready).cast()) };
            abi::OK
        }
        Some(Err(reason)) => {
            panics::send(setup.report, abi::REFUSED, &reason);
            abi::REFUSED
        }
        None => abi::UNSUPPORTED,
    }
}

/// The table's `choose`. Only the bot's own function has that name, so that a debugger stops there.
unsafe extern "C" fn take_turn(
    bot: *mut c_void,
    game: *mut *mut c_void,
    turn: *const abi::Turn,
    choice: *mut i64,
) -> i32 {
    // SAFETY: `bot` came from `setup`, and the harness lends the rest for this call.
    let (bot, game, flags, choice) =
        unsafe { (&*bot.cast::<Bot>(), &mut *game, (*turn).flags, &mut *choice) };
    // SAFETY: `game` is null or what this same player left there.
    let Some(chosen) = panics::catch(bot.report, || unsafe { bot.player.answer(game, turn) }) else {
        return abi::FAILED;
    };
    if flags & abi::ALONE != 0 {
        flush();
    }
    *choice = chosen;
    abi::OK
}

unsafe extern "C" fn finish(bot: *mut c_void, game: *mut c_void) {
    // SAFETY: `bot` came from `setup`, and `game` from its `take_turn`.
    let free = || unsafe { (*bot.cast::<Bot>()).player.finish(game) };
    // The game is over, so a panic in the agent's `drop` costs nothing.
    let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(free));
}

/// Tells gdb where the bot's `choose` is, as it cannot find a trait's method by name. An
/// optimised build has no trace of this.
#[inline]
fn about_to_call(_function: *const ()) {}

fn flush() {
    let _ = std::io::stdout().flush();
}
