//! Plays bots against a panel of opponents. `check` and `class grade` both judge a bot so.

use std::ops::ControlFlow;
use std::time::Duration;

use serde::Deserialize;
use umatobi_build::BotSource;
use umatobi_game::{GameNumber, GameRef, GameSetup, Records};
use umatobi_referee::scheduler::play_in_order;
use umatobi_referee::{Entrant, Observer};
use umatobi_results::analysis::tally::Tally;
use umatobi_system::{Result, Session};

use crate::prepare::enter;

/// The opponents in one game.
pub struct Panel<'a>(pub Vec<Entrant<'a>>);

/// A bot's games against one panel.
#[derive(Default, Deserialize)]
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

/// Plays a bot against its panel from both seats, until it first forfeits.
pub(crate) fn play_until_forfeit<'a>(
    bot: &'a Entrant<'a>,
    panel: &'a Panel<'a>,
    rounds: u32,
    observer: Observer<'a>,
    session: &'a Session,
) -> Result<Evaluation> {
    let pairs: Vec<_> = panel.0.iter().map(|opponent| [bot, opponent]).collect();
    let mut games: Vec<Records> = Vec::new();
    play_in_order(&pairs, [rounds, rounds], observer, session, |opponent, number, record| {
        games.resize_with(opponent + 1, Records::default);
        games[opponent].push(record);
        Ok(if record.is_forfeited_by(number.seat(0)) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    })?;
    Ok(Evaluation { reproducible: bot.reproducible, games, first_retry: None })
}

impl Evaluation {
    /// Marks the games, and returns the bot's tally against each of the panel. In the tallies' games,
    /// the bot is number 0 and the panel follows.
    pub fn tallies(&self, label: usize, setup: &GameSetup) -> Vec<Tally> {
        self.tallies_by_block(label, setup, 1, true).into_iter().flatten().collect()
    }

    /// The same, with the rounds against each opponent cut into so many blocks. The games that an opponent
    /// forfeits count only `with_gifts`.
    pub fn tallies_by_block(
        &self,
        label: usize,
        setup: &GameSetup,
        blocks: usize,
        with_gifts: bool,
    ) -> Vec<Vec<Tally>> {
        let mut marker = setup.rules.marker();
        let tally = |(opponent, records): (usize, &Records)| {
            let mut tallies = vec![Tally::default(); blocks];
            let rounds = records.count().div_ceil(2) as usize;
            for (number, record) in (0..).map(GameNumber).zip(records.iter()) {
                if !with_gifts && record.is_forfeited_by(number.seat(1)) {
                    continue;
                }
                let marks = marker(number.round(), record).expect("the referee has checked every move");
                let block = (number.round() as usize - 1) * blocks / rounds;
                tallies[block].add_game(GameRef { label, pair: [0, opponent], number }, 0, record, &marks);
            }
            tallies
        };
        (1..).zip(&self.games).map(tally).collect()
    }
}
