"""The first player lays dominoes upright, and the second across. Whoever cannot lay one loses.

A move is the domino's top or left cell, from a1 at the top left.
"""

# This is Domineering, until you put your own rules in its place. Players are shown the text above.

from __future__ import annotations

from dataclasses import dataclass

import umatobi


@dataclass(frozen=True)
class Domineering(umatobi.Game):
    """A position. It never changes: `after` makes a new one."""

    rows: tuple[str, ...]
    to_move: int = umatobi.FIRST

    @classmethod
    def start(cls, random: umatobi.Random, size: int = 4) -> Domineering:
        """`size` is a setting: add `:size=5` to the game's path to change it."""
        if not 2 <= size <= 9:
            raise ValueError(f"size must be 2 to 9, not {size}")
        return cls(("." * size,) * size)

    def legal_moves(self) -> list[str]:
        size = len(self.rows)
        names = [f"{letter}{number}" for number in range(1, size + 1) for letter in "abcdefghi"[:size]]
        return [name for name in names if all(self.is_free(*cell) for cell in self.domino(name))]

    def after(self, move: str) -> Domineering:
        rows = [list(row) for row in self.rows]
        for row, column in self.domino(move):
            rows[row][column] = "XO"[self.to_move]
        return Domineering(tuple("".join(row) for row in rows), 1 - self.to_move)

    def winner(self) -> int | None:
        return None if self.legal_moves() else 1 - self.to_move

    def picture(self) -> umatobi.Picture:
        """This is optional. It is drawn in the terminal and on pages, where a move is played by clicking its cell."""
        seats, size = {"X": umatobi.FIRST, "O": umatobi.SECOND}, len(self.rows)
        rows = [[umatobi.Cell(seat=seats.get(cell)) for cell in row] for row in self.rows]
        return umatobi.Picture(rows, column_labels="abcdefghi"[:size], row_labels=range(1, size + 1))

    def domino(self, move: str) -> list[tuple[int, int]]:
        """The two cells that the mover's domino would cover."""
        row = int(move[1]) - 1
        column = ord(move[0]) - ord("a")
        return [(row, column), (row + 1, column) if self.to_move == umatobi.FIRST else (row, column + 1)]

    def is_free(self, row: int, column: int) -> bool:
        return max(row, column) < len(self.rows) and self.rows[row][column] == "."
