"""The results page of a small tournament, as a reader uses it."""

from __future__ import annotations

import shlex
from pathlib import Path

from bench import DESKTOP, PHONE, BrowserTest
from playwright.sync_api import Page, expect

GAMES = {"leapfrog": "leapfrog:opening=7", "stones": "stones:balls=30", "count": "count:target=21,opening=3"}
BOTS = {"random": "random", "greedy": "greedy", "perfect": "dp-optimal", "Zoë": "noisy-optimal:epsilon=0.2"}


def names(page: Page) -> list[str]:
    return page.locator(".block.shown tbody tr:visible th").all_inner_texts()


class Results(BrowserTest):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.play(6, GAMES, BOTS)

    def test_sorting_and_searching(self) -> None:
        page = self.open()
        overall = [row for row in self.rows("standings.csv") if row["game"] == "overall"]
        self.assertEqual(names(page), [row["bot"] for row in overall])
        page.get_by_role("button", name="Bot").click()
        self.assertEqual(names(page), ["greedy", "perfect", "random", "Zoë"])
        page.keyboard.press("Enter")
        self.assertEqual(names(page), ["Zoë", "random", "perfect", "greedy"])
        page.get_by_role("button", name="Lost").click()
        self.assertEqual(
            names(page), [row["bot"] for row in sorted(overall, key=lambda row: -int(row["losses"]))]
        )
        page.get_by_role("searchbox").fill("ZOE")
        self.assertEqual(names(page), ["Zoë"])

    def test_standings_show_without_scripts_and_equal_the_csv(self) -> None:
        page = self.open(scripts=False)
        for row in self.rows("standings.csv"):
            shown = page.locator(f".block[data-label={row['game']}] tbody tr", has_text=row["bot"])
            expect(shown).to_be_visible()
            cells = shown.locator("th, td").all_inner_texts()
            exact = ["rank", "bot", "played", "wins", "draws", "losses", "forfeits", "points"]
            self.assertEqual(cells[:8], [row[column] for column in exact])
            for cell, column in zip(cells[8:], ["score", "accuracy"]):
                self.assertAlmostEqual(float(cell.rstrip("%")), 100 * float(row[column]), delta=0.051)
            for cell, column in zip([cells[10], *cells[11].split(" to ")], ["elo", "elo_low", "elo_high"]):
                self.assertAlmostEqual(float(cell.rstrip("*≈")), float(row[column]), delta=0.551)

    def test_heat_map_equals_the_csv(self) -> None:
        pages = {label: self.open(f"#head-to-head/{label}") for label in GAMES}
        for row in self.rows("pairings.csv"):
            title = "{bot} against {opponent}: {wins} – {draws} – {losses}".format(**row)
            shown = pages[row["game"]].get_by_title(title, exact=True).inner_text()
            score = (int(row["wins"]) + int(row["draws"]) / 2) / 12
            self.assertAlmostEqual(float(shown.rstrip("%")), 100 * score, delta=0.51)

    def test_a_bots_record_by_opponent_and_seat_equals_the_csv(self) -> None:
        def record(first: str, second: str, winners: list[str]) -> str:
            games = [
                row for row in self.rows("games.csv") if (row["first"], row["second"]) == (first, second)
            ]
            return " – ".join(str(sum(game["winner"] == winner for game in games)) for winner in winners)

        table = self.open("#bot/greedy").locator("table", has_text="Opponent")
        for opponent in ["random", "perfect", "Zoë"]:
            cells = table.locator("tr", has_text=opponent).locator("td").all_inner_texts()
            self.assertEqual(cells[3], record("greedy", opponent, ["first", "draw", "second"]))
            self.assertEqual(cells[4], record(opponent, "greedy", ["second", "draw", "first"]))

    def test_a_cell_leads_to_a_game_that_steps_to_its_end(self) -> None:
        games = {row["id"]: row for row in self.rows("games.csv")}
        for label, opening in [("leapfrog", 7), ("stones", 0), ("count", 3)]:
            page = self.open(f"#head-to-head/{label}")
            page.get_by_title("greedy against random").click()
            page.locator(".game-list a").first.click()
            game = games[f"{label}/1/greedy/random"]
            plies = opening + len(game["moves"].split())
            expect(page.locator("output")).to_have_text(f"0 / {plies}")
            page.get_by_role("button", name="Forward").click()
            for _ in range(plies - 1):
                expect(page.locator(".result")).to_have_count(0)
                page.keyboard.press("ArrowRight")
            expect(page.locator(".result")).to_contain_text(game.get(game["winner"], "Drawn"))
            played = [text.split()[1] for text in page.locator(".moves button").all_inner_texts()]
            self.assertEqual(played[opening:], game["moves"].split())
            if label == "stones":
                scores = page.locator(".scores > span").all_text_contents()
                self.assertEqual(scores, ["A" + game["first_score"], "B" + game["second_score"]])

            # The page's command replays the game, with the same mistakes.
            words = shlex.split(page.locator("#built-view .command").inner_text())
            self.assertEqual(words, ["umatobi", "replay", ".", game["id"]])
            narrated = self.umatobi("replay", "results", game["id"])
            expect(page.locator(".moves .bad")).to_have_count(narrated.count("Mistake:"))

    def test_a_mistakes_link_opens_on_that_move(self) -> None:
        page = self.open("#bot/random")
        links = [link.get_attribute("href") or "" for link in page.locator(".cards a:visible").all()]
        self.assertGreaterEqual(len(links), 3)
        for link in links:
            expect(self.open(link).locator(".caption")).to_contain_text("Best was")
        expect(self.open("#bot/perfect").get_by_text("Worst mistakes")).to_have_count(0)

    def test_playing_through(self) -> None:
        page = self.open("#game/count/2/greedy/perfect")
        page.clock.install()
        page.get_by_role("button", name="Play").click()
        page.clock.run_for(60_000)
        expect(page.locator(".result")).to_be_visible()
        expect(page.get_by_role("button", name="Play")).to_be_visible()

    def test_the_heat_map_by_keyboard(self) -> None:
        page = self.open("#head-to-head")
        order = page.locator(".heat tbody th").all_inner_texts()
        page.locator(".heat a:not([tabindex])").focus()
        for key in ["ArrowDown", "ArrowRight", "Enter"]:
            page.keyboard.press(key)
        expect(page.locator("#built-view h2")).to_have_text(f"{order[2]} against {order[3]}")

    def test_links_to_nothing(self) -> None:
        for view in ["#bot/nobody", "#pair/x", "#game/count/x/greedy/random", "#%"]:
            expect(self.open(view).locator("#built-view")).to_contain_text("leads to nothing")
        expect(self.open("#game/count/99/greedy/random").locator("#built-view")).to_contain_text(
            "no such game"
        )


