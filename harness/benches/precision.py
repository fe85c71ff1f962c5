"""What a rubric's `precision` saves, and how often its intervals hold the long-run grade.

Usage: python3 harness/benches/precision.py PROGRAM [SEEDS]
"""

from __future__ import annotations

import csv
import subprocess
import sys
import tempfile
from pathlib import Path

PROGRAM, SEEDS = str(Path(sys.argv[1]).resolve()), int((sys.argv[2:] or ["400"])[0])
RUBRIC = """points = 100
seed = {seed}
{rounds}
[games]
count = "count:target=21,opening=2"
[weights]
strength = 1
[scale]
bottom = "random"
top = "dp-optimal"
"""
# It plays perfectly, but for so many moves in 100.
BOT = """import random
LOCKSTEP = True
def choose(turn):
    best = (20 - turn["position"]["said"]) % 4
    return best if best and random.random() >= {noise} / 100 else random.choice(turn["legal"])
"""


def grades(folder: Path, noises: list[int], seed: int, rounds: str) -> list[dict[str, str]]:
    """A row for each bot, in the order of their noises."""
    (folder / "class").mkdir(exist_ok=True)
    (folder / "download").mkdir(exist_ok=True)
    (folder / "class/rubric.toml").write_text(RUBRIC.format(seed=seed, rounds=rounds))
    for noise in noises:
        (folder / f"download/{noise:03}.py").write_text(BOT.format(noise=noise))
    for words in [["import", "download", "--out", "class"], ["grade", "class"]]:
        subprocess.run([PROGRAM, "class", *words], cwd=folder, check=True, capture_output=True)
    with (folder / "class/grades.csv").open(encoding="utf-8-sig", newline="") as table:
        return list(csv.DictReader(table))


def with_precision(noises: list[int], seed: int) -> list[dict[str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        return grades(Path(folder), noises, seed, "precision = 5\nrounds = 1000")


rounds = [int(row["rounds"]) for row in with_precision(list(range(0, 101, 4)), 1)]
print(
    f"A class of {len(rounds)} plays {sum(rounds) / len(rounds) / max(rounds):.2f} of the games of a fixed {max(rounds)} rounds: {rounds}"
)

NOISES = [2, 35, 85]
with tempfile.TemporaryDirectory() as scratch:
    truths = [float(row["grade"]) for row in grades(Path(scratch), NOISES, 0, "rounds = 10000")]
covered = [0] * len(NOISES)
for seed in range(1, SEEDS + 1):
    for bot, row in enumerate(with_precision(NOISES, seed)):
        covered[bot] += float(row["low"]) <= truths[bot] <= float(row["high"])
for truth, count in zip(truths, covered):
    print(f"A long-run grade of {truth} lies in the interval for {count / SEEDS:.1%} of {SEEDS} seeds")
