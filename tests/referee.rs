//! The referee by itself, with real workers.

use std::sync::Mutex;

use umatobi::arena::{BotOutput, OutputKind, Player, Pool, Referee};
use umatobi::bots::{BuiltBot, Program};
use umatobi::games::{Ending, Records, Seed};
use umatobi::system::{Confinement, Host};
use umatobi::tournament::{GameSetup, Limits};
use umatobi_sdk::{Outcome, Seat};

/// Workers are copies of the running program, which here is the test program. This runs before its
/// `main`, and lets it be one.
#[used]
#[unsafe(link_section = ".init_array")]
static BECOME_WORKER: extern "C" fn() = {
    extern "C" fn become_worker() {
        if std::env::args().nth(1).is_some_and(|word| word.starts_with("__")) {
            umatobi::cli::main();
            std::process::exit(0);
        }
    }
    become_worker
};

/// Plays games of count between this Python bot and greedy. Returns them, and what was observed.
fn play(source: &str, games: u32) -> (Records, Vec<String>) {
    let host = Host::new(Confinement::Preferred).unwrap();
    let folder = host.folder().unwrap().keep();
    std::fs::write(folder.join("bot.py"), source).unwrap();
    let setup = GameSetup::unlabelled(&"count".parse().unwrap(), &Seed::fixed("1"), Limits::default());
    let player = |name, program| {
        Player::new(name, BuiltBot { program, options: String::new(), folder: folder.clone() }, &setup)
    };
    let bot = player("bot", Program::Python { file: "bot.py".into() });
    let greedy = player("greedy", Program::Builtin { agent: "greedy".into() });
    let seen = Mutex::new(Vec::new());
    let observe = |output: BotOutput| {
        let text = match output.kind {
            OutputKind::Forfeit(note) => format!("forfeit {}", note.lines().next().unwrap()),
            OutputKind::Retry(note) => format!("retry {note}"),
            _ => output.text.trim().to_owned(),
        };
        seen.lock().unwrap().push(format!("{}: {text}", output.heading()));
    };
    let mut pool = Pool::new(&host, Some(&observe), 1);
    let records = Referee::new(&mut pool, &[[&bot, &greedy]]).unwrap().collect(0..games).unwrap();
    drop(pool);
    (records, seen.into_inner().unwrap())
}

#[test]
fn an_illegal_move_in_a_fresh_worker_forfeits_and_keeps_the_earlier_moves() {
    let (records, seen) = play("def choose(turn):\n    return 9 if turn['history'] else 1", 1);
    let game = records.get(0).unwrap();
    assert_eq!(
        (game.moves.len(), game.ending, game.outcome),
        (2, Ending::Illegal, Outcome::Win(Seat::Second))
    );
    assert_eq!(seen, ["count/1/bot/greedy, move 3: forfeit illegal: played 9; the legal moves are 1 to 3"]);
}

#[test]
fn a_failure_in_a_used_worker_is_retried_from_the_accepted_moves_and_reported() {
    // A worker plays 1 in its first game, and in a later game plays 2 and then fails.
    let bot = "games = 0\ndef choose(turn):\n    global games\n    games += turn['new_game']\n    return games if games == 1 or turn['new_game'] else 0";
    let (records, seen) = play(bot, 2);
    let game = records.get(1).unwrap();
    assert_eq!((game.ending, game.moves[1], game.moves[3]), (Ending::Played, 2, 1));
    assert_eq!(seen, ["count/1/greedy/bot, move 4: retry illegal: played 0"]);
}

#[test]
fn a_failure_that_a_fresh_worker_repeats_is_a_forfeit_and_no_retry() {
    let (records, seen) = play("def choose(turn):\n    return 1 - turn['seat']", 2);
    assert_eq!(records.iter().map(|game| game.ending).collect::<Vec<_>>(), [Ending::Played, Ending::Illegal]);
    assert!(matches!(&seen[..], [only] if only.contains("forfeit")), "{seen:?}");
}
