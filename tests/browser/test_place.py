"""The page keeps its reader's place, and does not mislead."""

from __future__ import annotations

import re

from bench import PHONE, BrowserTest
from playwright.sync_api import Page, expect

LONG = "Introduction to Artificial Intelligence, group "
ALIKE = [f"{LONG}{group}, final submission {version}" for group in (11, 12) for version in "ab"]
CLOCKED = "import os\ndef choose(turn):\n    return turn['legal'][os.urandom(1)[0] % len(turn['legal'])]\n"

# What a reader sees of each name: the letters whose boxes lie inside their part's.
VISIBLE_NAMES = """names => names.map(name => [...name.children].map(part => {
  const box = part.getBoundingClientRect(), range = document.createRange();
  return [...part.textContent].filter((_, place) => {
    range.setStart(part.firstChild, place); range.setEnd(part.firstChild, place + 1);
    const letter = range.getBoundingClientRect();
    return letter.left >= box.left - 1 && letter.right <= box.right + 1 && letter.top >= box.top - 1 && letter.bottom <= box.bottom + 1;
  }).join("");
}).join("|"))"""


def place(page: Page) -> object:
    return page.evaluate(
        """() => ({ top: Math.round(scrollY), focus: document.activeElement.outerHTML.slice(0, 200),
                    text: document.querySelector("main").innerText, find: document.querySelector(".shown #search")?.value })"""
    )


class Place(BrowserTest):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        (cls.folder / "clocked.py").write_text(CLOCKED)
        (cls.folder / "broken.py").write_text("import nothing_at_all\n")
        bots = {f"bot {n}": f"noisy-optimal:epsilon={n / 50}" for n in range(30)}
        bots |= dict.fromkeys([*ALIKE, "Zoë", "Søren_Ł"], "random") | {"clocked": "clocked.py"}
        cls.play(1, {"race": "leapfrog:opening=7"}, bots | {"Zoé B": "broken.py"})

    def assert_comes_back(self, page: Page, expected: object) -> None:
        page.go_back()
        expect(page.locator("#built-view .viewer")).to_have_count(0)
        self.assertEqual(place(page), expected)
        page.reload()
        self.assertEqual(place(page), expected)

    def test_search_sort_rows_scroll_and_focus_survive_back_and_reload(self) -> None:
        page = self.open()
        page.get_by_role("searchbox").fill("bot")
        page.get_by_role("button", name="Lost").click()
        page.locator(".block.shown tbody a:visible").last.focus()
        standings = place(page)
        self.assertGreater(page.evaluate("scrollY"), 0)
        page.keyboard.press("Enter")

        page.get_by_role("button", name="Show more").last.click()
        page.locator(".game-list a").last.focus()
        bot = place(page)
        page.keyboard.press("Enter")
        expect(page.locator(".viewer")).to_be_visible()
        self.assertEqual(page.evaluate("scrollY"), 0)
        self.assert_comes_back(page, bot)
        self.assert_comes_back(page, standings)

    def test_a_paused_move_and_the_theme_survive_and_the_link_leads_there(self) -> None:
        page = self.open("#game/race/1/bot%200/bot%201")
        page.get_by_role("button", name="Switch between").click()
        page.keyboard.press("ArrowRight")
        page.get_by_role("button", name="Play").click()
        page.get_by_role("button", name="Pause").click()
        move = page.locator("output").inner_text()
        self.assertGreater(int(move.split()[0]), 1)
        page.get_by_role("link", name="Link to this game").click()
        expect(page.locator("output")).to_have_text(move)
        page.get_by_role("link", name="More games").click()
        page.go_back()
        expect(page.locator("output")).to_have_text(move)
        page.reload()
        expect(page.locator("output")).to_have_text(move)
        expect(page.locator("html")).to_have_css("color-scheme", "dark")

    def test_every_view_has_a_title_of_its_own(self) -> None:
        page = self.open()
        titles = set()
        views = ["standings", "about", "games", "head-to-head", "bot/Zo%C3%AB", "bot/clocked"]
        for view in [*views, "pair/race/bot%200/bot%201", "game/race/1/bot%200/bot%201"]:
            page.evaluate("view => { location.hash = view; }", view)
            titles.add(page.title())
        self.assertEqual(len(titles), 8)

    def test_search_finds_bots_that_are_left_out_and_ignores_accents(self) -> None:
        page = self.open()
        page.get_by_role("searchbox").fill("zoe")
        expect(page.locator(".block.shown tbody tr:visible th")).to_have_text(["Zoë"])
        expect(page.locator("#absent")).to_contain_text(re.compile("Zoé B.*Left out.*nothing_at_all"))
        page.get_by_role("searchbox").fill("soren l")
        expect(page.locator(".block.shown tbody tr:visible th")).to_have_text(["Søren_Ł"])

    def test_long_names_that_are_alike_can_be_told_apart(self) -> None:
        page = self.open(width=PHONE)
        seen = [page.locator(f".block.shown .cut[title^='{LONG}']").evaluate_all(VISIBLE_NAMES)]
        self.assert_fits(page)
        page = self.open("#head-to-head/race/20/20")
        for heading in ["thead", "tbody"]:
            seen.append(page.locator(f".heat {heading} .cut[title^='{LONG}']").evaluate_all(VISIBLE_NAMES))
        for names in seen:
            self.assertGreater(len(names), 2)
            self.assertEqual(len(set(names)), len(names), names)
            self.assertLess(max(map(len, names)), len(LONG))

    def test_a_command_warns_of_a_bot_that_is_not_reproducible(self) -> None:
        for view in ["#game/race/1/bot%200/clocked", "#pair/race/clocked/bot%200"]:
            expect(self.open(view).locator("#built-view .notice")).to_contain_text(
                "clocked is not reproducible"
            )
        expect(self.open("#game/race/1/bot%200/bot%201").locator("#built-view .notice")).to_have_count(0)

    def test_a_piece_that_overtakes_has_both_its_names(self) -> None:
        page = self.open("#game/race/1/bot%200/bot%201")
        renamed = 0
        while not page.locator(".result").count():
            page.keyboard.press("ArrowRight")
            said = re.search(
                r"plays (\d): .* to become (\w)(\d)", page.locator(".caption").inner_text().split("\n")[0]
            )
            self.assertEqual(page.locator(".former").all_text_contents(), [said[2] + said[1]] if said else [])
            if said:
                self.assertIn(said[2] + said[3], page.locator(".piece.moved").all_text_contents())
                renamed += 1
        self.assertGreater(renamed, 0)


