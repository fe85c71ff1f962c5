//! Plays bots against a panel of opponents. `check` and `class grade` both judge a bot so.

use std::ops::ControlFlow;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use umatobi_build::BotSource;
use umatobi_game::{GameNumber, GameRef, GameSetup, Records};
use umatobi_referee::scheduler::play_in_order;
use umatobi_referee::{Entrant, Observer};
use umatobi_results::analysis::tally::Tally;
use umatobi_system::{Result, Session};

use crate::prepare::enter;

/// The opponents in one game.
pub struct Panel<'a>(Vec<Entrant<'a>>);

/// A bot's games against one panel.
#[derive(Default, Serialize, Deserialize)]
pub struct Evaluation {
    pub reproducible: bool,
    /// The games against each of the panel.
    pub games: Vec<Records>,
    /// What the bot did in its first failure that did not happen again in a fresh worker.
    #[serde(default)]
    pub first_retry: Option<String>,
}

impl<'a> Panel<'a> {
    pub fn new<'b>(
        opponents: impl Iterator<Item = (&'b str, BotSource)>,
        setup: &'a GameSetup,
        session: &Session,
    ) -> Result<Self> {
        opponents.map(|(name, source)| enter(name, &source, setup, session)).collect::<Result<_>>().map(Panel)
    }

    /// How long a bot would take for one round against all of them, as far as that is known.
    pub fn time_per_round(&self, bot: &Entrant) -> Duration {
        let time = |entrant: &Entrant| entrant.time_per_game().unwrap_or_default();
        self.0.iter().map(|opponent| 2 * (time(bot) + time(opponent))).sum()
    }
}

/// Plays each bot against its panel, from both seats, and returns its evaluation to `finished`
/// with its index in `bots`. With `until_forfeit`, the first forfeit of a bot ends everything.
pub fn evaluate<'a>(
    bots: &[(&'a Entrant<'a>, &'a Panel<'a>)],
    rounds: u32,
    until_forfeit: bool,
    observer: Observer<'a>,
    session: &'a Session,
    mut finished: impl FnMut(usize, Evaluation) -> Result<()> + Send,
) -> Result<()> {
    let pairs: Vec<_> =
        bots.iter().flat_map(|&(bot, panel)| panel.0.iter().map(move |agent| [bot, agent])).collect();
    let mut index = 0;
    let mut games: Vec<Records> = Vec::new();
    play_in_order(&pairs, [rounds, rounds], observer, session, |_, number, record| {
        if number.0 == 0 {
            games.push(Records::default());
        }
        games.last_mut().expect("every pair starts with game 0").push(record);
        let (bot, panel) = bots[index];
        let must_stop = until_forfeit && record.is_forfeited_by(number.seat(0));
        if must_stop || games.len() == panel.0.len() && number.0 + 1 == 2 * rounds {
            let first_retry = bot.first_retry.get().map(|error| error.reason.clone());
            let games = std::mem::take(&mut games);
            finished(index, Evaluation { reproducible: bot.reproducible, games, first_retry })?;
            index += 1;
        }
        Ok(if must_stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })
}

impl Evaluation {
    /// Marks the games, and returns the bot's tally against each of the panel. In the tallies' games,
    /// the bot is number 0 and the panel follows.
    pub fn tallies(&self, label: usize, setup: &GameSetup) -> Vec<Tally> {
        self.tallies_by_block(label, setup, 1).into_iter().flatten().collect()
    }

    /// The same, with the rounds against each opponent cut into so many blocks.
    pub fn tallies_by_block(&self, label: usize, setup: &GameSetup, blocks: usize) -> Vec<Vec<Tally>> {
        let mut marker = setup.rules.marker();
        let tally = |(opponent, records): (usize, &Records)| {
            let mut tallies = vec![Tally::default(); blocks];
            let rounds = records.count().div_ceil(2) as usize;
            for (number, record) in (0..).map(GameNumber).zip(records.iter()) {
                let marks = marker(number.round(), record).expect("the referee has checked every move");
                let block = (number.round() as usize - 1) * blocks / rounds;
                tallies[block].add_game(GameRef { label, pair: [0, opponent], number }, 0, record, &marks);
            }
            tallies
        };
        (1..).zip(&self.games).map(tally).collect()
    }
}
