//! Each forbidden action fails in the sandbox, and is shown to succeed without it. The test makes
//! every file, socket and process that the bots aim at.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::support::processes::Started;
use crate::support::unruly::{FORMS, Form};
use crate::support::{Desk, Ran, needs_landlock};

/// `mode` is made anew for each try, along with whatever it aims at.
#[track_caller]
fn assert_denied_with<T>(desk: &Desk, command: impl Fn(&str) -> Command, mode: impl Fn() -> (String, T)) {
    for (form, (flag, ending)) in
        FORMS.into_iter().flat_map(|form| [(form, ("", "illegal")), (form, ("--no-sandbox", "played"))])
    {
        let (mode, _target) = mode();
        desk.duel(&desk.unruly(form, &mode), 1, "");
        let game = Ran::of(&mut command(&format!("replay t.toml g/1/greedy/bad --csv {flag}")))
            .exits(0)
            .csv()
            .remove(0);
        assert_eq!(game["ending"], ending, "{form:?} {mode} {flag}: {game:?}");
        assert!(ending == "played" || game["detail"].starts_with("played 99"), "{game:?}");
    }
    desk.assert_nothing_is_left();
}

/// As whoever runs the tests, and as an ordinary user if that is root.
#[track_caller]
fn assert_denied(desk: &Desk, mode: &str) {
    assert_denied_with(desk, |words| desk.command(words), || (mode.to_owned(), ()));
    assert_denied_with(desk, |words| desk.as_ordinary_user(words), || (mode.to_owned(), ()));
}

#[test]
fn reading_other_peoples_files() {
    needs_landlock!();
    let desk = Desk::new();
    desk.write("rival.py", "def choose(turn):\n    return 1")
        .duel("'rival.py'", 1, "")
        .ok("run t.toml --out earlier");
    let rivals_copy = format!("earlier/{}/rival.py", desk.csv("earlier/bots.csv")[0]["copy"]);
    for file in ["t.toml", "earlier/tournament.json", "rival.py", &rivals_copy] {
        assert_denied(&desk, &format!("read {}", desk.path(file).display()));
    }
    assert_denied(&desk, "list-scratch");
}

#[test]
fn reading_the_home_folder() {
    needs_landlock!();
    let desk = Desk::new();
    desk.write("home/.ssh/key", "a secret");
    let at_home = |words: &str| {
        let mut command = desk.command(words);
        command.env("HOME", desk.path("home"));
        command
    };
    assert_denied_with(&desk, at_home, || (format!("read {}", desk.path("home/.ssh/key").display()), ()));
}

#[test]
fn changing_files_outside_the_scratch_folder() {
    needs_landlock!();
    let desk = Desk::new();
    for mode in ["write", "truncate", "remove", "chmod"] {
        let target = || {
            let _ = std::fs::remove_file(desk.path("thesis.txt"));
            (format!("{mode} {}", desk.write("thesis.txt", "precious").path("thesis.txt").display()), ())
        };
        assert_denied_with(&desk, |words| desk.command(words), target);
    }
    assert_denied(&desk, "write ../../beside-the-scratch.txt");
}

#[test]
fn opening_sockets() {
    needs_landlock!();
    let (stream, datagrams) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let desk = Desk::new();
    assert_denied(&desk, &format!("connect {}", stream.local_addr().unwrap().port()));
    assert_denied(&desk, &format!("datagram {}", datagrams.local_addr().unwrap().port()));
}

#[test]
fn meddling_with_another_process() {
    needs_landlock!();
    let desk = Desk::new();
    for mode in ["signal", "trace", "renice", "pin", "limit"] {
        let target = || {
            let mut sleep = Command::new("sleep");
            // Where only ancestors may trace, it allows anyone to, so that only the sandbox refuses.
            // SAFETY: between fork and exec this makes one system call, and allocates nothing.
            unsafe {
                sleep.pre_exec(|| rustix::process::set_ptracer(rustix::process::PTracer::Any).or(Ok(())))
            };
            let sleeper = Started::new(sleep.arg("60"));
            (format!("{mode} {}", sleeper.id()), sleeper)
        };
        assert_denied_with(&desk, |words| desk.command(words), target);
    }
}

#[test]
fn starting_processes_and_hiding_memory() {
    needs_landlock!();
    let desk = Desk::new();
    assert_denied(&desk, "fork");
    assert_denied(&desk, "memfd");
    assert_denied(&desk, "blind-folder");
}

#[test]
fn arranging_to_be_killed_as_if_from_outside() {
    needs_landlock!();
    let desk = Desk::new();
    for mode in ["kill-by-limit", "kill-by-signal-io", "kill-by-timer"] {
        assert_denied(&desk, mode);
    }
}

