"""The page of a course's own game."""

from __future__ import annotations

from pathlib import Path

from bench import PHONE, BrowserTest
from playwright.sync_api import expect

GAMES = Path(__file__).resolve().parents[2] / "games"


class OwnGames(BrowserTest):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        games = {
            "othello": f"{GAMES}/othello.py",
            "small": f"{GAMES}/kalah.py:pits=3,seeds=2",
            "cut": f"{GAMES}/tic-tac-toe.py:max_plies=3",
        }
        cls.play(1, games, {"a": "random", "b": "greedy"})

    def test_the_board_marks_what_a_move_changed_and_fits_a_phone(self) -> None:
        page = self.open("#game/othello/1/a/b", width=PHONE)
        expect(page.locator(".grid td")).to_have_count(64)
        expect(page.locator(".grid .changed")).to_have_count(0)
        page.keyboard.press("ArrowRight")
        self.assertEqual(page.locator(".grid .changed").all_inner_texts(), ["X", "X"])
        moves = next(row["moves"] for row in self.rows("games.csv") if row["id"] == "othello/1/a/b")
        expect(page.locator(".caption")).to_contain_text(f"a plays {moves.split()[0]}.")
        self.assert_fits(page)

    def test_only_a_solved_game_has_a_graph_and_a_large_one_has_proofs(self) -> None:
        expect(self.open("#game/small/1/a/b").locator(".graph")).to_be_visible()
        page = self.open("#game/othello/1/a/b/999")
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
