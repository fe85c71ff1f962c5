"""Plays Othello by two rules of thumb: take corners, and leave the opponent few moves."""

from __future__ import annotations

import random

import umatobi


def choose(turn: umatobi.Turn) -> str:
    position = umatobi.position(turn)
    assert isinstance(position, umatobi.Game)
    size = turn["rules"]["size"]
    last = chr(ord("a") + size - 1)
    corners = {"a1", f"a{size}", f"{last}1", f"{last}{size}"}

    def merit(move: str) -> tuple[bool, int, int, float]:
        after = position.after(move)
        replies = set(after.legal_moves())
        return move in corners, -len(replies & corners), -len(replies), random.random()

    moves: list[str] = turn["legal"]
    return max(moves, key=merit)
