//! Who plays whom under one label, and the keys under which the journal files their games.

use std::collections::HashSet;
use std::ops::Range;

use umatobi_game::{GameFacts, GameRef};
use umatobi_system::Digest;
use umatobi_system::text::quoted;

use super::bracket::{Bracket, Meeting};
use super::chunk::Key;
use super::journal::Journal;
use super::manifest::{BotRecord, Manifest};
use super::opponents;

/// The numbers of two bots, the lower one first.
pub type Pair = [usize; 2];

/// The games that a tournament wants under one label.
pub struct Schedule<'a> {
    pub game: &'a GameFacts,
    /// The label's index among the labels, and its text.
    pub label: usize,
    pub name: &'a str,
    /// Every bot of the tournament. A bot's index here is its number.
    pub bots: Vec<(&'a str, &'a BotRecord)>,
    /// The numbers of the bots that are not left out.
    pub playing: Vec<usize>,
    manifest: &'a Manifest,
    /// The hash of all that the games depend on but their bots, and the hash of each bot.
    conditions: Digest,
    identities: Vec<[u8; 32]>,
    /// For each bot, whether it meets everyone. In a gauntlet, only some do.
    meets_all: Vec<bool>,
    /// The only pairs that meet, in a knockout or where each bot has only so many opponents.
    drawn: Option<HashSet<Pair>>,
}

impl Manifest {
    pub fn schedules(&self) -> impl Iterator<Item = Schedule<'_>> {
        (0..self.games.len()).map(|label| self.schedule(label))
    }

    pub fn schedule(&self, label: usize) -> Schedule<'_> {
        let name = self.labels()[label];
        let game = &self.games[name];
        let identity = game.identity();
        let limits =
            [self.limits.move_ms, self.limits.setup_ms, self.limits.memory_mb, self.sandbox.wanted.into()];
        let mut conditions = Digest::new("umatobi pairing").field(self.seed.as_str()).field(name);
        conditions = conditions.field(identity.spec).field(limits.map(u32::to_le_bytes).as_flattened());
        if let Some(code) = identity.code {
            conditions = conditions.field(code);
        }
        if self.limits.bank_ms > 0 {
            conditions = conditions.field(self.limits.bank_ms.to_le_bytes());
        }
        if self.luck_by_version && game.has_luck() {
            conditions = conditions.field("luck by version");
        }
        if let Some(python) = &self.python {
            conditions = conditions.field("python").field(python);
        }
        let bots: Vec<_> = self.bots.iter().map(|(name, bot)| (name.as_str(), bot)).collect();
        let identity = |(name, bot): &(&str, &BotRecord)| {
            Digest::new("umatobi entrant").field(name).field(&bot.hash).field(&bot.options).finish()
        };
        let meets_all = |name| self.gauntlet.is_empty() || self.gauntlet.contains(name);
        let playing: Vec<_> = (0..bots.len()).filter(|&bot| bots[bot].1.games[name].plays()).collect();
        let draw = |count| {
            opponents::draw(
                &self.seed,
                &playing.iter().map(|&bot| (bot, bots[bot].0)).collect::<Vec<_>>(),
                count,
            )
        };
        let met = |bracket: &Bracket| {
            let number = |name| playing.iter().copied().find(|&bot| bots[bot].0 == name);
            let pair = |meeting: &Meeting| {
                let [one, other] = bracket.names(meeting)?.map(number);
                Some([one?.min(other?), one?.max(other?)])
            };
            bracket.stages().iter().flatten().filter_map(pair).collect()
        };
        let drawn = self.opponents.filter(|&count| count as usize + 1 < playing.len()).map(draw);
        Schedule {
            drawn: self.contest.bracket().map(met).or(drawn),
            playing,
            identities: bots.iter().map(identity).collect(),
            meets_all: self.bots.keys().map(meets_all).collect(),
            manifest: self,
            game,
            name,
            label,
            bots,
            conditions,
        }
    }
}

