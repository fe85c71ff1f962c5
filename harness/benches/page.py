"""Measures the results page of 200 bots and a million games: its size, and how soon it is usable.

Usage, after .ci/run has made its environment:
    target/python/bin/python harness/benches/page.py target/release/umatobi
"""

from __future__ import annotations

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

HEAD = 'seed = 1\nrounds = 13\n[games]\nleapfrog = "leapfrog:opening=7"\nstones = "stones"\n[bots]\n'
LINKS = {
    "standings": ".block.shown a",
    "head-to-head": ".heat a",
    "bot/b100": ".cards a",
    "games": ".game-list a",
}


def seconds_until_shown(browser: Browser, address: str, selector: str) -> float:
    with browser.new_page() as page:
        started = time.perf_counter()
        page.goto(address)
        page.locator(selector).first.wait_for()
        page.evaluate("new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))")
        return time.perf_counter() - started


def main(umatobi: str) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        file, out = Path(folder, "large.toml"), Path(folder, "out")
        file.write_text(
            HEAD + "".join(f'b{bot} = "noisy-optimal:epsilon={bot / 250}"\n' for bot in range(200))
        )
        subprocess.run([umatobi, "run", file, "--out", out], check=True, stdout=subprocess.DEVNULL)
        page = out / "report.html"
        print(f"size: {page.stat().st_size / 1e6:.1f} MB")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for view, link in LINKS.items():
            times = [seconds_until_shown(browser, f"{page.as_uri()}#{view}", link) for _ in range(5)]
            print(f"{view}: {statistics.median(times):.2f} s, the median of 5")


if __name__ == "__main__":
    main(sys.argv[1])
