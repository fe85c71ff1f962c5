"""Drop a disc into a column. Four in a row wins: across, upward or on a diagonal.

A move is a column, from 1 at the left.
"""

from __future__ import annotations

from dataclasses import dataclass

import umatobi

DISCS = "XO"
SEATS = {"X": umatobi.FIRST, "O": umatobi.SECOND}


@dataclass(frozen=True)
class ConnectFour(umatobi.Game):
    # The rows from the top, each followed by a line break. No line of discs can run across that break.
    board: str
    columns: int
    to_move: int = umatobi.FIRST
    is_won: bool = False

    @classmethod
    def start(cls, random: umatobi.Random, columns: int = 7, rows: int = 6) -> ConnectFour:
        for name, value in ("columns", columns), ("rows", rows):
            if not 1 <= value <= 12:
                raise ValueError(f"{name} must be 1 to 12, not {value}")
        return cls(("." * columns + "\n") * rows, columns)

    def legal_moves(self) -> list[int]:
        return [column + 1 for column in range(self.columns) if self.board[column] == "."]

    def after(self, move: int) -> ConnectFour:
        down = self.columns + 1
        cell = move - 1 + down * self.board[move - 1 :: down].rindex(".")
        disc = DISCS[self.to_move]
        board = self.board[:cell] + disc + self.board[cell + 1 :]
        # A line is every cell at a fixed step from the new disc: across, down or on either diagonal.
        is_won = any(disc * 4 in board[cell % step :: step] for step in (1, down, down - 1, down + 1))
        return ConnectFour(board, self.columns, 1 - self.to_move, is_won)

    def winner(self) -> int | None:
        if self.is_won:
            return 1 - self.to_move
        return None if "." in self.board else umatobi.DRAW

    def estimate(self) -> float:
        """A disc is worth more the nearer it is to the middle, where more lines pass."""
        if self.is_won:
            return 1000 if self.winner() == umatobi.FIRST else -1000
        stacks = [self.board[column :: self.columns + 1] for column in range(self.columns)]
        leads = [stack.count("X") - stack.count("O") for stack in stacks]
        return sum(lead * min(column, self.columns - 1 - column) for column, lead in enumerate(leads))

    def grid(self) -> list[str]:
        return self.board.splitlines()

    def picture(self) -> umatobi.Picture:
        rows = [[umatobi.Cell(seat=SEATS.get(cell)) for cell in row] for row in self.grid()]
        return umatobi.Picture(rows, column_labels=range(1, self.columns + 1))
