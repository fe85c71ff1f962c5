"""Each player names a hidden card, and then the next roll of a die. The first card is dealt by `start`."""

from dataclasses import dataclass, replace

import umatobi

# No file and no view holds the whole name of a card that is still hidden.
HIDDEN = "secret" + "-{}"


@dataclass(frozen=True)
class Oracle(umatobi.Game):
    leaks: int
    cards: tuple
    named: tuple = ()
    roll: str = ""

    payoff_range = (0, 2)

    @classmethod
    def start(cls, random, leaks=0):
        return cls(leaks, (HIDDEN.format(random.choice(range(8))),))

    @property
    def to_move(self):
        return umatobi.CHANCE if len(self.cards) < 2 or len(self.named) == 4 else len(self.named) % 2

    def legal_moves(self):
        return [(HIDDEN if self.to_move == umatobi.CHANCE else "say-{}").format(face) for face in range(8)]

    def after(self, move):
        if len(self.cards) < 2:
            return replace(self, cards=(*self.cards, move))
        return replace(self, roll=move) if len(self.named) == 4 else replace(self, named=(*self.named, move))

    def payoffs(self):
        truths = [*self.cards, self.roll, self.roll]
        hits = [named[-1:] == truth[-1:] for named, truth in zip(self.named, truths)]
        return (hits[0] + hits[2], hits[1] + hits[3]) if self.roll else None

    def seen_by(self, seat):
        if self.roll:
            shown = [f"shown-{truth[-1]}" for truth in (*self.cards, self.roll)]
            return replace(self, cards=tuple(shown[:2]), roll=shown[2])
        cards = (card if self.leaks and own == seat else "?" for own, card in enumerate(self.cards))
        return replace(self, cards=tuple(cards))
