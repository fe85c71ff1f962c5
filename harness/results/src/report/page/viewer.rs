//! The games that a page's viewer steps through. Every position, word and mark is worked out here,
//! so that the page needs no rules. Texts and plies that recur are stored once, and named by their
//! place in a list.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use umatobi_game::{Ending, Forecast, GameSetup, Ply, Position, Record, Round, seen_by, winner_name};
use umatobi_sdk::{Move, Seat};
use umatobi_solver::worth_for;
use umatobi_system::text::{printable, shell_word};
use umatobi_system::{Error, Result};

use super::scenes::Scenes;
use crate::report::game::criticism;

/// About how much of a page one game and one ply take.
const GAME_BYTES: usize = 125;
const PLY_BYTES: usize = 56;
/// A move with a name comes from a game's own process, which takes far longer than the move takes room.
const SLOW_PLY_BYTES: usize = 200;

/// All that the viewer is given. `unpack.js` reads it.
#[derive(Default, Serialize)]
pub struct ViewerData {
    bots: Vec<Name>,
    labels: Vec<Label>,
    texts: Vec<String>,
    #[serde(flatten)]
    scenes: Scenes,
    plies: Vec<ViewerPly>,
    games: Vec<ViewerGame>,
    #[serde(skip)]
    setups: Vec<GameSetup>,
    /// How hard to search for proofs, in a game that is not solved.
    #[serde(skip)]
    pub(super) effort: usize,
    #[serde(skip)]
    text_indices: HashMap<String, usize>,
    /// The index of each ply, by its origin, the hash of its position, and its move.
    #[serde(skip)]
    ply_indices: HashMap<(GameStart, u64, Move), usize>,
    /// Roughly what the games add to a page, apart from their scenes.
    #[serde(skip)]
    bytes: usize,
    /// How long they took to work out, counted as bytes.
    #[serde(skip)]
    pub(super) toil: usize,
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
    seat: Option<Seat>,
}

/// One game to show.
#[derive(Clone, Copy)]
pub struct Shown<'a> {
    pub label: usize,
    pub round: u32,
    /// The bots by seat.
    pub bots: [usize; 2],
    pub deal: Option<u64>,
    pub moves: &'a [Move],
    /// A game that goes on has none, and its moves are not marked.
    pub record: Option<Record<'a>>,
    /// The seat whose player the page is for. It then holds nothing that this player may not know.
    pub seat: Option<Seat>,
}

impl<'a> Shown<'a> {
    pub fn new(label: usize, round: u32, bots: [usize; 2], record: Record<'a>) -> Self {
        Shown {
            label,
            round,
            bots,
            deal: record.secret_deal(),
            moves: record.moves,
            record: Some(record),
            seat: None,
        }
    }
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
    has_proofs: bool,
}

/// Each of its texts is an index into the page's texts.
#[derive(Default, Serialize)]
struct ViewerPly {
    name: Value,
    /// The text of what the move does.
    #[serde(skip_serializing_if = "Option::is_none")]
    words: Option<usize>,
    /// The scene after it, and the cells there that stand for the move.
    scene: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    cells: Vec<usize>,
    /// The first seat's lead there.
    #[serde(skip_serializing_if = "Option::is_none")]
    lead: Option<i32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    decision: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    criticism: Option<usize>,
    /// The cells of a better move.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    better: Vec<usize>,
    /// The mover's seat, or 2 for chance.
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
    /// With secrets, the same game as each seat saw it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    views: Vec<Progress>,
    winner: Option<&'static str>,
    /// The text of its ending, unless it was played out.
    #[serde(skip_serializing_if = "Option::is_none")]
    ending: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    payoffs: Option<[Option<f64>; 2]>,
}

/// The positions that a game went through.
#[derive(Default, Serialize)]
struct Progress {
    /// The parts that hold the deal's row and the start, and the first seat's lead there.
    row: usize,
    start: usize,
    lead: Option<i32>,
    /// What a lead is counted in, unless it only says who wins.
    #[serde(skip_serializing_if = "Option::is_none")]
    unit: Option<&'static str>,
    /// The seat whose view this is, if it is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    seen_by: Option<usize>,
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
            has_proofs: game.has_proofs(),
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

    pub(super) fn bytes(&self) -> usize {
        self.bytes + self.scenes.bytes
    }

    /// Returns its index among the games.
    pub fn add(&mut self, shown: Shown) -> usize {
        let Shown { label, round, bots, record, seat, .. } = shown;
        let drawn = self.undrawn.get(&label).cloned().map_or_else(|| self.drawn_plies(shown), Err);
        let mut views = drawn.unwrap_or_else(|error| {
            self.undrawn.insert(label, error);
            // The names of the moves may be secrets.
            let may_list = seat.is_none() || !self.setups[label].game.has_secrets();
            vec![self.undrawn_plies(record.filter(|_| may_list).map_or("", |record| record.names))]
        });
        let ending = record.filter(|record| record.ending != Ending::Played).map(|record| {
            // What an opponent did wrong may name its cards, or quote its code.
            let is_others = seat.is_some_and(|seat| record.is_forfeited_by(seat.other()));
            self.text(format!(
                "({}){}",
                record.ending,
                if is_others { String::new() } else { format!(": {}", printable(record.detail)) }
            ))
        });
        self.bytes += GAME_BYTES + views.iter().map(|progress| 6 * progress.plies.len()).sum::<usize>();
        self.games.push(ViewerGame {
            label,
            round,
            bots,
            progress: views.remove(0),
            views,
            winner: record.map(|record| winner_name(record.outcome)),
            ending,
            payoffs: record.map(|record| record.payoffs()).filter(|payoffs| *payoffs != [None; 2]),
        });
        self.games.len() - 1
    }

