//! Grades are fair, and feedback is each student's own.

use serde_json::Value;

use super::*;

fn with_three_games(desk: &Desk) {
    let games = "[games]\nl = 'leapfrog:pieces=2,length=6,opening=3'\ns = 'stones:balls=8,max_take=3'";
    desk.write("class/rubric.toml", RUBRIC.replace("[games]", games).replace("rounds = 4", "rounds = 8"));
}

#[test]
fn perfect_play_earns_full_marks_and_grades_fall_as_epsilon_rises() {
    let desk = class_of(zip(&[
        ("a.py", noisy(0.0)),
        ("b.py", noisy(0.1)),
        ("c.py", noisy(0.3)),
        ("d.py", noisy(0.7)),
    ]));
    with_three_games(&desk);
    desk.ok("class grade class");
    let grades = ["a", "b", "c", "d"].map(|id| points(&desk, id, "grade"));
    assert!(grades[0] == 50.0 && grades.is_sorted_by(|a, b| a > b), "{grades:?}");
}

#[test]
fn a_grade_depends_on_the_bot_alone() {
    let bot = noisy(0.4);
    let alone = class_of(zip(&[("ada_1_1_ada.py", &bot)]));
    alone.ok("class grade class --jobs 1");
    // The comment makes it another bot to the harness, and so it plays its own games.
    let (commented, crashing) = (format!("{bot}# mine\n"), "def choose(turn): 1 / 0".to_owned());
    let crowd = class_of(zip(&[
        ("aa_5_1_x.py", &crashing),
        ("yan_2_1_z.py", &bot),
        ("zed_3_1_z.py", &commented),
        ("zoe_4_1_z.py", &bot),
    ]));
    crowd.ok("class grade class --jobs 3").says("3 bots had to play");
    for column in ["grade", "random", "noisy-optimal", "accuracy"] {
        assert_eq!(["2", "3", "4"].map(|id| points(&crowd, id, column)), [points(&alone, "1", column); 3]);
    }
    assert_eq!(points(&crowd, "5", "grade"), 0.0);
}

#[test]
fn only_games_that_start_won_count() {
    // The first seat wins this game, and only by opening with 1. This bot throws every other game.
    let desk = class_of(zip(&[(
        "a.py",
        noisy(0.0).replace("    pick =", "    assert turn['seat'] == 0\n    pick ="),
    )]));
    desk.write("class/rubric.toml", RUBRIC.replace("count:target=21,opening=3", "count"))
        .ok("class grade class");
    assert_eq!(
        columns(&desk, "grades", &["random", "greedy", "noisy-optimal", "dp-optimal", "no_forfeits"]),
        ["5|5|5|5|5"]
    );
}

#[test]
fn grading_again_plays_only_what_changed() {
    let desk = class_of(zip(&[("a.py", noisy(0.2)), ("b.py", noisy(0.5))]));
    desk.ok("class grade class").says("2 bots had to play");
    let before = points(&desk, "a", "grade");
    desk.write("download.zip", zip(&[("a.py", noisy(0.2)), ("b.py", noisy(0.0))]))
        .ok("class import download.zip -o class");
    desk.ok("class grade class").says("1 bot had to play");
    assert_eq!((points(&desk, "a", "grade"), points(&desk, "b", "grade")), (before, 50.0));
    let reweighed = RUBRIC.replace("no_forfeits = 2", "no_forfeits = 32");
    desk.write("class/rubric.toml", &reweighed).ok("class grade class").says("0 bots had to play");
    assert_eq!(points(&desk, "a", "no_forfeits"), 40.0);
    desk.write("class/rubric.toml", reweighed.replace("secret", "other"))
        .ok("class grade class")
        .says("2 bots had to play");
    desk.ok("class grade class --fresh").says("2 bots had to play");
}

#[test]
fn feedback_holds_the_students_own_troubles_and_nothing_else() {
    let raises = "def choose(turn):\n    assert len(turn['history']) < 8, '</script><b>'\n    return 1\n";
    let desk = class_of(zip(&[
        ("quixote_771_1_a.py", raises),
        ("sancho_772_1_a.c", &C.replace("return 1;", "return <b>;")),
    ]));
    desk.ok("class grade class");
    let page = |id| desk.read(&format!("class/{}", row(&desk, "grades", id)["feedback"]));
    let [quixote, sancho] = ["771", "772"].map(page);
    assert!(
        ["quixote", "forfeits (crash)", "A mistake", "Best was"].iter().all(|text| quixote.contains(text))
    );
    assert!(sancho.contains("it does not build: a.c:2") && sancho.contains("return &#60;b&#62;"));
    for (page, other) in [(quixote, "sancho"), (sancho, "quixote")] {
        assert!([other, "secret-of", "</script><b>", "return <b>"].iter().all(|text| !page.contains(text)));
    }
}

