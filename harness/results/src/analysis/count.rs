//! Counts a label's games from the journal. They are read in slices, side by side, and never held.

use std::ops::Range;

use umatobi_game::{GameMarks, GameNumber, GameRef, Marker, Record};
use umatobi_system::{Error, Result};

use super::score::PairScore;
use super::tally::Tally;
use crate::{Pair, Results, Schedule};

/// Consecutive games of one pair. No round is split between two slices.
pub type Slice = (Pair, Range<u32>);

/// What one label's games add up to.
pub struct Counts {
    /// A tally for each bot, by its number. A bot that is left out has none.
    pub tallies: Vec<Option<Tally>>,
    /// The pairs that have played, in the order of the result files.
    pub pairs: Vec<PairScore>,
    pub payoff_range: Option<[f64; 2]>,
}

impl Counts {
    pub fn new(schedule: &Schedule) -> Counts {
        let mut tallies = vec![None; schedule.bots.len()];
        for &bot in &schedule.playing {
            tallies[bot] = Some(Tally::default());
        }
        Counts { tallies, pairs: Vec::new(), payoff_range: schedule.game.payoff_range() }
    }

    /// Adds what [`count`] made of a slice. Slices must come in their order.
    pub fn add(&mut self, score: PairScore, tallies: &[Tally; 2]) {
        for (bot, tally) in score.bots.into_iter().zip(tallies) {
            self.tallies[bot].get_or_insert_default().add(tally);
        }
        match self.pairs.last_mut().filter(|last| last.bots == score.bots) {
            Some(last) => last.add(&score),
            None => self.pairs.push(score),
        }
    }
}

/// Lists all that the journal has of a label, in the order of the result files. The slices come in
/// groups that are each large enough to be worth handing to a job.
pub fn slices<'a>(
    schedule: &'a Schedule,
    results: &'a Results,
) -> impl Iterator<Item = Vec<Slice>> + Send + 'a {
    let size = ((1 << 20) / schedule.game.longest()).clamp(2, 4096) & !1;
    let runs = schedule
        .pairs()
        .flat_map(|pair| schedule.played(&results.journal, pair).into_iter().map(move |run| (pair, run)));
    let mut slices = runs.flat_map(move |(pair, run)| {
        let slice = move |part: u32| (pair, (part * size).max(run.start)..((part + 1) * size).min(run.end));
        (run.start / size..run.end.div_ceil(size)).map(slice)
    });
    std::iter::from_fn(move || {
        let mut group = Vec::new();
        let mut games = 0;
        while games < size as usize
            && let Some(slice) = slices.next()
        {
            games += slice.1.len();
            group.push(slice);
        }
        (!group.is_empty()).then_some(group)
    })
}

/// Marks and counts a slice's games, and shows each to `visit` on the way.
pub fn count(
    (pair, games): Slice,
    schedule: &Schedule,
    results: &Results,
    marker: &mut Marker,
    mut visit: impl FnMut(GameNumber, Record, &GameMarks),
) -> Result<(PairScore, [Tally; 2])> {
    let mut score = PairScore::new(pair, Default::default(), schedule.game.varies());
    let mut tallies: [Tally; 2] = Default::default();
    results.journal.visit(schedule.key(pair), games, |number, record| {
        let game = GameRef { label: schedule.label, pair, number };
        let marks = marker(number.round(), record).ok_or_else(|| {
            let id = results.manifest.id(game);
            Error::input(format!("the journal's record of {id} breaks the rules; was the folder edited?"))
        })?;
        score.add_game(number, record);
        for (side, tally) in tallies.iter_mut().enumerate() {
            tally.add_game(game, side, record, &marks);
        }
        visit(number, record, &marks);
        Ok(())
    })?;
    Ok((score, tallies))
}
