//! Tournament files and command lines as people write them.

use rustix::process::Resource;

use crate::support::processes::limited;
use crate::support::{Desk, Ran};

const CLEAN: &str = "seed = 42\nrounds = 3\n\n[games]\nrace = \"leapfrog:opening=7\"\n\n[bots]\nperfect = \"dp-optimal\"\n\
                     noisy = \"noisy-optimal:epsilon=0.2\"\n\"José\" = \"my bots/josé.py\"\n\n[limits]\nmove_ms = 900\n";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("my bots/josé.py", "\u{feff}def choose(turn):\r\n    return 1\r\n");
    desk
}

#[test]
fn other_spellings_give_the_same_result() {
    let desk = desk();
    desk.write("t.toml", CLEAN).ok("run t.toml");
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let marked = format!("\u{feff}{}", CLEAN.replace('\n', "\r\n"));
    let respelt = [
        ("seed = 42", "Seed = \" 42 \""),
        ("seed = 42", "seed = 0x2A"),
        ("rounds = 3", "  rounds\t=  \"3\"  # three"),
        ("leapfrog:opening=7", " Leapfrog : Opening = 7 , length=10, "),
        ("dp-optimal", "DP_optimal "),
        (
            "\"noisy-optimal:epsilon=0.2\"",
            "{ source = \"noisy_optimal\", options = \"mode=Worse, epsilon=.20\" }",
        ),
        ("\"my bots/josé.py\"", "'.\\my bots\\josé.py '"),
        ("[limits]\nmove_ms", "[Limits]\nmove-ms"),
        ("\n", "\r"),
    ];
    let encoded = [utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes), marked.into_bytes()];
    for variant in respelt.map(|(from, to)| CLEAN.replace(from, to).into_bytes()).into_iter().chain(encoded) {
        // The folder would be refused if any setting had been read differently.
        desk.write("t.toml", variant).ok("run t.toml").says("Nothing to play");
    }
}

#[test]
fn utf16_without_a_byte_order_mark_is_named() {
    let desk = desk();
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        desk.write("t.toml", CLEAN.encode_utf16().flat_map(order).collect::<Vec<u8>>());
        desk.run("run t.toml")
            .exits(2)
            .says("UTF-16 without a byte-order mark")
            .says("save the file as UTF-8");
    }
}

#[test]
fn mistakes_name_file_line_cause_and_remedy() {
    let mistakes = [
        ("rounds", "round", 2, "there is no key `round`; did you mean `rounds`?"),
        ("move_ms", "moves_ms", 13, "did you mean `move_ms`?"),
        ("[bots]", "[bot]", 7, "did you mean `bots`?"),
        ("rounds = 3", "rounds = 0", 2, "from 1 to 1,000,000,000"),
        ("rounds = 3", "rounds = 1_000_000_001", 2, "from 1 to 1,000,000,000"),
        ("rounds = 3", "rounds = 2.5", 2, "a whole number"),
        ("rounds = 3", "gauntlet = ['nosy']", 2, "did you mean `noisy`?"),
        ("seed = 42", "seed = ''", 1, "the seed is empty"),
        ("seed = 42", "seed = autumn", 1, "key = \"text\""),
        ("900", "-1", 13, "from 0 to 86,400,000"),
        ("leapfrog:", "leepfrog:", 5, "there is no game `leepfrog`; did you mean `leapfrog`?"),
        ("opening=7", "openning=7", 5, "did you mean `opening`?"),
        ("opening=7", "opening=11", 5, "must be below 11"),
        ("opening=7", "pieces=5", 5, "from 1 to 4"),
        ("opening=7", "length=7,length=8", 5, "given twice"),
        ("leapfrog:opening=7", "stones:opening=2", 5, "must be below 2"),
        ("leapfrog:opening=7", "stones:balls=10001", 5, "from 1 to 10,000"),
        ("leapfrog:opening=7", "stones:balls=1,000", 5, "without commas"),
        ("leapfrog:opening=7", "stones:row=1/1001", 5, "from -1,000 to 1,000"),
        ("leapfrog:opening=7", "stones:row=1/2,balls=3", 5, "the row has 2"),
        ("leapfrog:opening=7", "count:target=9,opening=3", 5, "must be below 3"),
        ("race", "Overall", 5, "reserved"),
        ("\"dp-optimal\"", "\"dp-optimum\"", 8, "did you mean `dp-optimal`?"),
        ("\"dp-optimal\"", "\"greedy:depth=2\"", 8, "takes no options"),
        ("\"dp-optimal\"", "“greedy”", 8, "straight quotes"),
        ("\"dp-optimal\"", "{ command = ['no-such-program'] }", 8, "no program `no-such-program` on PATH"),
        ("\"dp-optimal\"", "{ command = 'java -jar x' }", 8, "a list"),
        ("\"dp-optimal\"", "{ sorce = 'greedy' }", 8, "did you mean `source`?"),
        ("epsilon=0.2", "epsilon=0,1", 9, "write decimals with a point"),
        ("epsilon=0.2", "epsilon=1.5", 9, "from 0 to 1"),
        ("epsilon=0.2", "epsilon=nan", 9, "from 0 to 1"),
        ("epsilon=0.2", "eps=0.2", 9, "did you mean `epsilon`?"),
        ("josé.py", "jose.py", 10, "does not exist; did you mean `josé.py`?"),
        (
            "\"my bots/josé.py\"",
            "{ source = 'my bots/josé.py', options = 'x=1' }",
            10,
            "no `setup(game)` to read options",
        ),
        ("noisy =", "PERFECT =", 9, "more than letter case"),
        ("noisy =", "perfect =", 9, "duplicate key"),
        ("noisy =", "'=1+1' =", 9, "a spreadsheet would run it"),
        ("noisy =", "'a/b' =", 9, "holds a `/`"),
        ("noisy =", "\"a\\u001b[2J\" =", 9, "control character"),
        ("noisy =", "rounds = 5\nnoisy =", 9, "move it above the first section"),
        ("noisy = \"noisy-optimal:epsilon=0.2\"\n\"José\" =", "#", 7, "at least two bots"),
        ("race =", "#", 4, "there are no games"),
    ];
    let desk = desk();
    for (from, to, line, message) in mistakes {
        desk.write("t.toml", CLEAN.replacen(from, to, 1));
        let ran = desk.run("run t.toml").exits(2).says(message).says(&format!("t.toml:{line}"));
        assert!(!desk.path("results").exists() && ran.out.is_empty() && !ran.err.contains('\x1b'), "{to}");
    }
    desk.write("t.toml", b"seed = 1\n# Jos\xE9\n")
        .run("run t.toml")
        .exits(2)
        .says("t.toml:2")
        .says("save the file as UTF-8");
    desk.write("t.toml", "").run("run t.toml").exits(2).says("there are no games");
    desk.run("run missing.toml").exits(2).says("missing.toml");
}