impl Schedule<'_> {
    /// See [`Manifest::alias`].
    pub fn alias(&self, bot: usize) -> Option<String> {
        self.manifest.alias(self.bots[bot].0, self.name)
    }

    /// The numbers of each pair's games.
    pub fn games(&self) -> Range<u32> {
        0..2 * self.manifest.rounds
    }

    /// The games of a pair that are this folder's to play. A shard has only some.
    pub fn own_games(&self, [first, second]: Pair) -> Range<u32> {
        self.manifest.shard.map_or(self.games(), |shard| shard.slice(self.games().end, first + second))
    }

    /// The runs of a pair's games that the journal has.
    pub fn played(&self, journal: &Journal, pair: Pair) -> Vec<Range<u32>> {
        journal.covered(self.key(pair), self.games())
    }

    /// The runs of a pair's games that this folder has yet to play.
    pub fn missing(&self, journal: &Journal, pair: Pair) -> Vec<Range<u32>> {
        journal.missing(self.key(pair), self.own_games(pair))
    }

    /// Counts the games that `runs` gives for each pair.
    pub fn count(&self, runs: impl Fn(Pair) -> Vec<Range<u32>>) -> u64 {
        self.pairs().flat_map(runs).map(|run| run.len() as u64).sum()
    }

    /// Says why a game is not in the schedule, if it is not.
    pub fn check(&self, game: GameRef) -> Result<(), String> {
        if let Some(&absent) = game.number.seated(game.pair).iter().find(|bot| !self.playing.contains(bot)) {
            Err(format!("{} was left out of this game; bots.csv says why", quoted(self.bots[absent].0)))
        } else if !self.games().contains(&game.number.0) {
            Err(format!("there is no round {}; the last is {}", game.number.round(), self.manifest.rounds))
        } else if !self.meet(game.pair) {
            Err("these two do not meet; copy an id from games.csv".into())
        } else {
            Ok(())
        }
    }

    /// The pairs in the order of the result files.
    pub fn pairs(&self) -> impl Iterator<Item = Pair> + Send {
        self.pairs_in_blocks(self.playing.clone(), 1, usize::MAX)
    }

    pub fn pair_count(&self) -> u64 {
        if let Some(drawn) = &self.drawn {
            return drawn.len() as u64;
        }
        let pairs = |bots: usize| (bots * bots.saturating_sub(1) / 2) as u64;
        pairs(self.playing.len()) - pairs(self.playing.iter().filter(|&&bot| !self.meets_all[bot]).count())
    }

    /// Whether every bot that plays meets every other.
    pub fn is_round_robin(&self) -> bool {
        self.manifest.contest.is_round_robin()
            && self.drawn.is_none()
            && self.playing.iter().filter(|&&bot| !self.meets_all[bot]).count() < 2
    }

    /// Pairs every bot with one block of `columns` opponents, and then with the next block. A pool that
    /// holds a block's workers then has to start few of them. So many `rows` of bots meet each opponent in
    /// turn, so that pairs which follow each other have few bots between them. The pairs of the bots that
    /// come last in `order` are the last.
    pub fn pairs_in_blocks(
        &self,
        order: Vec<usize>,
        rows: usize,
        columns: usize,
    ) -> impl Iterator<Item = Pair> + Send {
        let count = order.len();
        let runs = move |size: usize| {
            (0..count).step_by(size).map(move |start| start..count.min(start.saturating_add(size)))
        };
        let indices = runs(columns).flat_map(move |block| {
            runs(rows).flat_map(move |bots| {
                block.clone().flat_map(move |other| bots.clone().map(move |bot| [bot, other]))
            })
        });
        let pairs =
            indices.filter(|[one, other]| one < other).map(move |pair| pair.map(|index| order[index]));
        pairs.map(|[one, other]| [one.min(other), one.max(other)]).filter(|&pair| self.meet(pair))
    }

    fn meet(&self, [first, second]: Pair) -> bool {
        match &self.drawn {
            Some(drawn) => drawn.contains(&[first, second]),
            None => first < second && (self.meets_all[first] || self.meets_all[second]),
        }
    }

    /// The key for a pair's games.
    pub fn key(&self, pair: Pair) -> Key {
        self.key_of(&pair)
    }

    /// The key for one bot's measurements.
    pub fn bot_key(&self, bot: usize) -> Key {
        self.key_of(&[bot])
    }

    fn key_of(&self, bots: &[usize]) -> Key {
        let digest =
            bots.iter().fold(self.conditions.clone(), |digest, &bot| digest.field(self.identities[bot]));
        *digest.finish().first_chunk().expect("a digest is longer than a key")
    }
}
