"""Each player holds a hidden number, and may swap it for the roll of a loaded die. The higher one is paid the difference."""

from dataclasses import dataclass, replace

import umatobi


@dataclass(frozen=True)
class Draw(umatobi.Game):
    held: tuple
    done: int = 0
    is_rolling: bool = False

    payoff_range = (-5, 5)

    @classmethod
    def start(cls, random):
        return cls((1 + random.below(6), 1 + random.below(6)))

    @property
    def to_move(self):
        return umatobi.CHANCE if self.is_rolling else self.done % 2

    def legal_moves(self):
        return list("123456") if self.is_rolling else ["keep", "swap"]

    def weights(self):
        return [1, 1, 1, 1, 2, 3]

    def after(self, move):
        if move == "swap":
            return replace(self, is_rolling=True)
        held = tuple(int(move) if seat == self.done and move != "keep" else own for seat, own in enumerate(self.held))
        return Draw(held, self.done + 1)

    def payoffs(self):
        return (self.held[0] - self.held[1], self.held[1] - self.held[0]) if self.done == 2 else None

    def seen_by(self, seat):
        return replace(self, held=tuple(own * (owner == seat) for owner, own in enumerate(self.held)))
