//! How often noisy-optimal loses: in words, as CSV, and as a chart.

mod chart;

pub use chart::{SVG_START, chart};
use umatobi_agents::Builtin;
use umatobi_sdk::Seat;

use super::csv::Csv;
use super::solution::{heading, precise};
use super::style::{BOLD, decimals, paint, percent, table};
use crate::analysis::noise::{Point, Sweep};
use crate::games::Spec;
use crate::text::{counted, excerpt, grouped, printable};

pub const COLUMNS: &str = "epsilon,seat,against,games,losses,low,high,exact_loss,exact_draw,thrown_away";

pub fn csv(sweep: &Sweep) -> String {
    let mut csv = Csv::new(COLUMNS.split(','));
    for point in &sweep.points {
        for seat in Seat::BOTH {
            let [_, low, high] = point.loss_rate(seat);
            let exact = sweep.exact(point).map(|exact| [exact.loss[seat.index()], exact.draw[seat.index()]]);
            let [loss, draw] =
                exact.map(|exact| exact.map(|chance| decimals(chance, 12))).unwrap_or_default();
            csv.row([
                point.epsilon.to_string(),
                seat.to_string(),
                printable(&sweep.against),
                sweep.games().to_string(),
                point.losses(seat).to_string(),
                decimals(low, 12),
                decimals(high, 12),
                loss,
                draw,
                point.thrown_away(seat).to_string(),
            ]);
        }
    }
    csv.into_text()
}

pub fn summary(spec: &Spec, sweep: &Sweep) -> String {
    let (against, games) = (excerpt(&sweep.against, 60), counted(sweep.games(), "game"));
    let mut text = format!(
        "{}How often noisy-optimal (mode={}) loses to {against}, in {games} for each epsilon and seat.\n",
        heading(spec),
        sweep.mode
    );
    for seat in Seat::BOTH {
        let title = paint(BOLD, format!("Seated {seat}"));
        text += &format!("\n{title}, {}\n{}", prospects(spec, sweep, seat), seat_table(sweep, seat));
    }
    text += "\nA loss is thrown away if the game did not start lost: perfect play would have saved it.\n";
    if sweep.curve.is_empty() {
        text += &format!("There is no exact figure, as the chances of {against} cannot be computed.\n");
    } else if spec.has_start_per_round() {
        let starts = if spec.draws_rows() { "rows" } else { "deals" };
        text += &format!("The exact figure is the mean over the {starts} that were played.\n");
    }
    if !spec.varies() && sweep.points.iter().any(|point| point.epsilon == 0.0) {
        text += "Every round has the same deal, so at epsilon 0 an opponent without randomness repeats one game.\n";
    }
    text
}

fn prospects(spec: &Spec, sweep: &Sweep, seat: Seat) -> String {
    let share = sweep.started_lost(seat);
    if spec.varies() {
        format!("it starts lost in {} of these deals.", percent(share))
    } else if share == 0.0 {
        "it never starts lost, so every loss is thrown away.".to_owned()
    } else if sweep.agent == Some(Builtin::DpOptimal) {
        "it always loses to dp-optimal, whatever epsilon is: the game is lost from the start.".to_owned()
    } else {
        "it starts lost, and escapes only if its opponent errs.".to_owned()
    }
}

fn seat_table(sweep: &Sweep, seat: Seat) -> String {
    let row = |point: &Point| {
        let [share, low, high] = point.loss_rate(seat);
        vec![
            point.epsilon.to_string(),
            sweep.exact(point).map(|exact| precise(exact.loss[seat.index()])).unwrap_or_default(),
            percent(share),
            format!("{} to {}", percent(low), percent(high)),
            grouped(point.losses(seat) - point.thrown_away(seat)),
            grouped(point.thrown_away(seat)),
        ]
    };
    let header = ["epsilon", "exact", "played", "95% interval", "lost from the start", "thrown away"];
    table(&header, &[0], sweep.points.iter().map(row))
}
