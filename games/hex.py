"""Take an empty cell in turn. The first player joins the top edge to the bottom, and the second left to right.

A move is a cell such as c2, from a1 at the top left. There are no draws.
"""

from __future__ import annotations

from dataclasses import dataclass

import umatobi

LETTERS = "abcdefghijklmnopqrs"
NEIGHBOURS = (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0)


@dataclass(frozen=True)
class Hex(umatobi.Game):
    size: int
    # By seat, the row and the column of each stone.
    stones: tuple[frozenset[tuple[int, int]], ...] = (frozenset(), frozenset())
    to_move: int = umatobi.FIRST

    @classmethod
    def start(cls, random: umatobi.Random, size: int = 11) -> Hex:
        if not 2 <= size <= len(LETTERS):
            raise ValueError(f"size must be 2 to {len(LETTERS)}, not {size}")
        return cls(size)

    def legal_moves(self) -> list[str]:
        taken, span = self.stones[0] | self.stones[1], range(self.size)
        return [
            f"{LETTERS[column]}{row + 1}" for row in span for column in span if (row, column) not in taken
        ]

    def after(self, move: str) -> Hex:
        stones = list(self.stones)
        stones[self.to_move] |= {(int(move[1:]) - 1, LETTERS.index(move[0]))}
        return Hex(self.size, tuple(stones), 1 - self.to_move)

    def winner(self) -> int | None:
        """Only the player who has just moved can have won. A seat's number is also the axis that it crosses."""
        seat = 1 - self.to_move
        unreached = set(self.stones[seat])
        front = {stone for stone in unreached if stone[seat] == 0}
        while front:
            if any(stone[seat] == self.size - 1 for stone in front):
                return seat
            unreached -= front
            front = {
                (row + down, column + right) for row, column in front for down, right in NEIGHBOURS
            } & unreached
        return None

    def picture(self) -> umatobi.Picture:
        seats, span = {stone: seat for seat in (0, 1) for stone in self.stones[seat]}, range(self.size)
        rows = [[umatobi.Cell(seat=seats.get((row, column))) for column in span] for row in span]
        caption = "A joins the top to the bottom, and B the left to the right."
        return umatobi.Picture(rows, LETTERS[: self.size], range(1, self.size + 1), "hex", caption)
