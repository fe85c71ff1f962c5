"""Place a disc so that it traps a line of the other colour against one of yours, and flip that line.

A move is a cell such as d3, from a1 at the top left, or `pass` if you can trap nothing.
When neither player can move, the one with more discs wins.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import umatobi

DISCS = "XO"
SEATS = {"X": umatobi.FIRST, "O": umatobi.SECOND}
DIRECTIONS = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]


@cache
def names(size: int) -> list[str]:
    """The name of each cell."""
    return [f"{chr(ord('a') + column)}{row + 1}" for row in range(size) for column in range(size)]


@cache
def rays(size: int, cell: int) -> list[list[int]]:
    """The cells from this one to the edge, in each direction that has room for a trap."""
    row, column = divmod(cell, size)
    lines = [[(row + n * down, column + n * right) for n in range(1, size)] for down, right in DIRECTIONS]
    on_board = [[r * size + c for r, c in line if 0 <= r < size and 0 <= c < size] for line in lines]
    return [ray for ray in on_board if len(ray) >= 2]


@dataclass(frozen=True)
class Othello(umatobi.Game):
    size: int
    # Row by row from the top left.
    cells: str
    to_move: int = umatobi.FIRST

    @classmethod
    def start(cls, random: umatobi.Random, size: int = 8) -> Othello:
        if size not in range(4, 17, 2):
            raise ValueError(f"size must be an even number from 4 to 16, not {size}")
        margin = ["." * size] * (size // 2 - 1)
        return cls(size, "".join([*margin, "OX".center(size, "."), "XO".center(size, "."), *margin]))

    def legal_moves(self) -> list[str]:
        return [name for cell, name in enumerate(names(self.size)) if self.flips(cell, self.to_move)] or [
            "pass"
        ]

    def after(self, move: str) -> Othello:
        cells = list(self.cells)
        if move != "pass":
            cell = names(self.size).index(move)
            for taken in cell, *self.flips(cell, self.to_move):
                cells[taken] = DISCS[self.to_move]
        return Othello(self.size, "".join(cells), 1 - self.to_move)

    def winner(self) -> int | None:
        if any(self.flips(cell, seat) for cell in range(len(self.cells)) for seat in (0, 1)):
            return None
        first, second = self.scores()
        return umatobi.DRAW if first == second else umatobi.FIRST if first > second else umatobi.SECOND

    def scores(self) -> tuple[int, int]:
        return self.cells.count("X"), self.cells.count("O")

    def estimate(self) -> float:
        """A corner can never be flipped, so it is worth many discs."""
        corners = [self.cells[cell] for cell in (0, self.size - 1, -self.size, -1)]
        first, second = self.scores()
        return first - second + 20 * (corners.count("X") - corners.count("O"))

    def grid(self) -> list[str]:
        return [self.cells[start : start + self.size] for start in range(0, len(self.cells), self.size)]

    def picture(self) -> umatobi.Picture:
        rows = [[umatobi.Cell(seat=SEATS.get(cell)) for cell in row] for row in self.grid()]
        return umatobi.Picture(rows, "abcdefghijklmnop"[: self.size], range(1, self.size + 1))

    def flips(self, cell: int, seat: int) -> list[int]:
        """The discs that a player would flip by taking this cell."""
        if self.cells[cell] != ".":
            return []
        flipped = []
        for ray in rays(self.size, cell):
            for distance, other in enumerate(ray):
                if self.cells[other] != DISCS[1 - seat]:
                    if self.cells[other] == DISCS[seat]:
                        flipped += ray[:distance]
                    break
        return flipped