#[test]
fn command_lines_are_read_the_same_way() {
    let desk = desk();
    let clean = desk.ok("match leapfrog:opening=7 dp-optimal 'my bots/josé.py' --seed 42 --csv").out;
    assert_eq!(
        desk.ok("match ' Leapfrog: opening=7' DP_OPTIMAL ' my bots/josé.py' --seed ' 42' --csv").out,
        clean
    );
    let mistakes = [
        ("match leepfrog greedy greedy", "did you mean `leapfrog`?"),
        ("match count gready greedy", "did you mean `greedy`?"),
        ("match count greedy noisy-optimal:epsilon=0,1", "with a point"),
        ("match count greedy nobody.py", "does not exist"),
        ("match count greedy greedy --round 0", "1..=1000000000"),
        ("run t.toml --jobs 0", "1..=1024"),
        ("run t.toml --shard 0/2", "I from 1 to N"),
        ("run t.toml --rounds 1000000001", "1..=1000000000"),
    ];
    for (words, message) in mistakes {
        desk.run(words).exits(2).says(message);
    }
}

#[test]
fn input_past_a_limit_is_refused_in_little_memory() {
    let lines = |count: usize, value: &str| {
        (0..count).map(|number| format!("n{number} = '{value}'\n")).collect::<String>()
    };
    let files = [
        (format!("[games]\n{}[bots]\n{}", lines(1, "count"), lines(2001, "random")), "limit of 2,000 bots"),
        (format!("[games]\n{}[bots]\n{}", lines(65, "count"), lines(2, "random")), "limit of 64 games"),
        (format!("{CLEAN}#{}", "x".repeat(1 << 20)), "limit of 1 MiB"),
        (
            CLEAN.replace("leapfrog:opening=7", &format!("stones:row=1{}", "/1".repeat(400_000))),
            "at most 10,000 balls",
        ),
        (CLEAN.replace("noisy =", &format!("{} =", "n".repeat(500_000))), "limit of 255 characters"),
        (format!("gauntlet = [{}]", "1,".repeat(500_000)), "limit of 60,000 keys and values"),
        (format!("gauntlet = {}", "[".repeat(50_000)), "t.toml:1"),
        (format!("{}a = 1", "a.".repeat(50_000)), "t.toml:1"),
        ("a\n".repeat(500_000), "t.toml:1"),
    ];
    let desk = desk();
    let refused =
        |words: &str| Ran::of(&mut limited(desk.command(words), Resource::Data, 100 << 20)).exits(2);
    for (file, message) in files {
        desk.write("t.toml", file);
        assert!(refused("run t.toml").says(message).err.len() < 1000);
    }
    refused("run /dev/zero").says("limit of 1 MiB");
}

#[test]
fn a_folder_that_holds_something_else_is_left_untouched() {
    let desk = desk();
    desk.write("t.toml", CLEAN);
    let listing =
        || Ran::of(desk.tool("sh").args(["-c", "find out | sort; find out -type f -exec cat {} +"])).out;
    for file in ["thesis.txt", "games.csv", "journal/monday.txt", "logs/old.log", "tournament.json"] {
        desk.write(&format!("out/{file}"), "{}");
        let before = listing();
        desk.run("run t.toml --out out --update").exits(2).says("out");
        assert_eq!(listing(), before);
        std::fs::remove_dir_all(desk.path("out")).unwrap();
    }
    desk.run("run t.toml --out t.toml").exits(2).says("is not a folder");

    desk.ok("run t.toml --out out");
    let before = listing();
    desk.run("run t.toml --out out --seed 43 --update").exits(2).says("the seed `42`, not `43`");
    desk.run("run t.toml --out out --rounds 4").exits(2).says("rounds changed from 3 to 4").says("--update");
    assert_eq!(listing(), before);
}
