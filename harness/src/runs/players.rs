//! A tournament's bots as players, and the games that they are to play.

use std::collections::HashMap;
use std::ops::{ControlFlow, Range};

use super::scheduler::{self, Pairing};
use super::session::Session;
use crate::arena::{Observer, Player, Pool};
use crate::bots::BuiltBot;
use crate::error::Result;
use crate::games::Records;
use crate::results::{Admission, Pair, Schedule, Usages};

/// Gives the runs of a pair's games that are to be played.
pub(super) type Wanted<'a> = &'a (dyn Fn(&Schedule, Pair) -> Vec<Range<u32>> + Sync);

/// The players of every label of a tournament.
pub(super) struct Players<'a> {
    pub schedules: &'a [Schedule<'a>],
    /// The players by label and then by bot number. A bot that is left out has none.
    pub players: Vec<Vec<Option<Player<'a>>>>,
}

impl<'a> Players<'a> {
    /// `bots` has, by name, every bot that plays under some label.
    pub fn new(schedules: &'a [Schedule], bots: &HashMap<String, BuiltBot>, usages: &Usages) -> Self {
        let players_of = |schedule: &'a Schedule| {
            let players = schedule.bots.iter().enumerate().map(|(number, &(name, record))| {
                let Admission::Ok { reproducible } = record.games[&schedule.setup.label] else { return None };
                let player = Player::new(name, bots[name].clone(), &schedule.setup);
                Some(player.after_trial(reproducible, usages.get(schedule.bot_key(number))))
            });
            players.collect()
        };
        Players { schedules, players: schedules.iter().map(players_of).collect() }
    }

    /// Lists every player with its schedule and its bot's number.
    pub fn all(&self) -> impl Iterator<Item = (&Schedule<'a>, usize, &Player<'a>)> {
        self.schedules.iter().zip(&self.players).flat_map(|(schedule, players)| {
            players
                .iter()
                .enumerate()
                .filter_map(move |(bot, player)| Some((schedule, bot, player.as_ref()?)))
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
        let rows = scheduler::most_players(room) / 2;
        let block = room.saturating_sub(2 * rows).max(1);
        let pairings = self.schedules.iter().zip(&self.players).flat_map(|(schedule, players)| {
            schedule.pairs_in_blocks(rows, block).flat_map(move |pair| {
                let players = pair.map(|bot| players[bot].as_ref().expect("only bots that play are paired"));
                let pairing =
                    move |games| Pairing { tag: (schedule, pair), players, games, undivided: false };
                wanted(schedule, pair).into_iter().map(pairing)
            })
        });
        scheduler::play(pairings, room, observer, session, |(schedule, pair), first, records| {
            deliver(schedule, pair, first, records).map(ControlFlow::Continue)
        })
    }
}
