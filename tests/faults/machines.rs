//! Bots build and play alike on differently set up machines, or else the machine is blamed.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::support::{Desk, PROGRAM, Ran};

/// A desk with a new bot `ada`.
fn desk_with(language: &str) -> Desk {
    let desk = Desk::new();
    desk.ok(&format!("new ada --lang {language}"));
    desk
}

/// Runs `ada` against greedy with an empty cache, and with the desk's `tools/bin` first on PATH.
fn play(desk: &Desk, mut command: Command) -> Ran {
    let path = format!("{}:{}", desk.path("tools/bin").display(), std::env::var("PATH").unwrap());
    command.args(["match", "count", "ada", "greedy", "--csv"]);
    Ran::of(command.env("PATH", path).env("UMATOBI_CACHE", desk.path("cache")))
}

#[track_caller]
fn assert_plays(desk: &Desk, command: Command) {
    assert_eq!(play(desk, command).exits(0).csv()[0]["ending"], "played");
}

/// Writes a script that runs an installed program with more arguments.
fn wrap(desk: &Desk, script: &str, program: &str, arguments: &str) {
    let program = which::which(program).unwrap();
    desk.write(script, format!("#!/bin/sh\nexec {} \"$@\" {arguments}\n", program.display()));
    std::fs::set_permissions(desk.path(script), PermissionsExt::from_mode(0o755)).unwrap();
}

#[test]
#[ignore = "needs strace; .ci/run runs it"]
fn rust_builds_confined_under_version_1_of_landlock() {
    let desk = desk_with("rust");
    let secret = desk.write("secret.txt", "").path("secret.txt");
    let script = format!(
        "fn main() {{ assert!(std::fs::read({secret:?}).is_err() && std::fs::rename({secret:?}, \"taken\").is_err()) }}"
    );
    desk.write("ada/build.rs", script);
    let mut strace = desk.tool("strace");
    strace.args(["-f", "-o", "/dev/null", "-e", "trace=landlock_create_ruleset"]);
    strace.args(["-e", "inject=landlock_create_ruleset:retval=1:when=1", PROGRAM]);
    assert_plays(&desk, strace);
    assert!(secret.exists());
}

#[test]
fn a_build_script_runs_when_gnu_ld_links_it() {
    let desk = desk_with("rust");
    desk.write("ada/build.rs", "fn main() {}");
    wrap(&desk, "tools/bin/cc", "cc", "-fuse-ld=bfd");
    assert_plays(&desk, desk.command(""));
}

#[test]
fn a_cargo_config_above_tmpdir_is_not_read() {
    let desk = desk_with("rust");
    desk.write("my home/.cargo/config.toml", "build.rustc-wrapper = 'missing'").write("my home/tmp/file", "");
    let mut command = desk.command("");
    command.env("TMPDIR", desk.path("my home/tmp"));
    assert_plays(&desk, command);
}

#[test]
fn the_assembler_may_be_installed_apart_from_the_compiler() {
    let desk = desk_with("c");
    wrap(&desk, "binutils/bin/as", "as", "");
    wrap(&desk, "tools/bin/cc", "cc", &format!("-B{}", desk.path("binutils/bin").display()));
    assert_plays(&desk, desk.command(""));
}

#[test]
fn a_toolchain_that_fails_in_the_sandbox_is_not_held_against_the_bot() {
    for (language, flag) in [("c", "-include "), ("rust", "-Wl,@")] {
        let desk = desk_with(language);
        let outside = desk.write("elsewhere/site.h", "").path("elsewhere/site.h");
        wrap(&desk, "tools/bin/cc", "cc", &format!("{flag}{}", outside.display()));
        play(&desk, desk.command("")).exits(3).says("no bot is to blame").says("--no-sandbox");
    }
}

#[test]
fn a_rustc_that_builds_nothing_is_not_held_against_the_bot() {
    let desk = desk_with("rust");
    // It answers the harness's questions, and fails when cargo calls it.
    wrap(&desk, "tools/bin/rustc", "echo", "");
    let script = format!(
        "#!/bin/sh\ncase $1 in --print | -vV) echo {} ;; *) exit 1 ;; esac\n",
        desk.path("tools").display()
    );
    desk.write("tools/bin/rustc", script);
    play(&desk, desk.command("")).exits(3).says("the Rust toolchain cannot build");
}

/// `umatobi` in a shell that has run `ulimit` with these arguments.
fn under_ulimit(desk: &Desk, arguments: &str) -> Command {
    let mut shell = desk.tool("sh");
    shell.args(["-c", &format!("ulimit {arguments} && exec \"$0\" \"$@\""), PROGRAM]);
    shell
}

/// A C bot that runs `prelude` and then uses this many megabytes of stack.
fn deep_bot(megabytes: u32, prelude: &str) -> Desk {
    let desk = Desk::new();
    let source = format!(
        "#include <sys/resource.h>\n#include \"umatobi.h\"\n\
         static int down(int depth) {{ volatile char frame[1000]; frame[0] = 0; return depth ? down(depth - 1) + frame[0] : 1; }}\n\
         int choose(umatobi_turn *turn) {{ {prelude} return down({megabytes}000); }}\nUMATOBI_EXPORT(choose)"
    );
    desk.write("ada/bot.c", source);
    desk
}

#[test]
fn the_stack_is_8_mib_from_any_shell() {
    for (megabytes, limit, ending) in [(6, "-Ss 2048", "played"), (20, "-Ss 65536", "crash")] {
        let desk = deep_bot(megabytes, "");
        assert_eq!(play(&desk, under_ulimit(&desk, limit)).csv()[0]["ending"], ending, "{limit}");
    }
    let desk = deep_bot(1, "");
    play(&desk, under_ulimit(&desk, "-s 4096")).exits(3).says("ulimit -Hs");
}

#[test]
fn a_bot_may_raise_its_own_stack_limit() {
    let raise = "struct rlimit limit; getrlimit(RLIMIT_STACK, &limit); limit.rlim_cur = 64 << 20; setrlimit(RLIMIT_STACK, &limit);";
    let desk = deep_bot(20, raise);
    assert_plays(&desk, desk.command(""));
}

#[test]
fn slurms_merge_job_is_one_task_that_waits_whatever_the_options() {
    let desk = Desk::new();
    wrap(&desk, "bin/sbatch", "echo", &format!(">> {}", desk.path("calls").display()));
    let path = format!("{}:{}", desk.path("bin").display(), std::env::var("PATH").unwrap());
    let mut script = desk.write("t.toml", "").tool(crate::support::repository("tournaments/slurm.sh"));
    script.args(["t.toml", "4", "out", "--array=1-4%2", "--dependency=singleton"]);
    Ran::of(script.env("PATH", path).env("UMATOBI", PROGRAM)).exits(0);
    let calls = desk.read("calls");
    let last =
        |call, option| calls.lines().nth(call).unwrap().split(' ').rfind(|word| word.starts_with(option));
    assert_eq!(last(0, "--array"), Some("--array=1-4%2"));
    assert_eq!(last(1, "--array"), Some("--array=1"));
    assert_eq!(last(1, "--dependency"), Some("--dependency=afterany:"));
}
