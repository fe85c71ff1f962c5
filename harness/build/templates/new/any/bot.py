"""A bot for umatobi. What you print shows in `umatobi match`."""

from __future__ import annotations

import random

import umatobi


def choose(turn: umatobi.Turn) -> int | str:
    """umatobi calls this on each of your turns. Return one of the legal moves."""
    position = umatobi.position(turn)
    # Win now if we can. To do better: does our move let the opponent win? A player may move twice in
    # a row, so read each position's `to_move` to see whose turn it is.
    for move in position.legal_moves():
        if position.after(move).winner() == position.to_move:
            return move
    return random.choice(position.legal_moves())
