//! Plays one game alone, in fresh workers, for a person to read. `match` and `replay` use this.

use std::sync::Mutex;

use super::prepare::{BuildOptions, build};
use super::session::Session;
use super::solution::solve_if_small;
use crate::arena::{BotOutput, OutputKind, Player, Pool, Referee, When};
use crate::bots::{BuiltBot, tidy_trace};
use crate::error::Result;
use crate::parallel::lock;
use crate::report::game::{Match, Printed, Stage, letter};
use crate::tournament::{BotSource, GameId, GameNumber, GameSetup, names};

const MOST_PRINTED: usize = 1 << 20;

/// Plays the bots that the user named, given by seat. `debug` names one to run under a debugger.
pub fn play_sources(
    sources: &[BotSource; 2],
    setup: &GameSetup,
    round: u32,
    debug: Option<&str>,
    session: &Session,
) -> Result<Match> {
    let [first, second] = names::distinct([&sources[0].default_name(), &sources[1].default_name()]);
    let id = GameId::new(&setup.label, round, [&first, &second]);
    play(setup, id, debug, session, |seat, options| build(&sources[seat], options, session))
}

/// Plays the game with this id. `bot` gives each seat's bot. One that cannot be built or set up is
/// bad input.
pub(super) fn play(
    setup: &GameSetup,
    id: GameId,
    debug: Option<&str>,
    session: &Session,
    bot: impl Fn(usize, BuildOptions) -> Result<BuiltBot>,
) -> Result<Match> {
    let debugged = debug.map(|name| id.seat_of(name)).transpose()?;
    solve_if_small(setup, id.round..=id.round, session)?;
    let player = |seat: usize| {
        let for_debugger = debugged == Some(seat);
        let bot = bot(seat, BuildOptions { for_debugger, ..BuildOptions::new(setup.limits) });
        let mut player =
            Player::new(&id.names[seat], bot.map_err(|error| error.naming_bot(&id.names[seat]))?, setup);
        player.traced = true;
        player.debugged = for_debugger;
        Result::<_>::Ok(player)
    };
    let players = [player(0)?, player(1)?];

    let printed: Mutex<[Printed; 2]> = Mutex::default();
    let observe = |output: BotOutput| match (output.kind, output.when) {
        (OutputKind::Printed, _) => keep(&mut lock(&printed)[usize::from(output.bot == id.names[1])], output),
        (OutputKind::Debugging, When::Move { seat, ply, .. }) => {
            session.console.note(&format!("\nMove {}, for {}:\n{}\n", ply + 1, letter(seat), output.text));
        }
        _ => {}
    };
    let mut pool = Pool::new(&session.host, Some(&observe), 1);
    let mut referee = Referee::new(&mut pool, players.each_ref())?;
    for seat in [0, 1] {
        referee.set_up(seat).map_err(|error| error.naming_bot(&id.names[seat]))?;
    }
    let number = GameNumber::new(id.round, false).0;
    let records = referee.collect(number..number + 1)?;
    drop(referee);
    drop(pool);
    Ok(Match { setup: setup.clone(), id: id.clone(), records, printed: std::mem::take(&mut lock(&printed)) })
}

fn keep(printed: &mut Printed, output: BotOutput) {
    // The latest move's output is always kept, as it may explain a forfeit.
    if printed.values().map(String::len).sum::<usize>() > MOST_PRINTED
        && !matches!(output.when, When::Exit)
        && let Some(mut last) = printed.last_entry()
    {
        last.insert("[left out: over 1 MiB was printed]".into());
    }
    let stage = match output.when {
        When::Move { ply, .. } => Stage::Ply(ply),
        When::Exit => Stage::Exit,
        _ => Stage::Setup,
    };
    printed.insert(stage, tidy_trace(output.text));
}
