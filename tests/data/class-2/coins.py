"""Take a coin from either end of a row. Taking a 1 gives another turn. The higher sum wins."""

from dataclasses import dataclass

import umatobi


@dataclass(frozen=True)
class Coins(umatobi.Game):
    row: tuple
    points: tuple = (0, 0)
    to_move: int = umatobi.FIRST

    @classmethod
    def start(cls, random, length=8):
        row = [1 + place % 4 for place in range(length)]
        random.shuffle(row)
        return cls(tuple(row))

    def legal_moves(self):
        return ["left", "right"]

    def after(self, move):
        coin, row = (self.row[0], self.row[1:]) if move == "left" else (self.row[-1], self.row[:-1])
        points = tuple(old + coin * (seat == self.to_move) for seat, old in enumerate(self.points))
        return Coins(row, points, self.to_move if coin == 1 else 1 - self.to_move)

    def scores(self):
        return self.points

    def winner(self):
        if self.row:
            return None
        first, second = self.points
        return umatobi.DRAW if first == second else int(second > first)
