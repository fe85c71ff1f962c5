//! Plays a tournament's games again from their seeds, and compares them with what is known of them.

mod row;
mod stored;
mod verify;

use umatobi_build::{BotSource, Profile};
use umatobi_game::{GameId, GameSetup, GameSpec, Records, Seed};
use umatobi_results::report::game::Match;
use umatobi_results::{Manifest, Results};
use umatobi_system::text::quoted;
use umatobi_system::{Console, Error, Result, Session, bail};

pub use self::row::Row;
use self::stored::restore_bot;
pub use self::verify::verify;
use super::one_game::{self, Manner};
use super::prepare::{BuildOptions, build, copy_all, hash_of};
use crate::tournament::Tournament;

/// One game to show again, and how it is to differ from the original.
pub struct ReplayRequest<'a> {
    pub id: &'a GameId,
    /// The game's row of `games.csv`, if the user has it.
    pub row: Option<&'a Row>,
    /// Each is `NAME=SOURCE`, for a bot that is to play under that name.
    pub with: &'a [String],
    /// The path of a custom game, in place of a results folder's copy.
    pub game: Option<&'a str>,
    /// The name of a bot to run under a debugger.
    pub debug: Option<&'a str>,
    /// Whether the game is for a page, which must say if a bot is not reproducible.
    pub is_for_page: bool,
}

/// A game that was shown again, with all that it can be compared with.
pub struct Replayed {
    pub game: Match,
    logged: Option<Match>,
    /// This is false if the game was only read from the journal.
    is_played: bool,
}

