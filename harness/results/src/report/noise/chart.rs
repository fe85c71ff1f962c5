//! A study as SVG: a row for each opponent and mode, with a panel for each seat. The losses are drawn
//! against epsilon, or against the setting that is swept, with a line for each epsilon.

use askama::Template;
use umatobi_sdk::Seat;
use umatobi_system::text::{counted, excerpt};

use crate::analysis::break_even::BreakEven;
use crate::analysis::noise::{Case, Point, Study};
use crate::report::style::{decimals, percent};

/// How the chart's file begins.
pub const SVG_START: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" id="umatobi-noise""#;

/// The size of one panel's plotting area, and the height of a row with its titles and legend.
const WIDTH: f64 = 330.0;
const HEIGHT: f64 = 260.0;
const ROW_HEIGHT: usize = 440;
/// The least distance between the labels of two ticks.
const TICK_GAP: f64 = 34.0;
/// Okabe and Ito's colours, which people with any colour vision can tell apart.
const COLOURS: [&str; 6] = ["#0072b2", "#56b4e9", "#009e73", "#e69f00", "#d55e00", "#cc79a7"];

#[derive(Template)]
#[template(path = "noise.svg")]
struct Chart {
    /// Each tick has its coordinate and its label.
    x_ticks: Vec<(String, String)>,
    y_ticks: Vec<(String, String)>,
    x_label: String,
    rows: Vec<Row>,
}

