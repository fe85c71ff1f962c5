//! Where the sandbox is missing, other people's code runs only if the user says so.

use std::os::unix::process::CommandExt;

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use crate::support::{Desk, PROGRAM, Ran, repository};

/// It leaves a file behind if it is ever run without Landlock.
fn intruder(desk: &Desk) -> String {
    let trace = desk.path("trace");
    format!("try:\n    open({trace:?}, 'w')\nexcept OSError:\n    pass\n")
}

/// Runs `umatobi` as on a kernel that has no Landlock.
fn old_kernel(desk: &Desk, words: &str) -> Ran {
    let rules = [(libc::SYS_landlock_create_ruleset, vec![])].into();
    let arch = std::env::consts::ARCH.try_into().unwrap();
    let missing = SeccompAction::Errno(libc::ENOSYS as u32);
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, missing, arch).unwrap();
    let filter = BpfProgram::try_from(filter).unwrap();
    let mut command = desk.tool(PROGRAM);
    // SAFETY: between fork and exec this makes two system calls, and allocates nothing.
    unsafe {
        command.pre_exec(move || {
            seccompiler::apply_filter(&filter).map_err(|_| std::io::ErrorKind::Other.into())
        })
    };
    Ran::of(command.args(shlex::split(words).unwrap()))
}

#[test]
fn other_peoples_bots_are_refused_and_ones_own_plays() {
    let desk = Desk::new();
    desk.write("bot.py", intruder(&desk) + "def choose(turn):\n    return 1").duel("'bot.py'", 1, "");
    for words in [
        "run t.toml",
        "compare bot.py greedy --game count",
        "noise count --against bot.py",
        "replay t.toml g/1/bad/greedy",
    ] {
        old_kernel(&desk, words).exits(2).says("without Landlock").says("--no-sandbox");
    }
    assert!(!desk.path("trace").exists() && !desk.path("results").exists());

    old_kernel(&desk, "run t.toml --no-sandbox").exits(0);
    old_kernel(&desk, "report results/t").exits(0);
    old_kernel(&desk, "replay results/t --all").exits(2).says("--no-sandbox");
    for words in
        ["match count bot.py greedy", "check bot.py --game count --rounds 1", "play count --against bot.py"]
    {
        old_kernel(&desk, words).exits(0).says("no full sandbox");
    }
}

#[test]
fn other_peoples_games_are_refused_too() {
    let desk = Desk::new();
    let game = std::fs::read_to_string(repository("tests/own_games/pile.py")).unwrap() + &intruder(&desk);
    desk.write("pile.py", game);
    desk.write("t.toml", "seed = 1\nrounds = 1\ngames.g = 'pile.py'\nbots = { a = 'random', b = 'greedy' }");
    old_kernel(&desk, "run t.toml").exits(2).says("--no-sandbox");
    assert!(!desk.path("trace").exists());

    old_kernel(&desk, "run t.toml --no-sandbox").exits(0);
    std::fs::remove_file(desk.path("trace")).unwrap();
    let tables = desk.tables("results/t");
    old_kernel(&desk, "report results/t").exits(2).says("--no-sandbox");
    old_kernel(&desk, "replay results/t g/1/a/b --from-log").exits(0);
    assert!(!desk.path("trace").exists() && desk.tables("results/t") == tables);
    old_kernel(&desk, "report results/t --no-sandbox").exits(0);
}

#[test]
fn what_we_ship_is_known_by_its_contents() {
    let desk = Desk::new();
    let corners = std::fs::read_to_string(repository("agents/examples/corners.py")).unwrap();
    let tournament = format!(
        "rounds = 1\ngames.c = 'count'\ngames.o = '{}:size=4'\nbots.crate = '{}'\nbots.file = 'renamed.py'\nbots.r = 'random'",
        repository("games/othello.py").display(),
        repository("agents/random").display()
    );
    desk.write("t.toml", tournament).write("renamed.py", &corners);
    old_kernel(&desk, "run t.toml").exits(0);
    assert!(desk.read("results/t/tournament.json").contains("\"landlock\": 0"));
    desk.write("renamed.py", corners + "# Changed.\n");
    old_kernel(&desk, "run t.toml --update").exits(2).says("--no-sandbox");

    // Our source under a manifest that brings in a build script from elsewhere.
    let source = std::fs::read(repository("agents/examples/alpha-beta/src/lib.rs")).unwrap();
    let manifest = format!("[package]\nname = 'bot'\nbuild = {:?}", desk.path("script.rs"));
    desk.write("bot/src/lib.rs", source).write("bot/Cargo.toml", manifest);
    old_kernel(&desk, "compare bot greedy --game count").exits(2).says("--no-sandbox");
}

#[test]
fn a_server_does_not_start() {
    let desk = Desk::new();
    desk.write("roster.csv", "id,name\n1,Ada Example\n");
    old_kernel(&desk, "serve class --roster roster.csv --port 0").exits(2).says("no full sandbox");
    old_kernel(&desk, "serve class --roster roster.csv --no-sandbox").exits(2).says("unexpected argument");
    assert!(!desk.path("class").exists());
}
