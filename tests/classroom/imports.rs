//! Importing again, and aliases.

use std::path::Path;

use super::*;

fn folder(desk: &Desk, id: &str) -> String {
    format!("class/{}", row(desk, "submissions", id)["folder"])
}

fn players(desk: &Desk) -> Vec<String> {
    desk.ok("run class/class.toml --rounds 1 --out results --update");
    let bots = desk.csv("results/bots.csv").into_iter().map(|row| row["bot"].clone());
    bots.filter(|bot| !["random", "greedy", "noisy-optimal", "dp-optimal"].contains(&&**bot)).collect()
}

#[test]
fn a_later_download_keeps_the_teachers_edits() {
    let first =
        ["mended_1_1_a.py", "resubmits_2_1_a.py", "removed_3_1_a.py", "absent_4_1_a.py", "spoils_5_1_a.py"];
    let desk = class_of(zip(&first.map(|name| (name, PYTHON))));
    let tournament =
        desk.read("class/class.toml").replace("[bots]", "[limits]\nmove_ms = 777 # mine\n[bots]");
    let kept: Vec<&str> = tournament.lines().filter(|line| !line.contains("removed")).collect();
    desk.write("class/class.toml", kept.join("\r\n"));
    let edit = format!("{PYTHON}# the teacher's\n");
    for id in ["1", "2"] {
        desk.write(&format!("{}/bot.py", folder(&desk, id)), &edit);
    }

    let mut later = [
        (first[0], PYTHON),
        ("resubmits_2_2_a.c", C),
        (first[2], PYTHON),
        ("spoils_5_2_a.txt", "x"),
        ("joins_6_1_a.py", PYTHON),
    ];
    let ran = desk.write("download.zip", zip(&later)).ok("class import download.zip --out class");
    assert!(!ran.out.contains("mended"));
    ran.prints("resubmits (2): changed").prints("joins (6): new").prints("absent (4): not in this download");
    assert_eq!(desk.read(&format!("{}/bot.py", folder(&desk, "1"))), edit);
    assert_eq!(desk.read(&format!("{}-1/bot.py", folder(&desk, "2").replace("bots", "replaced"))), edit);
    assert!(desk.read("class/class.toml").contains("move_ms = 777 # mine"));
    assert_eq!(desk.read("class/rubric.toml"), RUBRIC);
    assert_eq!(players(&desk), ["absent", "joins", "mended", "resubmits"]);

    later[3] = (first[4], PYTHON);
    desk.write("download.zip", zip(&later))
        .ok("class import download.zip --out class")
        .prints("spoils (5): changed");
    assert_eq!(players(&desk), ["absent", "joins", "mended", "resubmits", "spoils"]);
}

/// Every file and folder below `path`, with the content of each file.
fn tree(path: &Path) -> Vec<(String, Vec<u8>)> {
    let mut entries = vec![(path.display().to_string(), std::fs::read(path).unwrap_or_default())];
    entries.extend(path.read_dir().into_iter().flatten().flat_map(|entry| tree(&entry.unwrap().path())));
    entries.sort();
    entries
}

/// Imports the download with a folder in the way of the roster's draft, so that it cannot be saved.
fn import_cut_short(desk: &Desk) {
    let obstacle = desk.path("class/.umatobi/.roster.json.part");
    std::fs::create_dir(&obstacle).unwrap();
    let ran =
        desk.run("class import download.zip --out class").says("cannot write class/.umatobi/roster.json");
    assert_ne!(ran.status, Some(0));
    std::fs::remove_dir(obstacle).unwrap();
}

#[test]
fn an_import_that_was_cut_short_ends_as_an_unbroken_one() {
    let desk = class_of(zip(&[("resubmits_1_1_a.py", PYTHON)]));
    let later = [("resubmits_1_2_a.c", C), ("joins_2_1_a.rs", RUST), ("sorry_3_1_a.txt", "Sorry")];
    desk.write("download.zip", zip(&later));
    support::Ran::of(desk.tool("cp").args(["-R", "class", "before"])).exits(0);
    desk.ok("class import download.zip --out class");
    let unbroken = tree(&desk.path("class"));

    std::fs::remove_dir_all(desk.path("class")).unwrap();
    std::fs::rename(desk.path("before"), desk.path("class")).unwrap();
    import_cut_short(&desk);
    assert_eq!(desk.path("class/bots").read_dir().unwrap().count(), 2);
    desk.ok("class import download.zip --out class");
    assert_eq!(desk.path("class/replaced").read_dir().unwrap().count(), 1);
    assert!(tree(&desk.path("class")) == unbroken, "the class folders differ");
}

#[test]
fn a_file_that_the_teacher_added_after_a_cut_is_kept() {
    let desk = class_of(zip(&[("ada_1_1_a.c", C)]));
    import_cut_short(desk.write("download.zip", zip(&[("ada_1_2_a.py", PYTHON)])));
    desk.write(&format!("{}/.remarks", folder(&desk, "1")), "mine")
        .ok("class import download.zip --out class");
    assert_eq!(desk.read(&format!("{}-2/.remarks", folder(&desk, "1").replace("bots", "replaced"))), "mine");
}

