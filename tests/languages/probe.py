"""Describes positions by the rules of the Python module. mod.rs gives the format."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

import umatobi
from umatobi import Count, Leapfrog, Position, Stones

Numbers = tuple[int, ...]


def read_list(words: Iterator[str]) -> Numbers:
    return tuple(map(int, islice(words, int(next(words)))))


def describe(position: Position) -> str:
    gains = list(position.legal_moves())
    state: list[Sequence[int]]
    if isinstance(position, Leapfrog):
        gains = [position.distance(move) for move in gains]
        state = [position.cells(umatobi.FIRST), position.cells(umatobi.SECOND), [position.leader]]
    elif isinstance(position, Stones):
        gains = [position.sum(move) for move in gains]
        state = [position.row, position.scores]
    else:
        assert isinstance(position, Count)
        state = [[position.said]]
    ending = {"over": position.is_over(), "winner": position.winner()}
    return json.dumps({"to_move": position.to_move, "gains": gains, "state": state, **ending})


@cache
def reach(game: str, rules: Numbers, row: Numbers, history: Numbers) -> Position:
    if history:
        return reach(game, rules, row, history[:-1]).after(history[-1])
    return Stones(row, *rules) if game == "stones" else {"leapfrog": Leapfrog, "count": Count}[game](*rules)


def answer(question: str) -> str:
    words = iter(question.split())
    position = reach(next(words), read_list(words), read_list(words), read_list(words))
    # A bot gets its position from a request, so describe one that has made that trip.
    rebuilt = umatobi.position(umatobi.turn(position))
    assert rebuilt == position and hash(rebuilt) == hash(position)
    return describe(rebuilt)


for line in sys.stdin:
    print(answer(line), flush=True)
