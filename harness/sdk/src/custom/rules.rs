//! A bot's side of the game's table.

use std::ffi::{CStr, c_void};
use std::{fmt, ptr};

use super::json;
use super::settings::Settings;
use crate::abi::{self, GameTable, Status};

/// Which game of a course a bot is playing, and with which settings.
#[derive(Clone, Copy)]
pub struct CustomRules(&'static Lent);

struct Lent {
    name: String,
    settings: &'static CStr,
    max_plies: u32,
    table: GameTable,
}

impl CustomRules {
    /// The game's name, such as `othello`.
    pub fn name(&self) -> &'static str {
        &self.0.name
    }

    /// The game's settings.
    pub fn settings(&self) -> Settings<'static> {
        Settings(self.0.settings.to_str().unwrap_or_default())
    }

    /// The referee calls the game a draw once its history is this long. Positions do not know of that.
    pub fn max_plies(&self) -> u32 {
        self.0.max_plies
    }

    /// The table must behave as `abi` describes. A process has one game, so this is never freed.
    pub(crate) unsafe fn new(
        name: &str,
        settings: &'static CStr,
        max_plies: u32,
        table: GameTable,
    ) -> CustomRules {
        CustomRules(Box::leak(Box::new(Lent { name: name.to_owned(), settings, max_plies, table })))
    }

    /// The name of the game's Rust type, if it has one.
    pub(super) fn type_name(self) -> Option<String> {
        json::field(&self.text(None, abi::text::DESCRIPTION, 0), "type")
    }

    pub(super) fn start(self, deal: u64) -> Handle {
        let mut status = Status::default();
        // SAFETY: the settings end in a zero byte.
        let pointer = unsafe { (self.0.table.start)(self.0.settings.as_ptr().cast(), deal, &mut status) };
        self.own(pointer, status)
    }

    /// `status` is the referee's word on how the game stands.
    pub(super) fn read_view(self, text: &CStr, status: Status, is_to_move: bool) -> Handle {
        let read_view = self.0.table.read_view.expect("a game with secrets can read a view");
        // SAFETY: the text ends in a zero byte.
        self.own(unsafe { read_view(text.as_ptr().cast(), is_to_move.into()) }, status)
    }

    pub(super) fn own(self, pointer: *mut c_void, status: Status) -> Handle {
        if pointer.is_null() {
            self.fail();
        }
        Handle { rules: self, pointer, status }
    }

    fn text(self, position: Option<&Handle>, what: u32, choice: u32) -> String {
        self.try_text(position, what, choice).unwrap_or_else(|| self.fail())
    }

    fn try_text(self, position: Option<&Handle>, what: u32, choice: u32) -> Option<String> {
        let position = position.map_or(ptr::null(), |handle| handle.pointer.cast_const());
        let mut bytes = vec![0; if what == abi::text::MOVE { 32 } else { 1024 }];
        loop {
            let room = bytes.len();
            // SAFETY: the position is null or alive, and the buffer has this much room.
            let length =
                unsafe { (self.0.table.text)(position, what, choice, bytes.as_mut_ptr(), room as u32) };
            bytes.resize(usize::try_from(length).ok()?, 0);
            if bytes.len() <= room {
                return Some(String::from_utf8_lossy(&bytes).into_owned());
            }
        }
    }

    /// In a tournament, the worker has ended before this if the game's own code is at fault.
    #[cold]
    fn fail(self) -> ! {
        let failure = self.try_text(None, abi::text::FAILURE, 0).unwrap_or_default();
        panic!("the game failed: it {}", json::field(&failure, "message").unwrap_or_default())
    }
}

impl PartialEq for CustomRules {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name() && self.settings() == other.settings()
    }
}

impl Eq for CustomRules {}

impl fmt::Debug for CustomRules {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.name(), self.settings().0)
    }
}

/// A position that the table made. Dropping this frees it.
pub(super) struct Handle {
    rules: CustomRules,
    pointer: *mut c_void,
    pub status: Status,
}

// SAFETY: a position never changes, and any thread may call the table.
unsafe impl Send for Handle {}
// SAFETY: as for `Send`.
unsafe impl Sync for Handle {}

impl Handle {
    pub fn after(&self, choice: u32) -> Handle {
        let mut status = Status::default();
        // SAFETY: the position is alive and is this table's.
        let pointer = unsafe { (self.table().after)(self.pointer, choice, &mut status) };
        self.rules.own(pointer, status)
    }

    pub fn text(&self, what: u32, choice: u32) -> String {
        self.rules.text(Some(self), what, choice)
    }

    pub fn scores(&self) -> Option<[i32; 2]> {
        let (scores, answer) = self.ask(self.table().scores);
        (answer == 1).then_some(scores)
    }

    pub fn estimate(&self) -> f64 {
        self.ask(self.table().estimate).0
    }

    pub fn weights(&self) -> Vec<u32> {
        let mut weights = vec![1; self.status.move_count as usize];
        if let Some(ask) = self.table().weights.filter(|_| self.status.to_move == abi::CHANCE) {
            // SAFETY: the position is alive, and there is a place for each of its moves.
            self.checked(unsafe { ask(self.pointer, weights.as_mut_ptr()) });
        }
        weights
    }

    pub fn payoff_range(&self) -> Option<[f64; 2]> {
        let (range, answer) = self.ask(self.table().payoff_range?);
        (answer == 1).then_some(range)
    }

    pub fn payoffs(&self) -> Option<[f64; 2]> {
        let (payoffs, answer) = self.ask(self.table().payoffs?);
        (answer == 1).then_some(payoffs)
    }

    /// In a tournament, the worker has ended before this returns if the game's own code is at fault.
    pub fn guess(&self, seed: u32) -> Option<Handle> {
        let mut status = Status::default();
        // SAFETY: the position is alive and is this table's.
        let pointer = unsafe { self.table().guess?(self.pointer, seed, &mut status) };
        (!pointer.is_null()).then(|| self.rules.own(pointer, status))
    }

    pub fn hash(&self) -> u64 {
        self.ask(self.table().hash).0
    }

    /// Positions with separate rules may be of different types, so they are never compared.
    pub fn equals(&self, other: &Handle) -> bool {
        // SAFETY: both positions are alive and are this table's.
        let compare = || unsafe { (self.table().equal)(self.pointer, other.pointer) };
        ptr::eq(self.rules.0, other.rules.0) && self.checked(compare()) == 1
    }

    fn ask<T: Default>(&self, function: unsafe extern "C" fn(*const c_void, *mut T) -> i32) -> (T, i32) {
        let mut value = T::default();
        // SAFETY: the position is alive, and the function is from its table.
        let answer = self.checked(unsafe { function(self.pointer, &mut value) });
        (value, answer)
    }

    fn checked(&self, answer: i32) -> i32 {
        if answer < 0 { self.rules.fail() } else { answer }
    }

    fn table(&self) -> &'static GameTable {
        &self.rules.0.table
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        // SAFETY: the position is this table's, and is not used again.
        unsafe { (self.table().release)(self.pointer) }
    }
}

/// The deal's number, from the halves that a turn carries.
pub(super) fn deal_number(deal: &[i32]) -> u64 {
    deal.iter().rev().fold(0, |number, &half| number << 32 | u64::from(half as u32))
}

/// Stops a bot whose copy of the rules has come to another position than the referee's.
#[cold]
pub(super) fn disagree(own_count: u32, referee_count: u32) -> ! {
    panic!(
        "the bot's copy of the game is not at the referee's position (it has {own_count} legal moves, and the \
         referee {referee_count}); build the bot with the tournament's version of the game, and run `umatobi game check`"
    )
}