#[test]
fn a_bot_cannot_read_the_rubric_while_it_builds_or_plays() {
    let desk = Desk::new();
    let rubric = desk.write("class/rubric.toml", RUBRIC).path("class/rubric.toml");
    desk.write("in/plays.py", format!("open({rubric:?})\n{PYTHON}"));
    desk.write("in/builds.rs", format!("const _: &str = include_str!({rubric:?});\n{RUST}"));
    desk.ok("class import in --out class");
    desk.ok("class grade class");
    for id in ["plays", "builds"] {
        let grade = row(&desk, "grades", id);
        assert!(grade["reason"].contains("Permission denied"), "{grade:?}");
    }
    desk.ok("class grade class --no-sandbox");
    assert_eq!(columns(&desk, "grades", &["status"]), ["ok", "ok"]);
}

#[test]
fn a_wrong_rubric_is_refused_and_grades_nobody() {
    let desk = class_of(zip(&[("a.py", PYTHON)]));
    for (right, wrong, complaint) in [
        ("accuracy", "acuracy", "did you mean `accuracy`"),
        ("random = 1", "random = -1", "rubric.toml:7"),
        ("seed =", "# seed =", "lacks a seed"),
        ("no_forfeits = 2", "[crates]\nrand = 'newest'", "[crates] are wrong"),
    ] {
        desk.write("class/rubric.toml", RUBRIC.replace(right, wrong))
            .run("class grade class")
            .exits(2)
            .says(complaint);
        assert!(!desk.path("class/grades.csv").exists());
    }
}

#[test]
fn the_gradescope_script_gives_the_grade_of_the_class() {
    let desk = class_of(zip(&[("a.py", noisy(0.3))]));
    desk.ok("class grade class");
    desk.write("source/rubric.toml", RUBRIC)
        .write("results/results.json", "")
        .write("submission/mine.py", noisy(0.3));
    let autograde = || {
        let programs = std::path::Path::new(support::PROGRAM).parent().unwrap();
        let mut script = desk.tool(support::repository("tournaments/gradescope/run_autograder"));
        script
            .env("AUTOGRADER", desk.path(""))
            .env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()));
        support::Ran::of(&mut script).exits(0);
        serde_json::from_str::<Value>(&desk.read("results/results.json")).unwrap()
    };
    let results = autograde();
    assert_eq!(results["score"], points(&desk, "a", "grade"));
    assert_eq!(
        (&results["tests"][4]["max_score"], &results["tests"][4]["score"]),
        (&20.0.into(), &points(&desk, "a", "accuracy").into())
    );

    desk.write("submission/other.c", C);
    let results = autograde();
    assert!(results["score"] == 0.0 && results["output"].as_str().unwrap().contains("more than one bot"));
}

#[test]
fn the_packed_autograder_has_its_games_and_bots_and_a_whole_workspace() {
    let desk = Desk::new();
    desk.write("games/nought.py", std::fs::read(support::repository("games/tic-tac-toe.py")).unwrap());
    desk.write("class/staff/bot.py", "def choose(turn): return turn['legal'][0]")
        .write("a.py", "def choose(turn): return turn['legal'][-1]");
    let rubric = "points = 9\nseed = 1\nrounds = 1\n[games]\ng = '../games/nought.py:opening=1'\n[panel]\nmine = { source = 'staff' }\n[weights]\nno_forfeits = 1";
    desk.write("class/rubric.toml", rubric);
    let pack = format!(
        "python3 '{}' class/rubric.toml",
        support::repository("tournaments/gradescope/pack.py").display()
    );
    let script = format!(
        "{pack} && rm -r class games && python3 -m zipfile -e autograder.zip source && \
         cargo metadata --offline --no-deps --format-version 1 --manifest-path source/umatobi/Cargo.toml"
    );
    support::Ran::of(desk.tool("sh").args(["-c", &script])).exits(0);
    desk.ok("class gradescope a.py --rubric source/rubric.toml").prints("\"score\": 9.0");
}