#[test]
fn a_tournament_file_that_is_written_anew_lists_everyone_after_a_cut() {
    let desk = class_of(zip(&[("ada_1_1_a.py", PYTHON)]));
    std::fs::remove_file(desk.path("class/class.toml")).unwrap();
    // A file in the place of the folder of drafts stops the import at the first new student.
    desk.write("class/.umatobi/draft", "");
    desk.write("download.zip", zip(&[("ada_1_1_a.py", PYTHON), ("bob_2_1_a.py", PYTHON)]));
    desk.run("class import download.zip --out class").says("cannot write class/.umatobi/draft");
    std::fs::remove_file(desk.path("class/.umatobi/draft")).unwrap();
    desk.ok("class import download.zip --out class");
    assert_eq!(players(&desk), ["ada", "bob"]);
}

#[test]
fn the_teacher_settles_an_ambiguous_submission() {
    let desk = class_of(zip(&[("ada_1_1_a.py", PYTHON), ("ada_1_2_b.c", C)]));
    desk.ok("class grade class").says("1 with no usable bot");
    let unusable = folder(&desk, "1");
    desk.write(
        &format!("{}/bot.c", unusable.replace("unusable", "bots")),
        desk.read(&format!("{unusable}/b.c")),
    );
    desk.ok("class import download.zip --out class").prints("1 with a bot");
    desk.ok("class grade class");
    assert_eq!(row(&desk, "grades", "1")["status"], "ok");
    assert_eq!(players(&desk), ["ada"]);
}

#[test]
fn aliases_are_stable_and_the_results_name_nobody() {
    let mut entries = vec![
        (
            "quixote_777001_1_quixote.py",
            "def choose(turn):\n    if turn['new_game']: return 1\n    raise ValueError('Quixote 777001')\n",
        ),
        ("dulcinea_777002_1_dulcinea.c", "#error Dulcinea 777002\nUMATOBI_EXPORT(choose)"),
        ("sancho_777003_1_sancho.py", "def choose(turn):\n    return 'Sancho'\n"),
    ];
    let desk = class_of(zip(&entries));
    desk.ok("class import download.zip --out class --aliases");
    let aliases = columns(&desk, "submissions", &["id", "bot"]);
    entries.push(("rocinante_777004_1_a.py", "import rocinante\ndef choose(turn): pass"));
    desk.write("download.zip", zip(&entries)).ok("class import download.zip --out class");
    assert!(aliases.iter().all(|alias| columns(&desk, "submissions", &["id", "bot"]).contains(alias)));

    assert_eq!(players(&desk).len(), 4);
    let id = format!("count/1/{}/random", row(&desk, "submissions", "777001")["bot"]);
    desk.ok(&format!("replay results {id} --html results/game.html"));
    desk.ok(&format!("replay class/class.toml {id} --html results/other.html"));
    for file in support::TABLES.iter().chain(&["bots.csv", "report.html", "game.html", "other.html"]) {
        let text = desk.read(&format!("results/{file}")).to_lowercase();
        for word in ["quixote", "dulcinea", "sancho", "rocinante", "777001", "777002", "777003", "777004"] {
            assert!(!text.contains(word), "{file} holds {word}");
        }
    }
    assert!(desk.csv("results/games.csv").iter().any(|row| row["ending"] == "crash"));
}

#[test]
fn folders_that_are_not_this_classs_are_refused() {
    let desk = class_of(zip(&[("ada_1_1_a.py", PYTHON)]));
    desk.write("mine/thesis.txt", "").write("in/Bob_1_assignsubmission_file/a.py", PYTHON);
    desk.run("class import download.zip --out mine").exits(2).says("`thesis.txt`");
    desk.run("class import in --out class").exits(2).says("came from a Canvas download");
    desk.run("class import in --out in/class").exits(2).says("inside the download");
    desk.run("class grade mine").exits(2).says("holds no class");
    assert_eq!(desk.path("mine").read_dir().unwrap().count(), 1);
}

#[test]
fn the_sample_class_goes_through_with_the_default_settings() {
    let desk = Desk::new();
    let sample = support::repository("tournaments/sample-class");
    desk.ok(&format!("class import '{}' --out class", sample.display()));
    let seed = |file: &str| desk.read(file).lines().find(|line| line.starts_with("seed")).unwrap().to_owned();
    assert_ne!(seed("class/class.toml"), seed("class/rubric.toml"));
    let rubric = desk.read("class/rubric.toml").replace(&seed("class/rubric.toml"), "seed = 1");
    desk.write("class/rubric.toml", rubric.replace("rounds = 400", "rounds = 2")).ok("class grade class");
    assert_eq!(
        columns(&desk, "grades", &["status"]),
        ["ok", "ok", "no-bot", "ok", "left-out", "ambiguous", "ok"]
    );
}

#[test]
fn a_new_class_is_private_and_its_seed_is_never_the_tournaments() {
    use std::os::unix::fs::PermissionsExt;

    let desk = class_of(zip(&[("ada.py", PYTHON)]));
    assert_eq!(desk.path("class").metadata().unwrap().permissions().mode() & 0o777, 0o700);
    let ignored = desk.read("class/.gitignore");
    for name in std::fs::read_dir(desk.path("class")).unwrap().map(|entry| entry.unwrap().file_name()) {
        assert!(name == ".gitignore" || ignored.contains(&format!("/{}\n", name.display())), "{name:?}");
    }
    let tournament = desk.read("class/class.toml");
    let seed = tournament.lines().find(|line| line.starts_with("seed")).unwrap();
    desk.write("class/rubric.toml", RUBRIC.replace("seed = 'secret-of-the-rubric'", seed));
    for command in ["class grade class", "run class/class.toml"] {
        desk.run(command).exits(2).says("give the rubric a new, secret one");
    }
}
