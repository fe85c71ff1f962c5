//! From an upload to the ladder, and to a grade.

use std::io::Write;

use crate::support::needs_landlock;
use crate::support::processes::eventually;
use crate::{BROKEN, FIRST, PERFECT, RUBRIC, Server, class};

#[test]
fn a_bot_that_passes_is_rated_and_graded_and_one_that_fails_changes_nothing() {
    needs_landlock!();
    let desk = class("[manual]\nreport = 20\n");
    let server = Server::start(&desk);
    let [ada, ben, cy, di] = ["1", "2", "3", "4"].map(|id| server.client(id));
    assert_eq!(ada.hand_in(PERFECT)["status"], "passed");
    let failed = ada.hand_in(BROKEN);
    let check = failed["check"].as_str().unwrap();
    assert!(
        check.contains("ZeroDivisionError") && check.contains("bot.py:2") && !check.contains("/tmp"),
        "{check}"
    );
    assert_eq!((&failed["status"], &failed["graded"]), (&"failed".into(), &false.into()));
    let grade = ada.wait_for("/api/submissions/1", |upload| upload["grade"].is_string())["grade"].to_string();
    assert!(grade.contains("of 80 points") && grade.contains("marks report by hand"), "{grade}");

    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    zip.start_file("hw 1/agent.py", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(FIRST.as_bytes()).unwrap();
    cy.upload(r"C:\\Users\\cy\\hw.zip", zip.finish().unwrap().get_ref()).is(201);
    assert_eq!(
        di.wait_for("/api/submissions/1", |upload| upload["status"] == "passed")["by"],
        "Cy Placeholder"
    );
    assert_eq!(ben.hand_in("print('no bot')")["status"], "failed");
    assert!(ada.rated(60)["elo_low"].as_f64() > di.rated(60)["elo_high"].as_f64());
    ada.get(&format!("{}/output", ada.home())).shows("my own words");
    server.client("Kim Helper").get("/staff").shows("1 without one").shows("Ben Sample");

    // The class can be graded while the ladder is open.
    desk.write("class/adjustments.csv", "id,report\n1,20\n2,0\nOwls,0\n").ok("class grade class");
    let grades = desk.csv("class/grades.csv");
    let column = |name: &str| grades.iter().map(|row| row[name].clone()).collect::<Vec<_>>();
    assert_eq!(column("id"), ["1", "2", "3", "4"]);
    assert_eq!(column("grade")[..2], ["100", "0"]);
    assert_eq!(column("group")[2..], ["Owls", "Owls"]);

    server.close();
    ada.upload("bot.py", FIRST.as_bytes()).is(403).shows("closed");
    let games = ada.get("/api/standings").json()["games"].as_u64().unwrap();
    assert_eq!(desk.csv("class/ladder/games.csv").len() as u64, games);
    desk.ok("replay class/ladder --all").prints("all match the log").prints("match the journal");
    desk.ok("run class/class.toml --out league --rounds 2");
}

#[test]
fn a_new_version_is_rated_on_its_own_games() {
    needs_landlock!();
    let desk = class("");
    let server = Server::start(&desk);
    let ada = server.client("1");
    ada.hand_in(FIRST);
    let weak = ada.rated(100);
    ada.hand_in(PERFECT);
    eventually("the new version is rated", || ada.rated(100)["elo_low"].as_f64() > weak["elo_high"].as_f64());
    server.close();
    let own =
        desk.csv("class/ladder/standings.csv").into_iter().find(|row| weak["bot"] == *row["bot"]).unwrap();
    assert_eq!(own["accuracy"], "1.000000");
    ada.get(&ada.home()).shows("Over time").shows(">2</text>");
}

#[test]
fn a_bot_that_goes_by_the_clock_is_verified_from_the_log() {
    needs_landlock!();
    let desk = class("");
    let server = Server::start(&desk);
    server.client("1").hand_in(
        "import time\ndef choose(turn): return turn['legal'][time.time_ns() // 1009 % len(turn['legal'])]",
    );
    server.close();
    desk.ok("replay class/ladder --all").prints("from the log alone").prints("all match the log");
}

#[test]
fn a_game_with_payoffs_is_ranked_by_them_and_shows_a_student_only_their_own_view() {
    needs_landlock!();
    let desk = class("");
    desk.write("class/kuhn.py", std::fs::read(crate::support::repository("games/kuhn.py")).unwrap());
    let rubric = desk.read("class/rubric.toml").replace("count:target=21,opening=2", "kuhn.py");
    desk.write("class/rubric.toml", rubric + "[panel]\nrandom = 'random'\n");
    let server = Server::start(&desk);
    let [ada, ben] = ["1", "2"].map(|id| server.client(id));
    ada.hand_in(FIRST);
    ben.hand_in("def choose(turn): return turn['legal'][-1]");
    assert!(ada.rated(80)["payoff_high"].as_f64() < ben.rated(80)["payoff_low"].as_f64());
    // Ada folds to every bet, so she never sees Ben's card.
    let list = ada.get(&format!("{}/games", ada.home()));
    let page =
        ada.get(list.link(&format!("/games/0/{}/", ben.rated(0)["bot"].as_str().unwrap()))).is(200).body;
    let data = page.split_once("application/json\">").unwrap().1.split_once("</script>").unwrap().0;
    assert_eq!(["\"J\"", "\"Q\"", "\"K\""].iter().filter(|card| data.contains(**card)).count(), 1, "{data}");
}

#[test]
fn uploads_and_challenges_past_the_limits_are_refused_and_the_earlier_one_stands() {
    needs_landlock!();
    let desk = class("uploads_per_day = 2\nchallenges_per_day = 1\n");
    let server = Server::start(&desk);
    let ada = server.client("1");
    ada.hand_in(PERFECT);
    ada.with("Content-Length: 60000000").send("POST", "/api/submissions", b"").is(413).shows("50 MiB");
    ada.post("/api/submissions", "file=bot.py").is(400).shows("-F file=@");
    ada.upload("", b"").is(400).shows("No file");
    ada.upload("..", b"").is(400).shows("Rename it");
    ada.upload("../../../rubric.toml", b"points = 1").is(201);
    ada.upload("bot.py", FIRST.as_bytes()).is(429).shows("2 uploads a day");
    assert!(desk.read("class/rubric.toml").starts_with("points = 100"));
    let uploads = ada.wait_for("/api/submissions", |all| all[1]["status"] == "failed");
    assert_eq!((uploads.as_array().unwrap().len(), &uploads[0]["graded"]), (2, &true.into()));

    ada.rated(2);
    let challenge = ada.post("/challenges", "opponent=greedy&label=0&moves_second=true").is(303);
    eventually("the challenge is played", || {
        ada.get(challenge.header("location")).body.contains("my own words")
    });
    ada.post("/challenges", "opponent=greedy&label=0&moves_second=true").is(429).shows("1 challenge a day");
}

#[test]
fn a_grade_to_expect_follows_the_rubric() {
    needs_landlock!();
    let desk = class("");
    Server::start(&desk).client("1").hand_in(PERFECT);
    for points in ["100", "40"] {
        desk.write("class/rubric.toml", RUBRIC.replace("points = 100", &format!("points = {points}")));
        let server = Server::start(&desk);
        let upload = server.client("1").wait_for("/api/submissions/1", |upload| upload["grade"].is_string());
        assert!(upload["grade"].to_string().contains(&format!("{points} of {points} points")), "{upload}");
    }
}
