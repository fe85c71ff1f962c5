//! Plays logged games again from their seeds, and compares.

use std::collections::HashMap;
use std::sync::Mutex;

use super::Session;
use super::exhibition::Exhibit;
use super::work::{self, Lineup};
use crate::arena::Silence;
use crate::bots::{BuiltBot, Program};
use crate::error::{Error, Result};
use crate::games::Record;
use crate::parallel::lock;
use crate::results::{Field, Pairing, Results, Usages};
use crate::system::Host;
use crate::text::quoted;
use crate::tournament::{GameId, GameNumber};

/// How many differing games are described.
const DESCRIBED: usize = 10;

/// A game as the journal has it.
pub fn logged(results: &Results, id: &GameId) -> Result<Exhibit> {
    let (field, pairing, number) = results.manifest.locate(id).map_err(Error::input)?;
    let records = results.journal.records(pairing.key, number.0..number.0 + 1)?;
    let record = records
        .iter()
        .next()
        .ok_or_else(|| Error::input(format!("the journal lacks {id}; finish the tournament first")))?;
    Ok(Exhibit::logged(field.event.clone(), field.id(pairing, number), record))
}

/// The copy of a bot that played.
pub fn restore(results: &Results, name: &str, host: &Host) -> Result<BuiltBot> {
    let entrant = &results.manifest.bots[name];
    let bot = entrant
        .copy
        .as_ref()
        .map(|copy| results.folder.restore(copy, &entrant.options, host))
        .transpose()?
        .flatten();
    let bot = bot.ok_or_else(|| {
        Error::input(format!("the copy of {} under bots/ is missing or changed; run the tournament again to restore it, or use --from-log", quoted(name)))
    })?;
    if host.sandbox() && !matches!(bot.program, Program::Builtin { .. }) && !host.probe()?.is_complete() {
        return Err(Error::input(
            "replaying runs the folder's bots, and this system has no full sandbox; use --from-log, or --no-sandbox if you trust them",
        ));
    }
    Ok(bot)
}

/// Names the first move that differs, if any does. `opening` is its length in plies.
pub fn difference(logged: Record, again: Record, opening: u32) -> Option<String> {
    let same = logged.moves.iter().zip(again.moves).take_while(|(a, b)| a == b).count();
    let at = |record: Record| {
        record.moves.get(same).map_or(format!("a forfeit ({})", record.ending), u8::to_string)
    };
    let differs = (logged.moves, logged.ending) != (again.moves, again.ending);
    differs.then(|| {
        format!(
            "move {} differs: the log has {}, and the replay {}",
            opening as usize + same + 1,
            at(logged),
            at(again)
        )
    })
}

/// A game's label, pair and number, by which the result files are sorted.
type Place = (String, [usize; 2], GameNumber);

#[derive(Default)]
pub struct Comparison {
    pub games: u64,
    pub differing: u64,
    /// The first few that differ, described.
    pub examples: Vec<(Place, String)>,
}

/// Plays every logged game again.
pub fn all(results: &Results, session: Session) -> Result<Comparison> {
    let mut by_copy = HashMap::new();
    let mut bots = HashMap::new();
    for (name, entrant) in results
        .manifest
        .bots
        .iter()
        .filter(|(_, entrant)| entrant.games.values().any(|verdict| verdict.plays()))
    {
        let copy = format!("{:?}", entrant.copy);
        if !by_copy.contains_key(&copy) {
            by_copy.insert(copy.clone(), restore(results, name, session.host)?);
        }
        bots.insert(name.clone(), BuiltBot { options: entrant.options.clone(), ..by_copy[&copy].clone() });
    }
    let lineups = Lineup::all(&results.manifest, &bots, &Usages::load(&results.folder));
    let logged = |field: &Field, pairing: Pairing| results.journal.covered(pairing.key, field.games());
    let comparison = Mutex::new(Comparison::default());
    session.progress.begin("Replaying", results.played());
    let replayed = work::play(&lineups, &logged, &Silence, session, |field, pairing, first, records| {
        let logged = results.journal.records(pairing.key, first..first + records.count())?;
        let mut comparison = lock(&comparison);
        comparison.games += u64::from(records.count());
        for (number, (logged, again)) in (first..).map(GameNumber).zip(logged.iter().zip(records.iter())) {
            if let Some(difference) = difference(logged, again, field.event.spec.opening()) {
                comparison.differing += 1;
                let place = (field.event.label.clone(), pairing.bots, number);
                comparison.examples.push((place, format!("{}: {difference}", field.id(pairing, number))));
                comparison.examples.sort();
                comparison.examples.truncate(DESCRIBED);
            }
        }
        Ok(())
    });
    session.progress.end();
    replayed.map(|()| std::mem::take(&mut *lock(&comparison)))
}
