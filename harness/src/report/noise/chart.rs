//! A sweep as SVG: one panel for each seat, on a shared scale.

use askama::Template;
use umatobi_sdk::Seat;

use crate::analysis::noise::{Point, Sweep};
use crate::games::Spec;
use crate::report::style::{decimals, percent};
use crate::text::{counted, excerpt};

/// How the chart's file begins.
pub const SVG_START: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" id="umatobi-noise""#;

/// The size of one panel's plotting area.
const WIDTH: f64 = 330.0;
const HEIGHT: f64 = 260.0;

#[derive(Template)]
#[template(path = "noise.svg", config = "harness/askama.toml")]
struct Chart {
    against: String,
    subtitle: String,
    has_curve: bool,
    /// Each tick has its place on the axis and its label.
    x_ticks: Vec<(String, String)>,
    y_ticks: Vec<(String, String)>,
    panels: [Panel; 2],
}

struct Panel {
    seat: Seat,
    curve: String,
    started_lost: String,
    marks: Vec<Mark>,
}

/// One measured point, with its interval.
struct Mark {
    x: String,
    y: String,
    low: String,
    high: String,
    tooltip: String,
}

pub fn chart(spec: &Spec, sweep: &Sweep) -> String {
    let highest = sweep.points.iter().map(|point| point.epsilon).fold(0.0, f64::max);
    let (step, places) = tick_step(highest);
    let steps = (highest / step - 1e-9).ceil().max(1.0);
    let x = |epsilon: f64| decimals(WIDTH * epsilon / (steps * step), 1);
    let y = |share: f64| decimals(HEIGHT * (1.0 - share), 1);

    let panel = |seat: Seat| {
        let mark = |point: &Point| {
            let [share, low, high] = point.loss_rate(seat);
            let tooltip = format!("epsilon {}: lost {}", point.epsilon, percent(share));
            Mark { x: x(point.epsilon), y: y(share), low: y(low), high: y(high), tooltip }
        };
        let curve =
            sweep.curve.iter().map(|exact| format!("{},{} ", x(exact.epsilon), y(exact.loss[seat.index()])));
        let marks = sweep.points.iter().map(mark).collect();
        Panel { seat, curve: curve.collect(), started_lost: y(sweep.started_lost(seat)), marks }
    };
    let games = counted(sweep.games(), "game");
    let epsilons = (0..=steps as u32).map(|tick| f64::from(tick) * step);
    let chart = Chart {
        against: legible(&sweep.against),
        subtitle: format!("{}, mode={}, {games} for each point", legible(&spec.brief()), sweep.mode),
        has_curve: !sweep.curve.is_empty(),
        x_ticks: epsilons.map(|epsilon| (x(epsilon), decimals(epsilon, places))).collect(),
        y_ticks: (0..=4).map(|quarter| (y(f64::from(quarter) / 4.0), format!("{}%", 25 * quarter))).collect(),
        panels: Seat::BOTH.map(panel),
    };
    chart.render().expect("writing to memory cannot fail") + "\n"
}

/// Shortens text for a title, and replaces the two printable characters that XML forbids.
fn legible(text: &str) -> String {
    excerpt(text, 44).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// A round step that reaches `highest` in at most five, and the decimals that it needs.
fn tick_step(highest: f64) -> (f64, usize) {
    let steps = (1..=6)
        .rev()
        .flat_map(|places| [1.0, 2.0, 5.0].map(|digit| (digit / 10f64.powi(places), places as usize)));
    steps.into_iter().find(|(step, _)| highest > 0.0 && 5.0 * step >= highest - 1e-12).unwrap_or((0.2, 1))
}
