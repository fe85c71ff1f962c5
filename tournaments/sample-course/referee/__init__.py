"""Breakthrough: a piece steps forward, straight or slanting, and captures only on a slant."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

SIZE = 6


class Colour(Enum):
    WHITE = 0
    BLACK = 1

    @property
    def opponent(self) -> Colour:
        return Colour(1 - self.value)

    @property
    def forward(self) -> int:
        return 1 if self is Colour.WHITE else -1


class Square(NamedTuple):
    column: int
    row: int

    def __str__(self) -> str:
        return f"{chr(97 + self.column)}{self.row + 1}"


class Move(NamedTuple):
    start: Square
    end: Square

    @classmethod
    def parse(cls, text: str) -> Move:
        start, end = (Square(ord(name[0]) - 97, int(name[1]) - 1) for name in text.split("-"))
        return cls(start, end)

    def __str__(self) -> str:
        return f"{self.start}-{self.end}"


class Board:
    def __init__(self) -> None:
        rows = {0: Colour.WHITE, 1: Colour.WHITE, SIZE - 2: Colour.BLACK, SIZE - 1: Colour.BLACK}
        self.pieces = {Square(column, row): colour for row, colour in rows.items() for column in range(SIZE)}
        self.turn = Colour.WHITE
        self.winner: Colour | None = None

    def moves(self) -> list[Move]:
        own = sorted(square for square, colour in self.pieces.items() if colour is self.turn)
        steps = (
            Move(start, Square(start.column + slant, start.row + self.turn.forward))
            for start in own
            for slant in (-1, 0, 1)
        )
        return [move for move in steps if self.allows(move)]

    def allows(self, move: Move) -> bool:
        target = self.pieces.get(move.end)
        is_capture = target is self.turn.opponent and move.start.column != move.end.column
        return 0 <= move.end.column < SIZE and (target is None or is_capture)

    def apply(self, move: Move) -> None:
        mover = self.pieces[move.end] = self.pieces.pop(move.start)
        self.turn = mover.opponent
        if move.end.row in (0, SIZE - 1) or self.turn not in self.pieces.values():
            self.winner = mover
