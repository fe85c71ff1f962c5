//! A tournament's bots as players, and the games that they are to play.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::{ControlFlow, Range};

use umatobi_build::BuiltBot;
use umatobi_game::{GameSetup, Records};
use umatobi_referee::scheduler::Pairing;
use umatobi_referee::{Entrant, Observer, Pool, scheduler};
use umatobi_results::{Admission, Pair, Schedule, Usages};
use umatobi_system::{Result, Session};

/// Gives the runs of a pair's games that are to be played.
pub type Wanted<'a> = &'a (dyn Fn(&Schedule, Pair) -> Vec<Range<u32>> + Sync);

/// The players of every label of a tournament.
pub struct Entrants<'a> {
    pub schedules: &'a [Schedule<'a>],
    /// The players by label and then by bot number. A bot that is left out has none.
    pub entrants: Vec<Vec<Option<Entrant<'a>>>>,
}

impl<'a> Entrants<'a> {
    /// `setups` has each label's game. `bots` has, by name, every bot that plays under some label.
    pub fn new(
        schedules: &'a [Schedule],
        setups: &'a [GameSetup],
        bots: &HashMap<String, BuiltBot>,
        usages: &Usages,
    ) -> Self {
        let entrants_of = |schedule: &'a Schedule| {
            let entrants = schedule.bots.iter().enumerate().map(|(number, &(name, record))| {
                let Admission::Ok { reproducible } = record.games[schedule.name] else { return None };
                let mut entrant = Entrant::new(name, bots[name].clone(), &setups[schedule.label]);
                entrant.alias = schedule.alias(number);
                Some(entrant.after_trial(reproducible, usages.get(schedule.bot_key(number))))
            });
            entrants.collect()
        };
        Entrants { schedules, entrants: schedules.iter().map(entrants_of).collect() }
    }

    /// Lists every player with its schedule and its bot's number.
    pub fn all(&self) -> impl Iterator<Item = (&Schedule<'a>, usize, &Entrant<'a>)> {
        self.schedules.iter().zip(&self.entrants).flat_map(|(schedule, entrants)| {
            entrants
                .iter()
                .enumerate()
                .filter_map(move |(bot, entrant)| Some((schedule, bot, entrant.as_ref()?)))
        })
    }

    /// Plays the wanted games, and hands each finished run of them to `deliver`, from any thread.
    pub fn play(
        &self,
        wanted: Wanted,
        observer: Observer,
        session: &Session,
        deliver: impl Fn(&Schedule, Pair, u32, Records) -> Result<()> + Sync,
    ) -> Result<()> {
        let room = Pool::room(Pool::affordable(session.jobs));
        // The pool needs room for the bots that meet the block, and for the next such bots.
        let rows = scheduler::most_entrants(room) / 2;
        let block = room.saturating_sub(2 * rows).max(1);
        let pairings = self.schedules.iter().zip(&self.entrants).flat_map(|(schedule, entrants)| {
            // The slowest bots start, so that no job is left with a long game at the end.
            let mut order = schedule.playing.clone();
            order.sort_by_cached_key(|&bot| Reverse(entrants[bot].as_ref().and_then(Entrant::time_per_game)));
            schedule.pairs_in_blocks(order, rows, block).flat_map(move |pair| {
                let entrants =
                    pair.map(|bot| entrants[bot].as_ref().expect("only bots that play are paired"));
                let pairing =
                    move |games| Pairing { tag: (schedule, pair), entrants, games, undivided: false };
                wanted(schedule, pair).into_iter().map(pairing)
            })
        });
        scheduler::play(pairings, room, observer, session, |(schedule, pair), first, records| {
            deliver(schedule, pair, first, records).map(ControlFlow::Continue)
        })
    }
}
