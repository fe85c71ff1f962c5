//! What a results folder's journal comes to.

use umatobi_system::names::OVERALL;
use umatobi_system::text::{counted, grouped};
use umatobi_system::{Result, parallel};

use crate::Manifest;
use crate::analysis::count::Counts;
use crate::analysis::standings::{Merit, Standing, standings};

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
        // With one label, the overall standings are that label's.
        if let [only] = &blocks[..counts.len()] {
            blocks.push(Block { label: OVERALL.into(), standings: only.standings.clone(), ..*only });
        }
        Ok(Summary {
            blocks,
            played: counts.iter().flat_map(|counts| &counts.pairs).map(|pair| pair.score().played()).sum(),
            scheduled: manifest
                .schedules()
                .map(|schedule| schedule.pair_count() * schedule.games().len() as u64)
                .sum(),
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
