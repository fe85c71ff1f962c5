//! Shares a tournament's games out among the jobs.

use std::collections::HashMap;
use std::ops::Range;
use std::time::Duration;

use super::Session;
use crate::arena::{Arena, Contender, Observer, Verdict};
use crate::bots::BuiltBot;
use crate::error::Result;
use crate::games::Records;
use crate::parallel::{self, cores};
use crate::results::{Field, Manifest, Pairing, Usages};
use crate::text::{joined, quoted};

/// A task should take about this long, so that the jobs finish together.
const TASK_TIME: Duration = Duration::from_millis(200);
const MOST_GAMES: u32 = 8192;
/// Roughly what a pairing costs however few its games: waking two workers, and one batch's round trips.
const PAIRING_SECONDS: f64 = 2e-4;

/// A label's field, with its bots ready to play.
pub(super) struct Lineup<'a> {
    pub field: Field<'a>,
    /// By bot number, for those that play.
    contenders: Vec<Option<Contender>>,
}

/// The games of a pairing that are to be played.
pub(super) type Wanted<'a> = &'a (dyn Fn(&Field, Pairing) -> Vec<Range<u32>> + Sync);

impl<'a> Lineup<'a> {
    /// `bots` has every bot that is not left out of everything.
    pub fn all(manifest: &'a Manifest, bots: &HashMap<String, BuiltBot>, usages: &Usages) -> Vec<Lineup<'a>> {
        let lineup = |field: Field<'a>| {
            let contenders = field.bots.iter().enumerate().map(|(number, &(name, entrant))| {
                let Verdict::Ok { reproducible } = entrant.games[&field.event.label] else { return None };
                let mut contender = Contender::new(name, bots[name].clone());
                contender.reproducible = reproducible;
                match usages.get(field.bot_key(number)).trial_game_ns {
                    0 => {}
                    per_game => contender.expect(Duration::from_nanos(per_game)),
                }
                Some(contender)
            });
            Lineup { contenders: contenders.collect(), field }
        };
        manifest.fields().map(lineup).collect()
    }

    fn pair(&self, pairing: Pairing) -> [&Contender; 2] {
        pairing.bots.map(|bot| self.contenders[bot].as_ref().expect("only bots that play are paired"))
    }

    /// Adds what each bot has used so far.
    pub fn report_usage(&self, usages: &mut Usages) {
        for (number, contender) in self.contenders.iter().enumerate() {
            contender.iter().for_each(|contender| usages.add(self.field.bot_key(number), contender.usage()));
        }
    }

    /// How many of a pairing's games to hand out at once, judging by its bots' speed so far.
    fn task_size(&self, pairing: Pairing) -> u32 {
        let per_game: Option<Duration> =
            self.pair(pairing).iter().map(|contender| contender.time_per_game()).sum();
        let in_time = per_game.map_or(2, |per_game| TASK_TIME.div_duration_f64(per_game) as u32);
        in_time.min(MOST_GAMES).min((1 << 22) / self.field.event.spec.longest()).max(1)
    }
}

/// How much there is to play.
pub(super) struct Estimate {
    pub games: u64,
    pub time: Duration,
    /// Names the bots that take most of the time, if a few do.
    pub slowest: Option<String>,
}

pub(super) fn estimate(lineups: &[Lineup], wanted: Wanted, jobs: usize) -> Estimate {
    let (mut games, mut pairings) = (0, 0u32);
    let mut seconds = vec![0.0; lineups.first().map_or(0, |lineup| lineup.contenders.len())];
    for lineup in lineups {
        for pairing in lineup.field.pairings() {
            let count: u64 = wanted(&lineup.field, pairing).iter().map(|run| run.len() as u64).sum();
            games += count;
            pairings += u32::from(count > 0);
            for (bot, contender) in pairing.bots.into_iter().zip(lineup.pair(pairing)) {
                seconds[bot] += count as f64 * contender.time_per_game().unwrap_or_default().as_secs_f64();
            }
        }
    }
    let total = seconds.iter().sum::<f64>() + f64::from(pairings) * PAIRING_SECONDS;
    let mut shares: Vec<(usize, f64)> = seconds.iter().map(|own| own / total).enumerate().collect();
    shares.sort_by(|a, b| b.1.total_cmp(&a.1));
    let dominant = (3.0 / shares.len() as f64).clamp(0.05, 0.6);
    let name = |&(bot, share): &(usize, f64)| {
        format!("{} ({:.0}%)", quoted(lineups[0].field.bots[bot].0), 100.0 * share)
    };
    let slowest = joined(shares.iter().take(5).filter(|(_, share)| *share >= dominant).map(name), ", ");
    let time = Duration::try_from_secs_f64(total / jobs.min(cores()) as f64).unwrap_or(Duration::MAX);
    Estimate { games, time, slowest: Some(slowest).filter(|names| !names.is_empty()) }
}

/// Plays the wanted games, and hands each finished run of them to `deliver`, from any thread.
pub(super) fn play(
    lineups: &[Lineup],
    wanted: Wanted,
    observer: &dyn Observer,
    session: Session,
    deliver: impl Fn(&Field, Pairing, u32, Records) -> Result<()> + Sync,
) -> Result<()> {
    let jobs = Arena::affordable(session.jobs);
    // One place in the pool is for the bot that meets the block, and one for the next.
    let block = Arena::room(jobs).saturating_sub(2).max(1);
    let pairings = lineups
        .iter()
        .flat_map(|lineup| lineup.field.pairings_in_blocks(block).map(move |pairing| (lineup, pairing)));
    let runs = pairings.flat_map(|(lineup, pairing)| {
        wanted(&lineup.field, pairing).into_iter().map(move |run| (lineup, pairing, run))
    });
    let tasks = runs.flat_map(|(lineup, pairing, mut run)| {
        std::iter::from_fn(move || {
            let games = run.start..run.end.min(run.start + lineup.task_size(pairing));
            run.start = games.end;
            (!games.is_empty()).then_some((lineup, pairing, games))
        })
    });
    parallel::share(tasks, jobs, |queue| {
        let mut arena = Arena::new(session.host, observer, jobs, session.batch);
        while let Some((lineup, pairing, games)) = queue.take() {
            arena.play(&lineup.field.event, lineup.pair(pairing), games, &mut |first, records| {
                session.progress.advance(records.count().into());
                deliver(&lineup.field, pairing, first, records)
            })?;
        }
        Ok(())
    })
}
