//! Turns a [`CustomGame`] into the C table. All of a Rust game's `unsafe` is here.

use std::any::{Any, type_name};
use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_void};
use std::fmt::{self, Write};
use std::hash::{DefaultHasher, Hasher};
use std::panic::{self, AssertUnwindSafe};
use std::ptr;
use std::sync::Once;

use super::game::CustomGame;
use super::json;
use super::settings::{Setting, Settings, Value};
use crate::abi::{self, GameTable, Status};
use crate::{Outcome, Random, Seat, testing};

/// The most legal moves in one position.
pub const MOST_MOVES: usize = 50_000;

/// Makes the crate a game. Name the type that implements [`CustomGame`], as in `export_game!(Othello);`.
///
/// The crate's manifest needs `crate-type = ["cdylib", "rlib"]` under `[lib]`. `umatobi game new`
/// writes such a crate.
#[macro_export]
macro_rules! export_game {
    ($game:ty) => {
        #[doc(hidden)]
        #[unsafe(export_name = "umatobi_rules")]
        pub static UMATOBI_RULES: $crate::abi::GameTable = $crate::plugin::game_table::<$game>();
    };
}

/// The table that [`export_game!`] exports, as a value.
pub const fn game_table<T: CustomGame>() -> GameTable {
    GameTable {
        version: abi::GAME_VERSION,
        size: size_of::<GameTable>() as u32,
        start: start::<T>,
        after: after::<T>,
        release: release::<T>,
        text: text::<T>,
        scores: scores::<T>,
        estimate: estimate::<T>,
        hash: hash::<T>,
        equal: equal::<T>,
        weights: Some(weights::<T>),
        payoff_range: Some(payoff_range::<T>),
        payoffs: Some(payoffs::<T>),
        read_view: Some(read_view::<T>),
        guess: Some(guess::<T>),
    }
}

/// What a handle points to.
struct Position<T: CustomGame> {
    game: T,
    moves: Vec<T::Move>,
}

impl<T: CustomGame> Position<T> {
    fn legal(&self, method: &'static str, choice: u32) -> Result<&T::Move, Failed> {
        self.moves.get((choice as usize).wrapping_sub(1)).ok_or_else(|| {
            let count = self.moves.len();
            refuse(method, format!("was asked for move {choice} where there are {count} legal moves"))
        })
    }
}

/// A call has failed, and `FAILURE` says why.
pub(crate) struct Failed;

thread_local! {
    static FAILURE: RefCell<String> = const { RefCell::new(String::new()) };
    /// A panic's place is known only to the hook, not to whoever catches it.
    static PANIC_PLACE: Cell<String> = const { Cell::new(String::new()) };
}

#[cold]
fn record(refused: bool, place: &str, method: &str, message: &str) -> Failed {
    let [place, method, message] = [place, method, message].map(json::string);
    FAILURE.set(format!(r#"{{"refused":{refused},"place":{place},"method":{method},"message":{message}}}"#));
    Failed
}

/// The caller is at fault, and not the game.
fn refuse(method: &str, message: String) -> Failed {
    record(true, "", method, &message)
}

/// Calls one of the game's methods. A panic that reached `extern "C"` would abort without a word.
#[inline]
fn guard<R>(method: &'static str, call: impl FnOnce() -> R) -> Result<R, Failed> {
    #[cold]
    fn explain(method: &str, payload: Box<dyn Any + Send>) -> Failed {
        let text = payload.downcast_ref::<&str>().copied();
        let text = text.or(payload.downcast_ref::<String>().map(String::as_str)).unwrap_or("no message");
        record(false, &PANIC_PLACE.take(), method, &format!("panicked: {text}"))
    }
    panic::catch_unwind(AssertUnwindSafe(call)).map_err(|payload| explain(method, payload))
}

/// A bot's hook calls this too, as it replaces the game's where one library holds both.
pub(crate) fn note_place(info: &panic::PanicHookInfo) {
    let place = info.location().map(|at| format!("{}:{}", at.file(), at.line()));
    let _ = PANIC_PLACE.try_with(|latest| latest.set(place.unwrap_or_default()));
}

fn note_places_of_panics() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            note_place(info);
            earlier(info);
        }));
    });
}

