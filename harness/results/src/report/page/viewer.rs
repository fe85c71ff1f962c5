//! The games that a page's viewer steps through. Every position, word and mark is worked out here,
//! so that the page needs no rules. Texts and plies that recur are stored once, and named by their
//! place in a list.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use umatobi_game::{Ending, GameSetup, Ply, Position, Record, winner_name};
use umatobi_sdk::{Move, Seat};
use umatobi_solver::worth_for;
use umatobi_system::text::{printable, shell_word};
use umatobi_system::{Error, Result};

use crate::report::game::criticism;

/// About how much of a page one game and one ply take.
const GAME_BYTES: usize = 125;
const PLY_BYTES: usize = 80;

/// All that the viewer is given. `unpack.js` reads it.
#[derive(Default, Serialize)]
pub struct ViewerData {
    bots: Vec<Name>,
    labels: Vec<Label>,
    texts: Vec<String>,
    plies: Vec<ViewerPly>,
    games: Vec<ViewerGame>,
    #[serde(skip)]
    setups: Vec<GameSetup>,
    /// How hard to search for proofs, in a game that is not solved.
    #[serde(skip)]
    effort: usize,
    #[serde(skip)]
    text_indices: HashMap<String, usize>,
    /// The index of each ply, by its origin, the hash of its position, and its move.
    #[serde(skip)]
    ply_indices: HashMap<(GameStart, u64, Move), usize>,
    /// Roughly what the games add to a page. Positions that are slow to work out count for more.
    #[serde(skip)]
    pub(super) bytes: usize,
    /// For each label whose game cannot run, why not. Its games are shown without drawings.
    #[serde(skip)]
    pub(super) undrawn: BTreeMap<usize, Error>,
}

/// All that a game started from. Two deals may look alike at the start, and still differ.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct GameStart {
    label: usize,
    row: usize,
    deal: Option<u64>,
}

#[derive(Serialize)]
struct Name {
    name: String,
    /// The same name as a word of a shell command.
    word: String,
}

impl Name {
    fn new(name: &str) -> Name {
        Name { name: printable(name), word: printable(&shell_word(name)) }
    }
}

#[derive(Serialize)]
struct Label {
    #[serde(flatten)]
    name: Name,
    game: String,
    rules: Box<RawValue>,
    opening: u32,
    help: String,
}

/// Each of its texts is an index into the page's texts.
#[derive(Default, Serialize)]
struct ViewerPly {
    name: Value,
    /// The texts of what the move does, and of the position after it.
    words: usize,
    position: usize,
    /// The first seat's lead there.
    lead: Option<i32>,
    decision: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    criticism: Option<usize>,
    seat: Option<usize>,
}

#[derive(Serialize)]
struct ViewerGame {
    label: usize,
    round: u32,
    /// The bots by seat.
    bots: [usize; 2],
    #[serde(flatten)]
    progress: Progress,
    winner: &'static str,
    /// The text of its ending, unless it was played out.
    ending: Option<usize>,
}

/// The positions that a game went through.
#[derive(Serialize)]
struct Progress {
    /// The texts of the deal's row and of the start, and the first seat's lead there.
    row: usize,
    start: usize,
    lead: Option<i32>,
    /// Whether a lead is in points.
    points: bool,
    plies: Vec<usize>,
}

