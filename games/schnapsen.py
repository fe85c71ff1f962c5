"""One deal of Schnapsen, without closing the stock. Each player holds five of 20 cards, and draws after a trick.

- An ace (A) counts 11, a ten (T) 10, a king 4, a queen 3 and a jack 2. The higher card of the suit
  that was led takes the trick, unless it is trumped.
- Once the stock is used up, you must follow suit and take the trick if you can, and else play a trump.
- Leading a king or a queen while you hold the other is a marriage, worth 20, or 40 in trumps. It counts
  once you have taken a trick.
- Before you lead, you may `swap` the jack of trumps for the card that lies open under the stock.

Whoever reaches 66 wins 1 game point; 2 if the other has under 33; and 3 if the other has no trick. If
nobody does, the last trick wins 1.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import umatobi

VALUES = {"A": 11, "T": 10, "K": 4, "Q": 3, "J": 2}
DECK = [rank + suit for suit in "♠♥♣♦" for rank in VALUES]
Cards = tuple[str, ...]


def in_order(cards: Cards) -> Cards:
    return tuple(sorted(cards, key=DECK.index))


def with_own(pair: tuple[int, ...], seat: int, gain: int) -> tuple[int, ...]:
    return tuple(own + gain * (owner == seat) for owner, own in enumerate(pair))


@dataclass(frozen=True)
class Schnapsen(umatobi.Game):
    # In a view, a card that the player has not seen is "?".
    hands: tuple[Cards, ...]
    # It is drawn from the front, and its last card lies open.
    stock: Cards
    trumps: str
    to_move: int = umatobi.FIRST
    lead: str = ""
    played: Cards = ()
    # The cards that both players have seen go into a hand.
    shown: frozenset[str] = frozenset()
    tricks: tuple[int, ...] = (0, 0)
    marriages: tuple[int, ...] = (0, 0)

    payoff_range = (-3, 3)

    @classmethod
    def start(cls, random: umatobi.Random) -> Schnapsen:
        deck = list(DECK)
        random.shuffle(deck)
        return cls((in_order(tuple(deck[:5])), in_order(tuple(deck[5:10]))), tuple(deck[10:]), deck[-1][1])

    def beats_lead(self, card: str) -> bool:
        return VALUES[card[0]] > VALUES[self.lead[0]] if card[1] == self.lead[1] else card[1] == self.trumps

    def legal_moves(self) -> list[str]:
        hand = list(self.hands[self.to_move])
        if not self.lead:
            return hand + ["swap"] * bool(self.stock and "J" + self.trumps in hand)
        if self.stock:
            return hand
        following = [card for card in hand if card[1] == self.lead[1]] or hand
        return [card for card in following if self.beats_lead(card)] or following

    def after(self, move: str) -> Schnapsen:
        seat, hands = self.to_move, list(self.hands)
        given = "J" + self.trumps if move == "swap" else move
        hands[seat] = tuple(card for card in hands[seat] if card != given)
        if move == "swap":
            hands[seat] = in_order((*hands[seat], self.stock[-1]))
            stock, shown = (*self.stock[:-1], given), self.shown | {self.stock[-1]}
            return replace(self, hands=tuple(hands), stock=stock, shown=shown)
        if self.lead:
            return self.end_trick(hands, move)
        led = replace(self, hands=tuple(hands), lead=move, to_move=1 - seat)
        partner = {"K": "Q", "Q": "K"}.get(move[0], "") + move[1]
        if partner not in hands[seat]:
            return led
        marriages = with_own(self.marriages, seat, 40 if move[1] == self.trumps else 20)
        return replace(led, marriages=marriages, shown=self.shown | {partner})

    def end_trick(self, hands: list[Cards], reply: str) -> Schnapsen:
        taker = self.to_move if self.beats_lead(reply) else 1 - self.to_move
        for seat, card in zip((taker, 1 - taker), self.stock):
            hands[seat] = in_order((*hands[seat], card))
        tricks = with_own(self.tricks, taker, VALUES[self.lead[0]] + VALUES[reply[0]])
        played = (*self.played, self.lead, reply)
        return replace(
            self,
            hands=tuple(hands),
            stock=self.stock[2:],
            to_move=taker,
            lead="",
            played=played,
            tricks=tricks,
        )

    def scores(self) -> tuple[int, ...]:
        return tuple(tricks and tricks + marriages for tricks, marriages in zip(self.tricks, self.marriages))

    def payoffs(self) -> tuple[int, int] | None:
        scores = self.scores()
        if max(scores) >= 66:
            winner, points = (
                scores.index(max(scores)),
                3 if min(scores) == 0 else 2 if min(scores) < 33 else 1,
            )
        elif len(self.played) == len(DECK):
            winner, points = self.to_move, 1
        else:
            return None
        return (points, -points) if winner == umatobi.FIRST else (-points, points)

    def seen_by(self, seat: int) -> Schnapsen:
        if not self.stock:
            return self  # By now, whoever has counted the cards knows them all.
        # The known cards come first, as their places among the others would tell of those.
        known = tuple(card for card in self.hands[1 - seat] if card in self.shown)
        hands = list(self.hands)
        hands[1 - seat] = known + ("?",) * (len(hands[1 - seat]) - len(known))
        return replace(self, hands=tuple(hands), stock=("?",) * (len(self.stock) - 1) + self.stock[-1:])

    def guess(self, random: umatobi.Random) -> Schnapsen:
        seen = {*self.hands[0], *self.hands[1], *self.stock, *self.played, self.lead}
        unseen = [card for card in DECK if card not in seen]
        random.shuffle(unseen)

        def filled(cards: Cards) -> Cards:
            return tuple(unseen.pop() if card == "?" else card for card in cards)

        return replace(
            self, hands=tuple(in_order(filled(hand)) for hand in self.hands), stock=filled(self.stock)
        )

    def picture(self) -> umatobi.Picture:
        first, second = ([umatobi.Cell(card, seat, card) for card in self.hands[seat]] for seat in (0, 1))
        trick = [
            umatobi.Cell(card) for card in ((self.lead, "") if self.lead else self.played[-2:] or ("", ""))
        ]
        stock = [None, None, umatobi.Cell(self.stock[-1], name="swap")] if self.stock else []
        caption = f"Trumps are {self.trumps}, and the stock has {len(self.stock)} cards."
        return umatobi.Picture(
            [second, [*trick, *stock], first], row_labels=["B", "table", "A"], caption=caption
        )
