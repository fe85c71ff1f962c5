//! One game, played alone in fresh workers for a person to read.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::entries::cannot_play;
use super::{Progress, Session};
use crate::arena::{Arena, Contender, GameSetup, Moment, Observer, Speaker};
use crate::bots::BuiltBot;
use crate::error::BotError;
use crate::error::Result;
use crate::games::{Record, Records};
use crate::parallel::lock;
use crate::system::Host;
use crate::tournament::{GameId, GameNumber};

const MOST_PRINTED: usize = 1 << 20;

/// What a bot printed, by ply, or by `None` while setting up.
pub type Printed = BTreeMap<Option<usize>, String>;

/// A finished game, with all that is needed to show it.
pub struct Exhibit {
    pub event: GameSetup,
    pub id: GameId,
    records: Records,
    /// By seat.
    pub printed: [Printed; 2],
}

impl Exhibit {
    pub fn logged(event: GameSetup, id: GameId, record: Record) -> Exhibit {
        let mut records = Records::default();
        records.push(record);
        Exhibit { event, id, records, printed: Default::default() }
    }

    pub fn record(&self) -> Record<'_> {
        self.records.iter().next().expect("an exhibit holds one game")
    }
}

/// `contenders` are by seat. A bot that cannot even be set up is bad input.
pub fn play(
    event: &GameSetup,
    round: u32,
    mut contenders: [Contender; 2],
    session: Session,
) -> Result<Exhibit> {
    contenders.iter_mut().for_each(|contender| contender.traced = true);
    let [first, second] = &contenders;
    let transcript =
        Transcript { second: &second.name, printed: Mutex::default(), progress: Some(session.progress) };
    let mut arena = Arena::new(session.host, &transcript, 1, Some(1));
    for (seat, pair) in [[first, second], [second, first]].into_iter().enumerate() {
        transcript
            .warm_up(&mut arena, event, pair, seat)?
            .map_err(|unfit| cannot_play(&pair[0].name, &unfit))?;
    }
    let number = GameNumber::new(round, false);
    let records = arena.collect(event, [first, second], number.0..number.0 + 1)?;
    let id = GameId::new(&event.label, [&first.name, &second.name], number);
    let printed = std::mem::take(&mut *lock(&transcript.printed));
    Ok(Exhibit { event: event.clone(), id, records, printed })
}

/// Sets a bot up by itself. If that fails, the answer holds its trace.
pub(super) fn set_up(
    event: &GameSetup,
    name: &str,
    bot: &BuiltBot,
    host: &Host,
) -> Result<Result<(), BotError>> {
    let mut contender = Contender::new(name, bot.clone());
    contender.traced = true;
    let transcript = Transcript { second: name, printed: Mutex::default(), progress: None };
    transcript.warm_up(&mut Arena::new(host, &transcript, 1, Some(1)), event, [&contender; 2], 1)
}

/// A bot that cannot be set up is bad input.
pub fn require_ready(event: &GameSetup, Contender { name, bot, .. }: &Contender, host: &Host) -> Result<()> {
    set_up(event, name, bot, host)?.map_err(|unfit| cannot_play(name, &unfit))
}

struct Transcript<'a> {
    /// The name in the second seat.
    second: &'a str,
    printed: Mutex<[Printed; 2]>,
    progress: Option<&'a dyn Progress>,
}

impl Transcript<'_> {
    /// Sets up the pair's first bot, which has this seat.
    fn warm_up(
        &self,
        arena: &mut Arena,
        event: &GameSetup,
        pair: [&Contender; 2],
        seat: usize,
    ) -> Result<Result<(), BotError>> {
        Ok(arena.warm_up(event, pair)?.map_err(|unready| BotError {
            fault: crate::error::Fault::Crash,
            reason: unready.reason,
            output: lock(&self.printed)[seat].remove(&None).unwrap_or_default(),
        }))
    }
}

impl Observer for Transcript<'_> {
    fn debugging(&self, speaker: Speaker, drawing: &str) {
        if let (Some(progress), Moment::Move { ply, .. }) = (self.progress, speaker.moment) {
            let (number, letter) = (ply + 1, ["A", "B"][ply % 2]);
            progress.note(&format!("\nMove {number}, for {letter}:\n{drawing}\n"));
        }
    }

    fn printed(&self, speaker: Speaker, text: &str) {
        let ply = if let Moment::Move { ply, .. } = speaker.moment { Some(ply) } else { None };
        let printed = &mut lock(&self.printed)[usize::from(speaker.name() == self.second)];
        // The latest move's output is always kept, as it may explain a forfeit.
        if printed.values().map(String::len).sum::<usize>() > MOST_PRINTED {
            printed
                .last_entry()
                .into_iter()
                .for_each(|mut last| *last.get_mut() = "[left out: over 1 MiB was printed]".into());
        }
        printed.insert(ply, crate::bots::tidy_trace(text));
    }
}
