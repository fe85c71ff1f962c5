//! Tournaments with `tests/bots/unruly.c`.

use std::sync::LazyLock;

use super::{Desk, Ran, Row, repository};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Plugin,
    Program,
}

pub const FORMS: [Form; 2] = [Form::Plugin, Form::Program];

static BUILT: LazyLock<tempfile::TempPath> = LazyLock::new(|| {
    let program = tempfile::NamedTempFile::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap().into_temp_path();
    let mut cc = std::process::Command::new("cc");
    Ran::of(
        cc.args(["-DPROGRAM", "-O1", "-pthread", "-o"]).arg(&program).arg(repository("tests/bots/unruly.c")),
    )
    .exits(0);
    program
});

impl Desk {
    /// The value of a `[bots]` line for the unruly bot in this mode.
    pub fn unruly(&self, form: Form, mode: &str) -> String {
        if !self.path("unruly.c").exists() {
            std::fs::copy(repository("tests/bots/unruly.c"), self.path("unruly.c")).unwrap();
            std::fs::copy(&*BUILT, self.path("unruly")).unwrap();
            std::fs::set_permissions(
                self.path("unruly"),
                std::os::unix::fs::PermissionsExt::from_mode(0o755),
            )
            .unwrap();
        }
        match form {
            Form::Plugin => format!("{{ source = 'unruly.c', options = '{mode}' }}"),
            Form::Program => format!("{{ command = ['./unruly'], options = '{mode}' }}"),
        }
    }

    /// Writes `t.toml`, in which the bot `bad` meets greedy in count. `more` follows the bots.
    pub fn duel(&self, bot: &str, rounds: u32, more: &str) -> &Desk {
        let _ = std::fs::remove_dir_all(self.path("results"));
        self.write("t.toml", format!("seed = 1\nrounds = {rounds}\n[games]\ng = 'count'\n[bots]\nbad = {bot}\ngreedy = 'greedy'\n{more}"))
    }

    /// The game of `t.toml` in which `bad` sits second, and so misbehaves.
    pub fn second_seat(&self, flags: &str) -> Row {
        self.ok(&format!("replay t.toml g/1/greedy/bad --csv {flags}")).csv().remove(0)
    }
}