/// Makes a handle for a position, and says what it is like.
#[inline]
pub(crate) fn lend<T: CustomGame>(game: T) -> Result<(*mut c_void, Status), Failed> {
    let outcome = guard("winner", || game.winner())?;
    let to_move = guard("to_move", || mover_code(&game, outcome))?;
    let moves = if outcome.is_none() { guard("legal_moves", || game.legal_moves())? } else { Vec::new() };
    if outcome.is_none() && moves.is_empty() {
        let message =
            "has no legal move and no winner; end the game in `winner`, or offer a move such as `pass`";
        return Err(record(false, "", "legal_moves", message));
    }
    if moves.len() > MOST_MOVES {
        let count = moves.len();
        let message =
            format!("lists {count} moves, and the limit is {MOST_MOVES}; split a move into several turns");
        return Err(record(false, "", "legal_moves", &message));
    }
    let status = Status { to_move, move_count: moves.len() as u32, winner: winner_code(outcome), flags: 0 };
    Ok((Box::into_raw(Box::new(Position { game, moves })).cast(), status))
}

/// Who is to move, as a [`Status`] holds it.
#[inline]
pub(super) fn mover_code(game: &impl CustomGame, outcome: Option<Outcome>) -> u32 {
    if outcome.is_none() && game.is_chance() { abi::CHANCE } else { game.to_move().index() as u32 }
}

/// An outcome as a [`Status`] holds it.
#[inline]
pub(super) fn winner_code(outcome: Option<Outcome>) -> i32 {
    match outcome {
        Some(Outcome::Win(seat)) => seat.index() as i32,
        Some(Outcome::Draw) => 2,
        None => -1,
    }
}

#[inline]
pub(super) fn outcome_of(status: Status) -> Option<Outcome> {
    match status.winner {
        0 => Some(Outcome::Win(Seat::First)),
        1 => Some(Outcome::Win(Seat::Second)),
        2 => Some(Outcome::Draw),
        _ => None,
    }
}

/// The handle must be one that `lend::<T>` made, and that is not released yet.
unsafe fn borrow<'a, T: CustomGame>(handle: *const c_void) -> &'a Position<T> {
    // SAFETY: the caller promises this.
    unsafe { &*handle.cast() }
}

unsafe extern "C" fn start<T: CustomGame>(
    settings: *const u8,
    deal: u64,
    status: *mut Status,
) -> *mut c_void {
    note_places_of_panics();
    // SAFETY: the settings end in a zero byte, as `abi` describes.
    let settings = unsafe { CStr::from_ptr(settings.cast()) }.to_string_lossy();
    let mut source = testing::bits(deal);
    let mut flags = 0;
    let mut bits = || {
        flags = abi::DEALT;
        source()
    };
    let started = guard("start", || T::start(&mut Random::new(&mut bits), &Settings(&settings)));
    let started = started.and_then(|started| started.map_err(|reason| refuse("start", reason)));
    let Ok((handle, made)) = started.and_then(lend) else { return ptr::null_mut() };
    // SAFETY: the caller lends a place for the status.
    unsafe { status.write(Status { flags, ..made }) };
    handle
}

unsafe extern "C" fn after<T: CustomGame>(
    handle: *const c_void,
    choice: u32,
    status: *mut Status,
) -> *mut c_void {
    // SAFETY: the caller passes a live handle of this table.
    let position = unsafe { borrow::<T>(handle) };
    let play = |choice: &T::Move| guard("after", || position.game.after(choice.clone()));
    let Ok((handle, made)) = position.legal("after", choice).and_then(play).and_then(lend) else {
        return ptr::null_mut();
    };
    // SAFETY: the caller lends a place for the status.
    unsafe { status.write(made) };
    handle
}

unsafe extern "C" fn release<T: CustomGame>(handle: *mut c_void) {
    // SAFETY: the handle is a box that `lend` made, and the caller forgets it after this.
    let _ = guard("drop", || drop(unsafe { Box::from_raw(handle.cast::<Position<T>>()) }));
}

/// Writes what fits into the caller's buffer, and counts all of it.
struct Buffer {
    start: *mut u8,
    room: usize,
    length: usize,
}

