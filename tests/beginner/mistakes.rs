//! What a beginner is told about each of the usual mistakes.

use insta::assert_snapshot;

use crate::support::{Desk, Ran};
use crate::write_crate;

const RUST: &str = "\
use umatobi_sdk::*;
#[derive(Clone, Default)]
struct Bot;
impl Agent<Count> for Bot {
    fn choose(&mut self, _turn: &mut Turn<Count>) -> Move {
        1
    }
}
export_agent!(Bot: Count);
";

const C: &str = "\
#include \"umatobi.h\"
int choose(umatobi_turn *turn) {
    return 1;
}
UMATOBI_EXPORT(choose)
";

/// The report of a check that fails, without its measured times.
fn told(desk: &Desk, bot: &str) -> String {
    let report = desk.run(&format!("check {bot} --game count")).exits(1).out;
    let steady = |line: &str| {
        if line.contains("loads in") { "  ok    loads in […]\n".to_owned() } else { format!("{line}\n") }
    };
    report.lines().map(steady).collect()
}

/// The same up to the line that a compiler names, as compilers differ in what follows.
#[track_caller]
fn told_by_compiler(desk: &Desk, bot: &str, mentions: &str) -> String {
    let report = told(desk, bot);
    assert!(report.contains(mentions) && !report.contains("exit status"), "{report}");
    let (before, rest) = report.split_once("it does not build: ").unwrap();
    let place: Vec<&str> = rest.split(':').take(2).collect();
    let advice = &rest[rest.find("        Start with").unwrap()..];
    format!("{before}it does not build: {}: [the compiler's words]\n{advice}", place.join(":"))
}

fn python(code: &str) -> String {
    told(Desk::new().write("mine.py", code), "mine.py")
}

#[test]
fn a_missing_compiler_or_python() {
    let desk = Desk::new();
    desk.write("mine.py", "").write("mine.c", C);
    write_crate(&desk, "mine", RUST);
    let without_tools = |bot: &str| {
        Ran::of(desk.command(&format!("check {bot}")).env("PATH", desk.path("nothing"))).exits(3).err
    };
    assert_snapshot!(["mine.py", "mine.c", "mine"].map(without_tools).concat());
}

#[test]
fn a_misspelt_choose_in_python() {
    assert_snapshot!(python("import random\n\ndef chose(turn):\n    return 1\n"));
}

#[test]
fn a_misspelt_choose_in_c_or_rust() {
    let desk = Desk::new();
    desk.write("mine.c", C.replace("int choose", "int chose"));
    write_crate(&desk, "mine", &RUST.replace("fn choose", "fn chose"));
    assert_snapshot!(["mine.c", "mine"].map(|bot| told_by_compiler(&desk, bot, "chose")).join("\n"));
}

#[test]
fn a_forgotten_export_line() {
    let desk = Desk::new();
    desk.write("mine.c", C.replace("UMATOBI_EXPORT(choose)", ""));
    write_crate(&desk, "mine", &RUST.replace("export_agent!(Bot: Count);", ""));
    assert_snapshot!(["mine.c", "mine"].map(|bot| told(&desk, bot)).join("\n"));
}

#[test]
fn a_forgotten_crate_type_just_works() {
    let desk = Desk::new();
    write_crate(&desk, "mine", RUST);
    assert!(!desk.read("mine/Cargo.toml").contains("crate-type"));
    desk.ok("check mine --game count").prints("mine is ready for a tournament.");
}

#[test]
fn a_returned_string() {
    assert_snapshot!(python("def choose(turn):\n    return '1'\n"));
}

#[test]
fn a_returned_string_in_c_or_rust() {
    let desk = Desk::new();
    desk.write("mine.c", C.replace("return 1", "return \"1\""));
    write_crate(&desk, "mine", &RUST.replace("  1\n", "  \"1\"\n"));
    assert_snapshot!(["mine.c", "mine"].map(|bot| told_by_compiler(&desk, bot, "\"1\"")).join("\n"));
}

#[test]
fn a_returned_float() {
    assert_snapshot!(python("def choose(turn):\n    return 4 / 2\n"));
}

