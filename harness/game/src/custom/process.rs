//! The harness's end of a process that runs a custom game. It sends operations in batches, and
//! turns any failure into a message with the line, the position and the moves that led there.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use umatobi_build::game_launch;
use umatobi_sdk::{Move, Seat};
use umatobi_system::signals::{SIGKILL, signal_name};
use umatobi_system::text::{excerpt, printable_lines, quoted, tail};
use umatobi_system::{
    Digest, Error, Exit, Fault, Host, Launch, Monitor, Process, ReplyLimits, Result, catch_bot_error, frame,
};

use super::memo::Memo;
use super::reply::{Reply, Texts};
use super::wire::{self, Description, Failure, Load, Text, Traits};
use crate::custom::facts::Setting;
use crate::{Deal, Status};

/// A process times its own operations, so these limits only catch one that cannot.
const TIME_PER_REQUEST: Duration = Duration::from_secs(30);
const TIME_PER_OPERATION: Duration = Duration::from_millis(50);
const MEMORY: u64 = 2 << 30;
const LONGEST_REPLY: usize = 256 << 20;

/// A runnable copy of a game.
#[derive(Clone)]
pub struct Code {
    pub name: String,
    /// The file to load, from the launch's folder.
    pub file: String,
    pub launch: Launch,
    pub host: Arc<Host>,
    /// Whether its default estimate is turned round, to favour the lower score.
    pub lower_wins: bool,
    /// The hash of the packages that it imports on this machine, or nothing if there are none.
    pub imports: String,
}

impl Code {
    pub fn new(name: &str, folder: &Path, file: &str, host: &Arc<Host>) -> Result<Code> {
        let (name, launch, host) = (name.to_owned(), game_launch(folder, file, host)?, Arc::clone(host));
        Ok(Code { name, file: file.into(), launch, host, lower_wins: false, imports: String::new() })
    }

    pub fn is_python(&self) -> bool {
        self.file.ends_with(".py")
    }

    /// Adds what decides how the game behaves, beyond its files. For most games that is nothing.
    pub fn add_to(&self, mut digest: Digest) -> Digest {
        if !self.imports.is_empty() {
            digest = digest.field(&self.imports);
        }
        if self.lower_wins {
            digest = digest.field("lower wins");
        }
        digest
    }
}

/// This ends the line of a view or a guess, so that no other line goes on from there.
const NO_MOVE: Move = 0;

/// How a slot's position was reached.
#[derive(Clone, Default, PartialEq)]
pub struct Line {
    pub deal: u64,
    pub moves: Vec<Move>,
}

impl Line {
    /// The line to these moves after a deal's opening.
    pub fn after(deal: &Deal, moves: &[Move]) -> Line {
        Line { deal: deal.number.unwrap_or_default(), moves: [&deal.opening, moves].concat() }
    }
}

pub struct GameProcess {
    monitor: Monitor,
    code: Arc<Code>,
    /// Where the game says that it defines each of its members.
    members: HashMap<String, String>,
    /// The body of the `CONFIGURE` request.
    settings: Vec<u8>,
    /// The operations of the next request.
    operations: Vec<[u32; 4]>,
    /// For each slot, the line that it holds once those operations have run.
    lines: Vec<Line>,
    memo: Memo,
    has_failed: bool,
    is_out_of_memory: bool,
    /// Whether a failure's message shows its position, which takes replaying its line in another process.
    explains: bool,
    /// Chance is a fault in a game that is played as one without.
    pub(super) allows_chance: bool,
    pub(super) payoff_range: Option<[f64; 2]>,
}

impl GameProcess {
    /// Starts a process, and loads the game in it.
    pub fn load(code: &Arc<Code>, watchdog: bool) -> Result<(GameProcess, Description)> {
        let mut process = GameProcess {
            monitor: Monitor::new(code.launch.start(&code.host)?),
            code: Arc::clone(code),
            members: HashMap::new(),
            settings: Vec::new(),
            operations: Vec::new(),
            lines: Vec::new(),
            memo: Memo::default(),
            has_failed: false,
            is_out_of_memory: false,
            explains: true,
            allows_chance: true,
            payoff_range: None,
        };
        let load = Load { file: code.file.clone(), watchdog, lower_wins: code.lower_wins };
        let load = serde_json::to_vec(&load).map_err(Error::machine)?;
        let description: Description = process.exchange_json(wire::LOAD, &load)?;
        process.members.clone_from(&description.members);
        Ok((process, description))
    }

