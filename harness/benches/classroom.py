"""Times a generated class from its Canvas zip to its grades, and again after one resubmission.

Usage: python3 harness/benches/classroom.py target/release/umatobi [--students 200] [--keep DIR]

The students write Rust, C and Python in turn, no two bots are the same, and every tenth
submission is broken. The build cache starts empty. Memory is read from Linux's /proc.
"""

from __future__ import annotations

import argparse
import csv
import io
import os
import subprocess
import tempfile
import time
import zipfile
from collections import Counter
from pathlib import Path

Files = dict[str, bytes]

# Each bot picks the move that wins the most of TRIES random games.
RUST = """// Student NUMBER
use umatobi_sdk::*;
#[derive(Clone, Default)]
struct Mine;
impl<G: Game> Agent<G> for Mine {
    fn choose(&mut self, turn: &mut Turn<G>) -> Move {
        let (start, won) = (turn.position(), Some(Outcome::Win(turn.seat())));
        let mut wins = |choice| {
            let mut position = start.after(choice);
            while !position.is_over() {
                position.play(1 + turn.random().below(position.move_count()));
            }
            position.outcome() == won
        };
        start.legal_moves().max_by_key(|&choice| (0..TRIES).filter(|_| wins(choice)).count()).unwrap()
    }
}
export_agent!(Mine: Leapfrog, Stones, Count);
"""
MANIFEST = """[package]
name = "student-NUMBER"
edition = "2024"
[dependencies]
umatobi-sdk = { path = "../sdk" }
"""
C = """/* Student NUMBER */
#include "umatobi.h"
int choose(umatobi_turn *turn) {
    int best = 1, most = -1;
    for (int move = 1; move <= umatobi_move_count(&turn->position); move++) {
        int wins = 0;
        for (int try = 0; try < TRIES; try++) {
            umatobi_position position = umatobi_after(&turn->position, move);
            while (!umatobi_is_over(&position))
                umatobi_play(&position, 1 + umatobi_random_below(turn, umatobi_move_count(&position)));
            wins += umatobi_winner(&position) == turn->seat;
        }
        if (wins > most) best = move, most = wins;
    }
    return best;
}
UMATOBI_EXPORT(choose)
"""
PYTHON = """# Student NUMBER
import random, umatobi
def wins(position, seat):
    while position.move_count():
        position = position.after(random.choice(position.legal_moves()))
    return position.winner() == seat
def choose(turn):
    start = umatobi.position(turn)
    return max(start.legal_moves(), key=lambda move: sum(wins(start.after(move), turn["seat"]) for _ in range(TRIES)))
"""
BROKEN = [
    ("lib.rs", RUST.replace("let mut wins", "let wins")),
    ("bot.c", C.replace("return best;", "return best")),
    ("bot.py", PYTHON.replace("def choose(turn):", "def choose(turn)")),
    ("bot.py", PYTHON + "    # Never answers.\ndef choose(turn):\n    while True: pass\n"),
    ("bot.c", C.replace("return best;", "return *(volatile int *)0;")),
    ("lib.rs", RUST.replace("let mut wins", "assert!(turn.history().len() < 12); let mut wins")),
    ("bot.py", PYTHON.replace("return max", "return 1 / 0 + max")),
    ("bot.c", C.replace("return best;", "return best + 1;")),
    ("essay.docx", "Not a bot."),
    ("bot.zip", "PK, and then cut off."),
]


def zipped(files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def submission(number: int, version: int) -> tuple[str, bytes]:
    def filled(source: str, most_tries: int) -> bytes:
        tries = 1 + (number // 3 + version) % most_tries
        return source.replace("NUMBER", f"{number}-{version}").replace("TRIES", str(tries)).encode()

    if number % 10 == 9:
        name, source = BROKEN[number // 10 % len(BROKEN)]
        return name, filled(source, 3)
    if number % 3 == 0:
        crate = {
            "Cargo.toml": filled(MANIFEST, 1),
            "src/lib.rs": filled(RUST, 40),
            "target/junk": bytes(1 << 20),
        }
        return "project.zip", zipped({f"project/bot/{name}": content for name, content in crate.items()})
    return ("mine.c", filled(C, 40)) if number % 3 == 1 else ("mine.py", filled(PYTHON, 3))


def download(students: int, first_students_version: int) -> bytes:
    handed_in = (submission(number, 0 if number else first_students_version) for number in range(students))
    return zipped(
        {
            f"student{n:03}_{1000 + n}_{7000 + n}_{name}": content
            for n, (name, content) in enumerate(handed_in)
        }
    )


def measure(title: str, command: list[str], folder: Path) -> None:
    environment = {**os.environ, "UMATOBI_CACHE": str(folder / "cache")}
    started, peak_kb = time.perf_counter(), 0
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text().splitlines()
            peak_kb = max([peak_kb, *(int(line.split()[1]) for line in status if line.startswith("VmHWM"))])
            time.sleep(0.02)
        if process.returncode:
            raise SystemExit(process.communicate()[1].decode())
    seconds = time.perf_counter() - started
    # A shorter run is over before its memory can be sampled.
    memory = f", the harness's peak memory {peak_kb / 1024:.0f} MB" if seconds > 0.5 else ""
    print(f"{title}: {seconds:.1f} s{memory}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("umatobi", type=Path)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--keep", type=Path, help="work in this new folder, and leave it")
    arguments = parser.parse_args()
    umatobi = [str(arguments.umatobi.resolve()), "class"]
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep.resolve() if arguments.keep else Path(scratch, "work")
        folder.mkdir()
        for version, again in enumerate(["", " after one resubmission"]):
            (folder / "download.zip").write_bytes(download(arguments.students, version))
            measure(f"import{again}", [*umatobi, "import", "download.zip", "--out", "class"], folder)
            measure(f"grade{again}", [*umatobi, "grade", "class"], folder)
        with (folder / "class/grades.csv").open(encoding="utf-8-sig", newline="") as grades:
            print("statuses:", dict(Counter(row["status"] for row in csv.DictReader(grades))))


if __name__ == "__main__":
    main()
