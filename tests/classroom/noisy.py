"""Plays any game perfectly, but for a mistake with probability EPSILON."""

import random
from functools import cache

import umatobi

EPSILON = 0.0


@cache
def lead(position: umatobi.Position) -> int:
    """How far ahead the mover ends."""
    if position.move_count():
        return max(-lead(position.after(move)) for move in position.legal_moves())
    if isinstance(position, umatobi.Stones):
        return position.scores[position.to_move] - position.scores[1 - position.to_move]
    return 1 if position.winner() == position.to_move else -1


def choose(turn: umatobi.Turn) -> int:
    position = umatobi.position(turn)
    pick = max if random.random() < EPSILON else min
    return pick(position.legal_moves(), key=lambda move: lead(position.after(move)))
