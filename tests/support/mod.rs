//! Runs the real program in a folder of its own.

// Each test program uses its own share of these.
#![allow(dead_code, unused_imports, unused_macros)]

pub mod landlock;
pub mod processes;
pub mod unruly;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

pub(crate) use self::landlock::needs_landlock;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_umatobi");
pub const TABLES: [&str; 4] = ["games.csv", "deals.csv", "standings.csv", "pairings.csv"];

/// A CSV row by column name.
pub type Row = BTreeMap<String, String>;

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn parse_csv(text: &str) -> Vec<Row> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().collect::<Result<_, _>>().unwrap()
}

/// A working folder, with a `TMPDIR` of its own by which its processes can be told.
pub struct Desk {
    root: TempDir,
}

impl Desk {
    pub fn new() -> Desk {
        let root = tempfile::Builder::new().prefix("desk-").tempdir().unwrap();
        for folder in ["work", "tmp"] {
            fs::create_dir(root.path().join(folder)).unwrap();
        }
        Desk { root }
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.path().join("work").join(path)
    }

    /// The Python on a student's own computer, which `.ci/windows` replaces.
    pub fn students_python(&self) -> Command {
        self.tool(std::env::var_os("STUDENTS_PYTHON").unwrap_or("python3".into()))
    }

    pub fn temporary(&self) -> PathBuf {
        self.root.path().join("tmp")
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Desk {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn csv(&self, path: &str) -> Vec<Row> {
        parse_csv(&self.read(path))
    }

    /// The four files that depend on the games alone.
    pub fn tables(&self, results: &str) -> [String; 4] {
        TABLES.map(|name| self.read(&format!("{results}/{name}")))
    }

    /// Any program, set up as `umatobi` is. Builds are cached between tests.
    pub fn tool(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("")).stdin(Stdio::null());
        command
            .env("TMPDIR", self.temporary())
            .env("UMATOBI_CACHE", concat!(env!("CARGO_TARGET_TMPDIR"), "/cache"));
        for name in ["CLICOLOR_FORCE", "NO_COLOR"] {
            command.env_remove(name);
        }
        command
    }

    /// `umatobi` with these words, split as a shell would.
    pub fn command(&self, words: &str) -> Command {
        let mut command = self.tool(PROGRAM);
        command.args(landlock::arguments(words));
        command
    }

    pub fn run(&self, words: &str) -> Ran {
        Ran::of(&mut self.command(words))
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub fn ok(&self, words: &str) -> Ran {
        self.run(words).exits(0)
    }
}

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Ran {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Ran {
        assert_eq!(self.status, Some(status), "stdout:\n{}\nstderr:\n{}", self.out, self.err);
        self
    }

    /// Standard output holds this.
    #[track_caller]
    pub fn prints(self, text: &str) -> Ran {
        assert!(self.out.contains(text), "no {text:?} in stdout:\n{}\nstderr:\n{}", self.out, self.err);
        self
    }

    /// Standard error holds this.
    #[track_caller]
    pub fn says(self, text: &str) -> Ran {
        assert!(self.err.contains(text), "no {text:?} in stderr:\n{}", self.err);
        self
    }

    pub fn csv(&self) -> Vec<Row> {
        parse_csv(&self.out)
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ran { status: output.status.code(), out: text(&output.stdout), err: text(&output.stderr) }
    }
}
