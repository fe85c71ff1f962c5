//! What passes between a board's page and its table. `board.js` is the other side.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::mpsc::Receiver;

use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use umatobi_results::report::page::ViewerData;
use umatobi_sdk::Move;

#[derive(Clone, Copy, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(crate) enum Action {
    Move { choice: Move },
    Hint,
    Undo,
    ChangeSides,
    NewGame,
}

#[derive(Deserialize)]
pub struct Request {
    /// That of the state which the person was looking at. A second click on an earlier one must not count.
    version: u64,
    #[serde(flatten)]
    action: Action,
}

/// All that the page knows. It holds nothing that the person may not.
#[derive(Default, Serialize)]
pub(crate) struct State {
    pub version: u64,
    /// There is none until the game has begun.
    pub game: Option<ViewerData>,
    pub is_busy: bool,
    /// The seat of the person who is to move, and their moves.
    pub mover: Option<usize>,
    pub moves: Vec<Offer>,
    /// Whether two people share the screen, and must not see each other's view.
    pub needs_cover: bool,
    pub can_undo: bool,
    pub hint: Option<Hint>,
    pub bot: Option<BotReport>,
    /// Why the game cannot go on.
    pub error: Option<String>,
}

#[derive(Serialize)]
pub(crate) struct Offer {
    pub name: String,
    pub words: String,
    /// What `Picture::locate` gives.
    pub clicks: Vec<Vec<usize>>,
}

#[derive(Serialize)]
pub(crate) struct Hint {
    pub text: String,
    pub choice: Option<Move>,
}

#[derive(Clone, Default, Serialize)]
pub(crate) struct BotReport {
    pub last_ms: f64,
    pub total_ms: f64,
    /// What it has printed, each piece under its heading.
    pub printed: Vec<(String, String)>,
    /// How it forfeited, and what it printed then.
    pub failure: Option<(String, String)>,
    pub is_withheld: bool,
}

/// A state's version, and its JSON.
pub(crate) type Published = (u64, Arc<str>);

/// The table's end of the line to its page.
pub(crate) struct Line {
    pub requests: Receiver<Request>,
    pub states: watch::Sender<Published>,
    pub version: Cell<u64>,
}

impl Line {
    pub fn show(&self, state: State) {
        let version = self.version.get() + 1;
        self.version.set(version);
        let json = serde_json::to_string(&State { version, ..state }).expect("a state is plain data");
        self.states.send_replace((version, json.into()));
    }

    /// Waits for the person. There is no action once the board is closed.
    pub fn next_action(&self) -> Option<Action> {
        self.requests
            .iter()
            .find(|request| request.version == self.version.get())
            .map(|request| request.action)
    }
}
