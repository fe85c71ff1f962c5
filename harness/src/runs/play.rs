//! One game between a person and a bot.

use umatobi_agents::Builtin;
use umatobi_sdk::Seat;

use super::person::Person;
use super::prepare::{BuildOptions, build};
use super::session::Session;
use super::solution::solve_if_small;
use crate::arena::{Player, Pool, Referee};
use crate::error::{Error, Result};
use crate::games::{Classic, Spec};
use crate::report::commands::seed_flag;
use crate::report::game::{Match, YOU, drawing, letter, review};
use crate::report::solution;
use crate::text::{excerpt, keyword, printable, unknown};
use crate::tournament::{BotSource, GameId, GameNumber, GameSetup, GameSource};

/// A search of this size answers within a second or so, even in a Python game.
const OPPONENT_POSITIONS: f64 = 20_000.0;

/// Finds the classic set-up that the user named in place of a game, if they named one.
pub fn find_classic(game: &str) -> Result<Option<&'static Classic>> {
    let names = || Spec::builtin_names().into_iter().chain(Spec::classics().map(|classic| classic.name));
    let (typed, settings) = game.split_once(':').unwrap_or((game, ""));
    let Some(name) = keyword(typed, names()) else {
        let is_misspelt = !typed.contains(['/', '.']) && game.parse::<GameSource>().is_err();
        return if is_misspelt { Err(Error::input(unknown("game", typed, names()))) } else { Ok(None) };
    };
    match Spec::classics().find(|classic| classic.name == name) {
        Some(classic) if !settings.is_empty() => {
            Err(Error::input(format!("{name} takes no settings; add them to `{}` instead", classic.spec)))
        }
        classic => Ok(classic),
    }
}

/// Plays a round with the person in `seat`. `story` is told once the bot is ready.
pub fn play(
    setup: &GameSetup,
    round: u32,
    seat: Seat,
    against: Option<BotSource>,
    story: &str,
    session: &Session,
) -> Result<()> {
    let console = session.console;
    solve_if_small(setup, round..=round, session)?;
    let usual = match setup.spec.is_solved() {
        true => Builtin::DpOptimal,
        false => setup.spec.lookahead_within(OPPONENT_POSITIONS).unwrap_or(Builtin::Greedy),
    };
    let against = &against.unwrap_or_else(|| BotSource::builtin(usual));
    let name = against.default_name();
    let bot =
        build(against, BuildOptions::new(setup.limits), session).map_err(|error| error.naming_bot(&name))?;
    // The person is a player only so that the bot's random stream has a second name to come from.
    let you = Player::new(YOU, bot.clone(), setup);
    let mut opponent = Player::new(&name, bot, setup);
    opponent.traced = true;
    let mut pool = Pool::new(&session.host, None, 1);
    let mut referee = Referee::new(&mut pool, &[[&opponent, &you]])?;
    referee.set_up(0).map_err(|error| error.naming_bot(&name))?;

    let round = setup.rules.round(round)?;
    let how_to_play = setup.spec.how_to_play();
    console.print(&format!(
        "{story}{}{how_to_play}\nYou are {}, and {} is {}. To repeat this game, add {}\nType a move, or hint, undo, help or quit.\n\n{}\n",
        solution::deal(&setup.spec, &round)?,
        letter(seat),
        excerpt(&name, 32),
        letter(seat.other()),
        seed_flag(&setup.seed),
        drawing(&*round.position)
    ))?;
    let number = GameNumber::with_seat(round.number, seat.other());
    let mut person = Person { round: &round, seat, how_to_play, console, plies: Vec::new(), has_left: false };
    let records = loop {
        let records = referee.play_person(number, &person.moves(), |moves| person.ask(moves))?;
        // Otherwise the person took a move back, and the bot starts afresh from there.
        if records.count() > 0 || person.has_left {
            break records;
        }
    };

    let id = GameId::new(&setup.label, round.number, number.seated([&name, YOU]));
    let Some(record) = records.get(0) else {
        console.print("You left the game.\n")?;
        let moves = person.moves();
        return if moves.is_empty() {
            Ok(())
        } else {
            console.print(&format!("\n{}", review(&round, &id.names, &moves)?))
        };
    };
    person.watch(record.moves)?;
    console.print(&format!("\n{}", review(&round, &id.names, record.moves)?))?;
    if record.ending.is_forfeit() {
        console.print(&format!("The bot forfeits ({}): {}\n", record.ending, printable(record.detail)))?;
    }
    let game = Match::new(setup, &id, records);
    console.print(&format!("\n{}", game.conclusion()))
}
