//! Projects and notebooks that work on their authors' machines play here too.

use super::*;

/// Hands in these files, each under its student's folder, and expects that no bot ever forfeits.
#[track_caller]
fn all_play(files: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    let rubric = "points = 10\nseed = 's'\nrounds = 1\n[games]\nc = 'count'\n[panel]\nrandom = 'random'\n[weights]\nno_forfeits = 1";
    desk.write("class/rubric.toml", rubric);
    for (path, text) in files {
        desk.write(&format!("in/{path}"), text);
    }
    desk.ok("class import in --out class");
    desk.ok("class grade class");
    let grades = desk.csv("class/grades.csv");
    assert_eq!(grades.len(), desk.path("in").read_dir().unwrap().count());
    for row in grades {
        assert_eq!(row["grade"].parse(), Ok(10.0), "{row:?}");
    }
    desk
}

fn bot(start: &str) -> String {
    format!("{start}\n{PYTHON}")
}

fn notebook(cells: &[&str]) -> String {
    let cells: Vec<_> =
        cells.iter().map(|cell| serde_json::json!({ "cell_type": "code", "source": cell })).collect();
    serde_json::json!({ "cells": cells }).to_string()
}

#[test]
fn a_bot_reaches_the_files_above_it() {
    all_play(&[
        ("dots/code/ai.py", &bot("open('../tables/a.csv'); open('near.txt')")),
        ("dots/code/near.txt", ""),
        ("dots/tables/a.csv", ""),
        ("from-top/code/ai.py", &bot("open('tables/a.csv'); open('code/near.txt')")),
        ("from-top/code/near.txt", ""),
        ("from-top/tables/a.csv", ""),
        (
            "computed/a/b/ai.py",
            &bot("import pathlib\nassert list((pathlib.Path(__file__).parents[2] / 'nets').iterdir())"),
        ),
        ("computed/nets/1.bin", ""),
        ("by-helper/code/ai.py", &bot("import loader")),
        ("by-helper/code/loader.py", "open('../a.csv')"),
        ("by-helper/a.csv", ""),
        ("on-path/code/ai.py", &bot("import sys\nsys.path.append('../lib')\nimport tools")),
        ("on-path/lib/tools.py", ""),
        ("module/code/ai.py", &bot("import tools")),
        ("module/tools.py", ""),
        ("c/code/ai.c", &format!("#include \"../include/one.h\"\n{C}")),
        ("c/include/one.h", ""),
    ]);
}

#[test]
fn a_bot_that_needs_nothing_above_it_keeps_its_hash() {
    let code = bot(
        "import random\n# open('../notes.txt')\nKEY = 'history'\nif __name__ == '__main__':\n    open('../notes.txt')",
    );
    let desk = Desk::new();
    desk.write("alone/bot.py", &code).write("among/random/bot.py", &code);
    desk.write("among/notes.txt", "").write("among/history/1.txt", "");
    desk.write("t.toml", "seed = 1\nrounds = 1\n[games]\nc = 'count'\n[bots]\na = 'alone'\nb = 'among'");
    desk.ok("run t.toml --out results");
    assert_eq!(desk.path("results/bots").read_dir().unwrap().count(), 1);
}

#[test]
fn a_bot_in_a_kit_gets_nothing_of_the_teachers() {
    let looks = "import os\nopen('../book.txt')\nassert sorted(os.listdir('..')) == ['book.txt', 'my-bot']";
    all_play(&[
        ("ada/my-bot/bot.py", &bot(looks)),
        ("ada/book.txt", ""),
        ("ada/assignment.toml", ""),
        ("ada/opponents/strong/bot.py", PYTHON),
    ]);
}

#[test]
fn a_main_file_is_loaded_as_part_of_its_package() {
    all_play(&[
        ("nested/team/__init__.py", "from .ai.main import choose"),
        (
            "nested/team/ai/main.py",
            &bot("from ..rules import SEEN\nimport team.rules\nassert SEEN is team.rules.SEEN"),
        ),
        ("nested/team/rules.py", "SEEN = []"),
        ("named/team/__init__.py", ""),
        ("named/team/main.py", &bot("from team import rules\nopen('team/book.txt')")),
        ("named/team/rules.py", ""),
        ("named/team/book.txt", ""),
        ("unwrapped/__init__.py", "ONE = 1"),
        ("unwrapped/main.py", &bot("from . import ONE, rules")),
        ("unwrapped/rules.py", ""),
        ("in-init/team/__init__.py", &bot("from .rules import *")),
        ("in-init/team/rules.py", ""),
    ]);
}

#[test]
fn notebooks_play_as_people_write_them() {
    let exported = "get_ipython().run_line_magic('matplotlib', 'inline')\n\
                    get_ipython().run_cell_magic('writefile', 'part.py', 'ONE = 1')\n\
                    get_ipython().run_line_magic('time', 'import part')\ndisplay(part.ONE)";
    let desk = all_play(&[
        (
            "written.ipynb",
            &notebook(&[
                "%%writefile parts/a.py\nA = 1",
                &format!("%%writefile ai.py\n{}", bot("import parts.a")),
                "1 / 0",
            ]),
        ),
        (
            "appended.ipynb",
            &notebook(&["%%writefile a.py\nA = 1", "%%writefile -a a.py\nB = A", &bot("from a import B")]),
        ),
        ("timed.ipynb", &notebook(&["%time one = 1", "%time 1 / 0", &bot("display(one)")])),
        ("shell.ipynb", &notebook(&["pip install a \\\n  b", "found = !which a", "dict.get?", PYTHON])),
        ("future.ipynb", &notebook(&["a = 1", "from __future__ import annotations\nb: Unknown = 1", PYTHON])),
        ("shows.ipynb", &notebook(&["from IPython.display import clear_output\nclear_output()", PYTHON])),
        ("exported.py", &bot(exported)),
        ("asks.py", &bot("try:\n    get_ipython().config\n    1 / 0\nexcept NameError:\n    pass")),
    ]);
    assert!(row(&desk, "submissions", "timed")["notes"].contains("`%time 1 / 0` is skipped"));
}

#[test]
#[ignore = "needs a JDK; .ci/run runs it"]
fn a_java_bot_finds_its_resources_and_its_projects_files() {
    let java = |start: &str| {
        format!(
            "package a;\nclass Ai {{\n  int choose(umatobi.Turn turn) throws Exception {{\n    {start}.close();\n    return 1;\n  }}\n}}"
        )
    };
    all_play(&[
        ("near/a/Ai.java", &java("Ai.class.getResourceAsStream(\"t.bin\")")),
        ("near/a/t.bin", ""),
        ("gradle/src/main/java/a/Ai.java", &java("Ai.class.getResourceAsStream(\"/t\" + 1)")),
        ("gradle/src/main/resources/t1", ""),
        ("project/src/a/Ai.java", &java("new java.io.FileReader(\"data/t.bin\")")),
        ("project/data/t.bin", ""),
    ]);
}
