//! `new`.

use crate::shell;
use crate::support::Desk;

const AWKWARD: &str = "mes bots/José's bot";

/// Follows what `new` and the bot's README say, inside somebody else's workspace.
fn works_as_told(language: &str, test_passed: &str) {
    let desk = Desk::new();
    desk.write("Cargo.toml", "[workspace]\nresolver = '3'\n");
    let told = desk.ok(&format!("new \"{AWKWARD}\" --lang {language}")).out;
    let commands: Vec<&str> = told.lines().filter(|line| line.starts_with("    umatobi")).collect();
    let checked = shell(&desk, &commands.join("\n")).prints("José's bot is ready for a tournament.");
    assert_eq!(
        [checked.out.matches("plays legally").count(), checked.out.matches("is reproducible").count()],
        [3, 3]
    );

    let readme = desk.read(&format!("{AWKWARD}/README.md"));
    let commands = readme.split("```").nth(1).unwrap().trim_start_matches("sh");
    shell(&desk, &format!("exec 2>&1; cd \"{AWKWARD}\"\n{commands}")).prints(test_passed);
}

#[test]
fn the_rust_bot_works() {
    works_as_told("rust", "test result: ok. 1 passed");
}

#[test]
fn the_c_bot_works() {
    works_as_told("c", "\nok\n");
}

#[test]
fn the_python_bot_works() {
    works_as_told("python", "Ran 1 test");
}

#[test]
#[ignore = "needs a JDK and g++; .ci/run runs it"]
fn the_java_and_cpp_bots_work_and_their_faults_are_placed() {
    for (language, file, line, fault, told) in [
        (
            "java",
            "Bot.java",
            "return turn.randomMove();",
            "return turn.legal.get(99);",
            "IndexOutOfBoundsException at Bot.java:8",
        ),
        ("cpp", "bot.cpp", "return umatobi_random_move(turn);", "throw 1;", "forfeits (crash)"),
    ] {
        works_as_told(language, "is ready for a tournament");
        let desk = Desk::new();
        let game = format!("--game '{}'", crate::support::repository("games/tic-tac-toe.py").display());
        desk.ok(&format!("new mine --lang {language} {game}"));
        let check = format!("check mine --rounds 2 {game}");
        desk.ok(&check);
        let path = format!("mine/{file}");
        let code = desk.read(&path);
        desk.write(&path, code.replace(line, fault)).run(&check).exits(1).prints(told);
        desk.write(&path, code.replace(line, "return nothing;"))
            .run(&check)
            .exits(1)
            .prints(&format!("it does not build: {file}:"));
    }
}

#[test]
fn nothing_is_overwritten_and_nothing_is_half_written() {
    let desk = Desk::new();
    for (language, file) in
        [("python", "README.md"), ("rust", "sdk"), ("c", "bot.py"), ("rust", ".gitignore")]
    {
        let folder = format!("has-{file}");
        desk.write(&format!("{folder}/{file}"), "mine");
        desk.run(&format!("new {folder} --lang {language}"))
            .exits(2)
            .says(&format!("{file}` is already there"));
        assert_eq!(desk.read(&format!("{folder}/{file}")), "mine");
        assert_eq!(desk.path(&folder).read_dir().unwrap().count(), 1);
    }
    desk.write("notes/plan.txt", "mine").ok("new notes --lang c");
    desk.run("new notes/plan.txt").exits(2).says("plan.txt` is already there");
    desk.run("new other --lang cobol").exits(2).says("rust, c, cpp, python, java");
}

#[test]
fn a_folder_named_like_an_agent_or_a_flag_is_still_meant() {
    let desk = Desk::new();
    desk.ok("new greedy --lang c").prints("umatobi check ./greedy\n");
    desk.ok("new --lang c -- -x").prints("umatobi check ./-x\n");
}