    pub fn configure(&mut self, settings: &[Setting]) -> Result<Traits> {
        let pairs: Vec<_> = settings.iter().map(|setting| (&setting.name, &setting.value)).collect();
        self.settings = serde_json::to_vec(&pairs).map_err(Error::machine)?;
        let traits = self.exchange_json(wire::CONFIGURE, &self.settings.clone())?;
        self.ask(wire::PAYOFF_RANGE, 0);
        self.payoff_range = self.run(|reply| reply.payoff_range())?;
        Ok(traits)
    }

    /// Gives the process away, to serve a bot's worker.
    pub fn into_process(self) -> Process {
        self.monitor.process
    }

    /// The processor time that it has taken so far.
    pub(super) fn time(&self) -> Duration {
        self.monitor.process.processor_time().unwrap_or_default()
    }

    pub(super) fn is_usable(&self) -> bool {
        !self.has_failed && self.operations.is_empty()
    }

    pub(super) fn is_out_of_memory(&self) -> bool {
        self.is_out_of_memory
    }

    pub(super) fn line(&self, slot: usize) -> Option<&Line> {
        self.lines.get(slot)
    }

    fn line_mut(&mut self, slot: usize) -> &mut Line {
        if slot >= self.lines.len() {
            self.lines.resize_with(slot + 1, Line::default);
        }
        &mut self.lines[slot]
    }

    /// Adds a `START` to the next request.
    pub(super) fn start(&mut self, slot: usize, deal: u64) {
        self.operations.push([wire::START, slot as u32, deal as u32, (deal >> 32) as u32]);
        let line = self.line_mut(slot);
        line.deal = deal;
        line.moves.clear();
    }

    /// Adds an `AFTER` to the next request.
    #[inline]
    pub(super) fn after(&mut self, slot: usize, from: usize, choice: Move) {
        self.operations.push([wire::AFTER, slot as u32, from as u32, choice]);
        self.extend_line(slot, from, choice);
    }

    /// Adds a `VIEW` to the next request.
    pub(super) fn view(&mut self, slot: usize, from: usize, seat: Seat) {
        self.operations.push([wire::VIEW, slot as u32, from as u32, seat.index() as u32]);
        self.extend_line(slot, from, NO_MOVE);
    }

    /// Adds a `GUESS` to the next request.
    pub(super) fn guess(&mut self, slot: usize, view: usize, seed: u32) {
        self.operations.push([wire::GUESS, slot as u32, view as u32, seed]);
        self.extend_line(slot, view, NO_MOVE);
    }

    /// Adds an `EQUAL` to the next request.
    pub(super) fn compare(&mut self, slot: usize, other: usize) {
        self.operations.push([wire::EQUAL, slot as u32, other as u32, 0]);
    }

    #[inline]
    fn extend_line(&mut self, slot: usize, from: usize, choice: Move) {
        if slot != from {
            let mut line = std::mem::take(self.line_mut(slot));
            line.deal = self.lines[from].deal;
            line.moves.clone_from(&self.lines[from].moves);
            self.lines[slot] = line;
        }
        self.lines[slot].moves.push(choice);
    }

    /// Adds the operations that put the end of a line in a slot, which mostly holds a position shortly before it.
    /// The function that is returned reads their results, and gives the line's status.
    pub(super) fn go_to(
        &mut self,
        slot: usize,
        line: &Line,
    ) -> impl Fn(&mut Reply) -> Result<Status, Failure> + use<> {
        let held =
            self.line(slot).filter(|held| held.deal == line.deal && line.moves.starts_with(&held.moves));
        let known = held.map(|held| held.moves.len()).filter(|&known| 0 < known && known < line.moves.len());
        if known.is_none() {
            self.start(slot, line.deal);
        }
        for &choice in &line.moves[known.unwrap_or(0)..] {
            self.after(slot, slot, choice);
        }
        let later = line.moves.len() - known.map_or(0, |known| known + 1);
        move |reply| {
            let first = if known.is_none() { reply.status()? } else { reply.played()?.0 };
            (0..later).try_fold(first, |_, _| Ok(reply.played()?.0))
        }
    }

