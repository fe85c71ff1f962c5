//! Numbers the positions of a Rust game, so that only equal ones share a number.
//!
//! Millions of positions would not fit in memory, so most are remembered as a move from an earlier
//! one, and are made again when they are needed.

use std::collections::HashMap;
use std::ffi::c_void;
use std::rc::Rc;

use umatobi_sdk::abi::{GameTable, Status};

/// A position is made again in at most this many moves.
const MOST_STEPS: u8 = 7;
const NONE: u32 = u32::MAX;

/// A position of the game's table, which this releases when it is dropped.
pub struct Owned {
    pub position: *mut c_void,
    pub status: Status,
    release: unsafe extern "C" fn(*mut c_void),
}

impl Owned {
    /// Takes what `start` or `after` returns, which is null if it failed.
    #[inline]
    pub fn new(table: &GameTable, make: impl FnOnce(&mut Status) -> *mut c_void) -> Option<Owned> {
        let mut status = Status::default();
        let position = make(&mut status);
        (!position.is_null()).then(|| Owned { position, status, release: table.release })
    }

    #[inline]
    pub fn after(&self, table: &GameTable, choice: u32) -> Option<Owned> {
        // SAFETY: the position is alive, and is this table's.
        Owned::new(table, |status| unsafe { (table.after)(self.position, choice, status) })
    }
}

impl Drop for Owned {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: nothing else owns the position.
        unsafe { (self.release)(self.position) }
    }
}

/// A numbered position and one of its moves.
pub type ParentMove = (u32, u32);

struct Known {
    /// The number of the position before this one that has the same hash, or `NONE`.
    earlier: u32,
    /// Its index among the kept positions if `steps` is 0, and otherwise the number of its parent.
    from: u32,
    choice: u16,
    /// How many moves it is from a kept position.
    steps: u8,
}

#[derive(Default)]
pub struct Identities {
    known: Vec<Known>,
    kept: Vec<Rc<Owned>>,
    latest_by_hash: HashMap<u32, u32>,
}

/// Each method returns `None` if the game fails.
impl Identities {
    /// `origin` says how the position came about, if that is known.
    pub fn number(
        &mut self,
        table: &GameTable,
        position: &Rc<Owned>,
        origin: Option<ParentMove>,
    ) -> Option<u32> {
        let mut hash = 0;
        // SAFETY: the position is alive.
        (unsafe { (table.hash)(position.position, &mut hash) } >= 0).then_some(())?;
        let hash = (hash ^ hash >> 32) as u32;
        let latest = self.latest_by_hash.get(&hash).copied().unwrap_or(NONE);
        let mut candidate = latest;
        while candidate != NONE {
            let other = self.recall(table, candidate)?;
            // SAFETY: both positions are alive.
            match unsafe { (table.equal)(position.position, other.position) } {
                ..0 => return None,
                0 => candidate = self.known[candidate as usize].earlier,
                1.. => return Some(candidate),
            }
        }

        let steps = |parent: u32| self.known[parent as usize].steps + 1;
        self.known.push(match origin.filter(|&(parent, _)| steps(parent) <= MOST_STEPS) {
            Some((parent, choice)) => {
                Known { earlier: latest, from: parent, choice: choice as u16, steps: steps(parent) }
            }
            None => {
                self.kept.push(Rc::clone(position));
                Known { earlier: latest, from: self.kept.len() as u32 - 1, choice: 0, steps: 0 }
            }
        });
        let number = self.known.len() as u32 - 1;
        self.latest_by_hash.insert(hash, number);
        Some(number)
    }

    pub fn recall(&self, table: &GameTable, number: u32) -> Option<Rc<Owned>> {
        let Known { from, choice, steps, .. } = self.known[number as usize];
        match steps {
            0 => Some(Rc::clone(&self.kept[from as usize])),
            _ => self.recall(table, from)?.after(table, choice.into()).map(Rc::new),
        }
    }
}