struct Row {
    against: String,
    subtitle: String,
    /// What the lines are, if there are any.
    computed: Option<&'static str>,
    /// The colour and the label of each epsilon, where a setting is swept.
    epsilons: Vec<(&'static str, f64)>,
    panels: [Plot; 2],
}

struct Plot {
    seat: Seat,
    series: Vec<Series>,
    started_lost: Option<String>,
    /// The coordinate and the label of the break-even epsilon.
    break_even: Option<(String, String)>,
}

struct Series {
    line: String,
    line_colour: &'static str,
    marks: Vec<Dot>,
    mark_colour: &'static str,
}

/// One measured point, with its interval.
struct Dot {
    x: String,
    y: String,
    low: String,
    high: String,
    tooltip: String,
}

pub fn chart(study: &Study) -> String {
    let groups =
        study.cases.chunk_by(|one, other| (&one.opponent, one.mode) == (&other.opponent, other.mode));
    let groups: Vec<&[Case]> = groups.collect();
    let axis = match study.setting {
        None => Axis::of_epsilons(&study.cases[0]),
        Some(_) => Axis::of_values(groups[0]),
    };
    let row = |cases: &&[Case]| {
        let case = &cases[0];
        let epsilons = if study.setting.is_some() { drawn_epsilons(case) } else { Vec::new() };
        let panel = |seat| match study.setting {
            None => epsilon_panel(case, seat, study.level, &axis),
            Some(_) => value_panel(cases, seat, &epsilons, &axis),
        };
        let computed =
            if cases.iter().any(|case| case.game.sampled_deals.is_some()) { "mean odds" } else { "exact" };
        Row {
            against: legible(&case.opponent.name, 44),
            subtitle: format!(
                "{}, mode={}, {} for each point, seed {}, umatobi {}",
                legible(&study.game, 32),
                case.mode,
                counted(case.games(), "game"),
                legible(study.seed.as_str(), 32),
                env!("CARGO_PKG_VERSION")
            ),
            computed: (!case.curve.is_empty()).then_some(computed),
            panels: Seat::BOTH.map(panel),
            epsilons,
        }
    };
    let chart = Chart {
        rows: groups.iter().map(row).collect(),
        x_ticks: axis.ticks.iter().map(|(at, label)| (axis.x(*at), label.clone())).collect(),
        y_ticks: (0..=4).map(|quarter| (y(f64::from(quarter) / 4.0), format!("{}%", 25 * quarter))).collect(),
        x_label: legible(
            study.setting.as_deref().unwrap_or("epsilon: the chance of straying on each move"),
            44,
        ),
    };
    chart.render().expect("writing to memory cannot fail") + "\n"
}

fn epsilon_panel(case: &Case, seat: Seat, level: f64, axis: &Axis) -> Plot {
    let highest = case.points.iter().map(|point| point.epsilon).fold(0.0, f64::max);
    let curve = case.curve.iter().filter(|chances| chances.epsilon <= highest);
    let series = Series {
        line: axis.line(curve.map(|chances| (chances.epsilon, chances.loss[seat.index()].estimate().value))),
        line_colour: COLOURS[0],
        marks: case.points.iter().map(|point| mark(point, seat, axis.x(point.epsilon))).collect(),
        mark_colour: COLOURS[4],
    };
    let break_even = match case.break_even(seat.index(), level) {
        BreakEven::At(epsilon) if epsilon.value <= axis.last => {
            Some((axis.x(epsilon.value), format!("scores {} at {:.3}", percent(level), epsilon.value)))
        }
        _ => None,
    };
    Plot { seat, series: vec![series], started_lost: Some(y(case.started_lost(seat))), break_even }
}

fn value_panel(cases: &[Case], seat: Seat, epsilons: &[(&'static str, f64)], axis: &Axis) -> Plot {
    let series = |&(colour, epsilon): &(&'static str, f64)| {
        let mut points: Vec<(f64, &Case, &Point)> = (coordinates(cases).into_iter().zip(cases))
            .filter_map(|(at, case)| {
                Some((at, case, case.points.iter().find(|point| point.epsilon == epsilon)?))
            })
            .collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let computed = points.iter().filter(|(_, case, _)| !case.curve.is_empty());
        Series {
            line: axis.line(computed.map(|&(at, case, point)| (at, case.loss(point, seat).value))),
            line_colour: colour,
            marks: points.iter().map(|&(at, _, point)| mark(point, seat, axis.x(at))).collect(),
            mark_colour: colour,
        }
    };
    Plot { seat, series: epsilons.iter().map(series).collect(), started_lost: None, break_even: None }
}

/// Gives each colour one of the epsilons, spread evenly over them if there are more.
fn drawn_epsilons(case: &Case) -> Vec<(&'static str, f64)> {
    let mut epsilons: Vec<f64> = case.points.iter().map(|point| point.epsilon).collect();
    epsilons.sort_by(f64::total_cmp);
    let gaps = (epsilons.len().min(COLOURS.len()) - 1).max(1);
    let drawn =
        (0..epsilons.len().min(COLOURS.len())).map(|line| epsilons[line * (epsilons.len() - 1) / gaps]);
    COLOURS.into_iter().zip(drawn).collect()
}

fn mark(point: &Point, seat: Seat, x: String) -> Dot {
    let loss = point.loss_rate(seat);
    let [low, high] = loss.ends().map(y);
    let tooltip = format!("epsilon {}: lost {}", point.epsilon, percent(loss.value));
    Dot { x, y: y(loss.value), low, high, tooltip }
}

fn y(share: f64) -> String {
    decimals(HEIGHT * (1.0 - share), 1)
}

/// Where each case stands on the axis: at its value, or at its index in the list if the values are words.
fn coordinates(cases: &[Case]) -> Vec<f64> {
    let numbers: Option<Vec<i64>> = cases.iter().map(|case| case.game.value.parse().ok()).collect();
    numbers.unwrap_or_else(|| (0..cases.len() as i64).collect()).into_iter().map(|at| at as f64).collect()
}

/// The horizontal axis.
struct Axis {
    first: f64,
    last: f64,
    ticks: Vec<(f64, String)>,
}

impl Axis {
    fn of_epsilons(case: &Case) -> Axis {
        let highest = case.points.iter().map(|point| point.epsilon).fold(0.0, f64::max);
        let (step, digits) = tick_step(highest);
        let steps = (highest / step - 1e-9).ceil().max(1.0);
        let ticks = (0..=steps as u32).map(|tick| f64::from(tick) * step);
        Axis { first: 0.0, last: steps * step, ticks: ticks.map(|at| (at, decimals(at, digits))).collect() }
    }

    fn of_values(cases: &[Case]) -> Axis {
        let labels = cases.iter().map(|case| legible(&case.game.value, 8));
        let mut ticks: Vec<(f64, String)> = coordinates(cases).into_iter().zip(labels).collect();
        ticks.sort_by(|a, b| a.0.total_cmp(&b.0));
        let [lowest, highest] = [ticks[0].0, ticks[ticks.len() - 1].0];
        let margin = (highest - lowest).max(1.0) / 30.0;
        let [first, last] = [lowest - margin, highest + margin];
        ticks.dedup_by(|tick, kept| (tick.0 - kept.0) / (last - first) * WIDTH < TICK_GAP);
        Axis { first, last, ticks }
    }

    fn x(&self, at: f64) -> String {
        decimals(WIDTH * (at - self.first) / (self.last - self.first), 1)
    }

    /// The `points` of a polyline through these losses.
    fn line(&self, losses: impl Iterator<Item = (f64, f64)>) -> String {
        let mut corners: Vec<String> =
            losses.map(|(at, loss)| format!("{},{}", self.x(at), y(loss))).collect();
        corners.dedup();
        corners.join(" ")
    }
}

/// Shortens text for a title, and replaces the two printable characters that XML forbids.
fn legible(text: &str, most: usize) -> String {
    excerpt(text, most).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// A round step that reaches `highest` in at most five, and the decimals that it needs.
fn tick_step(highest: f64) -> (f64, usize) {
    let steps = (1..=6)
        .rev()
        .flat_map(|digits| [1.0, 2.0, 5.0].map(|digit| (digit / 10f64.powi(digits), digits as usize)));
    steps.into_iter().find(|(step, _)| highest > 0.0 && 5.0 * step >= highest - 1e-12).unwrap_or((0.2, 1))
}
