//! Says how many games a run is about to play, and how long that should take.

use std::time::Duration;

use indicatif::HumanDuration;
use umatobi_referee::Pool;
use umatobi_results::{Journal, Pair, Schedule};
use umatobi_system::Session;
use umatobi_system::parallel::cores;
use umatobi_system::text::{counted, grouped, joined, quoted};

use crate::entrants::Entrants;

/// Roughly what a pairing costs however few its games: waking two workers, and one batch's round trips.
const PAIRING_SECONDS: f64 = 2e-4;
/// Looking up more pairs than this takes long enough to be worth a message.
const MANY_PAIRS: u64 = 2_000_000;

const LONG: Duration = Duration::from_secs(20);

/// The games that the journal lacks.
pub(super) struct Workload {
    pub games: u64,
    /// For each label and bot, the share of all the work that its part in one game is.
    shares: Vec<Vec<f64>>,
}

impl Workload {
    /// The share of all the work that so many games of a pair are.
    pub fn share(&self, label: usize, pair: Pair, games: u32) -> f64 {
        f64::from(games) * pair.iter().map(|&bot| self.shares[label][bot]).sum::<f64>()
    }
}

/// Returns `None` if there is nothing to play.
pub(super) fn announce(entrants: &Entrants, journal: &Journal, session: &Session) -> Option<Workload> {
    let bots = &entrants.schedules[0].bots;
    let mut all = 0;
    let mut missing = 0;
    let mut pairings = 0;
    // For each label and bot, the number of its games that are missing.
    let mut games = vec![vec![0; bots.len()]; entrants.schedules.len()];
    let pairs: u64 = entrants.schedules.iter().map(Schedule::pair_count).sum();
    if pairs > MANY_PAIRS && !journal.is_empty() {
        session.console.note(&format!("Looking up {} in the journal.", counted(pairs, "pairing")));
    }
    session.console.begin("Planning", pairs);
    for schedule in entrants.schedules {
        for pair in schedule.pairs() {
            let own = schedule.own_games(pair).len() as u64;
            // Working out the keys of a hundred million pairs takes a minute, which a new run is spared.
            let count = if journal.is_empty() {
                own
            } else {
                schedule.missing(journal, pair).iter().map(|run| run.len() as u64).sum()
            };
            all += own;
            missing += count;
            pairings += u32::from(count > 0);
            for &bot in &pair {
                games[schedule.label][bot] += count;
            }
        }
        session.console.advance(schedule.pair_count());
    }
    session.console.end();
    if missing == 0 {
        session.console.note(&format!("Nothing to play: the journal has all {}.", counted(all, "game")));
        return None;
    }
    let jobs = Pool::affordable(session.jobs);
    if jobs < session.jobs {
        let jobs = counted(jobs as u64, "job");
        session
            .console
            .warn(&format!("the limit on open files allows only {jobs}; raise `ulimit -n` for more"));
    }

    let mut seconds: Vec<(&str, f64)> = bots.iter().map(|&(name, _)| (name, 0.0)).collect();
    let mut per_game = vec![vec![0.0; bots.len()]; entrants.schedules.len()];
    let mut most = 0.0;
    for (schedule, bot, entrant) in entrants.all() {
        most += games[schedule.label][bot] as f64 * entrant.most_per_game().as_secs_f64();
        per_game[schedule.label][bot] = entrant.time_per_game().unwrap_or_default().as_secs_f64();
        seconds[bot].1 += games[schedule.label][bot] as f64 * per_game[schedule.label][bot];
    }
    let in_games = seconds.iter().map(|(_, own)| own).sum::<f64>();
    let total = in_games + f64::from(pairings) * PAIRING_SECONDS;
    let time = by_the_clock(total, session);
    let slowest = slowest(seconds, total);
    let outlook = match time.as_secs() {
        0 => String::new(),
        10.. if !slowest.is_empty() => {
            format!(", which should take about {}. Most of that is {slowest}", HumanDuration(time))
        }
        _ => format!(", which should take about {}", HumanDuration(time)),
    };
    let part = if missing < all { format!("the missing {} of ", grouped(missing)) } else { String::new() };
    session.console.note(&format!("Playing {part}{}{outlook}.", counted(all, "game")));
    say_most(total, most, session);
    for seconds in per_game.iter_mut().flatten() {
        *seconds /= in_games;
    }
    Some(Workload { games: missing, shares: per_game })
}

/// How long the jobs take for so many seconds of games.
fn by_the_clock(seconds: f64, session: &Session) -> Duration {
    let jobs = Pool::affordable(session.jobs).min(cores());
    Duration::try_from_secs_f64(seconds / jobs as f64).unwrap_or(Duration::MAX)
}

/// Before a long job, says what the limits allow. Both figures are the seconds of all games together.
pub fn say_most(expected: f64, most: f64, session: &Session) {
    if by_the_clock(expected, session) >= LONG {
        let most = HumanDuration(by_the_clock(most.max(expected), session));
        session.console.note(&format!("If every bot uses all its time, this takes at most about {most}."));
    }
}

/// Names the bots that take most of the time, if a few do.
fn slowest(mut seconds: Vec<(&str, f64)>, total: f64) -> String {
    seconds.sort_by(|a, b| b.1.total_cmp(&a.1));
    let dominant = (3.0 / seconds.len() as f64).clamp(0.05, 0.6);
    let slowest = seconds.iter().take(5).filter(|(_, own)| own / total >= dominant);
    joined(slowest.map(|(name, own)| format!("{} ({:.0}%)", quoted(name), 100.0 * own / total)), ", ")
}
