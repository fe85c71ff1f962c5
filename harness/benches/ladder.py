"""The class server under load: the last minute before a deadline, a quiet hour, a long term, and known strengths.

Usage: python3 harness/benches/ladder.py PROGRAM [rush|quiet|term|order]...
"""

from __future__ import annotations

import csv
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

PROGRAM = str(Path(sys.argv[1]).resolve())
OTHELLO = Path(__file__).resolve().parents[2] / "games/othello.py"
COUNT = "count:target=41,opening=2"
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))
# It plays count perfectly, but for a share of its moves.
NOISY = """import random
def choose(turn):
    best = (40 - turn["position"]["said"]) % 4
    return best if best and random.random() >= {noise} else random.choice(turn["legal"])
"""
ANY = "import random\ndef choose(turn): return random.choice(turn['legal'])  # {version}\n"


class Server:
    def __init__(self, folder: Path, process: subprocess.Popen[str]) -> None:
        assert process.stdout
        self.folder, self.process = folder, process
        self.url = process.stdout.readline().split()[4].rstrip("/,")
        self.tokens = {
            row["id"]: row["token"] for file in ["links", "staff-links"] for row in self.rows(f"{file}.csv")
        }

    def rows(self, file: str) -> list[dict[str, str]]:
        with (self.folder / file).open(encoding="utf-8-sig", newline="") as table:
            return list(csv.DictReader(table))

    def ask(self, who: object, path: str, body: bytes | None = None) -> bytes:
        headers = {
            "Authorization": f"Bearer {self.tokens[str(who)]}",
            "Content-Type": "multipart/form-data; boundary=edge",
        }
        with OPENER.open(urllib.request.Request(self.url + path, body, headers)) as reply:
            return bytes(reply.read())

    def json(self, who: object, path: str) -> Any:
        return json.loads(self.ask(who, path))

    def upload(self, who: int, code: str) -> int:
        body = f'--edge\r\nContent-Disposition: form-data; name="file"; filename="bot.py"\r\n\r\n{code}\r\n--edge--\r\n'
        return int(json.loads(self.ask(who, "/api/submissions", body.encode()))["number"])

    def is_idle(self) -> bool:
        return b">0</span> waiting, 0 running" in self.ask("teacher", "/staff")

    def rated(self) -> list[Any]:
        return [
            row
            for row in self.json("teacher", "/api/standings")["standings"]
            if row["played"] > 1 and not row["staff"]
        ]

    def megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmRSS:")[2].split()[0]) / 1024


@contextmanager
def serving(students: int, game: str) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "roster.csv").write_text(
            "id,name\n" + "".join(f"{n},Student {n}\n" for n in range(students))
        )
        command = [PROGRAM, "serve", "class", "--roster", "roster.csv", "--port", "0", "--game", game]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield Server(Path(folder, "class"), process)
            finally:
                process.terminate()


def seconds_until(has_happened: Callable[[], object], since: float) -> float:
    while not has_happened():
        assert time.time() - since < 1800, "it never happened"
        time.sleep(0.1)
    return time.time() - since


