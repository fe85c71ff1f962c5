//! How long a study will take.

use std::time::{Duration, Instant};

use indicatif::HumanDuration;
use umatobi_system::text::counted;
use umatobi_system::{Result, Session, bail};

use super::case::Experiment;

/// A study that would take longer than this needs `--long`.
const LONG: Duration = Duration::from_secs(10 * 60);
/// The most games, opponents and modes in combination, as every case is kept until the report is written.
const MOST_CASES: usize = 10_000;
/// A timing is trusted once it has lasted this long.
const MEASURABLE: f64 = 0.1;
/// About how many epsilons the search for the break-even adds to those that are asked for.
const SEARCHED_EPSILONS: usize = 16;

/// Times a small part of an experiment, and scales that up.
pub(super) fn seconds(experiment: &Experiment, session: &Session) -> Result<f64> {
    let epsilons = &experiment.epsilons[experiment.epsilons.len() - 1..];
    let part = Experiment { epsilons, ..*experiment };
    let opponent = part.enter_opponent(session)?;
    let playing = scaled(part.rounds, |rounds| Experiment { rounds, ..part }.play(&opponent, session))?;
    let computing = scaled(part.deals, |deals| Experiment { deals, ..part }.chances(epsilons, session))?;
    let asked = experiment.epsilons.len();
    Ok(playing * asked as f64 + computing * (asked + SEARCHED_EPSILONS) as f64)
}

/// The seconds for `total` steps of work, from ever more steps until they can be measured.
fn scaled<T>(total: u32, work: impl Fn(u32) -> Result<T>) -> Result<f64> {
    let mut steps = 1;
    loop {
        let started = Instant::now();
        work(steps)?;
        let seconds = started.elapsed().as_secs_f64();
        if steps == total || seconds > MEASURABLE {
            return Ok(seconds * f64::from(total) / f64::from(steps));
        }
        steps = total.min(steps.saturating_mul(16));
    }
}

pub(super) fn announce(seconds: f64, cases: usize, is_patient: bool, session: &Session) -> Result<()> {
    let time = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
    let study =
        format!("study of {} would take about {}", counted(cases as u64, "case"), HumanDuration(time));
    if cases > MOST_CASES {
        bail!("this {study}, and the limit is 10,000 cases; sweep fewer values");
    }
    if time > LONG && !is_patient {
        bail!("this {study}; ask for fewer values, epsilons, --rounds or --deals, or add --long to go ahead");
    }
    if time.as_secs() >= 5 {
        session.console.note(&format!("This {}.", study.replace("would", "should")));
    }
    Ok(())
}
