//! Who plays whom, and the key under which the journal files their games.

use std::ops::Range;

use super::{BotRecord, Manifest};
use crate::arena::GameSetup;
use crate::digest::Digest;
use crate::tournament::{GameId, GameNumber, names};

/// A hash of all that a pairing's games depend on. Games under any other key are simply not
/// asked for, which is all there is to resuming, updating and merging.
pub type Key = [u8; 16];

/// The bots that play one label.
pub struct Field<'a> {
    pub event: GameSetup,
    /// Every bot of the tournament, in order. A bot's place here is its number.
    pub bots: Vec<(&'a str, &'a BotRecord)>,
    /// The numbers of those that are not left out.
    pub playing: Vec<usize>,
    manifest: &'a Manifest,
    conditions: Digest,
    identities: Vec<[u8; 32]>,
    in_gauntlet: Vec<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pairing {
    /// The lower number first.
    pub bots: [usize; 2],
    pub key: Key,
}

impl Manifest {
    pub fn fields(&self) -> impl Iterator<Item = Field<'_>> {
        self.games.keys().map(|label| self.field(label))
    }

    pub fn field(&self, label: &str) -> Field<'_> {
        let (event, limits) = (self.event(label), self.limits);
        let conditions = Digest::new("umatobi pairing")
            .field(self.seed.as_str())
            .field(label)
            .field(event.spec.to_string());
        let limits = [limits.move_ms, limits.setup_ms, limits.memory_mb, self.sandbox.wanted.into()];
        let conditions = conditions.field(limits.map(u32::to_le_bytes).as_flattened());
        let bots: Vec<_> = self.bots.iter().map(|(name, entrant)| (name.as_str(), entrant)).collect();
        let identity = |(name, entrant): &(&str, &BotRecord)| {
            Digest::new("umatobi entrant").field(name).field(&entrant.hash).field(&entrant.options).finish()
        };
        Field {
            playing: (0..bots.len()).filter(|&bot| bots[bot].1.games[label].plays()).collect(),
            identities: bots.iter().map(identity).collect(),
            in_gauntlet: bots
                .iter()
                .map(|(name, _)| self.gauntlet.is_empty() || self.gauntlet.contains(*name))
                .collect(),
            manifest: self,
            event,
            bots,
            conditions,
        }
    }

    /// Finds a game in the schedule, or says why it is not there.
    pub fn locate(&self, id: &GameId) -> Result<(Field<'_>, Pairing, GameNumber), String> {
        let field = self.field(names::pick("game label", &id.label, &self.games)?.0);
        let bot = |name: &String| names::find("bot", name, self.bots.keys().map(String::as_str));
        let (first, second) = (bot(&id.names[0])?, bot(&id.names[1])?);
        if let Some(&absent) = [first, second].iter().find(|bot| !field.playing.contains(bot)) {
            return Err(format!(
                "{} was left out of this game; bots.csv says why",
                crate::text::quoted(field.bots[absent].0)
            ));
        }
        if id.round > self.rounds {
            return Err(format!("there is no round {}; the last is {}", id.round, self.rounds));
        }
        let pairing = field
            .pairing(first.min(second), first.max(second))
            .ok_or("these two do not meet; copy an id from games.csv")?;
        Ok((field, pairing, GameNumber::new(id.round, first > second)))
    }
}

impl Field<'_> {
    /// The games of each pairing.
    pub fn games(&self) -> Range<u32> {
        0..2 * self.manifest.rounds
    }

    /// The games of a pairing that are this folder's to play.
    pub fn own_games(&self, pairing: Pairing) -> Range<u32> {
        let rotation = pairing.bots[0] + pairing.bots[1];
        self.manifest.shard.map_or(self.games(), |shard| shard.slice(self.games().end, rotation))
    }

    pub fn names(&self, pairing: Pairing) -> [&str; 2] {
        pairing.bots.map(|bot| self.bots[bot].0)
    }

    pub fn id(&self, pairing: Pairing, number: GameNumber) -> GameId {
        GameId::new(&self.event.label, self.names(pairing), number)
    }

    /// In the order of the result files.
    pub fn pairings(&self) -> impl Iterator<Item = Pairing> + Send {
        self.pairings_in_blocks(usize::MAX)
    }

    pub fn pairing_count(&self) -> u64 {
        let pairs = |bots: usize| (bots * bots.saturating_sub(1) / 2) as u64;
        pairs(self.playing.len()) - pairs(self.playing.iter().filter(|&&bot| !self.in_gauntlet[bot]).count())
    }

    /// Every bot against one block of opponents, then against the next: a pool that holds a
    /// block's workers then starts few of them.
    pub fn pairings_in_blocks(&self, size: usize) -> impl Iterator<Item = Pairing> + Send {
        self.playing.chunks(size).flat_map(move |block| {
            self.playing.iter().flat_map(move |&a| block.iter().filter_map(move |&b| self.pairing(a, b)))
        })
    }

    fn pairing(&self, a: usize, b: usize) -> Option<Pairing> {
        (a < b && (self.in_gauntlet[a] || self.in_gauntlet[b]))
            .then(|| Pairing { bots: [a, b], key: self.key(&[a, b]) })
    }

    /// The key for one bot's measurements.
    pub fn bot_key(&self, bot: usize) -> Key {
        self.key(&[bot])
    }

    fn key(&self, bots: &[usize]) -> Key {
        let digest = bots
            .iter()
            .fold(self.conditions.clone(), |digest, &bot| digest.field(self.identities[bot]))
            .finish();
        std::array::from_fn(|byte| digest[byte])
    }
}
