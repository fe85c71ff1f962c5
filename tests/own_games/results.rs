//! The game is part of the result.

use std::fs;

use rustix::process::Signal;

use crate::support::Ran;
use crate::support::processes::eventually;
use crate::{AFTER, MOVES, PILE, TWO_RANDOM, WINNER, desk, pile_with, tournament};

#[test]
fn jobs_shards_and_a_kill_give_the_same_bytes() {
    let desk = desk();
    let bots = "python = 'bots/any_game.py'\nc = 'bots/any_game.c'\na = 'random'\nb = 'random'";
    desk.write("t.toml", tournament(20, "games/kalah.py:pits=5,seeds=3,opening=2", bots))
        .ok("run t.toml --out one --jobs 1");
    desk.ok("run t.toml --out four --jobs 4");
    desk.ok("run t.toml --out first --shard 1/2");
    desk.ok("run t.toml --out second --shard 2/2");
    desk.ok("merge first second --out merged");

    let run = desk.start("run t.toml --out killed --jobs 1");
    let journal = desk.path("killed/journal/000001.games");
    eventually("games are in the journal", || fs::metadata(&journal).is_ok_and(|file| file.len() > 100));
    run.stop(Signal::KILL);
    eventually("no process survives", || desk.processes().is_empty());
    desk.ok("run t.toml --out killed").says("Playing the missing");

    for other in ["four", "merged", "killed"] {
        assert!(desk.tables(other) == desk.tables("one"), "{other}");
    }
}

#[test]
fn a_folder_needs_nothing_else_and_its_tables_not_even_the_game() {
    let desk = desk();
    desk.write("pile.py", PILE)
        .write("t.toml", tournament(3, "pile.py", TWO_RANDOM))
        .ok("run t.toml --out r");
    let tables = desk.tables("r");
    fs::remove_file(desk.path("pile.py")).unwrap();
    desk.ok("replay r --all");
    desk.ok("replay r g/1/a/b").prints("coins  0  *");

    fs::remove_dir_all(desk.path("r/games")).unwrap();
    fs::remove_file(desk.path("r/games.csv")).unwrap();
    desk.ok("report r").says("is missing or changed");
    assert_eq!(desk.tables("r")[..2], tables[..2]);
    assert_eq!(desk.column("r/standings.csv", "accuracy"), [""; 4]);
    desk.run("replay r --all").exits(2).says("is missing or changed");
}

#[test]
fn verifying_a_folder_compares_the_winners_too() {
    let desk = desk();
    desk.write("pile.py", PILE).write("t.toml", tournament(1, "pile.py", TWO_RANDOM));
    desk.ok("run t.toml --out r");
    // This gives the first game of the first chunk to the other seat, and mends both checksums.
    let journal = desk.path("r/journal/000001.games");
    let mut bytes = fs::read(&journal).unwrap();
    bytes[40] ^= 1;
    let length = u32::from_le_bytes(bytes[28..32].try_into().unwrap()) as usize;
    for (checksum, covered) in [(32, 40..40 + length), (36, 0..36)] {
        let sum = crc32fast::hash(&bytes[covered]);
        bytes[checksum..checksum + 4].copy_from_slice(&sum.to_le_bytes());
    }
    fs::write(journal, bytes).unwrap();
    desk.ok("report r");
    desk.run("replay r --all").exits(1).prints("1 of 2 games came out differently").prints("the moves agree");
}

#[test]
fn a_moved_game_changes_nothing_and_an_edited_one_is_played_again() {
    let desk = desk();
    desk.write("pile.py", PILE)
        .write("t.toml", tournament(3, "pile.py", TWO_RANDOM))
        .ok("run t.toml --out r");
    desk.write("elsewhere/pile.py", PILE).write("t.toml", tournament(3, "elsewhere/pile.py", TWO_RANDOM));
    desk.ok("run t.toml --out r").says("Nothing to play");

    desk.write("elsewhere/pile.py", pile_with(&[(WINNER, "return None if self.coins else umatobi.DRAW")]));
    desk.run("run t.toml --out r").exits(2).says("--update");
    desk.ok("run t.toml --out r --update");
    assert_eq!(desk.column("r/games.csv", "winner"), ["draw"; 6]);
}

#[test]
fn no_solution_and_no_game_outlives_a_change_in_an_imported_package() {
    let desk = desk();
    let run = |folder: &str, words: &str| {
        let mut command = desk.command(words);
        Ran::of(command.env("PYTHONPATH", desk.path(&format!("{folder}/site-packages"))))
    };
    // The package is imported late, and only its data differs.
    for (folder, last_coin_wins) in [("old", "1"), ("moved", "1"), ("new", "0")] {
        let code = "import pathlib\nWINS = int(pathlib.Path(__file__).with_name('rule.txt').read_text())";
        desk.write(&format!("{folder}/site-packages/coins/__init__.py"), code);
        desk.write(&format!("{folder}/site-packages/coins/rule.txt"), last_coin_wins);
    }
    let winner = "if self.coins: return None\n        import coins\n        return self.to_move ^ coins.WINS";
    desk.write("pile.py", pile_with(&[(WINNER, winner)]));
    desk.write("t.toml", tournament(1, "pile.py:coins=4", "a = 'dp-optimal'\nb = 'dp-optimal'"));
    run("old", "run t.toml --out r").exits(0);
    assert_eq!(desk.column("r/games.csv", "winner"), ["first"; 2]);
    run("moved", "run t.toml --out r").exits(0).says("Nothing to play");
    run("moved", "replay r --all").exits(0);

    run("new", "replay r --all").exits(2).says("imports has changed");
    run("new", "run t.toml --out r").exits(2).says("--update");
    run("new", "run t.toml --out r --update").exits(0);
    assert_eq!(desk.column("r/games.csv", "winner"), ["second"; 2]);
    // With three coins and the new rule, the first player must take two.
    run("old", "solve pile.py:coins=3").exits(0);
    let game = run("new", "match pile.py:coins=3 dp-optimal dp-optimal --csv").exits(0).csv();
    assert_eq!(game[0]["moves"], "2 1");
}

#[test]
fn names_and_drawings_stay_text() {
    let desk = desk();
    let grid = format!("{WINNER}\n    def grid(self): return [['\\x1b[2J', '</b>', '<!--']]");
    desk.write(
        "pile.py",
        pile_with(&[
            ("Take one", "</script><script>alert(1)</script>\\x1b[2J Take one"),
            (MOVES, "return ['a\",</script>', '1+1']"),
            (AFTER, "return Pile(self.coins - 1, 1 - self.to_move)"),
            (WINNER, &grid),
        ]),
    );
    desk.write("t.toml", tournament(1, "pile.py:coins=2", "a = 'bots/any_game.py'\nb = 'bots/any_game.c'"));
    desk.ok("run t.toml --out r");
    assert_eq!(desk.column("r/games.csv", "moves"), ["1+1 a\",</script>"; 2]);
    let page = desk.read("r/report.html");
    assert!(!page.contains("<script>alert") && !page.contains(",</script>") && !page.contains("<!--"));
    let shown = desk.ok("replay r g/1/a/b").out + &desk.ok("new bot --game pile.py --lang python").out;
    assert!(shown.contains("[2J") && !shown.contains('\x1b'), "{shown}");
}
