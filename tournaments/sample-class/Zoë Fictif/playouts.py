"""Tries each move in a few random games, and picks the one that wins most."""

import random

import umatobi


def wins(position: umatobi.Position, seat: int) -> bool:
    while position.move_count():
        position = position.after(random.choice(position.legal_moves()))
    return position.winner() == seat


def choose(turn: umatobi.Turn) -> int:
    position = umatobi.position(turn)
    return max(
        position.legal_moves(),
        key=lambda move: sum(wins(position.after(move), turn["seat"]) for _ in range(4)),
    )
