//! What a results folder's journal comes to.

use crate::analysis::count::Counts;
use crate::analysis::standings::{Standing, standings};
use crate::error::Result;
use crate::parallel;
use crate::results::Manifest;
use crate::text::{counted, grouped};
use crate::tournament::names::OVERALL;

/// The standings under one label, or overall.
pub struct Block {
    pub label: String,
    pub standings: Vec<Standing>,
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
        let mut groups: Vec<Vec<&Counts>> = counts.iter().map(|counts| vec![counts]).collect();
        groups.extend((counts.len() != 1).then(|| counts.iter().collect()));
        let mut ranked = parallel::map(groups, jobs, |group| Ok(standings(&group)))?;
        // With one label, the overall standings are that label's.
        ranked.resize(counts.len() + 1, ranked[0].clone());
        let labels = manifest.labels().into_iter().chain([OVERALL]);
        Ok(Summary {
            blocks: labels
                .zip(ranked)
                .map(|(label, standings)| Block { label: label.into(), standings })
                .collect(),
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
