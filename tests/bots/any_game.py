"""Plays the first move that wins at once, or else the last legal move, in any course's game."""

import umatobi


def choose(turn):
    position = umatobi.position(turn)
    assert list(position.legal_moves()) == turn["legal"]
    assert position.to_move == turn["seat"]
    winning = (move for move in turn["legal"] if position.after(move).winner() == turn["seat"])
    return next(winning, turn["legal"][-1])
