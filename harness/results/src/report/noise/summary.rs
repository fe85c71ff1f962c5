//! A study in words: all of a single case, or a line for each of several.

use std::collections::BTreeMap;
use std::ops::Add;

use umatobi_agents::Builtin;
use umatobi_sdk::Seat;
use umatobi_system::text::{counted, excerpt, grouped};

use crate::analysis::break_even::BreakEven;
use crate::analysis::estimate::Estimate;
use crate::analysis::noise::{BOTH_SEATS, Case, Point, Study};
use crate::analysis::score::Score;
use crate::report::solution::precise;
use crate::report::style::{BOLD, decimals, paint, percent, table};

const SEATS: [&str; 3] = ["first", "second", "both"];
/// A table of where games were lost groups its plies or mistakes into about this many rows.
const MOST_ROWS: u64 = 8;

pub fn summary(study: &Study) -> String {
    match &study.cases[..] {
        [case] => one_case(study, case),
        _ => overview(study),
    }
}

fn one_case(study: &Study, case: &Case) -> String {
    let against = excerpt(&case.opponent.name, 60);
    let mut text = format!(
        "{}\nHow often noisy-optimal (mode={}) loses to {against}, in {} for each epsilon and seat.\n",
        paint(BOLD, excerpt(&case.game.spec, 100)),
        case.mode,
        counted(case.games(), "game")
    );
    for seat in Seat::BOTH {
        let title = paint(BOLD, format!("Seated {seat}"));
        let prospects =
            if case.game.has_forecasts { format!(", {}", prospects(case, seat)) } else { String::new() };
        text += &format!("\n{title}{prospects}\n{}", seat_table(case, seat));
    }
    if case.game.has_forecasts {
        text += "\nA loss is thrown away if the game did not start lost: perfect play would have saved it.\n";
    }
    text += &caveat(case);
    if !case.game.varies && case.points.iter().any(|point| point.epsilon == 0.0) {
        text += "Every round has the same deal, so at epsilon 0 an opponent without randomness repeats one game.\n";
    }

    let row = |seats: usize| {
        let epsilon = match case.break_even(seats, study.level) {
            BreakEven::At(Estimate { value, interval: None }) => significant(value, 9),
            BreakEven::At(epsilon) => break_even_cell(BreakEven::At(epsilon)),
            BreakEven::Below => "none: the score is lower at every epsilon".to_owned(),
            BreakEven::Above => "none: the score is higher at every epsilon".to_owned(),
        };
        vec![SEATS[seats].to_owned(), epsilon]
    };
    text += &format!(
        "\n{}, at which its score falls to {}:\n{}",
        paint(BOLD, "The break-even epsilon"),
        percent(study.level),
        table(&["seat", "epsilon"], &[0, 1], (0..=BOTH_SEATS).map(row))
    );
    text + &where_lost(case.usual_point(), case.game.has_forecasts)
}

/// Says which figures are not exact, and why.
fn caveat(case: &Case) -> String {
    match case.game.sampled_deals {
        Some(deals) => format!(
            "Each deal has odds of its own, so a computed figure is their mean over {} deals, with its 95% interval. More --deals narrow it.\n",
            grouped(deals.into())
        ),
        None if case.curve.is_empty() => format!(
            "There is no exact figure, as the chances of {} cannot be computed. Its break-even is read off the games played, with a 95% interval.\n",
            excerpt(&case.opponent.name, 60)
        ),
        None => String::new(),
    }
}

fn prospects(case: &Case, seat: Seat) -> String {
    let share = case.started_lost(seat);
    if case.game.varies {
        format!("it starts lost in {} of these games.", percent(share))
    } else if share == 0.0 {
        "it never starts lost, so every loss is thrown away.".to_owned()
    } else if case.opponent.agent == Some(Builtin::DpOptimal) {
        "it always loses to dp-optimal, whatever epsilon is: the game is lost from the start.".to_owned()
    } else {
        "it starts lost, and escapes only if its opponent errs.".to_owned()
    }
}

fn seat_table(case: &Case, seat: Seat) -> String {
    let row = |point: &Point| {
        let played = point.loss_rate(seat);
        let [low, high] = played.ends().map(percent);
        vec![
            point.epsilon.to_string(),
            case.computed(point).map(|_| loss_cell(case.loss(point, seat))).unwrap_or_default(),
            percent(played.value),
            format!("{low} to {high}"),
            grouped(point.losses(seat) - point.thrown_away(seat)),
            grouped(point.thrown_away(seat)),
        ]
    };
    let computed = if case.game.sampled_deals.is_some() { "computed" } else { "exact" };
    let header = ["epsilon", computed, "played", "95% interval", "lost from the start", "thrown away"];
    let columns = if case.game.has_forecasts { header.len() } else { 4 };
    table(&header[..columns], &[0], case.points.iter().map(|point| row(point)[..columns].to_vec()))
}

