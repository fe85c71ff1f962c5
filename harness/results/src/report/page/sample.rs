//! Chooses the games that the results page holds. The choice depends on the games alone.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use umatobi_game::{GameNumber, GameRef, GameSetup, Proof};
use umatobi_system::Result;

use super::viewer::{Shown, ViewerData};
use crate::analysis::mistakes::Mistake;
use crate::analysis::score::PairScore;
use crate::report::privacy::published_record;
use crate::report::summary::Summary;
use crate::{Contest, Pair, Results, Schedule};

/// The room for games grows with the number of pairs, so that a small run gets its page at once.
const LEAST_BYTES: usize = 400_000;
const BYTES_PER_PAIR: usize = 20_000;
const MOST_BYTES: usize = 5_500_000;
const MOST_PER_PAIR: u32 = 256;
/// So many pairs cannot all have a game on the page, however short.
const MANY_PAIRS: usize = 10_000;
const UPSETS_PER_LABEL: usize = 10;

/// The chosen games. Those of note are named by their index among them.
#[derive(serde::Serialize)]
pub(super) struct Sample {
    #[serde(flatten)]
    pub games: ViewerData,
    /// Each bot's worst mistakes, as a game and a place among its moves.
    mistakes: Vec<Vec<(usize, usize)>>,
    upsets: Vec<usize>,
}

/// Adds games from the journal to the viewer's data, for as long as there is room.
struct Picker<'a> {
    results: &'a Results,
    schedules: Vec<Schedule<'a>>,
    games: ViewerData,
    indices: HashMap<GameRef, usize>,
    room: usize,
}

/// `pairs` are those on the page, each with its label's index, and the most interesting first.
pub(super) fn choose(
    results: &Results,
    setups: &[GameSetup],
    summary: &Summary,
    pairs: &[(usize, &PairScore)],
) -> Result<Sample> {
    let manifest = &results.manifest;
    let schedules: Vec<_> = manifest.schedules().collect();
    let games = ViewerData::new(manifest.names(), setups, Proof::QUICK);
    let room = (LEAST_BYTES + BYTES_PER_PAIR * pairs.len()).min(MOST_BYTES);
    let mut picker = Picker { results, schedules, games, indices: HashMap::new(), room };

    // Each kind of game may fill the room up to its own percentage, so that none crowds out the others.
    for forfeits in summary.overall().standings.iter().flat_map(|row| &row.tally.forfeits) {
        picker.add(forfeits.first, 25)?;
    }
    let mut upsets = Vec::new();
    for game in find_upsets(summary) {
        upsets.extend(picker.add(game, 35)?);
    }
    for game in one_of_every_bot(summary, manifest.bots.len()) {
        picker.add(game, 60)?;
    }
    let mut mistakes = vec![Vec::new(); manifest.bots.len()];
    for (bot, mistake) in find_mistakes(summary) {
        mistakes[bot].extend(
            picker
                .add(mistake.game, if pairs.len() < MANY_PAIRS { 70 } else { 90 })?
                .map(|game| (game, mistake.ply)),
        );
    }
    picker.add_one_of_every_pair(pairs)?;
    let mut numbers = 0..1;
    while numbers.start < MOST_PER_PAIR.min(2 * manifest.rounds) {
        for &(label, pair) in pairs {
            let start = picker.first_game(label, pair.bots);
            picker.add_run(label, pair.bots, start + numbers.start..start + numbers.end, 100)?;
        }
        numbers = numbers.end..(2 * numbers.end).min(2 * manifest.rounds);
    }
    Ok(Sample { games: picker.games, mistakes, upsets })
}

