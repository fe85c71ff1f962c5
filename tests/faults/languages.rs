//! Real runtimes under the default limits and sandbox, and the protocol as they see it.

use serde_json::{Value, json};

use crate::support::{Desk, PROGRAM, Ran, repository};

const HIGHEST: &str = "def choose(turn):\n    return turn['legal'][-1]";

/// The bot plays every game as a Python bot with the same strategy does.
fn assert_plays_highest(desk: &Desk, bot: &str) {
    desk.write("highest.py", HIGHEST);
    for (out, bot) in [("theirs", bot), ("ours", "'highest.py'")] {
        desk.write("t.toml", format!("seed = 3\nrounds = 20\n[games]\nc = 'count'\nl = 'leapfrog'\ns = 'stones'\n[bots]\nbot = {bot}\nrandom = 'random'"));
        desk.ok(&format!("run t.toml --out {out}"));
    }
    assert_eq!(desk.tables("theirs"), desk.tables("ours"));
    assert_eq!(desk.csv("theirs/games.csv").iter().filter(|game| game["ending"] == "played").count(), 120);
    desk.ok("replay theirs --all");
}

#[test]
fn python_as_a_command() {
    let desk = Desk::new();
    desk.write("raw.py", "import json, sys\nfor line in sys.stdin:\n    print(json.loads(line).get('legal', ['ready'])[-1], flush=True)");
    assert_plays_highest(&desk, "{ command = ['python3', 'raw.py'] }");
}

#[test]
fn python_with_helpers_and_the_rules() {
    let desk = Desk::new();
    desk.write("kit/bot.py", "from parts import plan\nimport umatobi\ndef choose(turn):\n    return plan.pick(umatobi.position(turn).legal_moves())");
    desk.write(
        "kit/parts/plan.py",
        "END = int(open('end.txt').read())\ndef pick(moves):\n    return list(moves)[END]",
    )
    .write("kit/end.txt", "-1");
    assert_plays_highest(&desk, "'kit'");
}

#[test]
fn a_built_library() {
    let desk = Desk::new();
    desk.write("bot.c", "#include \"umatobi.h\"\nint choose(umatobi_turn *turn) { return umatobi_move_count(&turn->position); }\nUMATOBI_EXPORT(choose)");
    Ran::of(
        desk.tool("cc")
            .args(["-shared", "-fPIC", "bot.c", "-o", "libbot.so", "-I"])
            .arg(repository("harness/sdk")),
    )
    .exits(0);
    assert_plays_highest(&desk, "'libbot.so'");
}

#[test]
#[ignore = "needs Node; .ci/run runs it"]
fn node() {
    let desk = Desk::new();
    desk.write("kim/bot.js", include_str!("../bots/highest.js"));
    assert_plays_highest(&desk, "{ command = ['node', 'bot.js'], dir = 'kim' }");

    let check = "if (require('v8').getHeapStatistics().heap_size_limit > 200 << 20) process.exit(1);\n";
    desk.write("kim/bot.js", check.to_owned() + include_str!("../bots/highest.js"));
    desk.write("kim/umatobi.toml", "command = ['node', 'bot.js']");
    assert_eq!(desk.ok("match count kim greedy --memory-mb 256 --csv").csv()[0]["ending"], "played");
}

#[test]
#[ignore = "needs a JDK; .ci/run runs it"]
fn the_jvm_keeps_to_the_memory_limit_and_the_scratch_folder_however_it_is_started() {
    let desk = Desk::new();
    let source = r#"public class Bot {
        static byte[][] table = new byte[1000][];
        void main() throws Exception {
            java.nio.file.Files.createTempFile("table", null);
            for (int entry = 0; entry < 5000; entry++) table[entry % 1000] = new byte[1 << 17];
            java.util.Scanner requests = new java.util.Scanner(System.in);
            while (requests.hasNextLine()) System.out.println(requests.nextLine().contains("legal") ? "1" : "ready");
        }
    }
    class Start { public static void main(String[] words) throws Exception { new Bot().main(); } }"#;
    desk.write("source/Bot.java", source);
    Ran::of(desk.tool("javac").args(["-d", "script", "source/Bot.java"])).exits(0);
    desk.write("script/umatobi.toml", "command = ['sh', '-c', 'exec java Start']");
    for bot in ["source", "script"] {
        let game = desk.ok(&format!("match count {bot} greedy --memory-mb 256 --csv")).csv().remove(0);
        assert_eq!(game["ending"], "played", "{game:?}");
    }
}