#[test]
fn a_returned_none() {
    assert_snapshot!(python("def choose(turn):\n    print(1)\n"));
}

#[test]
fn counting_from_zero() {
    assert_snapshot!(python("def choose(turn):\n    return 0\n"));
}

#[test]
fn an_exception_or_a_syntax_error() {
    let reports = [
        python("def choose(turn):\n    return turn['moves'][0]\n"),
        python("def choose(turn):\n    return )\n"),
    ];
    // Pythons differ in how they underline.
    let lines = reports.iter().flat_map(|report| report.lines()).filter(|line| !line.contains('^'));
    assert_snapshot!(lines.collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_library_built_for_another_system() {
    let desk = Desk::new();
    // The machine in this header is a SPARC.
    let elf = [b"\x7fELF".as_slice(), &[0; 14], &[2, 0]].concat();
    desk.write("windows.dll", b"MZ\x90\0").write("mac.dylib", b"\xcf\xfa\xed\xfe").write("sparc.so", elf);
    assert_snapshot!(["windows.dll", "mac.dylib", "sparc.so"].map(|bot| told(&desk, bot)).join("\n"));
}

#[test]
fn naming_the_wrong_thing() {
    let desk = Desk::new();
    desk.write("mine/main.py", "");
    write_crate(&desk, "crate", RUST);
    let misspelt = desk.run("check mine/mian.py").exits(2).err;
    assert_snapshot!([told(&desk, "mine"), told(&desk, "crate/src/lib.rs"), misspelt].join("\n"));
}

#[test]
fn arithmetic_that_overflows_is_pointed_at() {
    let desk = Desk::new();
    let code = "use umatobi_sdk::*;\n#[derive(Clone, Default)]\nstruct Bot;\nimpl Agent<Count> for Bot {\n\
                fn choose(&mut self, turn: &mut Turn<Count>) -> Move {\n\
                u32::from(turn.history().len() - 1 > 0).max(1)\n}\n}\nexport_agent!(Bot: Count);";
    crate::write_crate(&desk, "bot", code);
    desk.ok("check bot --game count --rounds 1")
        .prints("src/lib.rs:6")
        .prints("attempt to subtract with overflow");
}

#[test]
fn two_games_over_and_over_are_said_to_be_that() {
    let desk = Desk::new();
    desk.write("last.py", "def choose(turn):\n    return turn['legal'][-1]");
    desk.ok("check last.py --game leapfrog --rounds 3")
        .prints("every round against greedy, dp-optimal")
        .prints("opening=N");
    assert!(!desk.ok("check last.py --game leapfrog:opening=7 --rounds 3").out.contains("every round"));
}

#[test]
fn a_file_in_another_letter_case_is_named() {
    let desk = Desk::new();
    desk.write("data/bot.py", "def choose(turn):\n    return int(open('my book.txt').read())")
        .write("data/My Book.txt", "1");
    desk.write("module/bot.py", "import helper\ndef choose(turn):\n    return 1")
        .write("module/Helper.py", "");
    desk.write("header/bot.c", "#include \"pick.h\"\n#include \"umatobi.h\"\nUMATOBI_EXPORT(choose)")
        .write("header/Pick.h", "");
    for (bot, file) in [("data", "My Book.txt"), ("module", "Helper.py"), ("header", "Pick.h")] {
        desk.run(&format!("check {bot} --game count"))
            .exits(1)
            .prints(&format!("its file is named `{file}`"));
    }
}

#[test]
fn a_class_that_the_bots_own_file_pickled_loads() {
    let desk = Desk::new();
    let table = "import pickle\nclass Table:\n    best = 1\nif __name__ == '__main__':\n    pickle.dump(Table(), open('table.pkl', 'wb'))\n";
    let choose = "def choose(turn):\n    return pickle.load(open('table.pkl', 'rb')).best\n";
    crate::shell(desk.write("ada/bot.py", table.to_owned() + choose), "cd ada && python3 bot.py");
    desk.ok("check ada --game count --rounds 1");
    desk.write("ada/bot.py", format!("import pickle\n{choose}"));
    desk.run("check ada --game count").exits(1).prints("move the pickled class to a module of its own");
}
