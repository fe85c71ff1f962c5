"""Kuhn poker. Each player antes 1 chip and gets one of three cards: J, Q or K.

- `check` or `bet` 1 chip. After a bet, the other must `call` or `fold`.
- If nobody folds, the higher card takes the pot.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import umatobi

DECK = "JQK"


@dataclass(frozen=True)
class Kuhn(umatobi.Game):
    # By seat, as far as they are dealt. In a view, the opponent's is "?".
    cards: tuple[str, ...] = ()
    bets: tuple[str, ...] = ()

    payoff_range = (-2, 2)

    @property
    def to_move(self) -> int:
        return umatobi.CHANCE if len(self.cards) < 2 else len(self.bets) % 2

    def legal_moves(self) -> list[str]:
        if self.to_move == umatobi.CHANCE:
            return [card for card in DECK if card not in self.cards]
        return ["fold", "call"] if "bet" in self.bets else ["check", "bet"]

    def after(self, move: str) -> Kuhn:
        if self.to_move == umatobi.CHANCE:
            return replace(self, cards=(*self.cards, move))
        return replace(self, bets=(*self.bets, move))

    def payoffs(self) -> tuple[int, int] | None:
        if "fold" in self.bets:
            winner = len(self.bets) % 2
        elif self.is_showdown():
            winner = int(DECK.index(self.cards[1]) > DECK.index(self.cards[0]))
        else:
            return None
        pot = 2 if "call" in self.bets else 1
        return (pot, -pot) if winner == umatobi.FIRST else (-pot, pot)

    def is_showdown(self) -> bool:
        return "call" in self.bets or self.bets == ("check", "check")

    def seen_by(self, seat: int) -> Kuhn:
        """All that a bot is told."""
        cards = (
            card if owner == seat or self.is_showdown() else "?" for owner, card in enumerate(self.cards)
        )
        return replace(self, cards=tuple(cards))

    def guess(self, random: umatobi.Random) -> Kuhn:
        """Fills in a view, for bots that search."""
        unseen = random.choice([card for card in DECK if card not in self.cards])
        return replace(self, cards=tuple(unseen if card == "?" else card for card in self.cards))

    def picture(self) -> umatobi.Picture:
        rows = [[umatobi.Cell(card, seat)] for seat, card in enumerate(self.cards)]
        rows += [[umatobi.Cell()]] * (2 - len(rows))
        return umatobi.Picture(rows, ["card"], "AB", caption=", ".join(self.bets))
