"""Shows a game in a terminal while it is played."""

from __future__ import annotations

import time

from ._results import PlayedGame, drawing
from ._values import is_chance

LONGEST_SILENCE = 5


class Progress:
    """Gives a sign of life every few seconds of a slow game."""

    def __init__(self) -> None:
        self.doing = ""
        self.last_said = time.monotonic()

    def say(self, line: str) -> None:
        print(line)
        self.last_said = time.monotonic()

    def __call__(self, game: PlayedGame) -> None:
        if time.monotonic() - self.last_said > LONGEST_SILENCE:
            self.say(f"  {self.doing}: still playing, at move {len(game.moves) + 1}")


class Watcher:
    """With `is_stepping`, it waits for Enter before each move."""

    def __init__(self, is_stepping: bool) -> None:
        self.is_stepping = is_stepping
        self.shown = -1

    def show(self, game: PlayedGame) -> None:
        """Prints the positions that are new."""
        for ply in range(self.shown + 1, len(game.positions)):
            if ply == 0:
                print(f"Round {game.round}: {game.names[0]} is first, and {game.names[1]} is second.")
            else:
                before = game.positions[ply - 1]
                mover = "chance" if is_chance(before) else game.names[before.to_move]
                how = ", at random" if ply <= game.opening else ""
                print(f"\nMove {ply}: {mover} plays {game.moves[ply - 1]}{how}.")
            print(drawing(game.positions[ply]), flush=True)
            self.shown = ply

    def __call__(self, game: PlayedGame) -> None:
        self.show(game)
        if self.is_stepping:
            try:
                typed = input("Enter: next move, c: continue to the end, q: quit > ").strip().lower()
            except EOFError:
                typed = "c"
            if typed == "q":
                raise SystemExit
            self.is_stepping = typed != "c"