#[test]
fn python_finds_installed_packages_and_no_project() {
    let desk = Desk::new();
    desk.write("bot.py", format!("import coursekit\n{HIGHEST}"));
    desk.write("course/coursekit.py", "").write("shared/site-packages/coursekit.py", "");
    let words = ["check", "bot.py", "--game", "count", "--rounds", "1"];
    let check = |folder| Ran::of(desk.tool(PROGRAM).args(words).env("PYTHONPATH", desk.path(folder)));
    check("shared/site-packages").exits(0);
    check("course").exits(1).prints("PYTHONPATH").prints("Bots run with /");

    // The program is installed in an environment that is not active.
    Ran::of(desk.tool("python3").args(["-m", "venv", "--without-pip", "env"])).exits(0);
    let install = "import site; open(site.getsitepackages()[0] + '/coursekit.py', 'w')";
    Ran::of(desk.tool(desk.path("env/bin/python3")).args(["-c", install])).exits(0);
    Ran::of(desk.tool("cp").args([PROGRAM, "env/bin"])).exits(0);
    Ran::of(desk.tool(desk.path("env/bin/umatobi")).args(words).env_remove("VIRTUAL_ENV")).exits(0);
}

#[test]
fn python_reads_the_systems_tables_and_empties_a_file_only_by_writing() {
    let desk = Desk::new();
    let bot = "import mimetypes, os
mimetypes.init()
file = os.environ['TMPDIR'] + '/notes'
with open(file, 'w') as notes:
    notes.write('kept')
for mode in os.O_RDONLY, os.O_WRONLY | os.O_RDWR:
    try:
        os.open(file, mode | os.O_TRUNC)
    except PermissionError:
        print('refused, and', open(file).read(), mode)
";
    desk.write("bot.py", bot.to_owned() + HIGHEST);
    desk.ok("match count bot.py greedy").prints("refused, and kept 0").prints("refused, and kept 3");
}

#[test]
#[ignore = "needs a JDK; .ci/run runs it"]
fn java() {
    let desk = Desk::new();
    desk.write("kim/Highest.java", include_str!("../bots/Highest.java"));
    Ran::of(
        desk.tool("sh").args(["-c", "cd kim && javac Highest.java && jar cfe bot.jar Highest Highest.class"]),
    )
    .exits(0);
    assert_plays_highest(&desk, "{ command = ['java', '-jar', 'bot.jar'], dir = 'kim' }");
}

#[test]
fn the_requests_are_as_documented() {
    let desk = Desk::new();
    desk.write("echo.py", "import json\ndef setup(game):\n    print(json.dumps(game))\ndef choose(turn):\n    print(json.dumps(turn))\n    return 1");
    let games = [
        (
            "stones:row=0/10/-1,max_take=2",
            json!({"max_take": 2}),
            json!({"row": [0, 10, -1], "scores": [0, 0]}),
            json!([1, 2]),
        ),
        (
            "leapfrog",
            json!({"pieces": 3, "length": 10}),
            json!({"cells": [[-1, -3, -5], [-2, -4, -6]]}),
            json!([1, 2, 3]),
        ),
        ("count", json!({"target": 10, "max_say": 3}), json!({"said": 0}), json!([1, 2, 3])),
    ];
    for (spec, rules, position, legal) in games {
        let shown = desk.ok(&format!("match {spec} echo.py echo.py --seed 1")).out;
        let mut requests: Vec<Value> =
            shown.lines().filter_map(|line| serde_json::from_str(line.split_once("│ ")?.1).ok()).collect();
        let seeds: Vec<u64> =
            requests[2..].iter_mut().map(|turn| turn["seed"].take().as_u64().unwrap()).collect();
        let game = spec.split(':').next().unwrap();
        assert_eq!(
            requests[0],
            json!({"protocol": 1, "game": game, "rules": rules, "options": "", "move_ms": 1000})
        );
        assert_eq!(
            requests[2],
            json!({"game": game, "rules": rules, "position": position, "seat": 0, "legal": legal, "history": [], "new_game": true, "seed": null})
        );
        assert_eq!([&requests[3]["seat"], &requests[3]["new_game"]], [&json!(1), &json!(true)]);
        assert_eq!([&requests[4]["history"], &requests[4]["new_game"]], [&json!([1, 1]), &json!(false)]);
        assert!(seeds.iter().all(|&seed| seed < 1 << 53) && seeds[0] != seeds[1] && seeds[0] != seeds[2]);
    }
}

#[test]
fn pythons_chances_and_hashes_follow_the_seed() {
    let desk = Desk::new();
    desk.write("dice.py", "def choose(turn):\n    import random\n    return turn['legal'][(random.randrange(99) + hash('word')) % len(turn['legal'])]");
    desk.duel("'dice.py'", 30, "").ok("run t.toml");
    let games: std::collections::BTreeSet<String> =
        desk.csv("results/t/games.csv").iter().map(|game| game["moves"].clone()).collect();
    assert!(games.len() > 5);
    desk.ok("replay results/t --all");
}

