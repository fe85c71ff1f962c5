//! Runs the program under measurement, and prints the figures.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
use tempfile::TempDir;

pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

pub struct Rig {
    folder: TempDir,
    allowed: CpuSet,
}

pub struct Measured {
    pub seconds: f64,
    pub processor_seconds: f64,
    /// Of the largest process, which is the harness unless a bot outgrows it.
    pub peak_mb: f64,
}

/// A tournament file with one game. Bots are agent crates, built-in agents with options, or files that
/// the rig wrote.
pub struct Contest<'a> {
    pub game: &'a str,
    pub rounds: u32,
    pub bots: &'a [&'a str],
}

impl Rig {
    pub fn new() -> Rig {
        let rig = Rig {
            folder: tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap(),
            allowed: sched_getaffinity(None).unwrap(),
        };
        // Builds are cached, and so no part of what is measured.
        rig.run(&Contest { game: "count", rounds: 1, bots: &["random", "dp-optimal", "noisy-optimal"] }, &[]);
        rig.use_cores(1);
        rig
    }

    /// Confines this process, and all that it starts from now on.
    pub fn use_cores(&self, count: usize) {
        assert!(self.allowed.count() as usize >= count, "this part needs {count} cores");
        let mut cores = CpuSet::new();
        for core in (0..CpuSet::MAX_CPU).filter(|&core| self.allowed.is_set(core)).take(count) {
            cores.set(core);
        }
        sched_setaffinity(None, &cores).unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_umatobi"));
        command.args(words).current_dir(self.folder.path()).env("UMATOBI_CACHE", self.path("cache"));
        command
    }

    /// Waits for the disk first, so that no run pays for the files of the one before.
    pub fn measure(&self, mut command: Command) -> Measured {
        rustix::fs::sync();
        command.stdout(Stdio::null()).stderr(File::create(self.path("messages")).unwrap());
        let started = Instant::now();
        #[expect(clippy::zombie_processes, reason = "`wait4` reaps it, and also tells its memory")]
        let child = command.spawn().unwrap();
        // SAFETY: a zeroed `rusage` is a valid one, and `wait4` only fills in its two arguments.
        let (status, usage) = unsafe {
            let (mut status, mut usage) = (-1, std::mem::zeroed::<libc::rusage>());
            libc::wait4(child.id() as i32, &mut status, 0, &mut usage);
            (status, usage)
        };
        let seconds = started.elapsed().as_secs_f64();
        assert_eq!(status, 0, "{command:?}\n{}", fs::read_to_string(self.path("messages")).unwrap());
        let processor_seconds = [usage.ru_utime, usage.ru_stime]
            .iter()
            .map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6)
            .sum();
        Measured { seconds, processor_seconds, peak_mb: usage.ru_maxrss as f64 / 1024.0 }
    }

    /// The command that plays a contest afresh into `out`.
    pub fn prepare(&self, contest: &Contest, flags: &[&str]) -> Command {
        let source = |bot: &str| {
            if bot.contains([':', '.']) { bot.into() } else { Path::new(REPOSITORY).join("agents").join(bot) }
        };
        let bots: String = contest
            .bots
            .iter()
            .enumerate()
            .map(|(index, bot)| format!("bot-{index} = {:?}\n", source(bot)))
            .collect();
        let file = format!(
            "seed = 1\nrounds = {}\n[games]\ngame = {:?}\n[bots]\n{bots}",
            contest.rounds, contest.game
        );
        fs::write(self.path("contest.toml"), file).unwrap();
        let _ = fs::remove_dir_all(self.path("out"));
        self.command(&[&["run", "contest.toml", "--out", "out"], flags].concat())
    }

    pub fn run(&self, contest: &Contest, flags: &[&str]) -> Measured {
        self.measure(self.prepare(contest, flags))
    }

    /// Moves per second over a whole run.
    pub fn speed(&self, contest: &Contest, flags: &[&str]) -> f64 {
        let seconds = self.run(contest, flags).seconds;
        self.games_and_moves().1 as f64 / seconds
    }

    /// As the latest run logged them. Every game must have been played out.
    pub fn games_and_moves(&self) -> (u64, u64) {
        let rows = BufReader::new(File::open(self.path("out/games.csv")).unwrap())
            .lines()
            .skip(1)
            .map(Result::unwrap);
        rows.fold((0, 0), |(games, moves), row| {
            assert!(row.ends_with(','), "a forfeit: {row}");
            (games + 1, moves + 1 + row.bytes().filter(|&byte| byte == b' ').count() as u64)
        })
    }
}

/// Runs a command that must succeed, and returns what it printed.
pub fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Measures two things in turn, so that both meet the same machine, and returns the pair whose
/// ratio is the median.
pub fn side_by_side(
    times: usize,
    mut ours: impl FnMut() -> f64,
    mut theirs: impl FnMut() -> f64,
) -> (f64, f64) {
    let mut pairs: Vec<(f64, f64)> = (0..times).map(|_| (ours(), theirs())).collect();
    pairs.sort_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)));
    pairs[times / 2]
}

pub fn report(work: &str, figure: f64, unit: &str, detail: &str) {
    println!("{work:<52} {figure:>7.3} {unit:<3} {detail}");
}

/// Reports two speeds in moves per second.
pub fn report_speeds(work: &str, (ours, theirs): (f64, f64)) {
    report(
        work,
        ours / theirs,
        "x",
        &format!("{:.1} against {:.1} thousand moves/s", ours / 1e3, theirs / 1e3),
    );
}

/// Reports two times in seconds.
pub fn report_times(work: &str, (one, other): (f64, f64)) {
    report(work, one / other, "x", &format!("{one:.2} s against {other:.2} s"));
}
