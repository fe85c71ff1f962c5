//! What stored seeds, stored results and built plugins rely on. If one of these fails, mend the
//! code and not the test.

use umatobi_game::Seed;
use umatobi_sdk::Seat;
use umatobi_system::digest::hex;

use crate::support::{Desk, Ran, repository};

#[test]
fn keys() {
    let seed: Seed = "42".parse().unwrap();
    assert_eq!(
        hex(&seed.deal_key("stones")),
        "39d54027d4affc9754dbd89044d65a02fe28da7ee576a229db88398665e343d5"
    );
    assert_eq!(
        hex(&seed.bot_key("stones", ["ada", "kim"], Seat::Second)),
        "47f7452f77263b5852053e22dadc2d53ed2c565e27761d558231f74d7b0fc0f6"
    );
}

#[test]
fn games_follow_from_the_documented_derivation() {
    let desk = Desk::new();
    desk.write("t.toml", "seed = 'été'\nrounds = 300\n[games]\n'石' = 'stones:balls=80,opening=2'\n[bots]\nada = 'random'\nkim = 'random'").ok("run t.toml");
    let (games, deals) = (desk.csv("results/t/games.csv"), desk.csv("results/t/deals.csv"));
    for place in [0, 1, 599] {
        let (game, deal) = (&games[place], &deals[place / 2]);
        let mut python = desk.tool("python3");
        python
            .arg(repository("tests/tournament/derivation.py"))
            .arg("été")
            .args(game["id"].split('/'))
            .env("PYTHONUTF8", "1");
        let row = deal["spec"].strip_prefix("stones:row=").unwrap().strip_suffix(",max_take=10").unwrap();
        assert_eq!(
            Ran::of(&mut python).exits(0).out,
            format!("{row}\n{}\n{}\n", deal["opening"], game["moves"])
        );
    }
}

/// A desk with a copy of a folder in `tests/data`.
fn copy_of(data: &str) -> Desk {
    let desk = Desk::new();
    Ran::of(desk.tool("cp").arg("-R").arg(repository(&format!("tests/data/{data}/."))).arg(".")).exits(0);
    desk
}

#[test]
fn the_stored_tournament_plays_to_the_same_bytes() {
    for format in ["format-1", "format-2", "format-3"] {
        let desk = copy_of(format);
        desk.ok("run tournament.toml --out again");
        assert_eq!(desk.tables("again"), desk.tables("results"));
    }
}

#[test]
fn the_stored_results_open_replay_and_continue() {
    for (format, games) in [("format-1", 330), ("format-2", 56), ("format-3", 24)] {
        let desk = copy_of(format);
        let stored = desk.tables("results");
        desk.ok("replay results --all")
            .prints(&format!("Replayed {games} games, and all match"))
            .prints("The CSV files match");
        desk.ok("run tournament.toml --out results").says("Nothing to play");
        desk.ok("report results");
        assert_eq!(desk.tables("results"), stored);
    }
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn stored_rust_and_c_bots_replay_and_continue() {
    let desk = copy_of("format-1-compiled");
    let stored = desk.tables("results");
    desk.ok("replay results --all").prints("Replayed 12 games, and all match").prints("The CSV files match");
    desk.ok("run tournament.toml --out results").says("Nothing to play");
    desk.ok("report results");
    assert_eq!(desk.tables("results"), stored);
}

#[test]
fn rust_and_c_bots_built_today_have_the_stored_hashes_and_games() {
    let desk = copy_of("format-1-compiled");
    desk.ok("run tournament.toml --out again");
    let hashes = |results: &str| -> Vec<String> {
        desk.csv(&format!("{results}/bots.csv")).iter().map(|bot| bot["hash"].clone()).collect()
    };
    assert_eq!(hashes("again"), hashes("results"));
    assert_eq!(desk.tables("again"), desk.tables("results"));
}

#[test]
fn a_utf8_byte_order_mark_stays_in_the_hash() {
    let desk = Desk::new();
    desk.write("bot.py", "\u{feff}def choose(turn):\n    return 1\n")
        .duel("'bot.py'", 1, "")
        .ok("run t.toml");
    assert_eq!(
        desk.csv("results/t/bots.csv")[0]["hash"],
        "0e011dd6be28929c9cd0ed05697fd54d0b4672d6f651b5def1adc6d04a599030"
    );
}

#[test]
fn a_newer_format_is_refused_by_name() {
    let desk = copy_of("format-1");
    desk.write("results/tournament.json", r#"{"format": 4, "program": "9.1.0", "anything": "else"}"#);
    for command in [
        "report results",
        "replay results --all",
        "run tournament.toml --out results",
        "merge results --out merged",
    ] {
        desk.run(command).exits(2).says("format version 4, from umatobi `9.1.0`");
    }
}

#[test]
fn a_plugin_that_spells_out_version_1_of_the_table_plays() {
    let desk = Desk::new();
    Ran::of(
        desk.tool("cc").args(["-shared", "-fPIC", "-o", "pinned.so"]).arg(repository("tests/bots/abi_v1.c")),
    )
    .exits(0);
    let file = |bot: &str| {
        format!(
            "seed = 1\nlimits.move_ms = 750\n[games]\ns = 'stones:row=-1000/1/2/3/4/5/6/0/7,max_take=3,opening=1'\n[bots]\nbot = {bot}\nother = 'random'"
        )
    };
    desk.write("c.toml", file("{ source = 'pinned.so', options = 'pinned' }")).ok("run c.toml");
    desk.write("builtin.toml", file("'random'")).ok("run builtin.toml");
    assert_eq!(desk.tables("results/c"), desk.tables("results/builtin"));

    desk.write("wrong.toml", file("{ source = 'pinned.so', options = 'loose' }"));
    desk.run("run wrong.toml").exits(2).says("refused its options: say pinned\n").says("wrong.toml:6");
}
