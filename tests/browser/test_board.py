"""`umatobi play --browser`"""

from __future__ import annotations

import json
import urllib.error
import urllib.request

from bench import DESKTOP, GAMES, PHONE, BrowserTest
from playwright.sync_api import Page, expect


def wait_for_turn(page: Page) -> None:
    expect(page.locator("#table")).to_have_attribute("aria-busy", "false", timeout=60_000)


def play_to_the_end(page: Page, press: bool = False) -> int:
    """Plays the first move on offer each time, and gives the number of clicks."""
    for clicks in range(400):
        wait_for_turn(page)
        if page.locator(".result").count():
            return clicks
        move = page.locator(".cover, .target, .choices button").first
        move.press("Enter") if press else move.click()
    raise AssertionError("the game does not end")


class Board(BrowserTest):
    def board(self, game: str, against: str = "random", width: int = DESKTOP) -> Page:
        spec = f"{GAMES}/{game}" if ".py" in game else game
        page = self.visit(
            self.serve("play", spec, "--against", against, "--seed", "1", "--browser"), width=width
        )
        page.emulate_media(reduced_motion="reduce")
        wait_for_turn(page)
        return page

    def test_whole_games_are_played_by_clicking(self) -> None:
        for game, least in [
            ("othello.py", 20),
            ("connect-four.py", 4),
            ("hex.py:size=5", 5),
            ("kalah.py", 5),
            ("leapfrog", 5),
        ]:
            with self.subTest(game):
                page = self.board(game)
                if game != "leapfrog":
                    expect(page.locator(".choices button")).to_have_count(0)
                self.assertGreaterEqual(play_to_the_end(page), least)

    def test_dice_are_shown_and_the_review_marks_mistakes(self) -> None:
        page = self.board("pig.py:goal=20")
        page.get_by_role("button", name="roll").click()
        expect(page.locator(".die").first).to_be_visible()
        play_to_the_end(page)
        expect(page.locator(".graph")).to_be_visible()

    def test_a_whole_game_on_a_phone(self) -> None:
        page = self.board("othello.py:size=6", width=PHONE)
        self.assert_fits(page)
        self.assertGreater(play_to_the_end(page), 5)
        self.assert_fits(page)

    def test_a_whole_game_by_keyboard(self) -> None:
        page = self.board("tic-tac-toe.py", "dp-optimal")
        play_to_the_end(page, press=True)
        expect(page.locator(".moves button.bad").first).to_be_visible()

    def test_the_page_never_receives_the_opponents_cards(self) -> None:
        # The bot tells the test its hand, which is shown only once the game is over.
        (self.folder / "tells.py").write_text(
            "def choose(turn):\n    print(*turn['position']['hands'][1], *turn['position']['played'], sep='|')\n"
            "    return turn['legal'][0]\n"
        )
        page = self.board("schnapsen.py", "tells.py")
        states = []
        page.on("response", lambda response: states.append(response) if "state" in response.url else None)
        page.reload()
        play_to_the_end(page)
        *during, last = [response.json() for response in states]
        first_hand = set(last["bot"]["printed"][0][1].strip().split("|"))
        self.assertEqual((len(first_hand), len(during) > 4), (5, True))
        # Once the stock is gone, the game itself shows both hands.
        for state in (state for state in during if "has 0 cards" not in json.dumps(state)):
            game = state["game"]
            played = " ".join(str(game["plies"][ply]["name"]) for ply in game["games"][0]["plies"])
            shown = {card for card in first_hand if card in json.dumps(state, ensure_ascii=False)}
            # A marriage shows the partner of the card that is played.
            partners = {
                "KQ"[card[0] == "K"] + card[1] for card in first_hand if card in played and card[0] in "KQ"
            }
            self.assertLessEqual(shown - partners, {card for card in first_hand if card in played})

    def test_undo_hint_and_change_of_sides(self) -> None:
        page = self.board("tic-tac-toe.py")
        page.get_by_role("button", name="Hint").click()
        expect(page.locator(".cell:has(.better)")).to_have_count(1)
        page.locator(".target").last.click()
        expect(page.locator(".piece")).to_have_count(2)
        page.get_by_role("button", name="Undo").click()
        expect(page.locator(".piece")).to_have_count(0)
        wait_for_turn(page)
        page.get_by_role("button", name="Change sides").click()
        expect(page.locator(".piece.seat0")).to_have_count(1)
        expect(page.locator(".ghost.seat1")).to_have_count(8)

    def test_a_bots_output_and_crash_are_shown(self) -> None:
        (self.folder / "crashes.py").write_text(
            "def choose(turn):\n    print('<b>thinking')\n    return turn['legal'][0] if len(turn['history']) < 2 else 1 / 0\n"
        )
        page = self.board("tic-tac-toe.py", "crashes.py")
        play_to_the_end(page)
        for words in ["<b>thinking", "ZeroDivisionError", 'File "crashes.py", line 3', "The bot took"]:
            expect(page.locator(".bot")).to_contain_text(words)

    def test_two_people_pass_the_screen_in_a_card_game(self) -> None:
        page = self.board("kuhn.py", "person")
        expect(page.locator(".cell")).to_have_count(0)
        self.assertGreaterEqual(play_to_the_end(page), 4)

    def test_nobody_without_the_address_gets_in(self) -> None:
        site = self.serve("play", "count", "--browser").rsplit("/", 2)[0]
        for path in ["/", "/state?after=0", f"/{'0' * 32}/", f"/{'0' * 32}/state?after=0"]:
            with self.assertRaises(urllib.error.HTTPError) as refusal:
                urllib.request.build_opener(urllib.request.ProxyHandler({})).open(site + path)
            refusal.exception.close()
            self.assertEqual(refusal.exception.code, 404)
