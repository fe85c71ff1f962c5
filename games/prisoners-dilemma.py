"""In each turn both players choose at once, to cooperate (`C`) or to defect (`D`).

- Two who cooperate get 3 points each, and two who defect get 1.
- One who defects alone gets 5, and the other nothing.
- With `noise`, so many moves in 100 are turned into the other one.

Your own points count, and not whether you have more than your opponent.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import umatobi

POINTS = {"CC": (3, 3), "CD": (0, 5), "DC": (5, 0), "DD": (1, 1)}
# What noise does to the two moves of a turn.
SLIPS = {"neither": (False, False), "first": (True, False), "second": (False, True), "both": (True, True)}


@dataclass(frozen=True)
class PrisonersDilemma(umatobi.Game):
    turns: int
    noise: int
    # By seat, what came of each turn's move.
    played: tuple[str, ...] = ("", "")
    points: tuple[int, ...] = (0, 0)
    # The seats choose one after the other, and this turn's moves wait here unseen.
    waiting: str = ""

    @classmethod
    def start(cls, random: umatobi.Random, turns: int = 200, noise: int = 0) -> PrisonersDilemma:
        if not (1 <= turns <= 300 and 0 <= noise <= 50):
            raise ValueError("turns must be 1 to 300, and noise 0 to 50")
        return cls(turns, noise)

    @property
    def payoff_range(self) -> tuple[int, int]:
        return 0, 5 * self.turns

    @property
    def to_move(self) -> int:
        return umatobi.CHANCE if len(self.waiting) == 2 else len(self.waiting)

    def legal_moves(self) -> list[str]:
        return list(SLIPS) if self.to_move == umatobi.CHANCE else ["C", "D"]

    def weights(self) -> list[int]:
        percent = {True: self.noise, False: 100 - self.noise}
        return [percent[first] * percent[second] for first, second in SLIPS.values()]

    def after(self, move: str) -> PrisonersDilemma:
        if move in SLIPS:
            slipped = ("CD"[own == "C"] if slips else own for own, slips in zip(self.waiting, SLIPS[move]))
            return self.settle("".join(slipped))
        if self.waiting and not self.noise:
            return self.settle(self.waiting + move)
        return replace(self, waiting=self.waiting + move)

    def settle(self, moves: str) -> PrisonersDilemma:
        played = tuple(earlier + move for earlier, move in zip(self.played, moves))
        points = tuple(earlier + gain for earlier, gain in zip(self.points, POINTS[moves]))
        return PrisonersDilemma(self.turns, self.noise, played, points)

    def payoffs(self) -> tuple[int, ...] | None:
        return self.points if len(self.played[0]) == self.turns else None

    def scores(self) -> tuple[int, ...]:
        return self.points

    def seen_by(self, seat: int) -> PrisonersDilemma:
        return replace(
            self, waiting="".join(move if own == seat else "?" for own, move in enumerate(self.waiting))
        )

    def guess(self, random: umatobi.Random) -> PrisonersDilemma:
        return replace(self, waiting=self.waiting.replace("?", random.choice("CD")))

    def picture(self) -> umatobi.Picture:
        """The last ten turns. A defection is a piece, so that it stands out."""
        first = max(0, min(len(self.played[0]), self.turns - 1) - 9)
        turns = range(first, min(first + 10, self.turns))
        moves = [(self.played[seat] + self.waiting[seat : seat + 1]).ljust(self.turns) for seat in (0, 1)]
        rows = [
            [umatobi.Cell(own[turn].strip(), seat if own[turn] == "D" else None) for turn in turns]
            for seat, own in enumerate(moves)
        ]
        return umatobi.Picture(rows, [turn + 1 for turn in turns], "AB")
