//! Plays one game alone, in fresh workers, for a person to read. `match` and `replay` use this.

use std::sync::Mutex;

use umatobi_build::{BuiltBot, Profile, tidy_trace};
use umatobi_game::{GameId, GameNumber, GameSetup};
use umatobi_referee::{BotOutput, Entrant, OutputKind, Pool, Referee, When};
use umatobi_results::report::board::drawing;
use umatobi_results::report::game::{Match, Printed, Stage, letter};
use umatobi_results::report::style::unpainted;
use umatobi_system::parallel::lock;
use umatobi_system::{Result, Session};

use crate::prepare::{BuildOptions, hold_trials};

const MOST_PRINTED: usize = 1 << 20;

/// How a game is to be played.
#[derive(Clone, Copy)]
pub struct Manner<'a> {
    /// The name of a bot to run under a debugger.
    pub debug: Option<&'a str>,
    /// The names that each seat's streams are derived from, where those are not the bots' own.
    pub aliases: &'a [Option<String>; 2],
    /// Given the finished game, says whether it is worth a trial to learn if its bots are reproducible.
    pub needs_trial: &'a dyn Fn(&Match) -> bool,
}

/// Plays the game with this id. `bot` gives each seat's bot. One that cannot be built or set up is
/// bad input.
pub fn play(
    setup: &GameSetup,
    id: &GameId,
    manner: Manner,
    session: &Session,
    bot: impl Fn(usize, BuildOptions) -> Result<BuiltBot>,
) -> Result<Match> {
    let debugged = manner.debug.map(|name| id.seat_of(name)).transpose()?;
    let entrant = |seat: usize| {
        let profile = if debugged == Some(seat) { Profile::Debugger } else { Profile::Release };
        let bot = bot(seat, BuildOptions { profile, ..BuildOptions::new(setup.limits) });
        let mut entrant =
            Entrant::new(&id.names[seat], bot.map_err(|error| error.naming_bot(&id.names[seat]))?, setup);
        entrant.traced = true;
        entrant.alias.clone_from(&manner.aliases[seat]);
        entrant.debugged = debugged == Some(seat);
        Result::<_>::Ok(entrant)
    };
    let entrants = [entrant(0)?, entrant(1)?];
    let mut game = observe(&entrants, id, session)?;
    if debugged.is_none() && (manner.needs_trial)(&game) {
        for (seat, entrant) in
            entrants.iter().enumerate().filter(|(_, entrant)| entrant.bot.agent().is_none())
        {
            let trial = hold_trials(std::slice::from_ref(entrant), None, session)?.remove(0);
            game.is_reproducible[seat] = trial.reproducible != Ok(false);
        }
    }
    Ok(game)
}

/// Plays the game, and keeps what its bots print and how long they take.
fn observe(entrants: &[Entrant; 2], id: &GameId, session: &Session) -> Result<Match> {
    let game = Mutex::new(Match::new(entrants[0].setup, id, Default::default()));
    let observer = |output: BotOutput| {
        let side = usize::from(output.bot == id.names[1]);
        match (output.kind, output.when) {
            (OutputKind::Printed, _) => keep(&mut lock(&game).printed[side], output),
            (OutputKind::Timed(time), When::Move { ply, .. }) if !entrants[side].debugged => {
                let slowest = &mut lock(&game).slowest[side];
                *slowest = (time, ply).max(*slowest);
            }
            (OutputKind::Debugging(view), When::Move { seat, ply, .. }) => {
                session.console.note(&format!(
                    "\nMove {}, for {}:\n{}",
                    ply + 1,
                    letter(seat),
                    unpainted(&drawing(view))
                ));
            }
            (OutputKind::Starved(note), _) => {
                session.console.note(&format!("Playing the game again for {}, as {note}.", output.bot));
                *lock(&game) = Match::new(entrants[0].setup, id, Default::default());
            }
            (OutputKind::Unscored(note), _) => {
                session.console.warn(&format!("{} failed when it was told the result ({note})", output.bot));
            }
            _ => {}
        }
    };
    let mut pool = Pool::new(&session.host, Some(&observer), 1);
    let mut referee = Referee::new(&mut pool, &[entrants.each_ref()])?;
    for seat in [0, 1] {
        referee.set_up(seat).map_err(|error| error.naming_bot(&id.names[seat]))?;
    }
    let number = GameNumber::new(id.round, false).0;
    let records = referee.collect(number..number + 1)?;
    drop(referee);
    drop(pool);
    Ok(Match { records, ..lock(&game).clone() })
}

fn keep(printed: &mut Printed, output: BotOutput) {
    let stage = match output.when {
        When::Move { ply, .. } => Stage::Ply(ply),
        When::End { .. } => Stage::End,
        When::Exit => Stage::Exit,
        _ => Stage::Setup,
    };
    // The latest move's output is always kept, as it may explain a forfeit.
    if printed.values().map(String::len).sum::<usize>() > MOST_PRINTED
        && stage < Stage::End
        && let Some(mut last) = printed.last_entry()
    {
        last.insert("[left out: over 1 MiB was printed]".into());
    }
    printed.insert(stage, tidy_trace(output.text));
}
