"""A bot for umatobi. What you print shows in `umatobi match`."""

from __future__ import annotations

import random

import umatobi


def chance_to_win(position: umatobi.Game, seat: int, draws: int = 1) -> float:
    """How likely this seat is to have won after at most so many moves of chance."""
    if position.is_chance() and draws:
        weights = position.weights()
        chances = [chance_to_win(position.after(move), seat, draws - 1) for move in position.legal_moves()]
        return float(sum(weight * chance for weight, chance in zip(weights, chances)) / sum(weights))
    return float(position.winner() == seat)


def choose(turn: umatobi.Turn) -> int | str:
    """umatobi calls this on each of your turns. Return one of the legal moves."""
    position = umatobi.position(turn)
    assert isinstance(position, umatobi.Game)
    moves: list[int | str] = list(position.legal_moves())
    random.shuffle(moves)
    # Take the best chance to win at once. To do better: what does a move risk if the dice go wrong?
    return max(moves, key=lambda move: chance_to_win(position.after(move), turn["seat"]))