class Feedback(BrowserTest):
    def setUp(self) -> None:
        (self.folder / "in").mkdir(exist_ok=True)
        (self.folder / "in/ada.py").write_text("def choose(turn):\n    return 1 // (1 - turn['seat'])\n")
        self.umatobi(
            "class", "import", "in", "--out", "class", "--game", "count:opening=2", "--game", "stones"
        )
        rubric = self.folder / "class/rubric.toml"
        seeded = re.sub(r"(?m)^seed = .*", "seed = 1", rubric.read_text())
        rubric.write_text(re.sub(r"(?m)^rounds = \d+", "rounds = 3", seeded))
        self.umatobi("class", "grade", "class")
        (file,) = (self.folder / "class/feedback").glob("*.html")
        self.page = self.open(file=str(file))

    def test_figures_add_up_and_keys_step_only_a_game_in_sight(self) -> None:
        page = self.page
        # It forfeits from the second seat: in three rounds of two games, against four opponents.
        expect(page.locator(".cards").first).to_contain_text("forfeited 24 games")
        parts = sum(map(float, page.locator(".points").all_inner_texts()))
        self.assertAlmostEqual(parts, float(page.locator(".grade b").inner_text()))

        before = page.locator("output").all_text_contents()
        page.locator("summary").first.click()
        page.keyboard.press("ArrowLeft")
        self.assertEqual(page.locator("output").all_text_contents(), before)
        page.locator("summary").nth(1).click()
        page.keyboard.press("ArrowLeft")
        after = page.locator("output").all_text_contents()
        self.assertEqual([place for place, text in enumerate(after) if text != before[place]], [1])
        page.reload()
        self.assertEqual(page.locator("output").all_text_contents(), after)
        self.assertEqual(
            page.locator("details").evaluate_all("all => all.slice(0, 2).map(one => one.open)"), [False, True]
        )