    /// The same for a line whose status is known, which the slot may well hold already.
    pub(super) fn return_to(
        &mut self,
        slot: usize,
        line: &Line,
    ) -> impl Fn(&mut Reply) -> Result<(), Failure> + use<> {
        let read = (self.line(slot) != Some(line) || line.moves.is_empty()).then(|| self.go_to(slot, line));
        move |reply| read.as_ref().map_or(Ok(()), |read| read(reply).map(drop))
    }

    /// Adds a `RECALL` to the next request. From then on, the moves behind a failure are not known.
    pub(super) fn recall(&mut self, slot: usize, number: u32) {
        self.operations.push([wire::RECALL, slot as u32, number, 0]);
        self.line_mut(slot).moves.clear();
        self.explains = false;
    }

    /// Adds an operation that only looks at a slot to the next request.
    pub(super) fn ask(&mut self, operation: u32, slot: usize) {
        self.operations.push([operation, slot as u32, 0, 0]);
    }

    pub(super) fn ask_text(&mut self, slot: usize, text: Text) {
        self.operations.push([wire::TEXT, slot as u32, text as u32, 0]);
    }

    /// Adds the operations whose results [`Reply::texts`] reads.
    pub(super) fn ask_texts(&mut self, slot: usize, with_picture: bool) {
        self.ask_text(slot, Text::Moves);
        self.ask_text(slot, Text::Json);
        if with_picture {
            self.ask_text(slot, Text::Grid);
            self.ask_text(slot, Text::Picture);
            self.ask_text(slot, Text::Drawing);
            self.ask(wire::SCORES, slot);
        }
    }

    /// Adds the operations whose results [`Reply::view`] reads.
    pub(super) fn ask_view(&mut self, slot: usize, from: usize, seat: Seat, with_picture: bool) {
        self.ask_text(from, Text::Moves);
        self.view(slot, from, seat);
        self.ask_texts(slot, with_picture);
    }

    /// The weights of the positions in these slots. Only those where chance is to move are asked.
    pub(super) fn weights(&mut self, slots: &[(usize, Status)]) -> Result<Vec<Vec<u32>>> {
        for &(slot, _) in slots.iter().filter(|(_, status)| status.is_chance) {
            self.ask(wire::WEIGHTS, slot);
        }
        self.run(|reply| {
            let weights = |&(_, status): &(usize, Status)| {
                if status.is_chance { reply.weights(status) } else { Ok(Vec::new()) }
            };
            slots.iter().map(weights).collect()
        })
    }

    /// The payoffs of the positions in the slots from 0, where there are any. A game that is cut off pays the middle
    /// of the range.
    pub(super) fn payoffs(&mut self, statuses: &[Status]) -> Result<Vec<Option<[f64; 2]>>> {
        let Some(range @ [low, high]) = self.payoff_range else { return Ok(vec![None; statuses.len()]) };
        let has_ended = |status: &Status| status.outcome.is_some() && !status.is_cut_off;
        for (slot, _) in statuses.iter().enumerate().filter(|(_, status)| has_ended(status)) {
            self.ask(wire::PAYOFFS, slot);
        }
        self.run(|reply| {
            let payoffs = |status: &Status| {
                let paid = has_ended(status).then(|| reply.payoffs(range)).transpose()?;
                Ok(paid.or(status.is_cut_off.then_some([low.midpoint(high); 2])))
            };
            statuses.iter().map(payoffs).collect()
        })
    }

    /// Fails if a game was cut off after so many plies, of which chance had the last `draws`.
    pub(super) fn require_hand_over(&mut self, slot: usize, draws: u32, plies: u32) -> Result<()> {
        if 2 * draws <= plies {
            return Ok(());
        }
        let message = format!(
            "lets chance move {draws} times in a row, until max_plies; let `after` hand the move to a player"
        );
        Err(self.fault(slot, "to_move", message))
    }

