//! Bots that try to learn a hidden card or the next roll.

use crate::support::needs_landlock;
use crate::{desk, figure, tournament};

#[test]
fn cheats_do_no_better_than_chance_unless_the_game_tells_them() {
    needs_landlock!();
    let desk = desk();
    let aimed = |source: &str| source.replace("DESK", desk.path("r").to_str().unwrap());
    desk.write("oracle.py", include_str!("oracle.py")).ok("new rust --game oracle.py --lang rust");
    desk.write("rust/src/lib.rs", aimed(include_str!("cheat.rs")))
        .write("cheat/bot.py", aimed(include_str!("cheat.py")));
    let bots = "python = 'cheat'\nrust = 'rust'\nprogram = { command = ['python3', 'bot.py', 'program'], dir = 'cheat' }";
    let logs = || {
        let files = desk.path("r/logs").read_dir().into_iter().flatten();
        files
            .filter(|file| std::fs::read_to_string(file.as_ref().unwrap().path()).unwrap().contains("FOUND"))
            .count()
    };

    // Two guesses at one in eight pay 0.25, and the mean of 240 games lies within 0.1 of that.
    desk.write("t.toml", tournament(60, "oracle.py", bots)).ok("run t.toml --out r");
    for bot in ["python", "rust", "program"] {
        assert_eq!(figure(&desk, bot, "forfeits"), 0.0);
        assert!((figure(&desk, bot, "payoff") - 0.25).abs() < 0.1, "{bot}");
    }
    assert_eq!(logs(), 0);

    desk.write("t.toml", tournament(4, "oracle.py:leaks=1", bots)).ok("run t.toml --out r --update");
    for bot in ["python", "rust", "program"] {
        assert!(figure(&desk, bot, "payoff") >= 1.0, "{bot}");
    }
    assert_eq!(logs(), 3);
}