    /// Why the drawings of some label are left out, if they are.
    pub fn failure(&self) -> Option<&Error> {
        self.undrawn.values().next()
    }

    /// The ply of the last of a seat's moves that is marked as a mistake.
    pub fn last_mistake(&self, game: usize, seat: Seat) -> Option<usize> {
        let mut plies = self.games[game].progress.plies.iter().map(|&ply| &self.plies[ply]);
        plies.rposition(|ply| ply.criticism.is_some() && ply.seat == Some(seat.index()))
    }

    /// The game as the page shows it first, and then any other views of it.
    fn drawn_plies(&mut self, shown: Shown) -> Result<Vec<Progress>> {
        let setup = &self.setups[shown.label];
        let round = setup.rules.game(shown.round, shown.deal)?;
        let seats = match (setup.game.has_secrets(), shown.seat) {
            (false, _) => vec![None],
            (true, None) => vec![None, Some(Seat::First), Some(Seat::Second)],
            (true, seat) => vec![seat],
        };
        let deal = round.deal.number.filter(|_| setup.game.is_dealt());
        let is_marked = shown.record.is_some();
        let plies = round.review(shown.moves, if is_marked { self.effort } else { 0 })?;
        let slowness = if round.start.names().is_some() { SLOW_PLY_BYTES } else { round.deal.row.len() / 64 };
        self.toil += seats.len() * plies.len() * slowness;
        let row = self.scenes.part(&json!(round.deal.row));
        let progress = |seat| {
            self.progress(GameStart { label: shown.label, row, deal, seat }, &round, &plies, is_marked)
        };
        seats.into_iter().map(progress).collect()
    }

    fn progress(
        &mut self,
        origin: GameStart,
        round: &Round,
        plies: &[Ply],
        is_marked: bool,
    ) -> Result<Progress> {
        let solution = round.start.solution().filter(|_| is_marked);
        Ok(Progress {
            row: origin.row,
            start: self.scenes.position(&*seen_by(&round.start, origin.seat)?),
            lead: solution.as_ref().map(|solution| solution.lead),
            unit: solution.and_then(|solution| match solution.forecast {
                Forecast::Outcome(_) => solution.counts_points.then_some("points"),
                Forecast::Chances(_) => Some("chance"),
                Forecast::Payoffs(_) => Some("payoff"),
            }),
            seen_by: origin.seat.map(Seat::index),
            plies: plies.iter().map(|ply| self.ply(origin, ply, is_marked)).collect::<Result<_>>()?,
        })
    }

    fn undrawn_plies(&mut self, names: &str) -> Progress {
        let (nothing, first) = (self.scenes.part(&json!({})), self.plies.len());
        for name in names.split_whitespace() {
            self.plies.push(ViewerPly {
                name: json!(printable(name)),
                scene: nothing,
                ..ViewerPly::default()
            });
            self.bytes += PLY_BYTES;
        }
        Progress {
            row: nothing,
            start: nothing,
            plies: (first..self.plies.len()).collect(),
            ..Progress::default()
        }
    }

    fn ply(&mut self, origin: GameStart, ply: &Ply, is_marked: bool) -> Result<usize> {
        let key = (origin, ply.before.hash(), ply.choice);
        if let Some(&index) = self.ply_indices.get(&key) {
            return Ok(index);
        }
        let ply = &ply.seen_by(origin.seat)?;
        let Ply { choice, name, words, before, after, proof, .. } = ply;
        let mut shown = ViewerPly {
            name: before.names().map_or(json!(choice), |_| json!(name)),
            words: (!words.is_empty()).then(|| self.text(words.clone())),
            scene: self.scenes.position(&**after),
            cells: ply.cells(),
            seat: Some(ply.mover().map_or(2, Seat::index)),
            ..ViewerPly::default()
        };
        if is_marked {
            let drawings = [before.drawing(), after.drawing()];
            let better =
                || Some(drawings[1].board()?.cells_of(&before.name(ply.better()?), drawings[0].board()?));
            shown.lead = lead(&**after).or(proof.forecast.map(|outcome| worth_for(Seat::First, outcome)));
            shown.decision =
                before.solution().map_or(proof.is_best, |solution| solution.mark(*choice).decision);
            shown.criticism = criticism(ply).map(|why| self.text(why));
            shown.better = better().unwrap_or_default();
            self.bytes += 10 * usize::from(shown.lead.is_some()) + 16 * usize::from(shown.decision);
        }
        self.ply_indices.insert(key, self.plies.len());
        self.plies.push(shown);
        self.bytes += PLY_BYTES;
        Ok(self.plies.len() - 1)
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
