//! The games that a page's viewer steps through. Every position, word and mark is worked out here,
//! so that the page needs no rules. Texts and plies that recur are stored once, and named by their
//! place in a list.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use serde_json::{Value, json};
use umatobi_sdk::{Move, Seat};
use umatobi_solver::worth_for;

use crate::error::{Error, Result};
use crate::games::{Ending, Ply, Position, Record, winner_name};
use crate::report::game::criticism;
use crate::text::{printable, shell_word};
use crate::tournament::GameSetup;

/// Shorter lists are not worth abbreviating.
const LONG_LIST: usize = 12;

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
    text_places: HashMap<String, usize>,
    /// The place of each ply, by its label, the start of its deal, the hash of its position, and its move.
    #[serde(skip)]
    ply_places: HashMap<(usize, u64, u64, Move), usize>,
    /// Roughly what the games add to a page. Positions that are slow to work out count for more.
    #[serde(skip)]
    pub(super) bytes: usize,
    /// For each label whose game cannot run, why not. Its games are shown without drawings.
    #[serde(skip)]
    pub(super) undrawn: BTreeMap<usize, Error>,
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
    rules: Value,
    opening: u32,
    help: String,
    /// Whether it is a course's game, whose positions are a grid or a text, and perhaps scores.
    own: bool,
}

/// The move's name; the texts of what it does and of the position after it; the first seat's
/// lead there; whether it was a decision; the text of its criticism, if it was a mistake; and its seat,
/// if that is known.
type ViewerPly = (Value, usize, usize, Option<i32>, u8, Option<usize>, Option<usize>);

