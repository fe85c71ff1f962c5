//! Bots that keep something from game to game.

use crate::support::Desk;

const FULL_TABLE: &str = "\
moves = 0
def choose(turn):
    global moves
    moves += 1
    if moves == 50:
        raise RuntimeError('the table is full')
    return 1
";

#[test]
fn a_failure_that_is_retried_costs_no_game_but_is_told() {
    let desk = Desk::new();
    let failure = "raised RuntimeError at bot.py:6: the table is full";
    let checked = desk.write("bot.py", FULL_TABLE).ok("check bot.py --game count").prints(failure);
    assert!(!checked.out.contains("is reproducible"));

    desk.duel("'bot.py'", 50, "").ok("run t.toml --jobs 1").says(failure);
    assert!(desk.csv("results/t/games.csv").iter().all(|game| game["ending"] == "played"));
    let bots = desk.csv("results/t/bots.csv");
    let logged = desk.read(&format!("results/t/{}", bots[0]["log"])).matches("--- RETRIED").count();
    assert!(logged >= 3);
    assert_eq!([&bots[0]["retries"], &bots[1]["retries"]], [&logged.to_string(), "0"]);

    let rubric =
        "points = 1\nseed = 1\nrounds = 50\n[games]\nc = 'count:target=21,opening=3'\n[weights]\ngreedy = 1";
    desk.write("class/rubric.toml", rubric).write("in/ada.py", FULL_TABLE).ok("class import in --out class");
    desk.ok("class grade class");
    let page = &desk.csv("class/grades.csv")[0]["feedback"];
    assert!(desk.read(&format!("class/{page}")).contains("the table is full"));
}

#[test]
fn compare_and_noise_warn_of_a_bot_that_is_not_reproducible_and_do_not_depend_on_the_jobs() {
    let desk = Desk::new();
    let bot = "turns = 0\ndef choose(turn):\n    global turns\n    turns += 1\n    return 1 + turns // 3 % len(turn['legal'])";
    desk.write("bot.py", bot);
    for command in [
        "compare bot.py random --game stones --max-rounds 60",
        "noise stones --against bot.py --epsilon 0.5,1 --rounds 60",
    ] {
        let [one, four] = [1, 4].map(|jobs| {
            desk.ok(&format!("{command} --seed 1 --jobs {jobs}")).says("`bot` is not reproducible").out
        });
        assert_eq!(one, four);
    }
}

#[test]
fn random_draws_the_same_wherever_a_python_bot_first_imports_it() {
    let desk = Desk::new();
    let choice = "random.choice(turn['legal']) if len(turn['history']) > 4 else 1";
    desk.write("early/bot.py", format!("import random\ndef choose(turn): return {choice}"));
    desk.write(
        "late/bot.py",
        format!("def choose(turn): return {}", choice.replace("random", "__import__('random')")),
    );
    desk.write("late/random.py", "raise SystemExit('the real module must win')");
    let [early, late] = ["early", "late"]
        .map(|bot| desk.ok(&format!("match leapfrog {bot} random --seed 1 --names a b --csv")).out);
    assert_eq!(early, late);
}