    pub(super) fn texts(&mut self, slot: usize, with_picture: bool) -> Result<Texts> {
        self.ask_texts(slot, with_picture);
        self.run(|reply| reply.texts(with_picture))
    }

    /// Sends the operations, and lets `read` take their results in order.
    pub(super) fn run<T>(&mut self, read: impl FnOnce(&mut Reply) -> Result<T, Failure>) -> Result<T> {
        let answer = if self.operations.is_empty() { Vec::new() } else { self.answer()? };
        let result =
            read(&mut Reply::new(&answer, self.allows_chance)).map_err(|failure| self.fail(failure))?;
        self.operations.clear();
        Ok(result)
    }

    fn answer(&mut self) -> Result<Vec<u8>> {
        if let Some(answer) = self.memo.recall(&self.operations) {
            return Ok(answer);
        }
        if !self.memo.owed.is_empty() {
            let asked = std::mem::replace(&mut self.operations, std::mem::take(&mut self.memo.owed));
            self.send_operations()?;
            self.operations = asked;
        }
        self.send_operations().inspect(|answer| self.memo.remember(&self.operations, answer))
    }

    fn send_operations(&mut self) -> Result<Vec<u8>> {
        let mut body = Vec::with_capacity(16 * self.operations.len());
        for words in &self.operations {
            body.extend_from_slice(words.map(u32::to_le_bytes).as_flattened());
        }
        self.exchange(wire::RUN, &body)
    }

    /// Is called before each batch of games, and after the last. With `is_remembered`, see [`Memo::begin_game`].
    pub(super) fn begin_games(&mut self, is_remembered: bool) {
        // A remembered game must not depend on what the slots held before, and may never have reached them.
        if is_remembered || !self.memo.owed.is_empty() {
            self.lines.clear();
        }
        self.memo.begin_game(is_remembered);
    }

    fn exchange_json<T: DeserializeOwned>(&mut self, kind: u8, body: &[u8]) -> Result<T> {
        serde_json::from_slice(&self.exchange(kind, body)?).map_err(|_| self.fail(Failure::nonsense(None)))
    }

    /// Returns the body of the answer.
    fn exchange(&mut self, kind: u8, body: &[u8]) -> Result<Vec<u8>> {
        let mut request = Vec::new();
        frame::write(&mut request, kind, |frame| frame.extend(body));
        let allowance = TIME_PER_REQUEST + TIME_PER_OPERATION * self.operations.len() as u32;
        let limits = ReplyLimits { allowance: Some(allowance), memory: MEMORY, ..ReplyLimits::default() };
        let is_complete = |bytes: &[u8]| {
            frame::split(bytes)
                .is_some_and(|(_, length, rest)| length <= rest.len() || length > LONGEST_REPLY)
        };
        let exit = catch_bot_error(self.monitor.exchange(&request, limits, is_complete))?;
        let printed = self.monitor.take_printed();
        let message = match exit {
            Ok(None) => return self.read_answer(),
            Ok(Some(Exit::Signal(SIGKILL))) => {
                self.has_failed = true;
                let name = quoted(&self.code.name);
                return Err(Error::machine(format!(
                    "the game {name} was killed from outside; if memory is short, lower --jobs"
                )));
            }
            Ok(Some(Exit::Signal(signal))) => format!("crashed with {}", signal_name(signal)),
            Ok(Some(Exit::Status(status))) => format!("exited with status {status}; a game must never exit"),
            Err(excess) => {
                self.is_out_of_memory = excess.fault == Fault::Memory;
                excess.reason
            }
        };
        // Nothing says which operation failed, so it is only known where all concern one slot.
        let is_one_slot = self.operations.iter().all(|words| words[1] == self.operations[0][1]);
        let operation = self.operations.len().checked_sub(1).filter(|_| is_one_slot);
        let printed = if printed.is_empty() {
            printed
        } else {
            format!(", after printing: {}", tail(printed.trim(), 300))
        };
        Err(self.fail(Failure::new(operation, "", message + &printed)))
    }

