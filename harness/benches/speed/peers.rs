//! Installs other frameworks, and times them with `peers.py`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::rig::{REPOSITORY, output};

const PACKAGES: [&str; 6] =
    ["open_spiel==2.0.2", "pettingzoo==1.28.0", "pygame-ce", "rlcard", "jsonschema", "requests"];
/// Its other games need gigabytes of packages, so it is installed without them.
const KAGGLE: &str = "kaggle-environments==1.33.2";

static PYTHON: LazyLock<PathBuf> = LazyLock::new(|| {
    let environment = Path::new(env!("CARGO_TARGET_TMPDIR")).join("peers");
    output(Command::new("python3").args(["-m", "venv"]).arg(&environment));
    let pip = || Command::new(environment.join("bin/pip"));
    output(pip().args(["install", "--quiet"]).args(PACKAGES));
    output(pip().args(["install", "--quiet", "--no-deps", KAGGLE]));
    environment.join("bin/python")
});

pub struct Peer {
    pub per_second: f64,
    pub moves_per_game: f64,
}

pub fn time(work: &str) -> Peer {
    let printed =
        output(Command::new(&*PYTHON).arg(Path::new(REPOSITORY).join("harness/benches/peers.py")).arg(work));
    // A framework may print greetings of its own first.
    let (per_second, moves_per_game) = printed.lines().last().and_then(|line| line.split_once(' ')).unwrap();
    Peer { per_second: per_second.parse().unwrap(), moves_per_game: moves_per_game.parse().unwrap() }
}