impl Picker<'_> {
    /// On a ladder, each pair starts at a round of its own.
    fn first_game(&self, label: usize, pair: Pair) -> u32 {
        if self.results.manifest.contest != Contest::Ladder {
            return 0;
        }
        self.schedules[label].played(&self.results.journal, pair).first().map_or(0, |run| run.start)
    }

    /// Returns the game's index, if it is on the page.
    fn add(&mut self, game: GameRef, percent: usize) -> Result<Option<usize>> {
        self.add_run(game.label, game.pair, game.number.0..game.number.0 + 1, percent)?;
        Ok(self.indices.get(&game).copied())
    }

    /// Only the size of the page limits these, so they are not searched for proofs once that takes too long.
    fn add_one_of_every_pair(&mut self, pairs: &[(usize, &PairScore)]) -> Result<()> {
        let shown: HashSet<_> = self.indices.keys().map(|game| (game.label, game.pair)).collect();
        for &(label, pair) in pairs.iter().filter(|(label, pair)| !shown.contains(&(*label, pair.bots))) {
            if self.games.bytes() + self.games.toil >= self.room / 2 {
                self.games.effort = 0;
            }
            let start = self.first_game(label, pair.bots);
            self.add_while(label, pair.bots, start..start + 1, &|games| games.bytes() < MOST_BYTES)?;
        }
        Ok(())
    }

    /// Adds these games for as long as less than `percent` of the room is used.
    fn add_run(&mut self, label: usize, pair: Pair, numbers: Range<u32>, percent: usize) -> Result<()> {
        let room = self.room * percent / 100;
        self.add_while(label, pair, numbers, &|games| games.bytes() + games.toil < room)
    }

    fn add_while(
        &mut self,
        label: usize,
        pair: Pair,
        numbers: Range<u32>,
        has_room: &dyn Fn(&ViewerData) -> bool,
    ) -> Result<()> {
        if !has_room(&self.games) {
            return Ok(());
        }
        self.results.journal.visit(self.schedules[label].key(pair), numbers, |number, record| {
            let game = GameRef { label, pair, number };
            if has_room(&self.games) && !self.indices.contains_key(&game) {
                let record = published_record(record, self.results.manifest.anonymous);
                self.indices.insert(
                    game,
                    self.games.add(Shown::new(label, number.round(), number.seated(pair), record)),
                );
            }
            Ok(())
        })
    }
}

/// Finds the wins against the longest odds by the ratings, taking the labels in turn.
fn find_upsets(summary: &Summary) -> Vec<GameRef> {
    let mut all = Vec::new();
    for (label, (counts, block)) in summary.counts.iter().zip(&summary.blocks).enumerate() {
        let mut elos = vec![f64::NAN; counts.tallies.len()];
        for row in &block.standings {
            elos[row.bot] = row.rating.map_or(f64::NAN, |rating| rating.elo);
        }
        let mut upsets: Vec<(f64, GameRef)> = Vec::new();
        for pair in &counts.pairs {
            let lead = elos[pair.bots[0]] - elos[pair.bots[1]];
            if let Some(number) = pair.first_wins[usize::from(lead > 0.0)].filter(|_| lead.abs() > 0.0) {
                let index = upsets.partition_point(|&(gap, _)| gap >= lead.abs());
                upsets.insert(index, (lead.abs(), GameRef { label, pair: pair.bots, number }));
                upsets.truncate(UPSETS_PER_LABEL);
            }
        }
        all.extend(upsets.into_iter().map(|(_, game)| game).enumerate());
    }
    in_turns(all)
}

fn one_of_every_bot(summary: &Summary, bots: usize) -> Vec<GameRef> {
    let mut shown = vec![false; bots];
    let mut games = Vec::new();
    // A game between two bots that both lack one serves both, so those are looked for first.
    for lacking in [2, 1] {
        for (label, counts) in summary.counts.iter().enumerate() {
            for pair in &counts.pairs {
                if pair.bots.iter().filter(|&&bot| !shown[bot]).count() == lacking {
                    for &bot in &pair.bots {
                        shown[bot] = true;
                    }
                    let number = pair.first_wins.into_iter().flatten().min().unwrap_or(GameNumber(0));
                    games.push(GameRef { label, pair: pair.bots, number });
                }
            }
        }
    }
    games
}

/// Lists every bot's worst mistake before any bot's second worst.
fn find_mistakes(summary: &Summary) -> Vec<(usize, Mistake)> {
    let mut all = Vec::new();
    for counts in &summary.counts {
        for row in &summary.overall().standings {
            let mistakes = counts.tallies[row.bot].iter().flat_map(|tally| &tally.mistakes.kept);
            all.extend(mistakes.map(|&mistake| (row.bot, mistake)).enumerate());
        }
    }
    in_turns(all)
}

/// Interleaves several lists, whose items come with their indices in their own lists.
fn in_turns<T>(mut items: Vec<(usize, T)>) -> Vec<T> {
    items.sort_by_key(|&(turn, _)| turn);
    items.into_iter().map(|(_, item)| item).collect()
}