    fn read_answer(&mut self) -> Result<Vec<u8>> {
        let whole = frame::split(&self.monitor.received).filter(|(_, length, body)| *length == body.len());
        let reply = whole.map(|(kind, _, body)| (kind, body.to_vec()));
        self.monitor.received.clear();
        match reply {
            Some((frame::ANSWER, body)) => Ok(body),
            Some((frame::REFUSED, body)) => Err(self.refusal(&String::from_utf8_lossy(&body))),
            Some((_, body)) => {
                Err(self.fail(serde_json::from_slice(&body).unwrap_or(Failure::nonsense(None))))
            }
            None => Err(self.fail(Failure::nonsense(None))),
        }
    }

    fn refusal(&mut self, message: &str) -> Error {
        self.has_failed = true;
        Error::input(format!(
            "the game {} refuses its settings: {}",
            quoted(&self.code.name),
            excerpt(message, 500)
        ))
    }

    /// Makes the error for a fault that the harness has found in a slot's position.
    pub(super) fn fault(&mut self, slot: usize, method: &str, message: impl Into<String>) -> Error {
        self.operations = vec![[wire::HASH, slot as u32, 0, 0]];
        self.fail(Failure::new(Some(0), method, message))
    }

    fn fail(&mut self, failure: Failure) -> Error {
        self.has_failed = true;
        let scratch = format!("{}/", self.code.launch.folder.display());
        let message = excerpt(&failure.message.replace(&scratch, ""), 1000);
        let location = Some(failure.location).filter(|location| !location.is_empty());
        let location = location.or_else(|| self.members.get(&failure.method).cloned()).unwrap_or_else(|| {
            let file = if self.code.is_python() { &self.code.file } else { "src/lib.rs" };
            if failure.method.is_empty() {
                file.to_owned()
            } else {
                format!("{file}, in `{}`", failure.method)
            }
        });
        let location = excerpt(location.trim_start_matches("./"), 200);
        let scene = failure.operation.filter(|_| self.explains).and_then(|operation| self.scene(operation));
        let name = quoted(&self.code.name);
        Error::input(format!(
            "the game {name} is at fault: it {message}\n --> {location}{}",
            scene.unwrap_or_default()
        ))
    }

    /// Says where an operation stood, by replaying its line in a new process.
    fn scene(&self, operation: usize) -> Option<String> {
        let &[code, slot, ..] = self.operations.get(operation)?;
        let Line { deal, moves } = self.lines.get(slot as usize)?;
        let later =
            self.operations[operation + 1..].iter().filter(|words| words[..2] == [wire::AFTER, slot]).count();
        let moves = moves[..moves.len().checked_sub(later)?].split(|&choice| choice == NO_MOVE).next()?;
        let (failed_move, moves) = match moves.split_last() {
            Some((&last, before)) if code == wire::AFTER => (Some(last), before),
            _ => (None, moves),
        };
        if code == wire::START {
            return Some(format!("\nThat was in the starting position of deal={deal}."));
        }

        let (mut again, _) = GameProcess::load(&self.code, true).ok()?;
        again.explains = false;
        again.exchange(wire::CONFIGURE, &self.settings).ok()?;
        again.start(0, *deal);
        for &choice in moves {
            again.after(0, 0, choice);
        }
        again.ask_text(0, Text::Moves);
        let (names, legal) = again
            .run(|reply| {
                reply.status()?;
                let names =
                    moves.iter().map(|_| Ok(reply.played()?.1.to_owned())).collect::<Result<Vec<_>, _>>()?;
                Ok((names.join(" "), reply.moves().map(|(names, _)| names).unwrap_or_default()))
            })
            .ok()?;
        again.ask_text(0, Text::Drawing);
        let drawing = again.run(|reply| Ok(printable_lines(reply.text()?))).unwrap_or_default();
        let drawing: String = drawing.lines().take(70).map(|line| format!("\n    {line:.200}")).collect();
        let name = failed_move.and_then(|choice| legal.get(choice as usize - 1));
        let doing = name.map(|name| format!("on playing {name} ")).unwrap_or_default();
        let after = if names.is_empty() {
            "the start".to_owned()
        } else {
            format!("reached by `{}` from the start", excerpt(&names, 2000))
        };
        Some(format!("\nThat was {doing}in this position, {after} of deal={deal}:{drawing}"))
    }
}
