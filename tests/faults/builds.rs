//! Builds are cached by content, confined, and limited.

use crate::support::{Desk, Ran};

const MANIFEST: &str = "[package]\nname = 'bot'\nedition = '2024'\n[dependencies]\numatobi-sdk = '0.1'\n";

/// A Rust bot for count whose `choose` has this body.
fn source(body: &str) -> String {
    format!(
        "use umatobi_sdk::*;\n#[derive(Clone, Default)]\nstruct Bot;\nimpl Agent<Count> for Bot {{\n\
         fn choose(&mut self, _turn: &mut Turn<Count>) -> Move {{\n{body}\n}}\n}}\nexport_agent!(Bot: Count);\n"
    )
}

fn reason(desk: &Desk) -> String {
    desk.csv("results/t/bots.csv")[0]["reason"].clone()
}

#[test]
fn a_rust_bots_prints_and_panics_reach_the_log_and_the_row() {
    let desk = Desk::new();
    let body = "println!(\"2\"); if _turn.seat() == Seat::Second { panic!(\"=oops\\n\") } 1";
    desk.write("é bot/Cargo.toml", MANIFEST)
        .write("é bot/src/lib.rs", source(body))
        .duel("'é bot'", 50, "")
        .ok("run t.toml");
    for round in desk.csv("results/t/games.csv").chunks(2) {
        assert_eq!((&*round[0]["ending"], &*round[0]["moves"]), ("played", "1 3 1 3 1 1"));
        assert_eq!(
            (&*round[1]["ending"], &*round[1]["detail"]),
            ("crash", "panicked at src/lib.rs:6: =oops\\n")
        );
    }
}

#[test]
fn crates_of_one_name_stay_apart_and_the_hash_covers_path_dependencies() {
    let desk = Desk::new();
    for (student, choice) in [("a", 1), ("b", 2)] {
        desk.write(&format!("{student}/bot/Cargo.toml"), format!("{MANIFEST}plan.path = '../plan'"));
        desk.write(&format!("{student}/bot/src/lib.rs"), source("plan::CHOICE"));
        desk.write(&format!("{student}/plan/Cargo.toml"), "[package]\nname = 'plan'\nedition = '2024'");
        desk.write(&format!("{student}/plan/src/lib.rs"), format!("pub const CHOICE: u32 = {choice};"));
    }
    let game = desk.ok("match count:target=6 a/bot b/bot --csv").csv().remove(0);
    assert_eq!((&*game["id"], &*game["moves"]), ("count/1/bot/bot-2", "1 2 1 2"));
}

#[test]
fn a_build_is_cached_by_content() {
    let desk = Desk::new();
    let built = |words: &str| {
        Ran::of(desk.command(words).env("UMATOBI_CACHE", desk.path("cache")))
            .exits(0)
            .err
            .contains("Building")
    };
    let bot = "#include \"umatobi.h\"\n#include \"plan.h\"\nint choose(umatobi_turn *turn) { return plan(); }\nUMATOBI_EXPORT(choose)";
    for folder in ["one", "two"] {
        desk.write(&format!("{folder}/bot.c"), bot).write(&format!("{folder}/plan.h"), "int plan(void);");
        desk.write(&format!("{folder}/plan.c"), "int plan(void) { return 1; }");
    }
    assert!(built("match count one greedy"));
    assert!(!built("match count one greedy") && !built("match count two greedy"));
    desk.write("two/plan.c", "int plan(void) { return 2; }");
    assert!(built("match count two greedy"));
}

