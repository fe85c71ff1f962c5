"""`umatobi serve`, from link to grade, and a knockout's bracket."""

from __future__ import annotations

import csv
import re

from bench import DESKTOP, GAMES, PHONE, BrowserTest
from playwright.sync_api import Page, expect
from test_board import play_to_the_end

ROSTER = "id,name\n1,Ada Example\n2,Ben Sample\n3,Cy Placeholder\n"
CHATTY = "def choose(turn):\n    print('my own words')\n    return turn['legal'][0]\n"
SLOW = 60_000


class Ladder(BrowserTest):
    def table(self, file: str) -> list[dict[str, str]]:
        with (self.folder / self.name / file).open(encoding="utf-8-sig", newline="") as rows:
            return list(csv.DictReader(rows))

    def sign_in(self, who: str, width: int) -> Page:
        link = next(
            row["link"] for row in self.table("links.csv") + self.table("staff-links.csv") if row["id"] == who
        )
        page = self.visit(self.site, link.removeprefix(self.site), width)
        page.emulate_media(reduced_motion="reduce")
        self.assertNotIn("/link/", page.url)
        return page

    def follow(self, page: Page, link: str) -> None:
        page.get_by_role("link", name=link).first.click()
        page.wait_for_load_state()
        self.assert_fits(page)

    def upload(self, page: Page, code: str, verdict: str) -> None:
        self.follow(page, "Your bot")
        page.set_input_files(
            "[type=file]", {"name": "bot.py", "mimeType": "text/plain", "buffer": code.encode()}
        )
        page.get_by_role("button", name="Upload", exact=True).click()
        expect(page.locator("#verdict")).to_have_text(verdict, timeout=SLOW)
        self.assert_fits(page)

    def walk_through(self, width: int) -> None:
        self.name = f"class-{width}"
        (self.folder / "roster.csv").write_text(ROSTER)
        self.site = self.serve(
            "serve", self.name, "--roster", "roster.csv", "--port", "0", "--game", f"{GAMES}/tic-tac-toe.py"
        )
        ada, ben, teacher = (self.sign_in(who, width) for who in ["1", "2", "teacher"])
        self.upload(ben, CHATTY, "It builds and plays")
        self.upload(ada, "def choose(turn):\n    return 1 / 0\n", "It failed its check")
        expect(ada.locator("#check")).to_contain_text("ZeroDivisionError")
        self.upload(ada, CHATTY.replace("[0]", "[-1]"), "It builds and plays")
        expect(ada.locator("#grade")).to_contain_text("of 100 points", timeout=SLOW)
        self.follow(ada, "Your bot")
        expect(ada.locator("#graded")).to_contain_text("Upload 2")
        expect(ada.locator("#place")).to_contain_text("Rank")
        self.follow(ada, "What it printed")
        expect(ada.locator("main")).to_contain_text("my own words")
        self.follow(ada, "Standings")
        expect(ada.locator("tr.own")).to_contain_text(" to ")
        self.follow(ada, "Games")
        ada.locator(".results a").first.click()
        ada.get_by_role("button", name="End").click()
        expect(ada.locator(".result")).to_be_visible()

        rival = ben.url.split("/")[4]
        for button in ["Challenge it with your bot", "Play it yourself"]:
            self.follow(ada, "Play")
            ada.select_option("[name=opponent]", rival)
            ada.get_by_role("button", name=button).click()
            expect(ada.locator(".viewer h2")).to_contain_text(rival, timeout=SLOW)
        play_to_the_end(ada)
        expect(ada.locator("main")).not_to_contain_text("my own words")
        self.follow(ada, "Back to the ladder")

        rubric = self.folder / self.name / "rubric.toml"
        rubric.write_text(
            rubric.read_text().replace("[ladder]", "[ladder]\ndeadline = 2020-01-01T12:00:00Z\n")
        )
        self.upload(ada, CHATTY, "It builds and plays")
        ada.get_by_role("button", name="Have upload 3 graded, as late").click()
        expect(ada.locator("#graded")).to_contain_text("Upload 3 late")

        self.follow(teacher, "Links")
        teacher.locator("tr", has_text="Cy Placeholder").get_by_role("button", name="Revoke").click()
        expect(teacher.locator("tr", has_text="Cy Placeholder")).to_contain_text("revoked")
        self.follow(teacher, "Class")
        expect(teacher.locator("#without a")).to_have_text(["Cy Placeholder"])
        self.follow(teacher, "Ada Example")
        self.follow(teacher, "Class")
        teacher.get_by_role("button", name="Close it").click()
        expect(teacher.locator("#ladder")).to_contain_text("Its results are in", timeout=SLOW)
        self.umatobi("class", "grade", self.name)
        self.assertEqual(
            [(row["name"], row["status"]) for row in self.table("grades.csv")],
            [("Ada Example", "ok"), ("Ben Sample", "ok")],
        )
        expect(
            self.open(file=f"{self.name}/ladder/report.html", width=width).locator("header")
        ).to_contain_text("ladder")
        feedback = self.open(file=f"{self.name}/{self.table('grades.csv')[0]['feedback']}", width=width)
        expect(feedback).to_have_title(re.compile("Ada Example"))
        self.assert_fits(feedback)

    def test_on_a_desktop(self) -> None:
        self.walk_through(DESKTOP)

    def test_on_a_phone(self) -> None:
        self.walk_through(PHONE)


class Bracket(BrowserTest):
    def test_it_is_revealed_round_by_round(self) -> None:
        bots = "".join(f"bot{seed} = 'noisy-optimal:epsilon={seed / 10}'\n" for seed in range(6))
        (self.folder / "t.toml").write_text(
            f"seed = 1\nformat = 'knockout'\n[games]\ng = 'stones'\n[bots]\n{bots}"
        )
        self.umatobi("run", "t.toml", "--out", "results")
        page = self.open(width=PHONE)
        shown = []
        for _ in range(4):
            shown.append([page.locator(f".meeting {part}:visible").count() for part in ["bdi", "a"]])
            page.keyboard.press("PageDown")
        self.assertEqual(shown, [[6, 0], [10, 2], [12, 4], [13, 5]])
        expect(page.locator(".stage").last).to_contain_text(self.rows("standings.csv")[0]["bot"])
        self.assert_fits(page)
        page.locator(".meeting a").last.click()
        expect(page.get_by_role("heading", name="Their games")).to_be_visible()
        page.go_back()
        expect(page.locator("#reveal")).to_be_disabled()
