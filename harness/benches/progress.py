"""Compares the time left that a run shows with the time that it then takes.

Usage: python3 harness/benches/progress.py target/release/umatobi
"""

from __future__ import annotations

import os
import pty
import re
import sys
import tempfile
import termios
import time
from pathlib import Path

SLEEPS = "import time\ndef choose(turn):\n    time.sleep(0.01)\n    return 1\n"
TOURNAMENTS = {
    "6 million quick games": "rounds = 3000000\n[games]\nl = 'leapfrog'\n[bots]\na = 'random'\nb = 'random'",
    "a slow bot among 20, in a short game and a long one": (
        "rounds = 5\n[games]\na = 'count'\nb = 'count:target=60'\n[bots]\nz = 'sleeps.py'\n"
        + "".join(f"b{number} = 'random'\n" for number in range(19))
    ),
}


def watch(umatobi: str, folder: Path) -> list[tuple[float, int]]:
    """Each moment at which the bar for playing was drawn, with the seconds left that it gave, or 0."""
    child, terminal = pty.fork()
    if child == 0:
        os.chdir(folder)
        os.execve(umatobi, [umatobi, "run", "t.toml"], {**os.environ, "TERM": "xterm"})
    termios.tcsetwinsize(terminal, (24, 120))
    frames = []
    try:
        while shown := os.read(terminal, 4096).decode(errors="replace"):
            for count, unit in re.findall(r"Playing \[.*? so far(?:, (\d+)([sm]) left)?", shown):
                frames.append((time.perf_counter(), int(count or 0) * (60 if unit == "m" else 1)))
    except OSError:
        pass  # This is how a terminal ends on Linux.
    os.waitpid(child, 0)
    return frames


def main() -> None:
    for title, tournament in TOURNAMENTS.items():
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "sleeps.py").write_text(SLEEPS)
            Path(folder, "t.toml").write_text(tournament)
            frames = watch(os.path.abspath(sys.argv[1]), Path(folder))
        start, end = frames[0][0], frames[-1][0]
        # Times are shown in whole seconds, so the last few say little.
        ratios = [
            left / (end - at) for at, left in frames if left and start + (end - start) / 10 < at < end - 3
        ]
        gap = max(later[0] - earlier[0] for earlier, later in zip(frames, frames[1:]))
        print(
            f"{title}: {end - start:.0f} s; shown / true {min(ratios):.2f} to {max(ratios):.2f}; longest gap {gap:.2f} s"
        )


if __name__ == "__main__":
    main()