impl ViewerData {
    pub fn new<'a>(
        bots: impl IntoIterator<Item = &'a str>,
        setups: &[GameSetup],
        effort: usize,
    ) -> ViewerData {
        let label = |GameSetup { label, game, .. }: &GameSetup| Label {
            name: Name::new(label),
            game: game.name().to_owned(),
            rules: game.told_settings(),
            opening: game.opening,
            help: game.how_to_play().to_owned(),
        };
        ViewerData {
            bots: bots.into_iter().map(Name::new).collect(),
            labels: setups.iter().map(label).collect(),
            setups: setups.to_vec(),
            effort,
            ..ViewerData::default()
        }
    }

    pub(super) fn count(&self) -> usize {
        self.games.len()
    }

    /// Adds a game between these bots, given by seat. Returns its index among the games.
    pub fn add(&mut self, label: usize, round: u32, bots: [usize; 2], record: Record) -> usize {
        let drawn =
            self.undrawn.get(&label).cloned().map_or_else(|| self.drawn_plies(label, round, record), Err);
        let progress = drawn.unwrap_or_else(|error| {
            self.undrawn.insert(label, error);
            self.undrawn_plies(record)
        });
        let ending = (record.ending != Ending::Played)
            .then(|| self.text(format!("({}): {}", record.ending, printable(record.detail))));
        self.bytes += GAME_BYTES + 6 * progress.plies.len();
        self.games.push(ViewerGame {
            label,
            round,
            bots,
            progress,
            winner: winner_name(record.outcome),
            ending,
        });
        self.games.len() - 1
    }

    /// The ply of the last of a seat's moves that is marked as a mistake.
    pub fn last_mistake(&self, game: usize, seat: Seat) -> Option<usize> {
        let mut plies = self.games[game].progress.plies.iter().map(|&ply| &self.plies[ply]);
        plies.rposition(|ply| ply.criticism.is_some() && ply.seat == Some(seat.index()))
    }

    fn drawn_plies(&mut self, label: usize, round: u32, record: Record) -> Result<Progress> {
        let round = self.setups[label].rules.round(round)?;
        let row = self.text(json!(round.deal.row).to_string());
        let origin =
            GameStart { label, row, deal: round.deal.number.filter(|_| self.setups[label].game.is_dealt()) };
        let plies = round.review(record.moves, self.effort)?;
        // Moves with names come from a game's own process, which takes far longer than they take room.
        self.bytes +=
            plies.len() * if round.start.names().is_some() { 200 } else { round.deal.row.len() / 64 };
        Ok(Progress {
            row,
            start: self.text(round.start.picture().to_string()),
            lead: lead(&*round.start),
            points: round.start.solution().is_some_and(|solution| solution.counts_points),
            plies: plies.iter().map(|ply| self.ply(origin, ply)).collect(),
        })
    }

    fn undrawn_plies(&mut self, record: Record) -> Progress {
        let (nothing, first) = (self.text("{}".into()), self.plies.len());
        for name in record.names.split_whitespace() {
            let name = json!(printable(name));
            self.plies.push(ViewerPly { name, words: nothing, position: nothing, ..ViewerPly::default() });
            self.bytes += PLY_BYTES;
        }
        Progress {
            row: nothing,
            start: nothing,
            lead: None,
            points: false,
            plies: (first..self.plies.len()).collect(),
        }
    }

    fn ply(&mut self, origin: GameStart, ply: &Ply) -> usize {
        let Ply { choice, before, after, proof, .. } = ply;
        let index = *self.ply_indices.entry((origin, before.hash(), *choice)).or_insert(self.plies.len());
        if index == self.plies.len() {
            let ply = ViewerPly {
                name: before.names().map_or(json!(choice), |_| json!(before.name(*choice))),
                words: self.text(before.describe(*choice)),
                position: self.text(after.picture().to_string()),
                lead: lead(&**after).or(proof.forecast.map(|outcome| worth_for(Seat::First, outcome))),
                decision: before.solution().map_or(proof.is_best, |solution| solution.mark(*choice).decision),
                criticism: criticism(ply).map(|why| self.text(why)),
                seat: Some(before.status().to_move.index()),
            };
            self.plies.push(ply);
            self.bytes += PLY_BYTES;
        }
        index
    }

    fn text(&mut self, text: String) -> usize {
        *self.text_indices.entry(text).or_insert_with_key(|text| {
            self.bytes += text.len() + text.matches('"').count() + 3;
            self.texts.push(text.clone());
            self.texts.len() - 1
        })
    }
}

fn lead(position: &dyn Position) -> Option<i32> {
    position.solution().map(|solution| solution.lead)
}
