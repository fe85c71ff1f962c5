"""Leduc poker. The deck has J, Q and K in two suits. Each player antes 1 chip and gets one card.

- There are two rounds of betting, and a shared card is turned up between them.
- `call` matches the stake, or checks. `raise` adds 2 chips in the first round and 4 in the second, at
  most twice a round. Against a raise you may `fold`.
- A pair with the shared card wins, and otherwise the higher card.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import umatobi

DECK = "J♠", "J♥", "Q♠", "Q♥", "K♠", "K♥"


@dataclass(frozen=True)
class Leduc(umatobi.Game):
    # The players' cards by seat, and then the shared one. In a view, the opponent's is "?".
    cards: tuple[str, ...] = ()
    # The moves of each round of betting so far.
    rounds: tuple[tuple[str, ...], ...] = ((),)
    stakes: tuple[int, ...] = (1, 1)

    payoff_range = (-13, 13)

    @property
    def to_move(self) -> int:
        return umatobi.CHANCE if len(self.cards) < 2 or self.is_round_over() else len(self.rounds[-1]) % 2

    def is_round_over(self) -> bool:
        return len(self.rounds[-1]) > 1 and self.rounds[-1][-1] == "call"

    def is_showdown(self) -> bool:
        return len(self.rounds) == 2 and self.is_round_over()

    def legal_moves(self) -> list[str]:
        if self.to_move == umatobi.CHANCE:
            return [card for card in DECK if card not in self.cards]
        raises = self.rounds[-1].count("raise")
        return ["fold"] * (raises > 0) + ["call"] + ["raise"] * (raises < 2)

    def after(self, move: str) -> Leduc:
        if self.to_move == umatobi.CHANCE:
            rounds = (*self.rounds, ()) if len(self.cards) == 2 else self.rounds
            return Leduc((*self.cards, move), rounds, self.stakes)
        stakes = list(self.stakes)
        if move != "fold":
            stakes[self.to_move] = max(stakes) + (2 * len(self.rounds) if move == "raise" else 0)
        return Leduc(self.cards, (*self.rounds[:-1], (*self.rounds[-1], move)), tuple(stakes))

    def payoffs(self) -> tuple[int, int] | None:
        if "fold" in self.rounds[-1]:
            lead = 1 - 2 * (len(self.rounds[-1]) % 2)
        elif self.is_showdown():
            first, second = ((card[0] == self.cards[2][0], "JQK".index(card[0])) for card in self.cards[:2])
            lead = (first > second) - (first < second)
        else:
            return None
        return lead * min(self.stakes), -lead * min(self.stakes)

    def seen_by(self, seat: int) -> Leduc:
        hidden = None if self.is_showdown() else 1 - seat
        return replace(
            self, cards=tuple("?" if place == hidden else card for place, card in enumerate(self.cards))
        )

    def guess(self, random: umatobi.Random) -> Leduc:
        unseen = random.choice([card for card in DECK if card not in self.cards])
        return replace(self, cards=tuple(unseen if card == "?" else card for card in self.cards))

    def picture(self) -> umatobi.Picture:
        cards = [*self.cards, "", "", ""]
        rows: list[list[umatobi.Cell | None]] = [
            [umatobi.Cell(cards[seat], seat if cards[seat] else None), umatobi.Cell(self.stakes[seat])]
            for seat in (0, 1)
        ]
        rows.insert(1, [umatobi.Cell(cards[2]), None])
        bets = " · ".join(", ".join(moves) for moves in self.rounds if moves)
        return umatobi.Picture(rows, ["card", "stake"], ["A", "shared", "B"], caption=bets)
