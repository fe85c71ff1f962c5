//! Remembers what a game's process has answered in games that were played alone.
//!
//! Bots without lockstep cost a round trip to the game for every move. But the requests since a game's start decide each
//! answer, so a small game such as Leduc poker soon has no new one to give.

use std::collections::HashMap;

use super::wire;

/// A game whose answers take more than this is too large to gain, and is not remembered at all.
const MOST_BYTES: usize = 8 << 20;
const BYTES_PER_STEP: usize = 100;

type Operation = [u32; 4];

#[derive(Default)]
pub(super) struct Memo {
    /// For a step and the request that follows it, the next step and its answer. Step 0 is before the start.
    steps: HashMap<(usize, Vec<Operation>), (usize, Vec<u8>)>,
    bytes: usize,
    /// Where the current game stands, if it is being followed.
    step: Option<usize>,
    /// The operations that were answered from here, and that the process must catch up on before any other.
    pub owed: Vec<Operation>,
}

impl Memo {
    /// A game may be followed only if it is alone, and starts alike whatever its deal.
    pub fn begin_game(&mut self, is_followed: bool) {
        self.step = (is_followed && self.bytes <= MOST_BYTES).then_some(0);
        self.owed.clear();
    }

    pub fn recall(&mut self, request: &[Operation]) -> Option<Vec<u8>> {
        let (next, answer) = self.steps.get(&(self.step?, without_deal(request)))?;
        self.step = Some(*next);
        self.owed.extend(request);
        Some(answer.clone())
    }

    pub fn remember(&mut self, request: &[Operation], answer: &[u8]) {
        let Some(step) = self.step else { return };
        let next = self.steps.len() + 1;
        self.steps.insert((step, without_deal(request)), (next, answer.to_vec()));
        self.step = Some(next);
        self.bytes += BYTES_PER_STEP + size_of_val(request) + answer.len();
        if self.bytes > MOST_BYTES {
            (self.steps, self.step) = (HashMap::new(), None);
        }
    }
}

fn without_deal(request: &[Operation]) -> Vec<Operation> {
    request
        .iter()
        .map(|&words| if words[0] == wire::START { [words[0], words[1], 0, 0] } else { words })
        .collect()
}
