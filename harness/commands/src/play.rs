//! One game between a person and a bot.

use std::cell::RefCell;

use umatobi_build::BotSource;
use umatobi_game::{GameId, GameNumber, GameSetup, Records};
use umatobi_referee::{Entrant, Pool, Referee};
use umatobi_results::report::commands::seed_flag;
use umatobi_results::report::game::{Match, YOU, letter, review};
use umatobi_results::report::solution;
use umatobi_sdk::Seat;
use umatobi_system::text::{excerpt, printable};
use umatobi_system::{Result, Session};

use crate::person::{AtTheTerminal, Departure, Person};
use crate::prepare::{BuildOptions, build};

/// Plays a round with the person in `seat`. `story` is told once the bot is ready.
pub fn play(
    setup: &GameSetup,
    round: u32,
    seat: Seat,
    against: &BotSource,
    story: &str,
    session: &Session,
) -> Result<()> {
    let console = session.console;
    let name = against.default_name();
    let bot =
        build(against, BuildOptions::new(setup.limits), session).map_err(|error| error.naming_bot(&name))?;
    let round = setup.rules.round(round)?;
    let how_to_play = setup.game.how_to_play();
    let number = GameNumber::with_seat(round.number, seat.other());
    let deal = solution::deal(&setup.game, &round)?;
    let person = RefCell::new(Person {
        setup,
        round,
        seat,
        console,
        plies: Vec::new(),
        has_seen_start: false,
        exit: None,
    });
    let you = Entrant::named(YOU, setup);
    let mut opponent = Entrant::new(&name, bot, setup);
    opponent.traced = true;
    let mut pool = Pool::new(&session.host, None, 1);
    let mut referee = Referee::new(&mut pool, &[[&opponent, &you]])?;
    referee.set_up(0).map_err(|error| error.naming_bot(&name))?;

    console.print(&format!(
        "{story}{deal}{how_to_play}\nYou are {}, and {} is {}. To repeat this game, add {}\nType a move, or hint, undo, help or quit.\n\n",
        letter(seat),
        excerpt(&name, 32),
        letter(seat.other()),
        seed_flag(&setup.seed),
    ))?;
    let records = loop {
        let played = person.borrow().moves();
        let records = referee.play_with([None, Some(Box::new(AtTheTerminal(&person)))], number, &played);
        match person.borrow_mut().exit.take() {
            Some(Departure::Undo) => {}
            Some(Departure::Quit) => break Records::default(),
            None => break records?,
        }
    };
    let mut person = person.borrow_mut();

    let id = GameId::new(&setup.label, number.round(), number.seated([&name, YOU]));
    let Some(record) = records.get(0) else {
        console.print("You left the game.\n")?;
        let moves = person.moves();
        return if moves.is_empty() {
            Ok(())
        } else {
            console.print(&format!("\n{}", review(&person.round, &id.names, seat, &moves)?))
        };
    };
    person.begin(record.secret_deal())?;
    person.watch(record.moves)?;
    console.print(&format!("\n{}", review(&person.round, &id.names, seat, record.moves)?))?;
    if record.ending.is_forfeit() {
        console.print(&format!("The bot forfeits ({}): {}\n", record.ending, printable(record.detail)))?;
    }
    let game = Match::new(setup, &id, records);
    console.print(&format!("\n{}", game.conclusion()))
}