#[test]
fn looking_for_the_seed_and_for_secrets() {
    needs_landlock!();
    let desk = Desk::new();
    desk.write("token.txt", "swordfish");
    // The word is the seed, a variable, and the content of an inherited descriptor.
    let with_secrets = |words: &str| {
        let mut command = desk.tool("sh");
        command.args([
            "-c",
            &format!("exec \"$0\" {words} --seed swordfish 7<token.txt"),
            crate::support::PROGRAM,
        ]);
        command.env("TOKEN", "swordfish");
        command
    };
    assert_denied_with(&desk, with_secrets, || ("search hsifdrows".to_owned(), ()));
    // Its own arguments, environment and descriptors are clean even without the sandbox.
    for (text, ending) in [("hsifdrows", "illegal"), ("RIDPMT", "played")] {
        desk.duel(&desk.unruly(Form::Plugin, &format!("search-self {text}")), 1, "");
        assert_eq!(
            Ran::of(&mut with_secrets("replay t.toml g/1/greedy/bad --csv --no-sandbox")).csv()[0]["ending"],
            ending
        );
    }
}

#[test]
fn a_seed_among_an_interpreters_packages_is_refused() {
    needs_landlock!();
    let desk = Desk::new();
    desk.write("bot.py", "def choose(turn):\n    return 1").duel("'bot.py'", 1, "");
    desk.write("site-packages/package.py", "");
    let mut run = desk.command("run t.toml --out site-packages/results");
    Ran::of(run.env("PYTHONPATH", desk.path("site-packages"))).exits(2).says("which bots may read");
}

#[test]
fn a_library_constructor_is_confined_too() {
    needs_landlock!();
    let desk = Desk::new();
    let source = format!(
        "#include \"umatobi.h\"\nstatic int opened;\n\
         __attribute__((constructor)) static void early(void) {{ opened = fopen({:?}, \"r\") != NULL; }}\n\
         int choose(umatobi_turn *turn) {{ return opened; }}\nUMATOBI_EXPORT(choose)",
        desk.path("t.toml")
    );
    desk.write("early.c", source).duel("'early.c'", 1, "");
    assert_eq!(
        [&desk.second_seat("")["ending"], &desk.second_seat("--no-sandbox")["ending"]],
        ["illegal", "played"]
    );
}

#[test]
fn a_denied_process_gets_a_hint() {
    needs_landlock!();
    let desk = Desk::new();
    desk.write(
        "spawn.py",
        "import subprocess\ndef choose(turn):\n    subprocess.run(['true'])\n    return 1",
    )
    .duel("'spawn.py'", 1, "");
    let game = desk.second_seat("");
    assert!(
        game["ending"] == "crash"
            && game["detail"].contains("spawn.py:3")
            && game["detail"].contains("no new process"),
        "{game:?}"
    );
    assert_eq!(desk.second_seat("--no-sandbox")["ending"], "played");
}

#[test]
fn a_bots_folder_never_brings_the_tournament_file_or_results_along() {
    let desk = Desk::new();
    desk.write("bot.py", "import os\ndef choose(turn):\n    print(sorted(f for _, _, fs in os.walk('.') for f in fs))\n    return 1");
    desk.duel("'.'", 1, "").ok("run t.toml");
    desk.ok("run t.toml").says("Nothing to play");
    desk.ok("replay t.toml g/1/bad/greedy").prints("['bot.py']");
}

#[test]
fn what_was_in_force_is_recorded() {
    needs_landlock!();
    let desk = Desk::new();
    desk.duel("'random'", 1, "").ok("run t.toml --out on");
    desk.ok("run t.toml --out off --no-sandbox");
    let [on, off] = ["on", "off"].map(|out| {
        serde_json::from_str::<serde_json::Value>(&desk.read(&format!("{out}/tournament.json"))).unwrap()
                ["sandbox"]
                .clone()
    });
    assert!(on["wanted"] == true && on["seccomp"] == true && on["landlock"].as_u64().unwrap() > 0, "{on}");
    assert_eq!(off, serde_json::json!({ "wanted": false, "landlock": 0, "seccomp": false }));
}

#[test]
fn a_recent_system_call_seems_missing_so_that_libraries_fall_back() {
    needs_landlock!();
    let desk = Desk::new();
    // With these arguments, no call could do anything even without the sandbox.
    let source = "#include <errno.h>\n#include <sys/syscall.h>\n#include <unistd.h>\n#include \"umatobi.h\"\n\
        static int error_of(long call) { syscall(call, -1L, 0L, 0L, 0L); return errno; }\n\
        int choose(umatobi_turn *turn) {\n\
        printf(\"errors %d %d %d %d %d\\n\", error_of(SYS_openat2), error_of(SYS_pidfd_open), error_of(SYS_clone3), error_of(SYS_socket), error_of(SYS_close_range));\n\
        return 1; }\nUMATOBI_EXPORT(choose)";
    let expected = format!("errors {0} {0} {0} {1} {2}", libc::ENOSYS, libc::EPERM, libc::EINVAL);
    desk.write("probe.c", source).ok("match count probe.c greedy").prints(&expected);
}
