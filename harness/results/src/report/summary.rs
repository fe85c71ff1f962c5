//! What a results folder's journal comes to.

use std::collections::HashMap;

use umatobi_game::GameSetup;
use umatobi_system::names::OVERALL;
use umatobi_system::text::{counted, grouped};
use umatobi_system::{Result, parallel};

use crate::analysis::count::{Counts, count, slices};
use crate::analysis::standings::{Merit, Standing, standings};
use crate::{Bracket, Contest, Manifest, Results};

/// The standings under one label, or overall.
pub struct Block {
    pub label: String,
    pub standings: Vec<Standing>,
    pub merit: Merit,
}

impl Block {
    /// Whether any move was marked. In a game that is not solved, none is.
    pub fn has_accuracy(&self) -> bool {
        self.standings.iter().any(|row| row.tally.accuracy.decisions > 0)
    }

    pub fn has_payoffs(&self) -> bool {
        self.standings.iter().any(|row| row.payoff.is_some())
    }

    fn rank_by(&mut self, bracket: &Bracket, names: &[&str]) {
        let ranks: HashMap<&str, usize> =
            bracket.seeding.iter().map(String::as_str).zip(bracket.ranks()).collect();
        for row in &mut self.standings {
            (row.rank, row.close_to_next) = (ranks[names[row.bot]], false);
        }
        self.standings.sort_by_key(|row| row.rank);
        self.merit = Merit::Stage;
    }
}

/// The counts and standings of a whole tournament, from which every table and page is written.
pub struct Summary {
    /// The counts of each label.
    pub counts: Vec<Counts>,
    /// The standings of each label, and then the overall ones.
    pub blocks: Vec<Block>,
    pub played: u64,
    scheduled: u64,
}

impl Summary {
    /// Counts a folder's games, and writes nothing.
    pub fn of(results: &Results, setups: &[GameSetup]) -> Result<Summary> {
        let mut all_counts = Vec::new();
        for (schedule, setup) in results.manifest.schedules().zip(setups) {
            let (mut counts, mut marker) = (Counts::new(&schedule), setup.rules.marker());
            for slice in slices(&schedule, results).flatten() {
                let (score, tallies) = count(slice, &schedule, results, &mut marker, |_, _, _| {})?;
                counts.add(score, &tallies);
            }
            all_counts.push(counts);
        }
        Summary::new(&results.manifest, all_counts, 1)
    }

    pub(super) fn new(manifest: &Manifest, counts: Vec<Counts>, jobs: usize) -> Result<Summary> {
        let are_whole: Vec<bool> = manifest.schedules().map(|schedule| schedule.is_round_robin()).collect();
        let labels = manifest.labels().into_iter().zip(&counts).zip(&are_whole);
        let mut groups: Vec<_> =
            labels.map(|((label, counts), &is_whole)| (label, vec![counts], is_whole)).collect();
        if counts.len() != 1 {
            groups.push((OVERALL, counts.iter().collect(), !are_whole.contains(&false)));
        }
        let mut blocks = parallel::map(groups, jobs, |(label, counts, is_round_robin)| {
            let merit = Merit::of(&counts, is_round_robin);
            Ok(Block { label: label.into(), standings: standings(&counts, merit), merit })
        })?;
        if let (Some(bracket), Some(overall)) = (manifest.contest.bracket(), blocks.last_mut()) {
            overall.rank_by(bracket, &manifest.names());
        }
        // With one label, the overall standings are that label's.
        if let [only] = &blocks[..counts.len()] {
            blocks.push(Block { label: OVERALL.into(), standings: only.standings.clone(), ..*only });
        }
        let played = counts.iter().flat_map(|counts| &counts.pairs).map(|pair| pair.score().played()).sum();
        let scheduled =
            manifest.schedules().map(|schedule| schedule.pair_count() * schedule.games().len() as u64);
        Ok(Summary {
            blocks,
            played,
            scheduled: if manifest.contest == Contest::Ladder { played } else { scheduled.sum() },
            counts,
        })
    }

    pub fn overall(&self) -> &Block {
        self.blocks.last().expect("the overall block is always there")
    }

    /// A sentence that says how many games are in, unless all are.
    pub fn partial(&self) -> Option<String> {
        let sentence = format!(
            "These results are partial: {} of {}.",
            grouped(self.played),
            counted(self.scheduled, "game")
        );
        (self.played < self.scheduled).then_some(sentence)
    }
}
