//! The answer of `compare`, in plain words and as CSV.

use umatobi_game::GameSetup;
use umatobi_system::text::{argument, counted, excerpt, grouped, inert, printable};

use super::commands::limit_flags;
use super::csv::Csv;
use super::solution::heading;
use super::style::{BAD, BOLD, GOOD, WARNING, amount, decimals, paint, percent};
use crate::analysis::score::PairScore;
use crate::analysis::sequential::{ELO_PER_RANGE, Rounds, SequentialTest, Verdict};
use crate::analysis::tally::Tally;

const COLUMNS: &str = "new,old,verdict,rounds,wins,draws,losses,score,elo,elo_low,elo_high,error_rate,\
                       new_forfeits,old_forfeits,repeats,game,seed,version";

pub struct Comparison<'a> {
    pub setup: &'a GameSetup,
    /// The two bots as the user named them.
    pub sources: [&'a str; 2],
    pub test: SequentialTest,
    pub pair: PairScore,
    pub rounds: Rounds,
    pub tallies: [Tally; 2],
    /// What a command needs to play as this one did.
    pub flags: String,
}

pub fn csv(Comparison { setup, sources, test, pair, rounds, tallies, .. }: &Comparison) -> String {
    let text = |text: &str| inert(&printable(text.trim())).into_owned();
    let verdict = match test.verdict(rounds).unwrap_or(Verdict::Undecided) {
        Verdict::Stronger => "stronger",
        Verdict::Weaker => "weaker",
        Verdict::Even => "even",
        Verdict::Undecided => "undecided",
    };
    let score = pair.score();
    let has_payoffs = setup.game.payoff_range().is_some();
    let lead = |digits| {
        test.lead(rounds).map(|lead| if lead.is_finite() { decimals(lead, digits) } else { String::new() })
    };
    let (elo, payoff) =
        if has_payoffs { (Default::default(), lead(6).to_vec()) } else { (lead(1), Vec::new()) };
    let mut csv = Csv::new(
        COLUMNS.split(',').chain(["lead", "lead_low", "lead_high"].into_iter().filter(|_| has_payoffs)),
    );
    csv.row(
        [
            &sources.map(text)[..],
            &[verdict.to_owned(), (score.played() / 2).to_string()],
            &score.counts().map(|count| count.to_string()),
            &[decimals(score.share().unwrap_or_default(), 6)],
            &elo,
            &[test.error_rate.to_string()],
            &tallies.each_ref().map(|tally| tally.forfeit_count().to_string()),
            &[pair.repeats().to_string()],
            &[&setup.game.to_string(), setup.seed.as_str(), env!("CARGO_PKG_VERSION")].map(text),
            &payoff,
        ]
        .concat(),
    );
    csv.into_text()
}

pub fn answer(
    &Comparison { setup, sources, test, ref pair, rounds: ref results, ref tallies, ref flags }: &Comparison,
) -> String {
    let game = &setup.game;
    let [new, old] = sources.map(|source| excerpt(source.trim(), 60));
    let margin = match game.payoff_range() {
        Some([low, high]) => {
            format!("a payoff of {}", amount(test.margin_elo / ELO_PER_RANGE * (high - low)))
        }
        None => format!("{} Elo", test.margin_elo),
    };
    let rounds = counted(pair.score().played() / 2, "round");
    let [one_way, either_way] = [test.error_rate / 2.0, test.error_rate].map(percent);
    let (verdict, caveat) = match test.verdict(results).unwrap_or(Verdict::Undecided) {
        Verdict::Stronger => (
            paint(GOOD, format!("{new} is stronger than {old}.")),
            format!("A bot that is not stronger gets this answer at most {one_way} of the time."),
        ),
        Verdict::Weaker => (
            paint(BAD, format!("{new} is weaker than {old}.")),
            format!("A bot that is not weaker gets this answer at most {one_way} of the time."),
        ),
        Verdict::Even => (
            paint(BOLD, format!("{new} and {old} are even, to within {margin}.")),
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
        heading(game)
    );
    for ((name, source), tally) in [new, old].iter().zip(sources).zip(tallies) {
        if let Some(first) = tally.forfeits.first() {
            let games = counted(tally.forfeit_count(), "game");
            text += &format!("{name} forfeited {games}: {}\n", printable(&first.detail));
            let flags = limit_flags(setup.limits) + flags;
            text += &format!(
                "    umatobi check {} --game {}{flags}\n",
                argument(source),
                argument(&game.brief())
            );
        }
    }
    let (figures, confidence) = (test.lead(results), 1.0 - test.error_rate);
    let lead = if game.payoff_range().is_some() {
        let [lead, low, high] = figures.map(amount);
        format!("Lead in mean payoff: {lead} ({} interval: {low} to {high}).\n", percent(confidence))
    } else {
        lead(figures, confidence)
    };
    text += &format!("\n{verdict}\n{caveat}\n{lead}");
    if pair.repeats() {
        text += "\nEvery round was the same two games, so this answer is about that one deal only.\n\
                 For varied deals, add `opening=N` to the game, and drop `deal=N`.\n";
    }
    text
}

fn lead([elo, low, high]: [f64; 3], confidence: f64) -> String {
    let signed = |elo: f64| if elo >= 0.5 { format!("+{elo:.0}") } else { decimals(elo, 0) };
    let interval = match (low.is_finite(), high.is_finite()) {
        (true, true) => format!("{} to {}", signed(low), signed(high)),
        (true, false) => format!("{} or more", signed(low)),
        (false, true) => format!("{} or less", signed(high)),
        (false, false) => "no bounds yet".to_owned(),
    };
    let elo = if elo.is_finite() { signed(elo) } else { "too large to measure".to_owned() };
    format!("Elo difference: {elo} ({} interval: {interval}).\n", percent(confidence))
}
