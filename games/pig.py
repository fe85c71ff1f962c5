"""Roll as often as you dare, and hold to bank the sum. A 1 loses the sum, and ends your turn.

Whoever reaches the goal first wins.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import umatobi


@dataclass(frozen=True)
class Pig(umatobi.Game):
    goal: int
    banked: tuple[int, ...] = (0, 0)
    held: int = 0
    player: int = umatobi.FIRST
    is_rolling: bool = False

    @classmethod
    def start(cls, random: umatobi.Random, goal: int = 100) -> Pig:
        if not 1 <= goal <= 1000:
            raise ValueError(f"goal must be 1 to 1,000, not {goal}")
        return cls(goal)

    @property
    def to_move(self) -> int:
        return umatobi.CHANCE if self.is_rolling else self.player

    def legal_moves(self) -> list[str]:
        return list("123456") if self.is_rolling else ["roll", "hold"] if self.held else ["roll"]

    def after(self, move: str) -> Pig:
        if move == "roll":
            return replace(self, is_rolling=True)
        if move not in ("hold", "1"):
            return replace(self, held=self.held + int(move), is_rolling=False)
        gain = self.held if move == "hold" else 0
        banked = tuple(own + gain * (seat == self.player) for seat, own in enumerate(self.banked))
        return Pig(self.goal, banked, 0, 1 - self.player)

    def winner(self) -> int | None:
        return self.player if self.banked[self.player] + self.held >= self.goal else None

    def estimate(self) -> float:
        """Points that are held may yet be lost, so they count for less."""
        return self.banked[0] - self.banked[1] + 0.9 * self.held * (1 - 2 * self.player)

    def picture(self) -> umatobi.Picture:
        held = [umatobi.Cell(self.held) if seat == self.player else umatobi.Cell() for seat in (0, 1)]
        rows = [[umatobi.Cell(self.banked[seat], seat), held[seat]] for seat in (0, 1)]
        return umatobi.Picture(rows, ["banked", "held"], "AB", caption=f"The goal is {self.goal}.")
