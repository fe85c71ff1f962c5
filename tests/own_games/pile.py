"""Take one or two coins. Whoever takes the last one wins."""

from dataclasses import dataclass

import umatobi


@dataclass(frozen=True)
class Pile(umatobi.Game):
    coins: int
    to_move: int = umatobi.FIRST

    @classmethod
    def start(cls, random, coins=9):
        if coins < 1:
            raise ValueError("there must be a coin")
        return cls(coins)

    def legal_moves(self):
        return [take for take in (1, 2) if take <= self.coins]

    def after(self, move):
        return Pile(self.coins - move, 1 - self.to_move)

    def winner(self):
        return None if self.coins else 1 - self.to_move