#[test]
fn a_build_script_and_a_macro_are_confined() {
    let desk = Desk::new();
    let (secret, trace) = (desk.path("t.toml"), desk.path("trace.txt"));
    let escapes = format!(
        "u8::from(std::fs::read({secret:?}).is_ok()) + u8::from(std::fs::write({trace:?}, \"\").is_ok()) \
         + u8::from(std::net::TcpListener::bind(\"127.0.0.1:0\").is_ok())"
    );
    desk.write("bot/Cargo.toml", format!("{MANIFEST}spy.path = 'spy'"));
    desk.write(
        "bot/build.rs",
        format!("fn main() {{ println!(\"cargo::rustc-env=OPENED={{}}\", {escapes}); }}"),
    );
    desk.write("bot/spy/Cargo.toml", "[package]\nname = 'spy'\nedition = '2024'\n[lib]\nproc-macro = true");
    desk.write("bot/spy/src/lib.rs", format!("use proc_macro::TokenStream;\n#[proc_macro]\npub fn opened(_: TokenStream) -> TokenStream {{ ({escapes}).to_string().parse().unwrap() }}"));
    desk.write(
        "bot/src/lib.rs",
        source("println!(\"opened {} and {}\", env!(\"OPENED\"), spy::opened!()); 1"),
    )
    .duel("'bot'", 1, "");
    desk.ok("replay t.toml g/1/bad/greedy").prints("opened 0 and 0");
    assert!(!trace.exists());
    desk.ok("replay t.toml g/1/bad/greedy --no-sandbox").prints("opened 3 and 3");
}

#[test]
fn the_c_compiler_is_confined() {
    let desk = Desk::new();
    desk.write("secret.h", "#define SECRET 1");
    let bot = format!(
        "#include \"umatobi.h\"\n#include {:?}\nint choose(umatobi_turn *turn) {{ return SECRET; }}\nUMATOBI_EXPORT(choose)",
        desk.path("secret.h")
    );
    desk.write("bot.c", bot).run("match count bot.c greedy").exits(2).says("Permission denied");
    desk.ok("match count bot.c greedy --no-sandbox");
}

#[test]
fn runaway_builds_are_stopped_and_left_out() {
    let desk = Desk::new();
    let rest = "std::thread::sleep(std::time::Duration::from_secs(200))";
    let scripts = [
        (rest.to_owned(), "1,500 ms (build_ms)"),
        ("for _ in 0..40_000 { eprintln!(\"{:100}\", 1) } panic!()".to_owned(), "1 MiB of messages"),
        (format!("for _ in 0..600 {{ std::thread::spawn(|| {rest}); }} {rest}"), "512 processes and threads"),
        // One block, which every child maps too.
        (
            format!(
                "unsafe extern \"C\" {{ fn fork() -> i32; }} let block = std::hint::black_box(vec![1u8; 80 << 20]); for _ in 0..5 {{ unsafe {{ fork() }}; }} {rest}; drop(block)"
            ),
            "2 GiB of memory",
        ),
    ];
    for (script, limit) in scripts {
        desk.write("bot/Cargo.toml", "[package]\nname = 'bot'\nedition = '2024'").write("bot/src/lib.rs", "");
        desk.write("bot/build.rs", format!("fn main() {{ {script} }}"));
        let build_ms = if limit.contains("build_ms") { 1500 } else { 120_000 };
        desk.duel("'bot'", 1, &format!("random = 'random'\n[limits]\nbuild_ms = {build_ms}"))
            .ok("run t.toml");
        assert_eq!(reason(&desk), format!("its build was stopped at the limit of {limit}"));
        desk.assert_nothing_is_left();
    }
}

#[test]
fn a_failed_build_shows_the_compilers_own_message() {
    let desk = Desk::new();
    desk.write("bot/Cargo.toml", MANIFEST).write("bot/src/lib.rs", source("\"one\"")).duel(
        "'bot'",
        1,
        "random = 'random'",
    );
    desk.ok("run t.toml").says("expected `u32`, found `&str`");
    assert_eq!(reason(&desk), "it does not build: src/lib.rs:6:1: error[E0308]: mismatched types");
}

#[test]
fn a_damaged_cache_costs_only_time() {
    let desk = Desk::new();
    desk.write("bot.py", "import umatobi\ndef choose(turn):\n    return 1");
    let play = |comment: &str| {
        desk.write("crab.rs", include_str!("../bots/any_game.rs").to_owned() + comment);
        let game = crate::support::repository("games/tic-tac-toe.py");
        let mut command = desk.command(&format!("match {} crab.rs bot.py --seed 1 --csv", game.display()));
        crate::support::Ran::of(command.env("UMATOBI_CACHE", desk.path("cache"))).exits(0).out
    };
    let game = play("");
    for file in desk.path("cache").read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let whole = std::fs::read(&file).unwrap();
        std::fs::write(file, &whole[..whole.len() / 2]).unwrap();
    }
    assert_eq!(play("// Changed, so that it needs the SDK."), game);
}