def rush() -> None:
    with serving(300, f"{OTHELLO}:opening=4") as server:
        for student in range(40):
            server.upload(student, ANY.format(version="early"))
        seconds_until(lambda: server.is_idle() and len(server.rated()) == 40, time.time())
        start = int(time.time()) + 2
        deadline = datetime.fromtimestamp(start + 60, timezone.utc).isoformat()
        rubric = server.folder / "rubric.toml"
        rubric.write_text(rubric.read_text().replace("[ladder]", f"[ladder]\ndeadline = {deadline}\n"))

        def hand_in(who: int) -> tuple[int, list[float]]:
            time.sleep(max(0, start + 60 * who / 300 - time.time()))
            number, times = server.upload(who, ANY.format(version=who)), []
            for path in ["/", f"/api/submissions/{number}", "/standings", "/"]:
                asked = time.time()
                server.ask(who, path)
                times.append(1000 * (time.time() - asked))
                time.sleep(1)
            return number, times

        with ThreadPoolExecutor(60) as pool:
            numbers, times = zip(*pool.map(hand_in, range(300)))
        drained = seconds_until(server.is_idle, start + 60)
        uploads = [server.json(who, f"/api/submissions/{number}") for who, number in enumerate(numbers)]
        sound = sum(
            upload["graded"] and upload["status"] == "passed" and not upload["late"] for upload in uploads
        )
        waits = sorted(wait for own in times for wait in own)
        print(
            f"rush: {sound} of 300 uploads passed, are in time and are graded; the last verdict came {drained:.0f} s after the deadline"
        )
        print(
            f"rush: of {len(waits)} pages, half took {statistics.median(waits):.0f} ms, 95% {waits[len(waits) * 95 // 100]:.0f} ms, all {waits[-1]:.0f} ms"
        )


def quiet() -> None:
    with serving(3, f"{OTHELLO}:opening=4") as server:
        for who in range(3):
            start = time.time()
            server.upload(who, ANY.format(version=who))

            def until(has_happened: Callable[[Any], object], who: int = who, start: float = start) -> float:
                return seconds_until(lambda: has_happened(server.json(who, "/api/submissions/1")), start)

            verdict = until(lambda upload: upload["status"] == "passed")
            rating = until(lambda upload: len(server.rated()) > int(upload["by"].split()[1]))
            grade = until(lambda upload: upload["grade"])
            print(
                f"quiet: a verdict after {verdict:.1f} s, a rating after {rating:.1f} s, a grade to expect after {grade:.0f} s"
            )


def term() -> None:
    with serving(300, COUNT) as server:
        for day in range(1, 11):
            for who in range(300):
                server.upload(who, NOISY.format(noise=random.random()))
            seconds_until(server.is_idle, time.time())
            time.sleep(40)
            games = server.json("teacher", "/api/standings")["games"]
            print(
                f"term: {server.megabytes():.0f} MB after {300 * day} uploads, with {games} games that count",
                flush=True,
            )


def order() -> None:
    with serving(100, COUNT) as server:
        noises = random.Random(1).sample(range(100), 100)
        for who, noise in enumerate(noises):
            server.upload(who, NOISY.format(noise=(noise / 100) ** 2))
        seconds_until(lambda: server.is_idle() and len(server.rated()) == 100, time.time())
        # The ladder's order is taken early on, and when it rests.
        seen = [server.json("teacher", "/api/standings")]
        while len(seen) < 30 or seen[-1]["games"] > seen[-30]["games"]:
            time.sleep(0.5)
            seen.append(server.json("teacher", "/api/standings"))
        server.ask("teacher", "/staff/ladder/close", b"")
        seconds_until(lambda: b"Its results are in" in server.ask("teacher", "/staff"), time.time())
        command = [PROGRAM, "run", "class.toml", "--out", "all"]
        subprocess.run(command, cwd=server.folder, check=True, capture_output=True)
        full, games = (
            [row["bot"] for row in server.rows("all/standings.csv") if row["game"] == "overall"],
            len(server.rows("all/games.csv")),
        )
        for look in [min(seen, key=lambda look: abs(look["games"] - 2000)), seen[-1]]:
            own = [row["bot"] for row in look["standings"] if not row["staff"]]
            gaps = [own.index(bot) - place for place, bot in enumerate(bot for bot in full if bot in own)]
            spearman = 1 - 6 * sum(gap**2 for gap in gaps) / (100**3 - 100)
            print(
                f"order: Spearman {spearman:.3f} from {look['games']} games, {look['games'] / games:.1%} of the round robin's {games}"
            )


for case in [rush, quiet, term, order]:
    if case.__name__ in sys.argv[2:] or not sys.argv[2:]:
        case()
