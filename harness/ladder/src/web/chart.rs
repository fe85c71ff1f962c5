//! A rating over time, as the coordinates of a drawing.

use umatobi_classroom::term::Term;
use umatobi_results::report::style::{amount, decimals};
use umatobi_system::text::joined;

use crate::history::Point;

/// The drawing stretches to its room, so its coordinates are in percent.
pub struct Chart {
    pub line: String,
    pub band: String,
    /// Where each version starts, with its number.
    pub versions: Vec<(String, u32)>,
    /// The texts at the ends of the axes.
    pub figures: [String; 2],
    pub times: [String; 2],
}

impl Chart {
    pub fn new(points: &[Point], term: &Term) -> Option<Chart> {
        let [first, .., last] = points else { return None };
        // The first games' intervals are so wide that they would flatten the line.
        let values = || points.iter().map(|point| point.figures[0]).chain(last.figures);
        let (lowest, highest) =
            (values().fold(f64::INFINITY, f64::min), values().fold(f64::NEG_INFINITY, f64::max));
        let margin = ((highest - lowest) / 8.0).max(0.005);
        let (lowest, highest) = (lowest - margin, highest + margin);
        let span = last.at.duration_since(first.at).as_secs_f64().max(1e-3);
        let x = |point: &Point| decimals(100.0 * point.at.duration_since(first.at).as_secs_f64() / span, 2);
        let at = |point: &Point, figure: usize| {
            let y = 100.0 * (highest - point.figures[figure]) / (highest - lowest);
            format!("{},{}", x(point), decimals(y.clamp(0.0, 100.0), 2))
        };
        let band =
            points.iter().map(|point| at(point, 1)).chain(points.iter().rev().map(|point| at(point, 2)));
        let figure = |figure: f64| if highest - lowest < 20.0 { amount(figure) } else { decimals(figure, 0) };
        Some(Chart {
            line: joined(points.iter().map(|point| at(point, 0)), " "),
            band: joined(band, " "),
            versions: points
                .chunk_by(|a, b| a.upload == b.upload)
                .map(|own| (x(&own[0]), own[0].upload))
                .collect(),
            figures: [lowest, highest].map(figure),
            times: [first, last].map(|point| term.show(point.at)),
        })
    }
}
