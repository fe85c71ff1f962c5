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
    desk.run("new other --lang java").exits(2).says("rust, c, python");
}

#[test]
fn a_folder_named_like_an_agent_or_a_flag_is_still_meant() {
    let desk = Desk::new();
    desk.ok("new greedy --lang c").prints("umatobi check ./greedy\n");
    desk.ok("new --lang c -- -x").prints("umatobi check ./-x\n");
}
