"""The page of a course's own game."""

from __future__ import annotations

import re

from bench import GAMES, PHONE, BrowserTest
from playwright.sync_api import expect


class OwnGames(BrowserTest):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        games = {
            "othello": f"{GAMES}/othello.py",
            "small": f"{GAMES}/kalah.py:pits=3,seeds=2",
            "long": f"{GAMES}/prisoners-dilemma.py:turns=40",
            "noughts": f"{GAMES}/tic-tac-toe.py",
            "cards": f"{GAMES}/kuhn.py",
            "cut": f"{GAMES}/tic-tac-toe.py:max_plies=3",
        }
        cls.play(1, games, {"a": "random", "b": "greedy"})

    def test_the_board_marks_what_a_move_changed_and_fits_a_phone(self) -> None:
        page = self.open("#game/othello/1/a/b", width=PHONE)
        expect(page.locator(".cell")).to_have_count(64)
        expect(page.locator(".cell.changed")).to_have_count(0)
        page.keyboard.press("ArrowRight")
        expect(page.locator(".cell.changed .piece.seat0")).to_have_count(2)
        moves = next(row["moves"] for row in self.rows("games.csv") if row["id"] == "othello/1/a/b")
        expect(page.locator(".caption")).to_contain_text(f"a plays {moves.split()[0]}.")
        expect(page.locator(".cell:has(.played)")).to_have_attribute("data-name", moves.split()[0])
        self.assert_fits(page)

    def test_every_move_is_listed_and_the_buttons_stay_where_they_are(self) -> None:
        page = self.open("#game/long/1/a/b")
        moves = next(row["moves"] for row in self.rows("games.csv") if row["id"] == "long/1/a/b").split()
        expect(page.locator(".moves button")).to_have_count(len(moves))
        self.assertGreater(len(moves), 60)
        forward, places = page.get_by_role("button", name="Forward"), set()
        for _ in moves:
            forward.click()
            places.add(str(forward.bounding_box()))
        self.assertEqual(len(places), 1)

    def test_a_mistake_shows_the_better_move_on_the_board(self) -> None:
        page = self.open("#game/noughts/1/a/b")
        page.locator(".moves button.bad").first.click()
        better = page.locator(".cell:has(.better)").get_attribute("data-name")
        expect(page.locator(".caption .bad")).to_contain_text(f"Best was {better}")

    def test_a_card_game_is_shown_whole_or_as_either_seat_saw_it(self) -> None:
        page = self.open("#game/cards/1/a/b/2")
        hidden = []
        for eyes in ["Everything", "A’s view", "B’s view"]:
            page.get_by_role("button", name=eyes).click()
            hidden.append([text == "?" for text in page.locator(".on-piece").all_text_contents()])
        self.assertEqual(hidden, [[False, False], [False, True], [True, False]])
        expect(page.locator(".rules li")).to_have_count(2)
        expect(page.locator(".rules code").first).to_have_text("check")

    def test_a_link_to_what_does_not_exist_says_so(self) -> None:
        for view, words in [
            ("#game/othello/1/a/b/999", "no move 999"),
            ("#game/othello/2/a/b", "no such game"),
        ]:
            expect(self.open(view).locator("#built-view .notice")).to_contain_text(words)

    def test_only_a_solved_game_has_a_graph_and_a_large_one_has_proofs(self) -> None:
        expect(self.open("#game/small/1/a/b").locator(".graph")).to_be_visible()
        page = self.open("#game/othello/1/a/b/end")
        expect(page.locator(".graph")).to_have_count(0)
        page.keyboard.press("ArrowLeft")
        expect(page.locator(".caption")).to_contain_text("With perfect play from here")

    def test_a_game_that_is_cut_off_is_a_draw_and_no_forfeit(self) -> None:
        page = self.open("#game/cut/1/a/b/3")
        expect(page.locator(".result")).to_contain_text("Drawn, as the game reached its limit")
        expect(self.open("#games").get_by_role("heading", name="Forfeits")).to_have_count(0)

    def test_an_extra_turn_is_said_to_be_one(self) -> None:
        page = self.open("#game/small/1/b/a")
        seats = [text[0] for text in page.locator(".moves button").all_inner_texts()]
        said = []
        for _ in seats[:-1]:
            page.keyboard.press("ArrowRight")
            said.append("moves again" in page.locator(".caption").inner_text())
        self.assertEqual(said, [seat == following for seat, following in zip(seats, seats[1:])])
        self.assertIn(True, said)

    def test_only_a_solved_game_has_a_column_for_accuracy(self) -> None:
        expect(self.open("#standings/small").get_by_role("button", name="Accuracy")).to_be_visible()
        expect(self.open("#standings/othello").get_by_role("button", name="Accuracy")).to_have_count(0)


class Search(BrowserTest):
    def test_a_name_is_found_however_it_is_typed(self) -> None:
        self.play(1, {"g": "count"}, {"Pat O'Brien": "random", "Ada Example": "greedy"})
        page = self.open()
        for typed in ["obrien", "o’brien", "O'Brien Pat"]:
            page.locator("#search").fill(typed)
            expect(page.locator(".standings tbody tr:visible")).to_have_text([re.compile("Pat O'Brien")])
