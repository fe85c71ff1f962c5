//! Games as the viewer plays them: every position, word and mark is worked out here, so that the
//! page needs no rules. Texts and plies that recur are stored once, and named by their place.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use umatobi_sdk::{Move, Outcome, Seat};
use umatobi_solver::Solver;

use super::positions::Positions;
use crate::analysis::marks::Examiner;
use crate::arena::GameSetup;
use crate::for_game;
use crate::games::{Hosted, Record, winner_name};
use crate::report::game::criticism;
use crate::text::{printable, shell_word};

#[derive(Default, Serialize)]
pub struct Footage {
    bots: Vec<Name>,
    labels: Vec<Label>,
    texts: Vec<String>,
    plies: Vec<Ply>,
    games: Vec<Film>,
    #[serde(skip)]
    text_places: HashMap<String, usize>,
    #[serde(skip)]
    bytes: usize,
}

#[derive(Serialize)]
struct Name {
    name: String,
    /// The same as part of a shell command.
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
    game: &'static str,
    rules: BTreeMap<&'static str, u32>,
    opening: u32,
    help: &'static str,
}

/// The move; the texts of what it does and of the position after it; the [`lead`] there; whether it
/// was a decision; and the text of its criticism, if it was a mistake.
type Ply = (Move, usize, usize, i32, u8, Option<usize>);

/// The label; the round; the bots by seat; the text of the start, and the [`lead`] there; the plies;
/// the winner; and the text of a forfeit.
type Film = (usize, u32, [usize; 2], usize, i32, Vec<usize>, &'static str, Option<usize>);

/// Adds the games of one event to the footage that it came from.
pub trait Camera {
    /// `bots` are by seat. Returns the game's place in the footage.
    fn film(&mut self, footage: &mut Footage, round: u32, bots: [usize; 2], record: Record) -> usize;
}

impl Footage {
    pub fn new<'a>(bots: impl IntoIterator<Item = &'a str>) -> Footage {
        Footage { bots: bots.into_iter().map(Name::new).collect(), ..Footage::default() }
    }

    pub fn camera<'a>(&mut self, event: &'a GameSetup) -> Box<dyn Camera + 'a> {
        let (spec, label) = (&event.spec, self.labels.len());
        self.labels.push(Label {
            name: Name::new(&event.label),
            game: spec.game(),
            rules: spec.named_rules().iter().copied().collect(),
            opening: spec.opening(),
            help: for_game!(spec, G => G::HOW_TO_PLAY),
        });
        for_game!(spec, G => {
            Box::new(Lens::<G> { label, examiner: Examiner::new(event), plies: HashMap::new() }) as Box<dyn Camera>
        })
    }

    pub(super) fn game_count(&self) -> usize {
        self.games.len()
    }

    /// Roughly what the games add to a page. Positions that are slow to work out count for more.
    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    fn text(&mut self, text: String) -> usize {
        *self.text_places.entry(text).or_insert_with_key(|text| {
            self.bytes += text.len() + 8;
            self.texts.push(text.clone());
            self.texts.len() - 1
        })
    }
}

struct Lens<'a, G: Hosted> {
    label: usize,
    examiner: Examiner<'a, G>,
    plies: HashMap<(G, Move), usize>,
}

impl<G: Hosted> Camera for Lens<'_, G> {
    fn film(&mut self, footage: &mut Footage, round: u32, bots: [usize; 2], record: Record) -> usize {
        let solved = self.examiner.round(round);
        let (deal, solver) = (&solved.deal, &*solved.solver);
        let (mut position, positions) = (deal.start.clone(), Positions::new(&deal.start));
        let mut plies = Vec::new();
        for choice in deal.opening.iter().chain(record.moves).map(|&choice| Move::from(choice)) {
            if !position.is_legal(choice) {
                break;
            }
            let next = position.after(choice);
            let ply = self.plies.entry((position, choice)).or_insert_with_key(|(position, _)| {
                let ply = (
                    choice,
                    footage.text(position.describe(choice)),
                    footage.text(positions.text(&next)),
                    lead(solver, &next),
                    solver.mark(position, choice).decision.into(),
                    criticism(solver, position, choice).map(|why| footage.text(why)),
                );
                footage.bytes += 26;
                footage.plies.push(ply);
                footage.plies.len() - 1
            });
            plies.push(*ply);
            position = next;
        }
        footage.bytes += 42 + plies.len() * (6 + deal.row.len() / 64);
        let forfeit =
            record.ending.is_forfeit().then(|| format!("({}): {}", record.ending, printable(record.detail)));
        let (start, forfeit) = (footage.text(positions.start()), forfeit.map(|text| footage.text(text)));
        let winner = winner_name(record.outcome);
        footage.games.push((
            self.label,
            round,
            bots,
            start,
            lead(solver, &deal.start),
            plies,
            winner,
            forfeit,
        ));
        footage.games.len() - 1
    }
}

/// How far ahead the first seat ends with perfect play from here: in points, or else 1, 0 or -1.
fn lead<G: Hosted>(solver: &Solver<G>, position: &G) -> i32 {
    let Some(mut scores) = position.scores() else {
        let wins = |seat| i32::from(solver.forecast(position) == Outcome::Win(seat));
        return wins(Seat::First) - wins(Seat::Second);
    };
    // The worth of each player's next move is all that they still collect.
    let mut position = position.clone();
    for _ in Seat::BOTH {
        if !position.is_over() {
            let best = solver.best(&position);
            scores[position.to_move().index()] += solver.worth(&position, best);
            position.play(best);
        }
    }
    scores[0] - scores[1]
}
