//! What bots are given in a course's game, and what they may answer.

use crate::{AFTER, MOVES, desk, pile_with, tournament};

#[test]
fn a_wrong_answer_is_the_bots_own_forfeit() {
    let desk = desk();
    let cases = [
        ("othello.py", "return 'z9'", "played `z9`; the legal moves are d3 c4 f5 e6"),
        ("othello.py", "return 1", "return the name of a move, such as 'd3'"),
        ("kalah.py", "return '1'", "returned the string '1'"),
        ("kalah.py", "return 7", "the legal moves are 1 2 3 4 5 6"),
        (
            "othello.py",
            "return umatobi.position(turn).after('z9')",
            "raised ValueError at bot.py:3, inside the game at othello.py:",
        ),
        (
            "connect-four",
            "return umatobi.position(turn).after(0)",
            "move 0 was played where the legal moves are",
        ),
    ];
    for (game, body, detail) in cases {
        desk.write("bot.py", format!("import umatobi\ndef choose(turn):\n    {body}"));
        desk.run(&format!("match games/{game} bot.py random")).prints("forfeits").prints(detail);
    }
}

#[test]
fn a_plugin_that_does_not_list_the_general_game_is_not_enrolled() {
    let desk = desk();
    desk.ok("new old --lang c");
    desk.write("t.toml", tournament(1, "games/kalah.py", "old = 'old'\na = 'random'\nb = 'random'"));
    desk.ok("run t.toml --out r");
    assert_eq!(desk.column("r/games.csv", "id"), ["g/1/a/b", "g/1/b/a"]);
    desk.run("check old --game games/kalah.py").exits(1).prints("UMATOBI_ANY_GAME");
    desk.run("check bots/any_game.c").exits(1).prints("add --game");
}

#[test]
fn a_program_gets_the_fields_as_json() {
    let desk = desk();
    let fields =
        "to_move: int = umatobi.FIRST\n    seen: frozenset = frozenset('cab')\n    pairs: tuple = ((1, 2),)";
    desk.write("pile.py", pile_with(&[("to_move: int = umatobi.FIRST", fields)]));
    desk.write("bot.py", "import json\ndef choose(turn):\n    print(json.dumps([turn[key] for key in ('game', 'rules', 'position')]))\n    return 1");
    desk.ok("match pile.py:coins=1 bot.py random").prints(
        r#"["pile", {"coins": 1}, {"coins": 1, "to_move": 0, "seen": ["a", "b", "c"], "pairs": [[1, 2]]}]"#,
    );
}

#[test]
fn a_game_and_a_bot_each_keep_their_own_helpers() {
    let desk = desk();
    let game = pile_with(&[
        ("import umatobi", "import umatobi\nfrom helper import TAKES"),
        ("(1, 2)", "TAKES"),
        ("return cls(coins)", "return cls(int(open('coins.txt').read()))"),
    ]);
    desk.write("pile/game.py", game).write("pile/helper.py", "TAKES = 1, 2").write("pile/coins.txt", "5");
    desk.write("mine/helper.py", "MOVE = 1").write("mine/umatobi.py", "raise ImportError('an old copy')");
    let bot = "import game, helper, umatobi\ndef choose(turn):\n    assert type(umatobi.position(turn)) is game.Pile\n    return helper.MOVE";
    desk.write("mine/bot.py", bot).ok("check mine --game pile").prints("plays legally");
}

#[test]
fn there_may_be_more_than_255_moves() {
    let desk = desk();
    let game = pile_with(&[
        (MOVES, "return list(range(0, 2000, 2))"),
        (AFTER, "return Pile(self.coins - 1, 1 - self.to_move)"),
    ]);
    desk.write("pile.py", game);
    desk.write(
        "t.toml",
        tournament(1, "pile.py:coins=3", "c = 'bots/any_game.c'\npython = 'bots/any_game.py'"),
    );
    desk.ok("run t.toml --out r");
    assert_eq!(desk.column("r/games.csv", "moves"), ["1998 1998 0"; 2]);
    desk.ok("replay r --all");
}

#[test]
fn a_person_plays_by_the_names_of_the_moves() {
    let desk = desk();
    desk.write("typed", "d4\nd3\nquit\n");
    let mut play = desk.command("play games/othello.py --against random --seed 1");
    let ran = crate::support::Ran::of(play.stdin(std::fs::File::open(desk.path("typed")).unwrap())).exits(0);
    ran.prints("traps a line").prints("d3 c4 f5 e6").prints("[A]");
}

#[test]
fn a_rust_bot_that_depends_on_the_games_crate_reads_its_fields_and_has_the_rules_that_are_played() {
    let desk = desk();
    desk.ok("game new dominoes --lang rust");
    desk.ok("new bot --game dominoes --lang rust");
    let dependencies = "umatobi-sdk = { path = \"../dominoes/sdk\" }\ndominoes = { path = \"../dominoes\" }";
    desk.write(
        "bot/Cargo.toml",
        desk.read("bot/Cargo.toml").replace("umatobi-sdk = { path = \"sdk\" }", dependencies),
    );
    let bot = "use {dominoes::Domineering, umatobi_sdk::*};\n#[derive(Clone, Default)]\nstruct Bot;\n\
               impl Agent<Typed<Domineering>> for Bot {\n fn choose(&mut self, turn: &mut Turn<Typed<Domineering>>) -> Move {\n\
               println!(\"size {}\", turn.position().size);\n 1\n }\n}\nexport_agent!(Bot: Typed<Domineering>);";
    desk.write("bot/src/lib.rs", bot).ok("match dominoes:size=3 bot random").prints("size 3");

    // The game that is played is corrected, and the bot keeps the older copy.
    let show = "println!(\"winner {:?}\", Game::after(turn.position(), 1).outcome());\n 1\n";
    let bot = bot.replace("\n 1\n", show);
    desk.write("bot/src/lib.rs", &bot).ok("game new played/dominoes --lang rust");
    let rules = desk.read("dominoes/src/lib.rs");
    desk.write("played/dominoes/src/lib.rs", rules.replace("Win(self.to_move.other())", "Win(self.to_move)"));
    desk.ok("match played/dominoes:size=2 bot random").prints("winner Some(Win(Second))");

    // Under another name the copy cannot be replaced, so the bot may not play.
    desk.write("dominoes/Cargo.toml", desk.read("dominoes/Cargo.toml").replace("\"dominoes\"", "\"mine\""));
    let manifest = desk.read("bot/Cargo.toml").replace("dominoes = {", "dominoes = { package = \"mine\",");
    desk.write("bot/Cargo.toml", manifest);
    desk.run("check bot --game played/dominoes:size=2").exits(1).prints("has other rules than the game");
}
