//! Chooses the games that the results page holds. The choice depends on the games alone.

use std::collections::HashMap;
use std::ops::Range;

use super::{Camera, Footage};
use crate::analysis::tally::Duel;
use crate::arena::GameSetup;
use crate::error::Result;
use crate::report::Summary;
use crate::report::privacy::published_record;
use crate::results::Results;
use crate::tournament::{GameId, GameNumber};

/// The room for games grows with the number of pairs, so that a small run gets its page at once.
const LEAST_BYTES: usize = 400_000;
const BYTES_PER_PAIR: usize = 20_000;
const MOST_BYTES: usize = 5_500_000;
const MOST_PER_PAIR: u32 = 256;
const UPSETS_PER_LABEL: usize = 10;

/// A label's place, a pair with the lower number first, and one of its games.
type Wish = (usize, [usize; 2], GameNumber);

/// The chosen games. Those of note are named by their place in the footage.
#[derive(serde::Serialize)]
pub(super) struct Sample {
    #[serde(flatten)]
    pub footage: Footage,
    /// By bot: the game, and the place of the mistake among its moves.
    lessons: Vec<Vec<(usize, usize)>>,
    upsets: Vec<usize>,
}

struct Picker<'a> {
    results: &'a Results,
    summary: &'a Summary,
    footage: Footage,
    cameras: Vec<Box<dyn Camera + 'a>>,
    places: HashMap<Wish, usize>,
    room: usize,
}

/// `duels` are those on the page with their labels' places, the most interesting first.
pub(super) fn choose(results: &Results, summary: &Summary, duels: &[(usize, &Duel)]) -> Result<Sample> {
    let manifest = &results.manifest;
    let names: Vec<&str> = manifest.bots.keys().map(String::as_str).collect();
    let events: Vec<GameSetup> = manifest.games.keys().map(|label| manifest.event(label)).collect();
    let mut footage = Footage::new(names.iter().copied());
    let cameras = events.iter().map(|event| footage.camera(event)).collect();
    let room = (LEAST_BYTES + BYTES_PER_PAIR * duels.len()).min(MOST_BYTES);
    let mut picker = Picker { results, summary, footage, cameras, places: HashMap::new(), room };

    // Each kind has a share of the room, so that none crowds out the others.
    let ranked = &summary.overall().standings;
    let forfeits = ranked.iter().flat_map(|row| &row.totals.forfeits);
    for wish in forfeits.filter_map(|forfeits| locate(&forfeits.example.0, &events, &names)) {
        picker.take(wish, 25)?;
    }
    let mut upsets = Vec::new();
    for wish in find_upsets(summary) {
        upsets.extend(picker.take(wish, 35)?);
    }
    for wish in one_of_every_bot(summary, names.len()) {
        picker.take(wish, 60)?;
    }
    let mut lessons = vec![Vec::new(); names.len()];
    for (bot, place, wish) in find_lessons(summary) {
        lessons[bot].extend(picker.take(wish, 90)?.map(|game| (game, place)));
    }
    let mut games = 0..1;
    while games.start < MOST_PER_PAIR.min(2 * manifest.rounds) {
        duels.iter().try_for_each(|&(label, duel)| picker.film(label, duel, games.clone(), 100))?;
        games = games.end..(2 * games.end).min(2 * manifest.rounds);
    }
    Ok(Sample { footage: picker.footage, lessons, upsets })
}

impl Picker<'_> {
    fn take(&mut self, wish: Wish, percent: usize) -> Result<Option<usize>> {
        let (label, bots, GameNumber(number)) = wish;
        if let Some(duel) = self.summary.tallies[label].duel(bots) {
            self.film(label, duel, number..number + 1, percent)?;
        }
        Ok(self.places.get(&wish).copied())
    }

    /// Films these games for as long as less than `percent` of the room is used.
    fn film(&mut self, label: usize, duel: &Duel, games: Range<u32>, percent: usize) -> Result<()> {
        let room = self.room * percent / 100;
        if self.footage.bytes() >= room {
            return Ok(());
        }
        self.results.journal.visit(duel.key, games, |number, record| {
            if self.footage.bytes() < room {
                let record = published_record(record, self.results.manifest.anonymous);
                self.places.entry((label, duel.bots, number)).or_insert_with(|| {
                    self.cameras[label].film(
                        &mut self.footage,
                        number.round(),
                        number.seated(duel.bots),
                        record,
                    )
                });
            }
            Ok(())
        })
    }
}

fn locate(id: &GameId, events: &[GameSetup], names: &[&str]) -> Option<Wish> {
    let label = events.iter().position(|event| event.label == id.label)?;
    let [first, second] = id.names.each_ref().map(|name| names.binary_search(&name.as_str()).ok());
    let (first, second) = (first?, second?);
    Some((label, [first.min(second), first.max(second)], GameNumber::new(id.round, first > second)))
}

/// Wins against the longest odds by the ratings, taking the labels in turn.
fn find_upsets(summary: &Summary) -> Vec<Wish> {
    let mut all = Vec::new();
    for (label, (tally, block)) in summary.tallies.iter().zip(&summary.blocks).enumerate() {
        let mut elos = vec![f64::NAN; tally.totals.len()];
        block
            .standings
            .iter()
            .for_each(|row| elos[row.bot] = row.rating.map_or(f64::NAN, |rating| rating.elo));
        let mut upsets: Vec<(f64, Wish)> = Vec::new();
        for duel in &tally.duels {
            let lead = elos[duel.bots[0]] - elos[duel.bots[1]];
            if let Some(number) = duel.first_wins[usize::from(lead > 0.0)].filter(|_| lead.abs() > 0.0) {
                let place = upsets.partition_point(|&(gap, _)| gap >= lead.abs());
                upsets.insert(place, (lead.abs(), (label, duel.bots, number)));
                upsets.truncate(UPSETS_PER_LABEL);
            }
        }
        all.extend(upsets.into_iter().map(|(_, wish)| wish).enumerate());
    }
    all.sort_by_key(|&(turn, _)| turn);
    all.into_iter().map(|(_, wish)| wish).collect()
}

fn one_of_every_bot(summary: &Summary, bots: usize) -> Vec<Wish> {
    let (mut shown, mut wishes) = (vec![false; bots], Vec::new());
    // A game between two bots that both lack one serves both.
    for lacking in [2, 1] {
        for (label, tally) in summary.tallies.iter().enumerate() {
            for duel in &tally.duels {
                if duel.bots.iter().filter(|&&bot| !shown[bot]).count() == lacking {
                    duel.bots.iter().for_each(|&bot| shown[bot] = true);
                    wishes.push((
                        label,
                        duel.bots,
                        duel.first_wins.into_iter().flatten().min().unwrap_or(GameNumber(0)),
                    ));
                }
            }
        }
    }
    wishes
}

/// The bot, the mistake's place and its game: everyone's worst before anyone's second worst.
fn find_lessons(summary: &Summary) -> Vec<(usize, usize, Wish)> {
    let mut all = Vec::new();
    for (label, tally) in summary.tallies.iter().enumerate() {
        for row in &summary.overall().standings {
            for (turn, &(lesson, (bots, number))) in tally.lessons[row.bot].iter().enumerate() {
                all.push((turn, (row.bot, lesson.place, (label, bots, number))));
            }
        }
    }
    all.sort_by_key(|&(turn, _)| turn);
    all.into_iter().map(|(_, lesson)| lesson).collect()
}
