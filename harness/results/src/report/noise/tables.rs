//! A study as CSV. Every row says all that it depends on, so the files of several studies can be joined.

use umatobi_sdk::Seat;
use umatobi_system::text::{inert, printable};

use crate::analysis::break_even::BreakEven;
use crate::analysis::estimate::Estimate;
use crate::analysis::noise::{BOTH_SEATS, Case, Point, Study};
use crate::report::csv::Csv;
use crate::report::style::decimals;

pub const CSV_START: &str = "epsilon,seat,against,games,losses,low,high,exact_loss,exact_draw,thrown_away";
pub const LOSSES_START: &str = "epsilon,seat,against,by,number,games,losses";
const CONDITIONS: &str = "game,opponent,mode,seed,version,setting,value";
const ESTIMATES: &str = "deals,exact_low,exact_high,level,break_even,break_even_low,break_even_high,\
                         break_even_both,break_even_both_low,break_even_both_high";
const MEANS: &str = "mean_loss,mean_loss_low,mean_loss_high,mean_draw";

pub fn csv(study: &Study) -> String {
    let mut csv = Csv::new([CSV_START, CONDITIONS, ESTIMATES, MEANS].join(",").split(','));
    for (case, point, seat) in rows(study) {
        let computed = case.computed(point);
        let [loss, loss_low, loss_high] =
            cells(computed.map(|chances| chances.loss[seat.index()].estimate()));
        let [draw, ..] = cells(computed.map(|chances| chances.draw[seat.index()].estimate()));
        let (mut exact, mut means) = ([loss.clone(), draw.clone()], [loss, loss_low, loss_high, draw]);
        if case.game.sampled_deals.is_some() {
            exact.fill(String::new());
        } else {
            means.fill(String::new());
        }
        let [_, low, high] = cells(Some(point.loss_rate(seat)));
        let [games, losses, thrown_away] =
            [case.games(), point.losses(seat), point.thrown_away(seat)].map(|count| count.to_string());
        let deals = case.game.sampled_deals.map(|deals| deals.to_string()).unwrap_or_default();
        let break_even = |seats| match case.break_even(seats, study.level) {
            BreakEven::At(epsilon) => cells(Some(epsilon)),
            BreakEven::Below | BreakEven::Above => cells(None),
        };
        csv.row(
            [
                &key(case, point, seat)[..],
                &[games, losses, low, high],
                &exact,
                &[if case.game.has_forecasts { thrown_away } else { String::new() }],
                &conditions(study, case),
                &[deals, String::new(), String::new(), study.level.to_string()],
                &break_even(seat.index()),
                &break_even(BOTH_SEATS),
                &means,
            ]
            .concat(),
        );
    }
    csv.into_text()
}

/// Where the games were lost.
pub fn losses_csv(study: &Study) -> String {
    let mut csv = Csv::new([LOSSES_START, CONDITIONS].join(",").split(','));
    for (case, point, seat) in rows(study) {
        let by_ply =
            point.by_ply[seat.index()].iter().map(|(&ply, &lost)| ("ply", [ply, case.games(), lost]));
        let by_mistakes = point.by_mistakes[seat.index()]
            .iter()
            .map(|(&mistakes, score)| ("mistakes", [mistakes, score.played(), score.losses]));
        for (by, numbers) in by_ply.chain(by_mistakes) {
            let numbers = numbers.map(|number| number.to_string());
            csv.row(
                [&key(case, point, seat)[..], &[by.to_owned()], &numbers, &conditions(study, case)].concat(),
            );
        }
    }
    csv.into_text()
}

fn rows(study: &Study) -> impl Iterator<Item = (&Case, &Point, Seat)> {
    let points = study.cases.iter().flat_map(|case| case.points.iter().map(move |point| (case, point)));
    points.flat_map(|(case, point)| Seat::BOTH.map(|seat| (case, point, seat)))
}

fn key(case: &Case, point: &Point, seat: Seat) -> [String; 3] {
    [point.epsilon.to_string(), seat.to_string(), printable(&case.opponent.name)]
}

fn conditions(study: &Study, case: &Case) -> [String; 7] {
    let mode = case.mode.to_string();
    let setting = study.setting.as_deref().unwrap_or_default();
    let version = env!("CARGO_PKG_VERSION");
    [&case.game.spec, &case.opponent.source, &mode, study.seed.as_str(), version, setting, &case.game.value]
        .map(|text| match text.parse::<i64>() {
            Ok(_) => text.to_owned(),
            Err(_) => inert(&printable(text)).into_owned(),
        })
}

/// A figure and the ends of its interval. An exact figure leaves the ends empty.
fn cells(estimate: Option<Estimate>) -> [String; 3] {
    let end = |side: usize| Some(estimate?.interval?[side]);
    [estimate.map(|estimate| estimate.value), end(0), end(1)]
        .map(|figure| figure.map(|figure| decimals(figure, 12)).unwrap_or_default())
}