fn where_lost(point: &Point, has_forecasts: bool) -> String {
    let losses = point.tally.score().losses;
    if losses == 0 {
        return String::new();
    }
    let mut by_ply = both_seats(&point.by_ply);
    let throughout = by_ply.remove(&0).map(|lost| ("the start".to_owned(), lost));
    let ply_row = |(plies, lost)| vec![plies, grouped(lost), percent(lost as f64 / losses as f64)];
    let mistakes_row = |(mistakes, score): (String, Score)| {
        let share = score.losses as f64 / score.played() as f64;
        vec![mistakes, grouped(score.played()), grouped(score.losses), percent(share)]
    };
    let by_ply = table(
        &["for good at ply", "lost", "of all losses"],
        &[0],
        throughout.into_iter().chain(in_ranges(by_ply)).map(ply_row),
    );
    format!(
        "\n{} at epsilon {}, from both seats:\n{}{}",
        paint(BOLD, "Where the games were lost"),
        point.epsilon,
        if has_forecasts { by_ply + "\n" } else { String::new() },
        table(
            &["mistakes", "games", "lost", "of those games"],
            &[0],
            in_ranges(both_seats(&point.by_mistakes)).into_iter().map(mistakes_row)
        )
    )
}

fn both_seats<T: Copy + Default + Add<Output = T>>(seats: &[BTreeMap<u64, T>; 2]) -> BTreeMap<u64, T> {
    summed(seats.iter().flatten().map(|(&key, &count)| (key, count)))
}

fn summed<T: Copy + Default + Add<Output = T>>(counts: impl Iterator<Item = (u64, T)>) -> BTreeMap<u64, T> {
    let mut sums = BTreeMap::new();
    for (key, count) in counts {
        let sum: &mut T = sums.entry(key).or_default();
        *sum = *sum + count;
    }
    sums
}

/// Sums counts over equal ranges of their keys, and names each range.
fn in_ranges<T: Copy + Default + Add<Output = T>>(counts: BTreeMap<u64, T>) -> Vec<(String, T)> {
    let (Some(&first), Some(&last)) = (counts.keys().next(), counts.keys().last()) else { return Vec::new() };
    let width = (last - first + 1).div_ceil(MOST_ROWS);
    let name =
        |start: u64| if width == 1 { start.to_string() } else { format!("{start} to {}", start + width - 1) };
    let ranges = summed(counts.into_iter().map(|(key, count)| (key - (key - first) % width, count)));
    ranges.into_iter().map(|(start, sum)| (name(start), sum)).collect()
}

fn overview(study: &Study) -> String {
    let first = &study.cases[0];
    let row = |case: &Case| {
        let point = case.usual_point();
        let value = study.setting.as_ref().map(|_| excerpt(&case.game.value, 20));
        let losses = Seat::BOTH.map(|seat| loss_cell(case.loss(point, seat)));
        let break_evens = (0..=BOTH_SEATS).map(|seats| break_even_cell(case.break_even(seats, study.level)));
        let by_mistakes =
            both_seats(&point.by_mistakes).into_iter().map(|(made, score)| (made, score.losses));
        let medians = [both_seats(&point.by_ply), by_mistakes.collect()].map(median);
        let names = [excerpt(&case.opponent.source, 32), case.mode.to_string()];
        names.into_iter().chain(value).chain(losses).chain(break_evens).chain(medians).collect()
    };
    let setting = study.setting.as_deref().map(|setting| excerpt(setting, 20));
    let figures =
        ["loses first", "loses second", "even first", "even second", "even both", "ply", "mistakes"];
    let header: Vec<&str> =
        ["against", "mode"].into_iter().chain(setting.as_deref()).chain(figures).collect();
    let mut caveats: Vec<String> = study.cases.iter().map(caveat).collect();
    caveats.dedup();
    format!(
        "{}\nHow often noisy-optimal loses from each seat at epsilon {}. noise.csv has every epsilon.\n\n{}\n\
         even: the epsilon at which its score falls to {}, unless the score is always below or above that.\n\
         ply, mistakes: medians over its losses with a mistake, of the ply that lost for good and of the mistakes made.\n{}",
        paint(BOLD, excerpt(&study.game, 100)),
        first.usual_point().epsilon,
        table(&header, &[0, 1], study.cases.iter().map(row)),
        percent(study.level),
        caveats.iter().take(3).cloned().collect::<String>()
    )
}

/// The middle one of some numbers other than 0, each of which comes with how often it occurs.
fn median(mut counts: BTreeMap<u64, u64>) -> String {
    counts.remove(&0);
    let total: u64 = counts.values().sum();
    let mut seen = 0;
    let middle = counts.into_iter().find(|(_, count)| {
        seen += count;
        total > 0 && 2 * seen >= total
    });
    middle.map(|(number, _)| number.to_string()).unwrap_or_default()
}

fn loss_cell(loss: Estimate) -> String {
    match loss.interval {
        None => precise(loss.value),
        Some([low, high]) => format!("{} ({} to {})", percent(loss.value), percent(low), percent(high)),
    }
}

fn break_even_cell(break_even: BreakEven) -> String {
    match break_even {
        BreakEven::Below => "below".to_owned(),
        BreakEven::Above => "above".to_owned(),
        BreakEven::At(Estimate { value, interval: None }) => decimals(value, 6),
        BreakEven::At(Estimate { value, interval: Some([low, high]) }) => {
            format!("{value:.3} ({low:.3} to {high:.3})")
        }
    }
}

/// Writes a number from 0 to 1 with so many digits after its leading zeros.
fn significant(number: f64, digits: usize) -> String {
    if number == 0.0 { "0".to_owned() } else { decimals(number, digits + -number.log10() as usize) }
}
