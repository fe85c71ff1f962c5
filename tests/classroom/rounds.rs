//! Which games grading plays, and which it spares.

use std::fs;

use crate::support::Desk;
use crate::{PYTHON, columns, folder, noisy, points, row};

fn rubric(keys: &str, game: &str, panel: &str) -> String {
    format!(
        "{keys}\npoints = 100\nseed = 'secret'\n[games]\ng = '{game}'\n[panel]\n{panel}\n[weights]\nstrength = 1"
    )
}

fn class(rubric: &str, bots: &[&str]) -> Desk {
    let desk = Desk::new();
    for (number, bot) in (1..).zip(bots) {
        desk.write(&format!("download/student{number}_{number}_{number}_bot.py"), bot);
    }
    desk.write("class/rubric.toml", rubric).ok("class import download --out class");
    desk
}

const COUNT: &str = "count:target=21,opening=3";
const RANDOM: &str = "random = 'random'";
const MIXED: &str = "random = 'random'\nnoisy = 'noisy-optimal'";

/// Outside the sandbox, this bot leaves a mark for each of its moves: `!` for the first of a game.
fn marking(marks: &std::path::Path, milliseconds: u32) -> String {
    format!(
        "import time\ndef choose(turn):\n    open({marks:?}, 'a').write('.!'[turn['new_game']])\n    \
         end = time.process_time() + {milliseconds} / 1000\n    while time.process_time() < end: pass\n    return 1\n"
    )
}

#[test]
fn more_rounds_or_opponents_play_only_what_is_missing() {
    let desk = class(&rubric("rounds = 2", COUNT, RANDOM), &[PYTHON]);
    desk.write(&(folder(&desk, "1") + "/bot.py"), marking(&desk.path("marks"), 0));
    let games = |rounds: u32, panel: &str| {
        desk.write("marks", "")
            .write("class/rubric.toml", rubric(&format!("rounds = {rounds}"), COUNT, panel));
        desk.ok("class grade class --no-sandbox");
        desk.read("marks").matches('!').count()
    };
    assert!(games(2, RANDOM) >= 4);
    assert_eq!([games(2, RANDOM), games(3, RANDOM), games(3, MIXED), games(1, MIXED)], [0, 2, 6, 0]);

    games(3, MIXED);
    let stepwise = desk.read("class/grades.csv");
    desk.ok("class grade class --no-sandbox --fresh");
    assert_eq!(desk.read("class/grades.csv"), stepwise);
}

#[test]
fn a_slow_bots_trial_is_a_few_moves() {
    let desk = class(&rubric("rounds = 1", "count:target=24,max_say=1", RANDOM), &[PYTHON]);
    desk.write(&(folder(&desk, "1") + "/bot.py"), marking(&desk.path("marks"), 110));
    desk.ok("class grade class --no-sandbox");
    // A game has 12 of its moves, and a busy machine may make it start again. The trial's come first.
    let marks = desk.read("marks");
    let games: Vec<usize> = marks.split('!').skip(1).map(|game| game.len() + 1).collect();
    assert!(games[..2].iter().all(|&moves| moves <= 2) && games.last() == Some(&12), "{marks}");
}

#[test]
fn a_grade_is_the_same_for_any_jobs_or_shards_and_in_any_order() {
    let bots = [0.0, 0.15, 0.4, 1.0].map(noisy);
    let bots = bots.each_ref().map(String::as_str);
    let [whole, parts] =
        [(); 2].map(|()| class(&rubric("precision = 12\nrounds = 200", COUNT, MIXED), &bots));
    whole.ok("class grade class --jobs 1");
    for student in whole.csv("class/grades.csv") {
        let [grade, low, high] =
            ["grade", "low", "high"].map(|column| student[column].parse::<f64>().unwrap());
        assert!(low < high && grade - low <= 12.0 && high - grade <= 12.0, "{student:?}");
    }
    assert!(points(&whole, "1", "rounds") < points(&whole, "3", "rounds"));

    parts.ok("class grade class --only 3");
    assert_eq!(parts.csv("class/grades.csv"), [row(&whole, "grades", "3")]);
    parts.ok("class grade class --shard 2/2").says("2 bots had to play");
    parts.ok("class grade class --shard 1/2").says("1 bot had to play");
    parts.ok("class grade class").says("0 bots had to play");
    assert_eq!(parts.read("class/grades.csv"), whole.read("class/grades.csv"));
}

#[test]
fn games_that_were_cut_short_are_played_again_alone() {
    let desk = class(&rubric("rounds = 20", COUNT, MIXED), &[&noisy(0.1), &noisy(0.2), &noisy(0.3)]);
    desk.ok("class grade class --jobs 1");
    let grades = desk.read("class/grades.csv");
    let files = fs::read_dir(desk.path("class/.umatobi/journal")).unwrap().map(|file| file.unwrap().path());
    let journal = files.max_by_key(|file| file.metadata().unwrap().len()).unwrap();
    let bytes = fs::read(&journal).unwrap();
    fs::write(journal, &bytes[..bytes.len() - 1]).unwrap();
    desk.ok("class grade class").says("1 bot had to play");
    assert_eq!(desk.read("class/grades.csv"), grades);
}

#[test]
fn a_student_who_reaches_the_most_rounds_first_is_named() {
    let desk = class(&rubric("precision = 5\nrounds = 8", COUNT, MIXED), &[&noisy(0.3)]);
    desk.ok("class grade class").says("not yet within 5 points for student1 (1)");
    assert_eq!(columns(&desk, "grades", &["rounds"]), ["8"]);
}

#[test]
fn a_streak_has_an_interval_as_wide_as_the_games_that_count_leave_it() {
    // Only one game of each round starts won. No loss in 40 of them leaves a chance of about 9%.
    let desk = class(&rubric("rounds = 40", COUNT, RANDOM), &[&noisy(0.0)]);
    desk.ok("class grade class");
    let [low, high] = ["low", "high"].map(|end| points(&desk, "1", end));
    assert!((90.0..93.0).contains(&low) && high == 100.0, "{low} to {high}");
}

#[test]
fn a_bot_far_below_the_scale_has_an_interval_too() {
    let desk = class(
        &(rubric("rounds = 20", COUNT, "best = 'dp-optimal'") + "\n[scale]\nbottom = 0.9"),
        &[&noisy(1.0)],
    );
    desk.ok("class grade class");
    assert_eq!(["grade", "low", "high"].map(|column| points(&desk, "1", column)), [0.0, 0.0, 2.5]);
}

#[test]
fn games_that_repeat_do_not_narrow_the_interval() {
    let interval = |rounds: u32| {
        let desk = class(&rubric(&format!("rounds = {rounds}"), "count", "greedy = 'greedy'"), &[PYTHON]);
        desk.ok("class grade class").says("the same two games");
        let page = desk.read(&format!("class/{}", row(&desk, "grades", "1")["feedback"]));
        assert!(page.contains("the same two games in every round against greedy"));
        ["low", "high"].map(|end| points(&desk, "1", end))
    };
    let [low, high] = interval(3);
    assert!(high - low > 30.0);
    assert_eq!(interval(100), [low, high]);
}
