"""Sow the seeds of one of your pits anticlockwise, one to a pit, into your store but not the other's.

If the last seed lands in your store, you move again. If it lands in an empty pit of yours with seeds
opposite, both go to your store. When one side is empty, each player stores what is left on their own,
and the fuller store wins. The first player has the bottom row and the store on the right. A move is a
pit, from 1 at the far end from your store.
"""

from __future__ import annotations

from dataclasses import dataclass

import umatobi


@dataclass(frozen=True)
class Kalah(umatobi.Game):
    # By seat: the seeds in each pit, and then in the store.
    sides: tuple[tuple[int, ...], tuple[int, ...]]
    to_move: int = umatobi.FIRST

    @classmethod
    def start(cls, random: umatobi.Random, pits: int = 6, seeds: int = 4) -> Kalah:
        if not (1 <= pits <= 12 and 1 <= seeds <= 12):
            raise ValueError("pits and seeds must each be 1 to 12")
        side = (seeds,) * pits + (0,)
        return cls((side, side))

    def legal_moves(self) -> list[int]:
        return [pit + 1 for pit, seeds in enumerate(self.sides[self.to_move][:-1]) if seeds]

    def after(self, move: int) -> Kalah:
        own, other = self.sides[self.to_move], self.sides[1 - self.to_move]
        store = len(own) - 1
        # The ring holds all that the mover sows into, in order.
        ring = [*own, *other[:-1]]
        pit = move - 1
        seeds, ring[pit] = ring[pit], 0
        for _ in range(seeds):
            pit = (pit + 1) % len(ring)
            ring[pit] += 1

        opposite = 2 * store - pit
        if pit < store and ring[pit] == 1 and ring[opposite]:
            ring[store] += 1 + ring[opposite]
            ring[pit] = ring[opposite] = 0

        own, other = tuple(ring[: store + 1]), (*ring[store + 1 :], other[-1])
        sides = (own, other) if self.to_move == umatobi.FIRST else (other, own)
        return Kalah(sides, self.to_move if pit == store else 1 - self.to_move)

    def winner(self) -> int | None:
        if self.has_seeds_on_both_sides():
            return None
        first, second = self.scores()
        return umatobi.DRAW if first == second else umatobi.FIRST if first > second else umatobi.SECOND

    def scores(self) -> tuple[int, int]:
        first, second = self.sides
        return (first[-1], second[-1]) if self.has_seeds_on_both_sides() else (sum(first), sum(second))

    def grid(self) -> list[list[str]]:
        bottom, top = ([str(seeds) for seeds in side] for side in self.sides)
        return [[*reversed(top), ""], ["", *bottom]]

    def picture(self) -> umatobi.Picture:
        """A pit is named after its move only on the side that is to move."""
        sides = []
        for seat, (*pits, store) in enumerate(self.sides):
            names = [pit + 1 if seat == self.to_move else "" for pit in range(len(pits))]
            cells = [umatobi.Cell(seeds, name=name) for seeds, name in zip(pits, names)]
            sides.append([None, *cells, umatobi.Cell(store, seat, name="")])
        labels = ["", *range(1, len(sides[0]) - 1), ""]
        caption = "The numbers are A's pits, below. B's pits count from the right."
        return umatobi.Picture([sides[1][::-1], sides[0]], labels, "BA", caption=caption)

    def has_seeds_on_both_sides(self) -> bool:
        return all(any(side[:-1]) for side in self.sides)
