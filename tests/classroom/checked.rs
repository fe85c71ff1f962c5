//! What passes `check` is graded as it was checked.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::*;

/// Paths with their contents.
type Layout = Vec<(String, Vec<u8>)>;

fn layout(files: &[(&str, &str)]) -> Layout {
    files.iter().map(|&(path, text)| (path.to_owned(), text.into())).collect()
}

fn tar_gz(files: &Layout) -> Vec<u8> {
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    for (path, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        tar.append_data(&mut header, path, &bytes[..]).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

fn zipped(files: &Layout) -> Vec<u8> {
    zip(&files.iter().map(|(path, bytes)| (&**path, bytes)).collect::<Vec<_>>())
}

fn notebook(code: &str) -> String {
    let cell = |source: &str| serde_json::json!({ "cell_type": "code", "source": source });
    serde_json::json!({ "cells": [cell("%matplotlib inline"), cell(code)] }).to_string()
}

/// A bot whose moves depend on each of its files, among others that would play differently.
fn any_layout() -> impl Strategy<Value = Layout> {
    let main = select(
        &["bot.py", "player.py", "final_test.py", "test_3.py", "My Bot.PY", "work.ipynb", "src/agent.py"][..],
    );
    let helper = select(&["helper.py", "brain/__init__.py", "brain/search.py", "bot.py", "umatobi.py"][..]);
    let data =
        select(&["step.txt", "target/step.txt", "data/book.zip", "depth-3.json", "node_modules/a.so"][..]);
    let clutter = [
        "bot_old.py",
        "old/bot.py",
        ".git/bot.py",
        "__MACOSX/bot.py",
        "tests/test_it.py",
        "env/pyvenv.cfg",
        "old.zip",
    ];
    (main, helper, data, proptest::sample::subsequence(clutter.to_vec(), 0..3), 1..50_u8).prop_map(|(main, helper, data, clutter, step)| {
        let folder = main.strip_suffix("agent.py").unwrap_or_default();
        let helper = if helper == main { "helper.py" } else { helper };
        let module = helper.trim_end_matches(".py").trim_end_matches("/__init__").replace('/', ".");
        let code = format!(
            "import {module} as helper\nSTEP = len(open('{data}', 'rb').read())\n\
             def choose(turn):\n    return turn['legal'][helper.mix(STEP, turn['history']) % len(turn['legal'])]\n"
        );
        let mut files = layout(&[
            (main, &if main.ends_with("nb") { notebook(&code) } else { code }),
            (&format!("{folder}{helper}"), "def mix(step, history): return hash((step, *history))"),
        ]);
        files.push((format!("{folder}{data}"), zip(&[("bot.py", vec![b'#'; step.into()])])));
        for path in clutter {
            files.push((path.to_owned(), if path == "old.zip" { zip(&[("bot.py", PYTHON)]) } else { PYTHON.into() }));
            files.extend(layout(&[("env/lib/bot.py", PYTHON)]).into_iter().filter(|_| path.starts_with("env")));
        }
        files
    })
}

/// Packs a bot in one of the ways that students do.
fn packed(name: &str, files: &Layout, way: usize) -> Layout {
    let renamed = |rename: &dyn Fn(&str) -> String| {
        files.iter().map(|(path, bytes)| (rename(path), bytes.clone())).collect::<Layout>()
    };
    match way % 6 {
        0 => renamed(&|path| format!("{name}/{path}")),
        1 => vec![(format!("{name}.zip"), zipped(files))],
        2 => vec![(
            format!("{name}.zip"),
            zipped(&renamed(&|path| format!("my bot/{path}").replace('/', "\\"))),
        )],
        3 => vec![(format!("{name}.tar.gz"), tar_gz(&renamed(&|path| format!("./work/final/{path}"))))],
        4 => vec![(format!("{name}.zip"), zip(&[("again.zip", zipped(files)), ("report.pdf", Vec::new())]))],
        _ => vec![(
            format!("{name}.zip"),
            zipped(&[renamed(&|path| format!("code/{path}")), layout(&[("README", "")])].concat()),
        )],
    }
}

/// Checks each bot, and hands in those that pass. Returns their number, once they have played the same moves in a class.
fn passing_bots_play_the_same_in_a_class(bots: &[Layout]) -> usize {
    let desk = Desk::new();
    let (mut download, mut names) = (Layout::new(), Vec::new());
    for (number, files) in bots.iter().enumerate() {
        let name = format!("s{number}");
        for (path, bytes) in files {
            desk.write(&format!("own/{name}/{path}"), bytes);
        }
        if desk.run(&format!("check own/{name} --game count --rounds 1")).status == Some(0) {
            download.extend(packed(&name, files, number));
            names.push(name);
        }
    }
    desk.write("class/rubric.toml", RUBRIC).write("download.zip", zipped(&download));
    desk.ok("class import download.zip --out class");
    desk.ok("class grade class");
    assert_eq!(columns(&desk, "grades", &["status", "reason"]), vec!["ok|"; names.len()]);

    let games = |place: &str, path: &dyn Fn(&str) -> String| {
        let bots: String = names.iter().map(|name| format!("{name} = '{}'\n", path(name))).collect();
        let file = format!(
            "seed = 1\nrounds = 3\ngauntlet = 'r'\n[games]\nc = 'count:target=40'\n[bots]\nr = 'random'\n{bots}"
        );
        desk.write("t.toml", file).ok(&format!("run t.toml --out {place}"));
        desk.read(&format!("{place}/games.csv"))
    };
    let checked = games("checked", &|name| format!("own/{name}"));
    assert_eq!(checked.lines().count(), 1 + 6 * names.len());
    assert_eq!(
        games("handed-in", &|name| format!("class/{}", row(&desk, "submissions", name)["folder"])),
        checked
    );
    names.len()
}

#[test]
fn any_layout_that_passes_check_plays_the_same_moves_in_a_class() {
    let mut runner = TestRunner::deterministic();
    let bots: Vec<Layout> = (0..12).map(|_| any_layout().new_tree(&mut runner).unwrap().current()).collect();
    // Some layouts hold two bots, and `check` fails those.
    let passed = passing_bots_play_the_same_in_a_class(&bots);
    assert!((6..12).contains(&passed), "{passed}");
}

#[test]
fn untidy_but_honest_bots_pass_check_and_play_the_same_in_a_class() {
    let with = |start: &str| format!("{start}\n{PYTHON}");
    let workspace = "[workspace]\nmembers = ['player']\n[workspace.package]\nedition = '2021'";
    let member = "[package]\nname = 'p'\nedition.workspace = true\n[dependencies]\numatobi-sdk = '*'\nstep = { path = '../step' }";
    let header = format!("{}\n#define LOWEST 1\n", umatobi_sdk::source::C);
    let bots = [
        layout(&[
            ("bot.py", "from brain import choose"),
            ("brain/__init__.py", "from .search import choose"),
            ("brain/search.py", PYTHON),
        ]),
        layout(&[("main.py", "from brain.search import choose"), ("brain/search.py", PYTHON)]),
        layout(&[
            ("player.py", "import helper\nONE = 1\ndef choose(turn): return helper.best()"),
            ("helper.py", "import player\ndef best(): return player.ONE"),
        ]),
        layout(&[("mine.py", &with("import argparse\nargparse.ArgumentParser().parse_args()"))]),
        layout(&[(
            "mine.py",
            &with(
                "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.detach())\nprint(1)\nsys.stderr.close()",
            ),
        )]),
        layout(&[(
            "mine.py",
            &with(
                "import getpass, shutil, tempfile\ngetpass.getuser()\nshutil.copy2(__file__, tempfile.mkdtemp())",
            ),
        )]),
        layout(&[("heapq.py", &with("import queue\nqueue.PriorityQueue().put(1)")), ("report.pdf", "")]),
        layout(&[("my bot.c", &C.replace("return 1", "return LOWEST")), ("umatobi.h", &header)]),
        layout(&[
            ("bot.c", &C.replace("return 1", "return 2 - (turn->position.count.said > 5)")),
            ("bot_old.c", C),
        ]),
        layout(&[
            ("umatobi.toml", "command = ['./play']"),
            ("play", "#!/bin/sh\nread x; echo ready; while read x; do echo 1; done"),
        ]),
        layout(&[
            ("Cargo.toml", workspace),
            ("player/Cargo.toml", member),
            ("player/src/lib.rs", &RUST.replace("{ 1 }", "{ let gen = step::ONE; gen }")),
            ("step/Cargo.toml", "[package]\nname = 'step'"),
            ("step/src/lib.rs", "pub const ONE: u32 = 1;"),
        ]),
    ];
    assert_eq!(passing_bots_play_the_same_in_a_class(&bots), bots.len());
}

#[test]
fn a_choice_between_files_is_told_to_the_student_and_the_teacher() {
    let desk = Desk::new();
    desk.write("in/ada/bot.py", PYTHON)
        .write("in/ada/bot_old.py", PYTHON)
        .write("in/ada/umatobi.py", format!("{}# Mine.", umatobi_sdk::source::PYTHON));
    desk.write("class/rubric.toml", RUBRIC).ok("class import in --out class");
    desk.ok("class grade class");
    let page = desk.read(&format!("class/{}", row(&desk, "grades", "ada")["feedback"]));
    for told in
        [desk.ok("check in/ada --game count").out, row(&desk, "submissions", "ada")["notes"].clone(), page]
    {
        assert!(
            told.contains("`bot.py` is taken for the bot, and not `bot_old.py`")
                && told.contains("`umatobi.py` is edited"),
            "{told}"
        );
    }
}

#[test]
fn a_file_that_is_checked_without_its_helper_gets_advice_that_works() {
    let desk = Desk::new();
    desk.write("ada/player.py", format!("import helper\n{PYTHON}")).write("ada/helper.py", "");
    desk.run("check ada/player.py --game count")
        .exits(1)
        .prints("`helper.py` is left out")
        .prints("name that folder");
    desk.ok("check ada --game count");
}

#[test]
fn a_thread_pool_that_needs_shared_memory_is_told_what_to_use() {
    let desk = Desk::new();
    desk.write("a.py", format!("from multiprocessing.pool import ThreadPool\nThreadPool(2)\n{PYTHON}"));
    desk.run("check a.py --game count").exits(1).prints("use concurrent.futures.ThreadPoolExecutor");
    desk.write(
        "a.py",
        format!("import concurrent.futures as f\nf.ThreadPoolExecutor(2).submit(int).result()\n{PYTHON}"),
    );
    desk.ok("check a.py --game count");
}

#[test]
fn a_zip_with_deflate64_is_unpacked() {
    // A Deflate stream without a match of 258 bytes is a Deflate64 stream too.
    let mut own = zip_with(CompressionMethod::Deflated, &[("bot.py", PYTHON)]).finish().unwrap().into_inner();
    let index = own.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap();
    (own[8], own[index + 10]) = (9, 9);
    let desk = class_of(zip(&[
        ("ada.zip", own),
        ("bob.tar.gz", tar_gz(&layout(&[("a.py", PYTHON)]))[..40].to_vec()),
    ]));
    assert_eq!(columns(&desk, "submissions", &["id", "status"]), ["ada|ok", "bob|refused"]);
}

#[test]
fn a_submission_reaches_nothing_of_a_classmates_or_the_teachers() {
    let desk = Desk::new();
    desk.write("class/rubric.toml", RUBRIC).write("in/honest/lib.rs", RUST);
    desk.write("secret/Cargo.toml", "[package]\nname = 'secret'").write("secret/src/lib.rs", "");
    let secret = desk.path("secret").display().to_string();
    for (name, section) in [("plain", "dependencies"), ("by-target", "target.'cfg(unix)'.build-dependencies")]
    {
        let manifest = format!(
            "[package]\nname = 'x'\n[{section}]\na = {{ path = '{secret}' }}\nb.path = '../../../secret'"
        );
        desk.write(&format!("in/{name}/Cargo.toml"), manifest).write(&format!("in/{name}/src/lib.rs"), RUST);
    }
    let rubric = desk.path("class/rubric.toml");
    desk.write("in/reads/umatobi.toml", format!("command = ['python3', 'a.py', {rubric:?}]"));
    desk.write("in/reads/a.py", "import sys\nopen(sys.argv[1])");
    desk.write("in/runs/umatobi.toml", "command = ['../../rubric.toml']");
    desk.ok("class import in --out class");
    for name in ["plain", "by-target"] {
        let submission = row(&desk, "submissions", name);
        assert!(submission["notes"].contains("`a`, `b` is left out"), "{submission:?}");
        assert!(!desk.read(&format!("class/{}/Cargo.toml", submission["folder"])).contains("secret"));
        std::fs::remove_dir_all(desk.path(&format!("class/{}", submission["folder"]))).unwrap();
    }
    desk.ok("class grade class");
    assert!(row(&desk, "grades", "reads")["reason"].contains("Permission denied"));
    assert!(row(&desk, "grades", "runs")["reason"].contains("a path inside the folder"));
}

#[test]
#[ignore = "needs a JDK and g++; .ci/run runs it"]
fn java_and_cpp_bots_play_the_same_in_a_class() {
    let java = "\u{feff}package a.b;\nimport umatobi.*;\nclass Mine {\n  static int choose(Turn turn) throws Exception {\n    System.out.println(1);\n    \
                return Math.min(turn.legal.size(), a.Step.read());\n  }\n}";
    let step = "package a;\npublic class Step { public static int read() { return (int) new java.io.File(\"step\").length(); } }";
    let bots = [
        layout(&[
            ("a/b/Mine.java", java),
            ("a/Step.java", step),
            ("step", "xx"),
            ("a/MineTest.java", "import org.junit.Test;"),
        ]),
        layout(&[("Highest.java", include_str!("../bots/Highest.java"))]),
        layout(&[
            ("mine.cc", include_str!("../bots/highest.cpp")),
            ("other.cpp", "#include <string>\nstd::string name;"),
        ]),
    ];
    assert_eq!(passing_bots_play_the_same_in_a_class(&bots), bots.len());
}
