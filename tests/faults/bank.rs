//! The time bank. The bots spend processor time, so the load of the machine does not matter.

use crate::support::Desk;

/// Each spends so many milliseconds on each move, and then says what its bank held before it.
const BOTS: [(&str, &str); 3] = [
    (
        "bot.py",
        "import time\ndef choose(turn):\n    end = time.process_time() + SPEND / 1000\n    \
         while time.process_time() < end: pass\n    print('bank', turn.get('bank_ms', 0))\n    return 1",
    ),
    (
        "bot.c",
        "#include <stdio.h>\n#include <time.h>\n#include \"umatobi.h\"\nint choose(umatobi_turn *turn) {\n\
         for (clock_t start = clock(); clock() - start < SPEND * 1000;) continue;\n\
         printf(\"bank %d\\n\", turn->bank_ms);\n return 1;\n}\nUMATOBI_EXPORT(choose)\n",
    ),
    (
        "rust/src/lib.rs",
        "use umatobi_sdk::*;\nunsafe extern \"C\" { safe fn clock() -> i64; }\n#[derive(Clone, Default)]\nstruct Bot;\n\
         impl Agent<Count> for Bot {\n fn choose(&mut self, turn: &mut Turn<Count>) -> Move {\n\
         let start = clock();\n while clock() - start < SPEND * 1000 {}\n\
         println!(\"bank {}\", turn.time_in_bank().as_millis());\n 1\n }\n}\nexport_agent!(Bot: Count);\n",
    ),
];

fn banks(printed: &str) -> Vec<u32> {
    printed.split("│ bank ").skip(1).map(|rest| rest.lines().next().unwrap().parse().unwrap()).collect()
}

#[test]
fn a_bot_in_any_language_draws_on_its_bank_and_reads_what_is_left() {
    let desk = Desk::new();
    desk.ok("new rust --lang rust");
    for (file, source) in BOTS {
        desk.write(file, source.replace("SPEND", "150"));
        let bot = file.split('/').next().unwrap();
        let play = |flags| desk.ok(&format!("match count:target=20,max_say=1 {bot} random {flags}"));
        let ran = play("--move-ms 50 --bank-ms 290");
        let [full, less] = banks(&ran.out)[..2] else { unreachable!() };
        assert!(full == 290 && (140..=190).contains(&less), "{}", ran.out);
        ran.prints("5. A").prints("did not answer within 50 ms and what was left of its bank of 290 ms");
        desk.ok(&format!("match count:target=2,max_say=1 {bot} random")).prints("bank 0");
    }
}

#[test]
fn the_bank_is_refilled_for_each_game_and_a_changed_bank_plays_again() {
    let desk = Desk::new();
    desk.write("bot.c", BOTS[1].1.replace("SPEND", "40"));
    let run = |bank: u32, flags: &str| {
        let bots = "[bots]\nslow = 'bot.c'\nrandom = 'random'";
        let limits = format!("limits = {{ move_ms = 20, bank_ms = {bank} }}");
        desk.write(
            "t.toml",
            format!("seed = 1\nrounds = 6\n{limits}\n[games]\ng = 'count:target=4,max_say=1'\n{bots}"),
        );
        desk.run(&format!("run t.toml {flags}"))
    };
    run(120, "").exits(0);
    assert!(desk.csv("results/t/games.csv").iter().all(|game| game["ending"] == "played"));
    run(130, "").exits(2).says("bank_ms changed from 120 to 130");
    run(130, "--update").exits(0).says("Playing 12 games");
}
