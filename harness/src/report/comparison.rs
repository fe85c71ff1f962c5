//! The answer of `compare`, in plain words.

use super::solution::heading;
use super::style::{BAD, BOLD, GOOD, WARNING, paint, percent};
use crate::analysis::score::PairScore;
use crate::analysis::sequential::{SequentialTest, Verdict};
use crate::analysis::tally::Tally;
use crate::games::Spec;
use crate::text::{argument, counted, excerpt, grouped, printable};

/// `sources` are the two bots as the user named them.
pub fn answer(
    spec: &Spec,
    sources: [&str; 2],
    test: SequentialTest,
    pair: &PairScore,
    tallies: &[Tally; 2],
) -> String {
    let [new, old] = sources.map(|source| excerpt(source.trim(), 60));
    let margin = test.margin_elo;
    let rounds = counted(pair.score().played() / 2, "round");
    let [one_way, either_way] = [test.error_rate / 2.0, test.error_rate].map(percent);
    let (verdict, caveat) = match test.verdict(pair.samples).unwrap_or(Verdict::Undecided) {
        Verdict::Stronger => (
            paint(GOOD, format!("{new} is stronger than {old}.")),
            format!("A bot that is not stronger gets this answer at most {one_way} of the time."),
        ),
        Verdict::Weaker => (
            paint(BAD, format!("{new} is weaker than {old}.")),
            format!("A bot that is not weaker gets this answer at most {one_way} of the time."),
        ),
        Verdict::Even => (
            paint(BOLD, format!("{new} and {old} are even, to within {margin} Elo.")),
            format!("Bots that differ by more get this answer at most {either_way} of the time."),
        ),
        Verdict::Undecided => (
            paint(WARNING, format!("Undecided: {rounds} cannot tell {new} from {old}.")),
            format!(
                "At an error rate of {either_way}, that takes a higher --max-rounds or a wider --margin."
            ),
        ),
    };
    let [wins, draws, losses] = pair.score().counts().map(grouped);
    let score = pair.score().share().map(percent).unwrap_or_default();
    let mut text = format!(
        "{}In {rounds} from both seats, {new} won {wins}, drew {draws} and lost {losses}: a score of {score}.\n",
        heading(spec)
    );
    for ((name, source), tally) in [new, old].iter().zip(sources).zip(tallies) {
        if let Some(first) = tally.forfeits.first() {
            let games = counted(tally.forfeit_count(), "game");
            text += &format!("{name} forfeited {games}: {}\n", printable(&first.detail));
            text += &format!("    umatobi check {} --game {}\n", argument(source), argument(&spec.brief()));
        }
    }
    text += &format!("\n{verdict}\n{caveat}\n");
    if pair.repeats() {
        text += "\nEvery round was the same two games, so this answer is about that one deal only.\n\
                 For varied deals, add `opening=N` to the game, and drop `deal=N`.\n";
    }
    text
}
