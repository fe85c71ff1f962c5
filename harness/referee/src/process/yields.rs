//! A Python bot may yield its best move so far. The last one before its time is up is played.

use std::time::Duration;

use umatobi_system::{Error, Exit, Fault, ReplyLimits, Result};

use super::BotProcess;

const MARK: u8 = b'~';
/// A bot that has sent this much has had its time.
const MOST_BYTES: usize = 16 << 20;

pub(super) fn has_begun(received: &[u8]) -> bool {
    received.first() == Some(&MARK) && received.contains(&b'\n')
}

fn lines(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n"))
}

/// The length of some yielded moves and of the reply that ends them, once that is there.
pub(super) fn through_reply(bytes: &[u8]) -> Option<usize> {
    let yielded: usize = lines(bytes).take_while(|line| line[0] == MARK).map(<[u8]>::len).sum();
    let reply = lines(&bytes[yielded..]).next().map(|reply| yielded + reply.len());
    reply.or((bytes.len() > 2 * MOST_BYTES).then_some(0))
}

impl BotProcess<'_> {
    /// Lets a bot that has yielded a move think on, until it replies or has had `time` in all. That leaves
    /// one ordinary reply in what was received.
    pub(super) fn await_last_yield(&mut self, time: Duration, limits: ReplyLimits) -> Result<Option<Exit>> {
        let first = self.monitor.effort;
        let allowance = limits.allowance.map(|_| time.saturating_sub(first.charged));
        let is_done = |bytes: &[u8]| {
            bytes.len() > MOST_BYTES || lines(bytes).next_back().is_some_and(|line| line[0] != MARK)
        };
        let waited = self.monitor.exchange(&[], ReplyLimits { allowance, hold_up: None, ..limits }, is_done);
        let effort = &mut self.monitor.effort;
        effort.spent += first.spent;
        effort.starved += first.starved;
        // We notice only at the next tick that its time is up, which must not come out of its bank.
        effort.charged = first.charged + effort.charged.min(allowance.unwrap_or_default());
        match waited {
            Err(Error::Bot(error)) if error.fault == Fault::Timeout => self.monitor.stop_waiting(),
            Ok(None) => {}
            ended => return ended,
        }
        let received = &mut self.monitor.received;
        let last = lines(received).next_back().expect("it has yielded a move").to_vec();
        let end: usize = lines(received).map(<[u8]>::len).sum();
        self.owes_reply = last[0] == MARK;
        received.splice(..end, last[usize::from(self.owes_reply)..].iter().copied());
        if self.owes_reply {
            self.monitor.process.interrupt();
        }
        Ok(None)
    }
}
