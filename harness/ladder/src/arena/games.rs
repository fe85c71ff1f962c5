//! Plays one batch of rated games.

use std::collections::HashSet;
use std::ops::{ControlFlow, Range};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use umatobi_commands::entrants::Entrants;
use umatobi_commands::run::log;
use umatobi_game::Ending;
use umatobi_referee::scheduler::{self, Pairing};
use umatobi_referee::{Entrant, Pool};
use umatobi_results::{Key, Logs, Schedule, Writer};
use umatobi_system::parallel::lock;
use umatobi_system::{Error, Result, bail};

use super::Arena;
use crate::matchmaker::{Field, Fixture, MOST_PER_PAIR};

/// No game of a batch starts later than this, so that new versions and ratings are soon taken into account.
const BATCH: Duration = Duration::from_secs(2);
/// A pair in whose games the course's code has failed so often is left alone until the server starts again.
const MOST_FAILURES: u32 = 2;

impl Arena<'_> {
    /// Returns whether there was anything to play.
    pub(super) fn play(&mut self, is_closing: bool) -> Result<bool> {
        let snapshot = lock(&self.ladder.snapshot).clone().expect("the games have been counted");
        let schedules: Vec<_> = snapshot.results.manifest.schedules().collect();
        let built =
            self.bots.iter().filter_map(|(name, entry)| Some((name.clone(), entry.built.clone()?))).collect();
        let entrants = Entrants::new(&schedules, &self.ladder.setups, &built, &self.usages);

        let mut fixtures: Vec<(&Schedule, Fixture)> = Vec::new();
        for schedule in &schedules {
            let (counts, block) =
                (&snapshot.summary.counts[schedule.label], &snapshot.summary.blocks[schedule.label]);
            let field = Field {
                order: block.standings.iter().map(|standing| standing.bot).collect(),
                met: counts.pairs.iter().map(|pair| (pair.bots, pair.score().played() as u32 / 2)).collect(),
                is_closing,
            };
            let has_failed = |pair| {
                !self.failures.is_empty() && self.failures.get(&schedule.key(pair)) >= Some(&MOST_FAILURES)
            };
            let seconds = |bot: usize| {
                let time = entrants.entrants[schedule.label][bot].as_ref().and_then(Entrant::time_per_game);
                time.unwrap_or_default().max(Duration::from_millis(10)).as_secs_f64()
            };
            let chosen = if counts.payoff_range.is_some() {
                let class_size = self.ladder.teams.len() + self.ladder.tournament.bots.len();
                field.evenly(class_size, seconds, |pair| !has_failed(pair))
            } else {
                let repeats: HashSet<_> =
                    counts.pairs.iter().filter(|pair| pair.repeats()).map(|pair| pair.bots).collect();
                field.by_rating(seconds, |pair| !repeats.contains(&pair) && !has_failed(pair))
            };
            fixtures.extend(chosen.into_iter().map(|fixture| (schedule, fixture)));
        }
        if fixtures.is_empty() {
            return Ok(false);
        }
        fixtures.sort_by(|(_, one), (_, other)| one.time_spent.total_cmp(&other.time_spent));

        let (ladder, started) = (self.ladder, Instant::now());
        let (mut asked, unfinished) = (HashSet::new(), Mutex::new(HashSet::new()));
        let in_time = fixtures.iter().take_while(|_| started.elapsed() < BATCH && ladder.queue.is_idle());
        let pairings = in_time.flat_map(|(schedule, Fixture { pair, rounds, .. })| {
            let key = schedule.key(*pair);
            let entrants = pair.map(|bot| {
                entrants.entrants[schedule.label][bot].as_ref().expect("only bots that play are paired")
            });
            let missing = snapshot.results.journal.missing(key, first_games(key, *rounds, schedule));
            let games: Vec<u32> =
                missing.into_iter().flatten().filter(|&game| asked.insert((key, game))).collect();
            lock(&unfinished).extend(games.iter().map(|&game| (key, game)));
            let runs =
                games.chunk_by(|game, next| game + 1 == *next).map(|run| run[0]..run[0] + run.len() as u32);
            runs.map(|games| Pairing { tag: key, entrants, games, undivided: false }).collect::<Vec<_>>()
        });
        let (writer, logs) = (
            self.writer.take().map_or_else(|| Writer::new(&self.folder.journal()), Ok)?,
            Logs::new(&self.folder),
        );
        let room = Pool::room(Pool::affordable(self.session.jobs)).min(16);
        let played = scheduler::play(
            pairings,
            room,
            Some(&|output| log(&logs, output)),
            &self.session,
            |key, first, records| {
                if let Some(record) = records.iter().find(|record| record.ending == Ending::Adapter) {
                    bail!("the course's adapter failed in a game, where the bot {}", record.detail);
                }
                writer.append(key, first, &records)?;
                lock(&unfinished).retain(|&(other, game)| {
                    other != key || !(first..first + records.count()).contains(&game)
                });
                Ok(ControlFlow::Continue(()))
            },
        );
        if let Err(Error::Input(_) | Error::Bot(_)) = played {
            for key in lock(&unfinished).iter().map(|&(key, _)| key).collect::<HashSet<_>>() {
                *self.failures.entry(key).or_default() += 1;
            }
        }
        played?;
        self.writer = Some(writer);
        for (schedule, bot, entrant) in entrants.all() {
            *self.usages.entry(schedule.bot_key(bot)) = entrant.usage();
        }
        self.usages.save(&self.folder).map(|()| true)
    }
}

/// The games of a pair's first so many rounds. Each pair starts at a round of its own, or all would play the same deals.
fn first_games(key: Key, rounds: u32, schedule: &Schedule) -> Range<u32> {
    let starts = (schedule.games().end / 2).saturating_sub(MOST_PER_PAIR) + 1;
    let first = u32::from(u16::from_le_bytes([key[0], key[1]])) % starts;
    2 * first..2 * (first + rounds)
}
