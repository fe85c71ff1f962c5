//! The layouts of downloads, and what students really hand in.

use super::*;

#[test]
fn canvas() {
    let desk = class_of(zip(&[
        ("doejane_11_901_bot.py", "import helper\ndef choose(turn): return helper.ONE\n"),
        ("doejane_11_902_helper-1.py", "ONE = 1\n"),
        ("doejane_LATE_12_903_my_2_3_bot-2.c", C),
        ("LATE_anon_13_904_lib.rs", RUST),
        ("team_red_14_text.html", "<p>My bot is great</p>"),
        ("山田太郎_15_link.html", "<a href=x>"),
        ("_16_905_bot.py", PYTHON),
    ]));
    assert_eq!(
        columns(&desk, "submissions", &["id", "name", "status", "language", "late", "bot"]),
        [
            "16|16|ok|python|false|16",
            "13|anon|ok|rust|true|anon",
            "11|doejane|ok|python|false|doejane (11)",
            "12|doejane|ok|c|true|doejane (12)",
            "14|team_red|no-bot||false|team_red",
            "15|山田太郎|no-bot||false|山田太郎",
        ]
    );
    assert!(desk.path(&format!("class/{}/helper.py", row(&desk, "submissions", "11")["folder"])).is_file());
}

#[test]
fn moodle_in_every_form() {
    let desk = class_of(zip(&[
        ("again/Zoë Fictif_21_assignsubmission_file/a.py", PYTHON),
        ("again/Zoë Fictif_22_assignsubmission_file_/a.c", C),
        ("again/Participant_23_assignsubmission_file_my_bot.py", PYTHON),
        ("again/Participant_23_assignsubmission_onlinetext_onlinetext.html", "Enjoy"),
        ("again/=1+1_24_assignsubmission_onlinetext/onlinetext.html", "Sorry"),
        ("__MACOSX/again/._x", ""),
    ]));
    let expected = ["24|'=1+1|no-bot", "23|Participant|ok", "21|Zoë Fictif|ok", "22|Zoë Fictif|ok"];
    assert_eq!(columns(&desk, "submissions", &["id", "name", "status"]), expected);
    assert!(desk.read("class/submissions.csv").starts_with('\u{feff}'));

    let rows = "Participant 21,Zoë Fictif,,50\nParticipant 22,Zoë Fictif,,50\nParticipant 23,Anyone,,50\n";
    desk.write("export.csv", format!("Identifier,Full name,Grade,Maximum grade\n{rows}"));
    desk.ok("class grade class --gradebook export.csv");
    let feedback =
        zip::ZipArchive::new(std::fs::File::open(desk.path("class/feedback.zip")).unwrap()).unwrap();
    for folder in [
        "Zoë Fictif_21_assignsubmission_file/",
        "Zoë Fictif_22_assignsubmission_file_/",
        "Participant_23_assignsubmission_file_",
    ] {
        assert!(feedback.index_for_name(&format!("{folder}feedback.html")).is_some(), "{folder}");
    }
}