impl Write for Buffer {
    #[inline]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let fitting = text.len().min(self.room.saturating_sub(self.length));
        if fitting > 0 {
            // SAFETY: the caller of `text` lends `room` bytes, and this stays within them.
            unsafe { ptr::copy_nonoverlapping(text.as_ptr(), self.start.add(self.length), fitting) };
        }
        self.length += text.len();
        Ok(())
    }
}

unsafe extern "C" fn text<T: CustomGame>(
    handle: *const c_void,
    what: u32,
    choice: u32,
    buffer: *mut u8,
    room: u32,
) -> i64 {
    let mut buffer = Buffer { start: buffer, room: room as usize, length: 0 };
    // SAFETY: the caller passes null, or a live handle of this table.
    let position = (!handle.is_null()).then(|| unsafe { borrow::<T>(handle) });
    let written = match (what, position) {
        (abi::text::MOVE, Some(position)) => {
            position.legal("fmt", choice).and_then(|name| guard("fmt", || write!(buffer, "{name}")))
        }
        (abi::text::JSON, Some(position)) => guard("json", || buffer.write_str(&position.game.json())),
        (abi::text::GRID, Some(position)) => guard("grid", || buffer.write_str(&grid(&position.game))),
        (abi::text::DRAWING, Some(position)) => guard("draw", || buffer.write_str(&position.game.draw())),
        (abi::text::PICTURE, Some(position)) => guard("picture", || {
            buffer.write_str(&position.game.picture().map_or("null".into(), |picture| picture.json()))
        }),
        (abi::text::VIEW, Some(position)) => write_view(&position.game, Seat::BOTH[usize::from(choice > 0)])
            .map(|view| buffer.write_str(&view)),
        (abi::text::DESCRIPTION, _) => Ok(buffer.write_str(&description::<T>())),
        (abi::text::FAILURE, _) => Ok(FAILURE.with_borrow(|failure| buffer.write_str(failure))),
        _ => Err(refuse("text", format!("was asked for text {what}, which it does not have"))),
    };
    written.map_or(-1, |_| buffer.length as i64)
}

fn grid(game: &impl CustomGame) -> String {
    let row = |row: &Vec<String>| json::list(row.iter().map(|cell| json::string(cell)));
    game.grid().map_or_else(|| "null".into(), |grid| json::list(grid.iter().map(row)))
}

fn write_view(game: &impl CustomGame, seat: Seat) -> Result<String, Failed> {
    let view =
        guard("seen_by", || game.seen_by(seat))?.ok_or_else(|| refuse("seen_by", "gives no view".into()))?;
    guard("write_view", || view.write_view())?.filter(|text| !text.contains('\0')).ok_or_else(|| {
        record(
            false,
            "",
            "write_view",
            "cannot write a view; let `write_view` give a text without zero bytes",
        )
    })
}