impl ReplayRequest<'_> {
    /// Finds the game in the journal, and runs no bot.
    pub fn logged(&self, results: &Results, session: &Session) -> Result<Replayed> {
        let (id, records) = self.find(results)?;
        let setup = results.restore_for_marks(&id.label, id.round..=id.round, session);
        let game = logged_match(results, &setup, &id, records)
            .ok_or_else(|| Error::input(format!("the journal lacks {id}; finish the tournament first")))?;
        Ok(Replayed { logged: Some(game.clone()), game, is_played: false })
    }

    /// Plays a game of a results folder again, with the copies of the bots that played it.
    pub fn play_stored(&self, results: &Results, session: &Session) -> Result<Replayed> {
        let (id, records) = self.find(results)?;
        let setup = match self.game {
            Some(path) => with_game(&results.manifest, &id, path, session)?,
            None => results.restore(&id.label, id.round..=id.round, session)?,
        };
        let logged = logged_match(results, &setup, &id, records);
        let records = id.names.each_ref().map(|name| &results.manifest.bots[name]);
        // A built-in agent's options suit no other bot.
        let stand_ins =
            self.stand_ins(&id, records.map(|bot| if bot.is_builtin() { "" } else { &bot.options }))?;
        let has_stand_in = stand_ins.iter().any(Option::is_some);
        let needs_trial = |game: &Match| has_stand_in && self.needs_trial(game);
        let aliases = &id.names.each_ref().map(|name| results.manifest.alias(name, &id.label));
        let manner = Manner { debug: self.debug, aliases, needs_trial: &needs_trial };
        let mut game = one_game::play(&setup, &id, manner, session, |seat, options| {
            match &stand_ins[seat] {
                Some(source) => build(source, options, session),
                None if options.profile == Profile::Debugger
                    && session.host.sandbox()
                    && !records[seat].is_builtin() =>
                {
                    Err(Error::input(format!(
                        "--debug runs the folder's copy of {} outside the sandbox, where it can do whatever you can; add --no-sandbox if you trust it, or debug your own version by adding --with",
                        quoted(&id.names[seat])
                    )))
                }
                None => restore_bot(results, &id.names[seat], session),
            }
        })?;
        for seat in [0, 1].into_iter().filter(|&seat| stand_ins[seat].is_none()) {
            game.is_reproducible[seat] = results.manifest.are_reproducible(&id)[seat];
        }
        Ok(Replayed { game, logged, is_played: true })
    }

    /// Plays a game of a tournament file, with its bots as they are now.
    pub fn play_listed(
        &self,
        tournament: &Tournament,
        seed: Option<&Seed>,
        session: &Session,
    ) -> Result<Replayed> {
        for warning in tournament.lookalikes() {
            session.console.warn(&warning);
        }
        let seed = seed.or(tournament.seed.as_ref()).ok_or_else(|| {
            Error::input("this file has no seed, so its run drew one; use `umatobi replay DIR ID` on the results folder, or give --seed")
        })?;
        let labels: Vec<&str> = tournament.games.keys().map(String::as_str).collect();
        let names: Vec<&str> = tournament.bots.keys().map(String::as_str).collect();
        let id = self.id.find(&labels, &names).map_err(Error::Input)?.id(&labels, &names);
        if id.names[0] == id.names[1] {
            bail!("a bot never meets itself; copy an id from games.csv");
        }
        let (secret, session) = (tournament.file.as_deref(), &session.for_course(&tournament.course));
        let setup = tournament.load_game(&id.label, seed, id.round..=id.round, session)?;
        let sources = id.names.each_ref().map(|name| &tournament.bots[name]);
        let stand_ins =
            self.stand_ins(&id, sources.map(|bot| if bot.agent().is_some() { "" } else { &bot.options }))?;
        let mut aliases = [None, None];
        if tournament.is_of_class && setup.game.has_luck() {
            let copies = copy_all(&sources, secret, session)?;
            aliases = [0, 1].map(|seat| setup.game.versioned(&id.names[seat], &hash_of(&copies[seat])));
        }
        let manner =
            Manner { debug: self.debug, aliases: &aliases, needs_trial: &|game| self.needs_trial(game) };
        let game = one_game::play(&setup, &id, manner, session, |seat, options| {
            build(
                stand_ins[seat].as_ref().unwrap_or(sources[seat]),
                BuildOptions { secret, ..options },
                session,
            )
        })?;
        Ok(Replayed { game, logged: None, is_played: true })
    }

    /// Tells the user how the game compares with the row and the log, and returns whether all is as it should be.
    pub fn judge(&self, Replayed { game, logged, is_played }: &Replayed, console: &dyn Console) -> bool {
        let difference = |rows| Row::difference(rows, game.setup.game.opening);
        let (again, logged) = (row_of(game), logged.as_ref().map(row_of));
        if let Some(row) = self.row {
            let truth = logged.as_ref().map_or(("the replay", &again), |logged| ("the log", logged));
            if let Some(difference) = difference([("the row", row), truth]) {
                let cause = if logged.is_none() && game.is_reproducible.contains(&false) {
                    "That may only be because a bot is not reproducible"
                } else {
                    "So the row is not from this tournament and seed, or a bot has changed since"
                };
                console.warn(&format!("{difference}. {cause}"));
                return false;
            }
            console.note(&format!("The row matches {}.", truth.0));
        }
        match logged
            .as_ref()
            .filter(|_| *is_played)
            .map(|logged| difference([("the log", logged), ("the replay", &again)]))
        {
            None => {}
            Some(None) => console.note("The replay matches the log."),
            Some(Some(difference)) if !self.with.is_empty() => {
                console.note(&format!("With the changed bot, {difference}."));
            }
            Some(Some(difference)) => {
                console.warn(&format!("{difference}. --from-log shows the logged game"));
                return false;
            }
        }
        true
    }

    /// Spells the id as the tournament does, and looks for its game in the journal.
    fn find(&self, results: &Results) -> Result<(GameId, Records)> {
        let manifest = &results.manifest;
        let game = self.id.find(&manifest.labels(), &manifest.names()).map_err(Error::Input)?;
        let schedule = manifest.schedule(game.label);
        schedule.check(game).map_err(Error::Input)?;
        let id = manifest.id(game);
        let records = results.journal.records(schedule.key(game.pair), game.number.0..game.number.0 + 1)?;
        Ok((id, records))
    }

    fn needs_trial(&self, game: &Match) -> bool {
        self.is_for_page || self.row.is_some_and(|row| *row != row_of(game))
    }

    /// The seat and the source that each `--with` names.
    pub fn replacements(&self, id: &GameId) -> Result<Vec<(usize, BotSource)>> {
        let read = |text: &String| {
            // Names and sources may both hold `=`, so each one is tried as the divider.
            let mut splits = text
                .match_indices('=')
                .map(|(at, _)| id.seat_of(&text[..at]).map(|seat| (seat, &text[at + 1..])));
            let found = splits.clone().find(Result::is_ok).or(splits.next());
            let (seat, source) = found
                .ok_or_else(|| Error::input(format!("write --with NAME=SOURCE, not {}", quoted(text))))??;
            Ok((seat, BotSource::from_argument(source)?))
        };
        self.with.iter().map(read).collect()
    }

    /// The bot that stands in for each seat's, if any. Without options of its own, it takes over that seat's.
    fn stand_ins(&self, id: &GameId, options: [&str; 2]) -> Result<[Option<BotSource>; 2]> {
        let mut stand_ins = [None, None];
        for (seat, mut source) in self.replacements(id)? {
            if source.agent().is_none() && source.options.is_empty() {
                source.options = options[seat].to_owned();
            }
            stand_ins[seat] = Some(source);
        }
        Ok(stand_ins)
    }
}

fn row_of(game: &Match) -> Row {
    Row::of(game.record(), game.marks().scores, game.setup.game.opening)
}

fn logged_match(results: &Results, setup: &GameSetup, id: &GameId, records: Records) -> Option<Match> {
    let is_reproducible = results.manifest.are_reproducible(id);
    (records.count() > 0).then(|| Match { is_reproducible, ..Match::new(setup, id, records) })
}

/// Loads a game from a path, with the name and the settings that the tournament had.
fn with_game(manifest: &Manifest, id: &GameId, path: &str, session: &Session) -> Result<GameSetup> {
    let stored = &manifest.games[&id.label];
    let spec = GameSpec::in_place_of(stored, path).map_err(Error::Input)?;
    let setup = GameSetup::load(&spec, manifest.terms(&id.label, id.round..=id.round), session)?;
    if setup.game.identity() != stored.identity() {
        session.console.warn(&format!("{} differs from the game that the tournament played", quoted(path)));
    }
    Ok(setup)
}
