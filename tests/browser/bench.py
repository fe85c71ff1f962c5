"""A working folder, the program under test, and a browser: Chromium, or Firefox with UMATOBI_BROWSER=firefox."""

from __future__ import annotations

import csv
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

GAMES = Path(__file__).resolve().parents[2] / "games"
PHONE = 360
DESKTOP = 1280


class BrowserTest(unittest.TestCase):
    """Every test fails if its page logs an error, or asks for anything but its own file or server."""

    folder: Path
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        name = os.environ.get("UMATOBI_BROWSER", "chromium")
        program = shutil.which(name)
        assert program, f"{name} is not on PATH; .ci/run installs it"
        playwright = sync_playwright().start()
        cls.addClassCleanup(playwright.stop)
        if name == "chromium":
            cls.browser = playwright.chromium.launch(executable_path=program)
        else:
            # This channel drives an ordinary Firefox, and not Playwright's own build of it.
            cls.browser = playwright.firefox.launch(channel="moz-firefox", executable_path=program)

    @classmethod
    def umatobi(cls, *words: str) -> str:
        process = cls.start(*words, stderr=subprocess.PIPE)
        out, errors = process.communicate()
        assert process.returncode == 0, errors
        return out

    @classmethod
    def start(cls, *words: str, stderr: int = subprocess.DEVNULL) -> subprocess.Popen[str]:
        environment = {**os.environ, "UMATOBI_CACHE": str(cls.folder / "cache")}
        command = [os.environ["UMATOBI"], *words]
        return subprocess.Popen(
            command, cwd=cls.folder, env=environment, stdout=subprocess.PIPE, stderr=stderr, text=True
        )

    def serve(self, *words: str) -> str:
        """Starts a server that ends with the test, and gives its address."""
        server = self.start(*words)
        self.addCleanup(server.communicate)
        self.addCleanup(server.terminate)
        return next(word.rstrip(",") for word in server.stdout.readline().split() if word.startswith("http"))

    @classmethod
    def play(cls, rounds: int, games: dict[str, str], bots: dict[str, str]) -> None:
        """Plays a tournament into `results`."""
        lines = ["seed = 7", f"rounds = {rounds}"]
        for heading, section in [("[games]", games), ("[bots]", bots)]:
            lines += [
                heading,
                *(f"{json.dumps(key)} = {json.dumps(value)}" for key, value in section.items()),
            ]
        (cls.folder / "t.toml").write_text("\n".join(lines))
        cls.umatobi("run", "t.toml", "--out", "results")

    def rows(self, table: str) -> list[dict[str, str]]:
        with (self.folder / "results" / table).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def open(
        self, view: str = "", file: str = "results/report.html", width: int = DESKTOP, scripts: bool = True
    ) -> Page:
        return self.visit((self.folder / file).as_uri(), view, width, scripts)

    def visit(self, address: str, view: str = "", width: int = DESKTOP, scripts: bool = True) -> Page:
        page = self.browser.new_page(viewport={"width": width, "height": 800}, java_script_enabled=scripts)
        page.set_default_timeout(20_000)
        complaints: list[str] = []
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on(
            "request",
            lambda request: None if request.url.startswith(address) else complaints.append(request.url),
        )
        self.addCleanup(page.close)
        self.addCleanup(self.assertEqual, complaints, [])
        page.goto(address + view)
        return page

    def assert_fits(self, page: Page) -> None:
        overflow = page.evaluate("document.documentElement.scrollWidth - innerWidth")
        self.assertLessEqual(overflow, 0, f"{page.url} is wider than the screen")