#[test]
fn messy_submissions_build_and_play() {
    let manifest = "[package]\nname = 'x'\nedition = '2021'\n[dependencies]\numatobi-sdk = { path = '../sdk' }\nout = { path = '/etc' }";
    let library = "\x7fELF and so on";
    let deep = zip(&[
        ("a/b/Cargo.toml", manifest),
        ("a/b/src/lib.rs", "mod agent;"),
        ("a/b/src/agent.rs", RUST),
        ("a/b/target/debug/build/old.rs", RUST),
        ("a/b/.git/bot.py", PYTHON),
        ("a/b/libx.so", library),
        ("__MACOSX/a/b/bot.py", PYTHON),
        ("a/old-sdk/Cargo.toml", "[package]\nname = 'umatobi-sdk'"),
        ("a/old-sdk/src/lib.rs", "export_agent!(X: Y);"),
    ]);
    let utf16: Vec<u8> = format!("\u{feff}{PYTHON}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let desk = Desk::new();
    desk.write("class/rubric.toml", RUBRIC)
        .write("in/bare-rust/lib.rs", RUST)
        .write("in/bare.py", utf16)
        .write("in/bare.c", C)
        .write("in/deep.zip", zip(&[("inner.zip", deep)]))
        .write("in/named-c/my bot.c", C)
        .write("in/split-python/bot.py", "import umatobi\nfrom brain import choose")
        .write("in/split-python/brain.py", PYTHON)
        .write("in/split-python/test_bot.py", PYTHON)
        .write("in/twice/bot.py", PYTHON)
        .write("in/twice/bot.zip", zip(&[("x\\bot.py", PYTHON)]))
        .write("in/library/bot.dll", "MZ")
        .write("in/library/mybot", library)
        .write("in/two/new.py", PYTHON)
        .write("in/two/old.c", C)
        .write("in/wrong/essay.docx", "PK");
    std::fs::create_dir(desk.path("in/empty")).unwrap();
    desk.ok("class import in --out class").prints("11 students").prints("7 with a bot");
    for (id, status, reason) in [
        ("library", "no-bot", "`bot.dll` is built already"),
        ("two", "ambiguous", "`new.py`, `old.c`"),
        ("wrong", "no-bot", "`essay.docx`"),
        ("empty", "no-bot", "empty"),
    ] {
        let row = row(&desk, "submissions", id);
        assert!(row["status"] == status && row["reason"].contains(reason), "{row:?}");
    }
    assert!(row(&desk, "submissions", "deep")["notes"].contains("`out` is left out"));

    // All seven always play 1, in three languages.
    desk.ok("class grade class");
    let first = row(&desk, "grades", "bare.c");
    assert_eq!(first["no_forfeits"], "10");
    for id in ["bare-rust", "bare.py", "deep", "named-c", "split-python", "twice"] {
        let row = row(&desk, "grades", id);
        assert_eq!((&row["grade"], &*row["reason"]), (&first["grade"], ""), "{id}");
    }
    desk.ok("run class/class.toml --rounds 1 --out results");
    assert_eq!(desk.csv("results/bots.csv").iter().filter(|row| row["status"] == "ok").count(), 7 + 4);
}

#[test]
fn what_a_student_made_while_testing_is_no_second_bot() {
    let desk = Desk::new();
    desk.write("class/rubric.toml", RUBRIC)
        .write("in/played/bot.py", PYTHON)
        .write("in/played/t.toml", "rounds = 1\n[games]\nc = 'count'\n[bots]\na = '.'\nb = 'greedy'")
        .ok("run in/played/t.toml --out in/played/results");
    desk.write("in/played/bot.py", format!("# Improved.\n{PYTHON}"))
        .write("in/misnamed/umatobi.py", PYTHON)
        .write("in/driver/bot.c", format!("#include \"helper.c\"\n{C}"))
        .write("in/driver/helper.c", "int helper(void) { return 1; }")
        .write("in/driver/main.c", "#include \"bot.c\"\nint main(void) { return 0; }")
        .write("in/twice/bot.c", format!("int helper = 1;\n{C}"))
        .write("in/twice/other.c", "int helper = 2;");
    desk.ok("class import in --out class");
    desk.ok("class grade class");
    assert_eq!(
        columns(&desk, "grades", &["id", "status"]),
        ["driver|ok", "misnamed|ok", "played|ok", "twice|left-out"]
    );
    assert!(row(&desk, "grades", "twice")["reason"].ends_with("helper' is defined in two files"));
}

#[test]
fn one_bad_zip_stops_nobody_else_and_writes_nothing_outside() {
    let desk = Desk::new();
    let outside = desk.path("outside.py").to_string_lossy().into_owned();
    let mut escaping = zip_with(
        CompressionMethod::Stored,
        &[("../../../../outside.py", C), (&outside, C), ("bot.py", PYTHON)],
    );
    escaping.add_symlink("link.py", &outside, SimpleFileOptions::default()).unwrap();
    let nested = (0..3).fold(zip(&[("bot.py", PYTHON)]), |inner, _| zip(&[("again.zip", inner)]));
    let huge = zip_with(CompressionMethod::Deflated, &[("zeros", vec![0; 257 << 20])]);
    let whole = zip(&[("bot.py", PYTHON)]);
    let mut damaged = whole.clone();
    damaged[40] ^= 1;
    let download = zip(&[
        ("escaping.zip", escaping.finish().unwrap().into_inner()),
        ("nested.zip", nested),
        ("huge.zip", huge.finish().unwrap().into_inner()),
        ("cut.zip", whole[..whole.len() - 30].to_vec()),
        ("damaged.zip", damaged),
        ("clash.zip", zip(&[("bot.py", PYTHON), ("bot.py/inner", "")])),
        ("long.zip", zip(&[("bot.py", PYTHON), (&"n".repeat(300), "")])),
        ("../outside.py", PYTHON.into()),
        (&outside, PYTHON.into()),
        ("good.zip", whole),
    ]);
    desk.write("download.zip", download)
        .ok("class import download.zip --out class")
        .says("leads out of the download");
    for (id, status, text) in [
        ("escaping", "ok", "leads out of the submission"),
        ("escaping", "ok", "is a link"),
        ("nested", "refused", "limit of 3 deep"),
        ("huge", "refused", "limit of 256 MiB"),
        ("cut", "refused", "cut off"),
        ("damaged", "refused", "damaged"),
        ("clash", "refused", "twice"),
        ("long", "ok", "too long"),
        ("good", "ok", ""),
    ] {
        let row = row(&desk, "submissions", id);
        assert!(row["status"] == status && (row["reason"].clone() + &row["notes"]).contains(text), "{row:?}");
    }
    let names = |folder: &str| desk.path(folder).read_dir().unwrap().count();
    assert_eq!(
        (names(""), names(&format!("class/{}", row(&desk, "submissions", "escaping")["folder"]))),
        (2, 1)
    );
}

#[test]
fn damage_to_the_download_or_the_class_folder_is_nobodys_zero() {
    let whole = zip(&[("ada.py", PYTHON)]);
    let desk = class_of(whole.clone());
    std::fs::remove_dir_all(desk.path("class/bots")).unwrap();
    desk.ok("class grade class").says("no grade yet for 1 student");

    let mut damaged = whole;
    damaged[40] ^= 1;
    desk.write("download.zip", damaged)
        .run("class import download.zip --out class")
        .exits(2)
        .says("download it again");
}

#[test]
fn a_link_in_a_folder_is_not_followed() {
    let desk = Desk::new();
    desk.write("solution.py", PYTHON).write("in/ada/readme", "");
    std::os::unix::fs::symlink(desk.path("solution.py"), desk.path("in/ada/bot.py")).unwrap();
    desk.ok("class import in --out class").prints("0 with a bot");
    assert!(row(&desk, "submissions", "ada")["notes"].contains("is a link"));
}

#[test]
fn a_source_in_utf16_without_a_byte_order_mark_is_named() {
    let source: Vec<u8> = PYTHON.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let desk = class_of(zip(&[("ada_1_1_mine.py", source)]));
    let submission = row(&desk, "submissions", "1");
    assert_eq!(submission["status"], "no-bot");
    assert!(submission["reason"].contains("UTF-16 without a byte-order mark"), "{submission:?}");
}

#[test]
fn names_in_a_legacy_encoding() {
    // The writer takes only UTF-8, so the name is put in afterwards.
    let mut download = zip(&[("XXXX_31_assignsubmission_file/bot.py", PYTHON)]);
    while let Some(at) = download.windows(4).position(|name| name == b"XXXX") {
        download[at..at + 4].copy_from_slice(b"\x8e\x52\x93\x63");
    }
    let desk = Desk::new();
    desk.write("download.zip", download).ok("class import download.zip --out class").says("--encoding");
    assert_eq!(row(&desk, "submissions", "31")["name"], "ÄRôc");
    desk.ok("class import download.zip --out class --encoding shift_jis");
    assert_eq!(columns(&desk, "submissions", &["name", "bot"]), ["山田|山田"]);
}

#[test]
fn a_download_that_is_cut_off_anywhere_is_refused() {
    let whole = zip(&[("ada_1_1_bot.zip", zip(&[("bot.py", PYTHON)])), ("bob_2_2_bot.py", PYTHON.into())]);
    let desk = Desk::new();
    for length in (0..whole.len()).step_by(29) {
        desk.write("download.zip", &whole[..length])
            .run("class import download.zip --out class")
            .exits(2)
            .says("cut off");
        assert!(!desk.path("class").exists());
    }
}