class OneGame(BrowserTest):
    def test_jumps_and_catching_up_are_drawn_where_the_words_say(self) -> None:
        self.play(1, {"long": "leapfrog:length=60"}, {"a": "random", "b": "random"})
        self.umatobi("replay", "results", "long/1/a/b", "--html", "game.html")
        page = self.open(file="game.html", width=PHONE)
        caught_up = 0
        while not page.locator(".result").count():
            page.keyboard.press("ArrowRight")
            said = "catch up" in page.locator(".caption p").first.inner_text()
            self.assertEqual(page.locator(".catch-up").count() > 0, said)
            self.assertEqual(page.locator(".jump").count(), 1)
            caught_up += said
        self.assertGreater(caught_up, 0)

    def test_a_game_without_a_drawing_shows_its_fields_and_what_changed(self) -> None:
        pile = str(Path(__file__).resolve().parents[1] / "own_games/pile.py")
        self.umatobi("match", pile, "greedy", "random", "--seed", "1", "--html", "other.html")
        page = self.open(file="other.html")
        expect(page.locator(".fields dt")).to_have_text(["coins", "to_move"])
        page.keyboard.press("ArrowRight")
        expect(page.locator(".fields .changed")).to_have_count(2)


NAMES = [
    "<img src=x onerror=alert(1)>",
    "\"q\" 'q' &amp; %41 #",
    "שלום עולם (1)",
    "W" * 200,
    "__proto__",
    "a\u202eb",
]
MESSAGE = "</script><script>alert(1)</script><!-- \"'" + "M" * 200


class AwkwardText(BrowserTest):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        (cls.folder / "raises.py").write_text(
            f"def choose(turn):\n    if turn['new_game']: return 1\n    raise ValueError({MESSAGE!r})\n"
        )
        (cls.folder / "broken.py").write_text(f"raise ValueError({MESSAGE!r})\n")
        bots = {**dict.fromkeys(NAMES, "random"), "<b>raises": "raises.py", "<i>" + "X" * 197: "broken.py"}
        cls.play(2, {"<u>" + "L" * 197: "count", "لعبة": "stones"}, bots)

    def test_names_and_messages_stay_text_in_every_view(self) -> None:
        for width in [PHONE, DESKTOP]:
            page = self.open(width=width)
            shown = page.locator(".block.shown tbody th").all_text_contents()
            self.assertCountEqual(shown, [*NAMES[:-1], "a\\u{202e}b", "<b>raises"])
            for name in shown:
                page.get_by_role("link", name="Standings").click()
                page.get_by_role("link", name=name, exact=True).click()
                expect(page.locator("#built-view h2")).to_have_text(name)
                self.assert_fits(page)
            expect(page.locator("#built-view")).to_contain_text(MESSAGE)
            steps = [("See the first", MESSAGE), ("More games", "Their games"), ("Head to head", "Each cell")]
            for link, text in [*steps, ("Games", "Forfeits"), ("About", MESSAGE), ("Standings", "Accuracy")]:
                page.get_by_role("link", name=link).first.click()
                expect(page.locator(".view.shown")).to_contain_text(text)
                self.assert_fits(page)
                expect(page.locator("main img, main u, main script")).to_have_count(0)


class ManyBots(BrowserTest):
    def test_the_overview_reaches_every_pair(self) -> None:
        self.play(
            1, {"count": GAMES["count"]}, {f"b{n}": f"noisy-optimal:epsilon={n / 50}" for n in range(45)}
        )
        last = self.rows("standings.csv")[44]["bot"]
        page = self.open("#head-to-head", width=PHONE)
        page.get_by_label("Rows").select_option("41 to 45")
        expect(page.locator(".heat tbody th").last).to_have_text(last)
        page.locator(".map").click(position={"x": 235, "y": 5})
        expect(page.locator(".heat thead th").last).to_have_text(last)
        page.reload()
        expect(page.locator(".heat thead th").last).to_have_text(last)
        self.assert_fits(page)