fn description<T: CustomGame>() -> String {
    let pair = |setting: &Setting| match setting.default {
        Value::Number(number) => format!("[{},{number}]", json::string(setting.name)),
        Value::Text(text) => format!("[{},{}]", json::string(setting.name), json::string(text)),
    };
    let settings = json::list(T::SETTINGS.iter().map(pair));
    let [name, about] = [type_name::<T>(), T::ABOUT].map(json::string);
    format!(r#"{{"type":{name},"about":{about},"chance":{},"settings":{settings}}}"#, T::HAS_CHANCE)
}

unsafe extern "C" fn scores<T: CustomGame>(handle: *const c_void, scores: *mut [i32; 2]) -> i32 {
    // SAFETY: the caller passes a live handle of this table, and lends a place for the scores.
    let store = || unsafe { borrow::<T>(handle).game.scores().map(|points| scores.write(points)) };
    guard("scores", store).map_or(-1, |stored| stored.is_some().into())
}

unsafe extern "C" fn estimate<T: CustomGame>(handle: *const c_void, estimate: *mut f64) -> i32 {
    // SAFETY: the caller passes a live handle of this table, and lends a place for the estimate.
    guard("estimate", || unsafe { estimate.write(borrow::<T>(handle).game.estimate()) }).map_or(-1, |()| 0)
}

unsafe extern "C" fn hash<T: CustomGame>(handle: *const c_void, hash: *mut u64) -> i32 {
    let mut hasher = DefaultHasher::new();
    // SAFETY: the caller passes a live handle of this table, and lends a place for the hash.
    let store = || unsafe {
        borrow::<T>(handle).game.hash(&mut hasher);
        hash.write(hasher.finish());
    };
    guard("hash", store).map_or(-1, |()| 0)
}

unsafe extern "C" fn equal<T: CustomGame>(handle: *const c_void, other: *const c_void) -> i32 {
    // SAFETY: the caller passes two live handles of this table.
    guard("eq", || unsafe { borrow::<T>(handle).game == borrow::<T>(other).game }).map_or(-1, i32::from)
}

unsafe extern "C" fn weights<T: CustomGame>(handle: *const c_void, weights: *mut u32) -> i32 {
    // SAFETY: the caller passes a live handle of this table.
    let Position { game, moves } = unsafe { borrow::<T>(handle) };
    let given = match guard("weights", || game.weights()) {
        Ok(Some(given)) => given,
        Ok(None) => return 0,
        Err(Failed) => return -1,
    };
    let sum = given.iter().try_fold(0u32, |sum, &weight| sum.checked_add(weight));
    let fault = if given.len() != moves.len() {
        format!("gives {} weights for {} moves; give one for each legal move", given.len(), moves.len())
    } else if given.contains(&0) {
        "gives the weight 0; make each positive, and leave out the moves that cannot happen".to_owned()
    } else if sum.is_none() {
        "gives weights that add up to 2³² or more; scale them down".to_owned()
    } else {
        // SAFETY: the caller lends a place for each legal move.
        unsafe { ptr::copy_nonoverlapping(given.as_ptr(), weights, given.len()) };
        return 1;
    };
    record(false, "", "weights", &fault);
    -1
}

unsafe extern "C" fn payoff_range<T: CustomGame>(handle: *const c_void, range: *mut [f64; 2]) -> i32 {
    // SAFETY: the caller passes a live handle of this table, and lends a place for the range.
    let store = || unsafe { borrow::<T>(handle).game.payoff_range().map(|ends| range.write(ends)) };
    guard("payoff_range", store).map_or(-1, |stored| stored.is_some().into())
}

unsafe extern "C" fn payoffs<T: CustomGame>(handle: *const c_void, payoffs: *mut [f64; 2]) -> i32 {
    // SAFETY: the caller passes a live handle of this table, and lends a place for the payoffs.
    let store = || unsafe { borrow::<T>(handle).game.payoffs().map(|paid| payoffs.write(paid)) };
    guard("payoffs", store).map_or(-1, |stored| stored.is_some().into())
}

unsafe extern "C" fn read_view<T: CustomGame>(text: *const u8, is_to_move: u32) -> *mut c_void {
    note_places_of_panics();
    // SAFETY: the text ends in a zero byte, as `abi` describes.
    let text = unsafe { CStr::from_ptr(text.cast()) }.to_string_lossy();
    let read = || -> Result<*mut c_void, Failed> {
        let game = guard("read_view", || T::read_view(&text))?.ok_or_else(|| {
            record(false, "", "read_view", "cannot read its own view; let `read_view` undo `write_view`")
        })?;
        let moves = if is_to_move == 1 { guard("legal_moves", || game.legal_moves())? } else { Vec::new() };
        Ok(Box::into_raw(Box::new(Position { game, moves })).cast())
    };
    read().unwrap_or(ptr::null_mut())
}

unsafe extern "C" fn guess<T: CustomGame>(
    view: *const c_void,
    seed: u32,
    status: *mut Status,
) -> *mut c_void {
    // SAFETY: the caller passes a live handle of this table.
    let view = unsafe { borrow::<T>(view) };
    let guessed = guard("guess", || view.game.guess(&mut Random::new(&mut testing::bits(seed.into()))));
    let guessed = guessed.and_then(|guessed| guessed.ok_or_else(|| refuse("guess", "gives no guess".into())));
    let Ok((handle, made)) = guessed.and_then(lend) else { return ptr::null_mut() };
    // SAFETY: the caller lends a place for the status.
    unsafe { status.write(made) };
    handle
}
