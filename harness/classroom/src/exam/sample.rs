//! The sums that a grade is worked out from. They are kept by round, so that the rounds can be resampled.

use umatobi_game::GameSetup;
use umatobi_results::analysis::tally::Tally;
use umatobi_sdk::Seat;

use super::stored::Evaluations;
use crate::rubric::{Measure, Rubric};

/// More rounds than this are put into as many blocks, which keeps resampling quick.
const MOST_BLOCKS: u32 = 50;

pub fn block_count(rubric: &Rubric) -> usize {
    rubric.rounds.min(MOST_BLOCKS) as usize
}

/// What was earned, out of what could be.
#[derive(Clone, Copy, Default)]
struct Ratio {
    earned: f64,
    possible: f64,
}

impl Ratio {
    fn share(self) -> Option<f64> {
        (self.possible > 0.0).then(|| self.earned / self.possible)
    }
}

impl std::iter::Sum for Ratio {
    fn sum<I: Iterator<Item = Ratio>>(ratios: I) -> Ratio {
        ratios.fold(Ratio::default(), |a, b| Ratio {
            earned: a.earned + b.earned,
            possible: a.possible + b.possible,
        })
    }
}

/// A bot's games in one block of rounds against one opponent.
struct Block {
    /// The score in the games that started won.
    won: Ratio,
    /// The score in the games that did not start lost. Holding a game that started drawn earns all of it.
    score: Ratio,
    accuracy: Ratio,
    without_forfeit: Ratio,
}

impl Block {
    fn of(tally: &Tally, is_solved: bool) -> Block {
        let [all, won, lost] = [tally.by_seat, tally.started_won, tally.started_lost]
            .map(|seats| seats[Seat::First.index()] + seats[Seat::Second.index()]);
        let drawn = all.played() - won.played() - lost.played();
        let held = drawn - (all.losses - won.losses - lost.losses);
        let ratio = |earned: f64, possible: u64| Ratio { earned, possible: possible as f64 };
        Block {
            won: ratio(won.points(), won.played()),
            score: if is_solved {
                ratio(won.points() + held as f64, won.played() + drawn)
            } else {
                ratio(all.points(), all.played())
            },
            accuracy: ratio(
                (tally.accuracy.decisions - tally.accuracy.mistakes) as f64,
                tally.accuracy.decisions,
            ),
            without_forfeit: ratio((all.played() - tally.forfeit_count()) as f64, all.played()),
        }
    }
}

/// One bot's games under one label. It is empty if the bot did not play there.
#[derive(Default)]
pub struct Sample {
    /// The tally against each opponent.
    pub tallies: Vec<Tally>,
    /// The blocks against each opponent.
    blocks: Vec<Vec<Block>>,
}

impl Sample {
    /// Gives a sample for each label.
    pub fn all(evaluations: &Evaluations, rubric: &Rubric, setups: &[GameSetup]) -> Vec<Sample> {
        let sample = |(label, setup): (usize, &GameSetup)| {
            let Some(Ok(evaluation)) = evaluations.labels.get(label) else { return Sample::default() };
            let tallies = evaluation.tallies_by_block(label, setup, block_count(rubric));
            let blocks = |tallies: &Vec<Tally>| {
                tallies.iter().map(|tally| Block::of(tally, setup.game.is_solved())).collect()
            };
            Sample {
                tallies: tallies.iter().map(Tally::sum).collect(),
                blocks: tallies.iter().map(blocks).collect(),
            }
        };
        setups.iter().enumerate().map(sample).collect()
    }

    /// The share of a measure that the bot reached in these blocks, if there is anything to go by.
    pub fn share(&self, measure: Measure, rubric: &Rubric, chosen: &[usize]) -> Option<f64> {
        let against = |opponent: usize, pick: fn(&Block) -> Ratio| {
            self.blocks
                .get(opponent)
                .iter()
                .flat_map(|blocks| chosen.iter().map(|&block| pick(&blocks[block])))
                .sum::<Ratio>()
        };
        let overall =
            |pick| (0..self.blocks.len()).map(|opponent| against(opponent, pick)).sum::<Ratio>().share();
        let score = |opponent| against(opponent, |block| block.score).share();
        match measure {
            Measure::Against(opponent) => {
                against(opponent, |block| block.won).share().or_else(|| score(opponent))
            }
            Measure::Strength => {
                let opponents = rubric.panel.iter().enumerate();
                let weighted = opponents.map(|(opponent, entry)| {
                    Some(Ratio { earned: entry.weight * score(opponent)?, possible: entry.weight })
                });
                weighted.sum::<Option<Ratio>>()?.share()
            }
            Measure::Accuracy => overall(|block| block.accuracy),
            Measure::NoForfeits => overall(|block| block.without_forfeit),
        }
    }
}