#[test]
fn pythons_random_is_seeded_however_late_it_is_imported() {
    let desk = Desk::new();
    let draws = "random.random() == random.Random(turn['seed']).random()";
    let late = format!("if turn['new_game']: return 1\n    import random\n    assert {draws}");
    desk.write("dice.py", format!("def choose(turn):\n    {late}\n    return 1"));
    assert_eq!(desk.ok("match count dice.py greedy --csv").csv()[0]["ending"], "played");
}

#[test]
fn pythons_failures_have_their_endings() {
    let failures = [
        ("return [][0]", "crash", "raised IndexError at bot.py:3: list index out of range"),
        ("sys.exit(0)", "crash", "called exit(0) at bot.py:3"),
        ("return choose(turn)", "crash", "raised RecursionError at bot.py:3"),
        ("os.kill(os.getpid(), 9)", "crash", "killed itself"),
        ("return input()", "crash", "raised EOFError"),
        ("return True", "illegal", "returned a bool"),
        ("return 10 ** 5000", "illegal", "19 digits"),
        ("return len(b'x' * 10 ** 8)", "memory", "more than 64 MB"),
        ("return len(b'x' * 10 ** 18)", "memory", "MemoryError"),
        ("sum(range(10 ** 11))", "timeout", "within 500 ms"),
    ];
    let desk = Desk::new();
    for (body, ending, detail) in failures {
        desk.write("bot.py", format!("import os, sys\ndef choose(turn):\n    {body}"));
        let game = desk.duel("'bot.py'", 1, "[limits]\nmemory_mb = 64\nmove_ms = 500").second_seat("");
        assert!(game["ending"] == ending && game["detail"].contains(detail), "{body}: {game:?}");
    }
}

#[test]
fn what_a_command_ran_is_stored_wherever_it_lay() {
    for file in ["target/release/play.py", ".hidden/play.py", "__pycache__/play.py", "env/play.py"] {
        let desk = Desk::new();
        desk.write("ada/Cargo.toml", "").write("ada/env/pyvenv.cfg", "");
        desk.write(
            &format!("ada/{file}"),
            "import sys\nfor line in sys.stdin:\n    print('ready' if 'protocol' in line else 1, flush=True)",
        );
        desk.duel(&format!("{{ command = ['python3', './{file}', 'env/pyvenv.cfg'], dir = 'ada' }}"), 1, "")
            .ok("run t.toml");
        let stored = format!("results/t/{}", desk.csv("results/t/bots.csv")[0]["copy"]);
        for stray in [".DS_Store", "env/__pycache__/play.pyc", ".ipynb_checkpoints/play.py"] {
            desk.write(&format!("{stored}/{stray}"), "stray");
        }
        desk.ok("replay results/t --all").prints("all match");
    }
}

const MAIN_FILES: [(&str, &str); 3] = [("python", "bot.py"), ("c", "bot.c"), ("rust", "src/lib.rs")];

/// A new bot `ada` with one file saved as UTF-16, after `mark`.
fn saved_as_utf16(language: &str, file: &str, mark: &str, bytes_of: fn(u16) -> [u8; 2]) -> Desk {
    let desk = Desk::new();
    desk.ok(&format!("new ada --lang {language}"));
    let path = format!("ada/{file}");
    let text = mark.to_owned() + &desk.read(&path);
    desk.write(&path, text.encode_utf16().flat_map(bytes_of).collect::<Vec<u8>>());
    desk
}

#[test]
fn utf16_with_a_byte_order_mark_plays() {
    let orders = [u16::to_le_bytes, u16::to_be_bytes].into_iter().cycle();
    for ((language, file), order) in MAIN_FILES.into_iter().chain([("c", "umatobi.h")]).zip(orders) {
        let desk = saved_as_utf16(language, file, "\u{feff}", order);
        assert_eq!(desk.ok("match count ada greedy --csv").csv()[0]["ending"], "played", "{file}");
    }
}

#[test]
fn utf16_without_a_mark_is_named_as_the_cause() {
    for (language, file) in MAIN_FILES {
        let desk = saved_as_utf16(language, file, "", u16::to_le_bytes);
        desk.run("check ada --game count").exits(1).prints(&format!("`{file}` holds zero bytes, as UTF-16"));
    }
}

#[test]
#[ignore = "needs g++; .ci/run runs it"]
fn a_library_built_from_cpp() {
    let desk = Desk::new();
    desk.write("bot.cpp", include_str!("../bots/highest.cpp")).write("other.cpp", "#include \"umatobi.h\"");
    let mut compiler = desk.tool("g++");
    compiler.args([
        "-std=c++17",
        "-Wall",
        "-Werror",
        "-shared",
        "-fPIC",
        "bot.cpp",
        "other.cpp",
        "-o",
        "libbot.so",
        "-I",
    ]);
    Ran::of(compiler.arg(repository("harness/sdk"))).exits(0);
    assert_plays_highest(&desk, "'libbot.so'");
}