/// The label; the round; the bots by seat; the text of the start, and the first seat's lead there;
/// the plies; the winner; and the text of its ending, unless it was played out.
type ViewerGame = (usize, u32, [usize; 2], usize, Option<i32>, Vec<usize>, &'static str, Option<usize>);

impl ViewerData {
    pub fn new<'a>(
        bots: impl IntoIterator<Item = &'a str>,
        setups: &[GameSetup],
        effort: usize,
    ) -> ViewerData {
        let label = |GameSetup { label, spec, .. }: &GameSetup| Label {
            name: Name::new(label),
            game: spec.game().to_owned(),
            rules: spec.rules_json().parse().unwrap_or_default(),
            opening: spec.opening,
            help: spec.how_to_play().to_owned(),
            own: spec.course_game().is_some(),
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

    /// Adds a game between these bots, given by seat. Returns its place among the games.
    pub fn add(&mut self, label: usize, round: u32, bots: [usize; 2], record: Record) -> usize {
        let drawn =
            self.undrawn.get(&label).cloned().map_or_else(|| self.drawn_plies(label, round, record), Err);
        let (start, lead, plies) = drawn.unwrap_or_else(|error| {
            self.undrawn.insert(label, error);
            let nothing = self.text("{}".into());
            let first = self.plies.len();
            let named = |name| (json!(printable(name)), nothing, nothing, None, 0, None, None);
            self.plies.extend(record.names.split_whitespace().map(named));
            self.bytes += 42 + 36 * (self.plies.len() - first);
            (nothing, None, (first..self.plies.len()).collect())
        });
        let ending = (record.ending != Ending::Played)
            .then(|| self.text(format!("({}): {}", record.ending, printable(record.detail))));
        self.games.push((label, round, bots, start, lead, plies, winner_name(record.outcome), ending));
        self.games.len() - 1
    }

    /// The place in a game of the last of a seat's moves that is marked as a mistake.
    pub fn last_mistake(&self, game: usize, seat: Seat) -> Option<usize> {
        let (.., plies, _, _) = &self.games[game];
        plies
            .iter()
            .rposition(|&ply| matches!(self.plies[ply], (.., Some(_), Some(mover)) if mover == seat.index()))
    }

    /// Returns the text of the start, the lead there, and the game's plies.
    fn drawn_plies(
        &mut self,
        label: usize,
        round: u32,
        record: Record,
    ) -> Result<(usize, Option<i32>, Vec<usize>)> {
        let round = self.setups[label].rules.round(round)?;
        let start = picture(&*round.start, "");
        let start_place = self.text(start.clone());
        // Two deals of a course's game may look alike at the start, and still differ.
        let is_dealt = self.setups[label].spec.course_game().is_some_and(|game| game.dealt);
        let deal = if is_dealt { round.deal.number() } else { start_place as u64 };
        let plies = round.review(record.moves, self.effort)?;
        let plies: Vec<usize> = plies.iter().map(|ply| self.ply((label, deal), ply, &start)).collect();
        // Every ply of a course's game is asked of its process, which takes far longer than it takes room.
        let work = if round.start.names().is_some() { 200 } else { round.deal.numbers.len() / 64 };
        self.bytes += 42 + plies.len() * (6 + work);
        Ok((start_place, lead(&*round.start), plies))
    }

    fn ply(&mut self, (label, deal): (usize, u64), ply: &Ply, start: &str) -> usize {
        let Ply { choice, before, after, proof, .. } = ply;
        let place = *self.ply_places.entry((label, deal, before.hash(), *choice)).or_insert(self.plies.len());
        if place == self.plies.len() {
            let ply = (
                before.names().map_or(json!(choice), |_| json!(before.name(*choice))),
                self.text(before.describe(*choice)),
                self.text(picture(&**after, start)),
                lead(&**after).or(proof.forecast.map(|outcome| worth_for(Seat::First, outcome))),
                before.solution().map_or(proof.is_best, |solution| solution.mark(*choice).decision).into(),
                criticism(ply).map(|why| self.text(why)),
                Some(before.status().to_move.index()),
            );
            self.plies.push(ply);
            self.bytes += 28;
        }
        place
    }

    fn text(&mut self, text: String) -> usize {
        *self.text_places.entry(text).or_insert_with_key(|text| {
            self.bytes += text.len() + 8;
            self.texts.push(text.clone());
            self.texts.len() - 1
        })
    }
}

fn lead(position: &dyn Position) -> Option<i32> {
    position.solution().map(|solution| solution.lead())
}

/// What the page draws a position from, as JSON. `start` is the same for the game's start.
fn picture(position: &dyn Position, start: &str) -> String {
    if position.names().is_none() {
        let mut json = Vec::new();
        position.write_json(&mut json);
        return abbreviated(&String::from_utf8_lossy(&json), start);
    }
    // A row of single characters is one string, which takes a quarter of the room.
    let row = |cells: &Vec<String>| {
        let cells: Vec<String> = cells.iter().map(|cell| printable(cell)).collect();
        if cells.iter().all(|cell| cell.chars().count() == 1) { json!(cells.concat()) } else { json!(cells) }
    };
    let mut picture = match position.grid() {
        Some(grid) => json!({ "grid": grid.iter().map(row).collect::<Vec<_>>() }),
        None => json!({ "text": position.draw() }),
    };
    if let Some(scores) = position.scores() {
        picture["scores"] = json!(scores);
    }
    picture.to_string()
}

/// If a position's first list is the end of the start's, this writes it as `{"last":LENGTH}`.
/// Without that, a game with a long row would grow with the square of its length.
fn abbreviated(position: &str, start: &str) -> String {
    fn first_list(json: &str) -> Option<[&str; 3]> {
        let (before, rest) = json.split_once('[')?;
        let (list, after) = rest.split_once(']')?;
        (!list.starts_with('[')).then_some([before, list, after])
    }
    match (first_list(position), first_list(start)) {
        (Some([before, list, after]), Some([_, whole, _]))
            if list.len() > LONG_LIST && whole.strip_suffix(list).is_some_and(|gone| gone.ends_with(',')) =>
        {
            format!("{before}{{\"last\":{}}}{after}", 1 + list.bytes().filter(|&byte| byte == b',').count())
        }
        _ => position.to_owned(),
    }
}

#[test]
fn only_a_true_end_of_the_list_is_abbreviated() {
    let start = r#"{"a":[5,-10,10,10,10,10],"b":[0]}"#;
    assert_eq!(abbreviated(r#"{"a":[-10,10,10,10,10],"b":[5]}"#, start), r#"{"a":{"last":5},"b":[5]}"#);
    let unsigned = r#"{"a":[10,10,10,10,10],"b":[5]}"#;
    assert_eq!(abbreviated(unsigned, start), unsigned);
}
