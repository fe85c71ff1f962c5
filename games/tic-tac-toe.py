"""Three in a row wins. A move is a cell, from 1 at the top left to 9."""

from __future__ import annotations

from dataclasses import dataclass

import umatobi

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


@dataclass(frozen=True)
class TicTacToe(umatobi.Game):
    cells: str = "." * 9
    to_move: int = umatobi.FIRST

    def legal_moves(self) -> list[int]:
        return [i + 1 for i, cell in enumerate(self.cells) if cell == "."]

    def after(self, move: int) -> TicTacToe:
        return TicTacToe(self.cells[: move - 1] + "XO"[self.to_move] + self.cells[move:], 1 - self.to_move)

    def winner(self) -> int | None:
        if any(self.cells[a] == self.cells[b] == self.cells[c] != "." for a, b, c in LINES):
            return 1 - self.to_move
        return None if "." in self.cells else umatobi.DRAW

    def grid(self) -> list[str]:
        return [self.cells[:3], self.cells[3:6], self.cells[6:]]

    def picture(self) -> umatobi.Picture:
        seats = {"X": umatobi.FIRST, "O": umatobi.SECOND}
        cells = [umatobi.Cell(cell.strip("."), seats.get(cell), i + 1) for i, cell in enumerate(self.cells)]
        return umatobi.Picture([cells[:3], cells[3:6], cells[6:]])
