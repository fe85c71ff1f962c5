//! A course with an agent interface of its own.

use crate::support::Desk;
use crate::{PYTHON, columns, folder, points, row, zip};

const ADAPTER: &str =
    "from agent import Agent\n\n\ndef choose(turn):\n    return Agent().act(turn['legal'])\n";
const RUBRIC: &str = "adapter = 'staff'
submission = 'agent/__init__.py'
points = 10
seed = 'secret-of-the-rubric'
rounds = 4
[games]
count = 'count:target=21,opening=3'
[panel]
random = 'random'
ours = '../staff-bot.py'
[weights]
strength = 1
no_forfeits = 1
";

fn agent(choice: &str) -> Vec<u8> {
    format!("class Agent:\n    def act(self, legal):\n        return {choice}\n").into()
}

fn course(download: &[(&str, Vec<u8>)]) -> Desk {
    let desk = Desk::new();
    desk.write("class/rubric.toml", RUBRIC).write("class/staff/adapter.py", ADAPTER);
    desk.write("staff-bot.py", PYTHON).write("download.zip", zip(download));
    desk.ok("class import download.zip --out class");
    desk
}

#[test]
fn a_submission_is_found_however_it_was_zipped() {
    let last = agent("legal[-1]");
    let desk = course(&[
        ("a_1_1_a.zip", zip(&[("agent/__init__.py", &last)])),
        ("b_2_2_b.zip", zip(&[("project/code/agent/__init__.py", &last), ("project/report.txt", &last)])),
        ("c_3_3___init__.py", last.clone()),
        ("d_4_4_d.zip", zip(&[("agent/__init__.py", last.clone()), ("adapter.py", b"1 / 0".into())])),
        ("e_5_5_bot.py", b"def choose(turn):\n    return turn['legal'][-1]\n".into()),
        ("f_6_6_notes.py", b"print('hello')\n".into()),
    ]);
    desk.ok("class grade class");
    assert_eq!(columns(&desk, "grades", &["status"]), ["ok", "ok", "ok", "ok", "ok", "no-bot"]);
    assert!(points(&desk, "1", "grade") >= 5.0);
    for id in ["2", "3", "4", "5"] {
        assert_eq!(points(&desk, id, "grade"), points(&desk, "1", "grade"), "{id}");
    }
    assert!(row(&desk, "submissions", "4")["notes"].contains("the course's own `adapter.py` is used"));
    assert!(row(&desk, "grades", "6")["reason"].contains("it has no `agent/__init__.py`"));

    desk.ok("run class/class.toml --out results");
    assert!(desk.csv("results/games.csv").iter().all(|game| game["ending"] == "played"));
    assert!(desk.csv("results/bots.csv").iter().all(|bot| bot["reason"].is_empty()));
    let result = desk.ok(&format!("class gradescope {} --rubric class/rubric.toml", folder(&desk, "1"))).out;
    let result: serde_json::Value = serde_json::from_str(&result).unwrap();
    assert_eq!(result["score"].as_f64(), Some(points(&desk, "1", "grade")));
}

#[test]
fn an_error_is_the_students_only_if_it_passes_through_their_code() {
    let desk = course(&[
        ("a_1_1___init__.py", agent("legal[0]")),
        ("b_2_2___init__.py", agent("1 // 0")),
        ("c_3_3___init__.py", agent("[legal[0]]")),
    ]);
    desk.write("class/staff/adapter.py", ADAPTER.replace("return Agent", "return 0 + Agent"));
    desk.run("class grade class").exits(2).says("the course's adapter fails").says("adapter.py:5");
    assert_eq!(columns(&desk, "grades", &["status"]), ["ok", "left-out", "ungraded"]);
    assert!(row(&desk, "grades", "2")["reason"].contains("ZeroDivisionError at agent/__init__.py:3"));
    assert_eq!(row(&desk, "grades", "3")["grade"], "");

    let mended = "move = Agent().act(turn['legal'])\n    return move[0] if type(move) is list else move";
    desk.write("class/staff/adapter.py", ADAPTER.replace("return Agent().act(turn['legal'])", mended));
    desk.ok("class grade class").says("3 bots had to play");
    assert_eq!(points(&desk, "3", "grade"), points(&desk, "1", "grade"));
}

#[test]
fn an_adapters_fault_scores_nothing_in_a_tournament() {
    let desk = Desk::new();
    let faulty = ADAPTER.replace("    return", "    assert len(turn['history']) < 40\n    return");
    desk.write("adapter.py", faulty).write("one/agent/__init__.py", agent("1")).write("two.py", PYTHON);
    let file = "adapter = 'adapter.py'\nsubmission = 'agent/__init__.py'\nseed = 1\nrounds = 1\n\
                [games]\ng = 'count:target=50'\n[bots]\none = 'one'\ntwo = 'two.py'\n";
    desk.write("t.toml", file).run("run t.toml").exits(2).says("adapter.py:5");
    assert!(!desk.path("results/t/standings.csv").exists());
    desk.write("adapter.py", ADAPTER).ok("run t.toml --update");
    assert!(desk.csv("results/t/games.csv").iter().all(|game| game["ending"] == "played"));
}

#[test]
fn only_the_students_files_make_two_bots_the_same() {
    let desk = course(&[
        ("a_1_1___init__.py", agent("legal[-1]")),
        ("b_2_2___init__.py", agent("legal[-1]  # Mine.")),
        ("c_3_3___init__.py", agent("max(legal)")),
    ]);
    desk.ok("class grade class");
    assert_eq!(columns(&desk, "similar", &["id"]), ["1", "2"]);
}

#[test]
fn an_adapter_may_be_in_c() {
    let desk = Desk::new();
    let adapter = "#include \"umatobi.h\"\nint pick(int count);\n\
                   int choose(umatobi_turn *turn) { return pick(umatobi_move_count(&turn->position)); }\n\
                   UMATOBI_EXPORT(choose)\n";
    desk.write("staff/bot.c", adapter).write("work/player.c", "int pick(int count) { return count; }\n");
    let play = || desk.run("match count:target=9 work greedy --adapter staff --submission player.c --csv");
    assert!(play().exits(0).csv()[0]["moves"].starts_with("3 "));
    desk.write("work/player.c", "int pick(int count) { return count }\n");
    play().exits(2).says("player.c:1");
}
