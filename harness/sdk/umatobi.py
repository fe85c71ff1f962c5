"""The rules of umatobi's games, for a Python bot that looks ahead.

    import random
    import umatobi

    def choose(turn):
        position = umatobi.position(turn)
        for move in position.legal_moves():
            if position.after(move).winner() == position.to_move:
                return move
        return random.choice(position.legal_moves())

A move is a whole number from 1. Positions never change, and can be keys of a dict.
"""

from __future__ import annotations

from functools import cache

# Every worker imports this module, and `typing` is slow to load.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, TypeVar

    _Self = TypeVar("_Self", bound="Position")

Turn = dict[str, "Any"]
"""What `choose` is given: the protocol's request."""

FIRST = 0
SECOND = 1
DRAW = 2


class Position:
    """What all games have in common."""

    __slots__ = ("_mover",)
    _mover: int
    NAME: str

    @property
    def to_move(self) -> int:
        """FIRST or SECOND. The players strictly alternate."""
        return self._mover

    def move_count(self) -> int:
        """How many moves there are to choose from: 0 once the game is over."""
        raise NotImplementedError

    def legal_moves(self) -> range:
        """The moves to choose from, lowest first."""
        return range(1, self.move_count() + 1)

    def after(self: _Self, move: int) -> _Self:  # noqa: PYI019 (`Self` needs Python 3.11)
        """The position after a move. Raises ValueError if it is not legal."""
        raise NotImplementedError

    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self.move_count() == 0

    def winner(self) -> int | None:
        """FIRST, SECOND or DRAW, or None while the game goes on."""
        raise NotImplementedError

    def _illegal(self, move: int) -> ValueError:
        if self.is_over():
            return ValueError(f"move {move} was played after the game had ended")
        return ValueError(f"move {move} was played where the legal moves are 1 to {self.move_count()}")

    def _protocol(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The request's `rules` and `position`."""
        raise NotImplementedError

    def _key(self) -> tuple[object, ...]:
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self.NAME == other.NAME and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        rules, state = self._protocol()
        fields = {**rules, **state, "to_move": self._mover}
        return f"<{self.NAME} {' '.join(f'{key}={value}' for key, value in fields.items())}>"


class Leapfrog(Position):
    """Pieces step and jump along a ruler, and whoever reaches cell `length` wins.

    Move k sends the mover's k-th piece from the front to the nearest empty cell ahead of it.
    Pieces that are then two or more empty cells behind catch up.

    >>> Leapfrog().after(2).cells(FIRST)
    (0, -1, -5)
    """

    # The line runs from the leader backwards, with "A" and "B" for the seats and "_" for a gap.
    __slots__ = ("_leader", "_length", "_line", "_pieces")
    NAME = "leapfrog"

    def __init__(self, pieces: int = 3, length: int = 10) -> None:
        """The starting position."""
        self._pieces = _in_range("pieces", pieces, 4)
        self._length = _in_range("length", length, 100)
        self._line = "AB" * pieces
        self._leader = -1
        self._mover = FIRST

    @property
    def pieces(self) -> int:
        """Pieces per player."""
        return self._pieces

    @property
    def length(self) -> int:
        """The cell to reach."""
        return self._length

    @property
    def leader(self) -> int:
        """The cell of the frontmost piece, of either colour."""
        return self._leader

    def cells(self, seat: int) -> tuple[int, ...]:
        """The cells of one player's pieces, front first: move k picks index k - 1."""
        return tuple(self._leader - behind for behind in _places(self._line, seat))

    def distance(self, move: int) -> int:
        """How many cells the piece travels in this move, catch-up aside. A step is 1."""
        if not 1 <= move <= self.move_count():
            raise self._illegal(move)
        return _leap(self._line, self._mover, move)[2]

    def move_count(self) -> int:
        return self._pieces if self._leader < self._length else 0

    def after(self, move: int) -> Leapfrog:
        if not 1 <= move <= self.move_count():
            raise self._illegal(move)
        new = object.__new__(Leapfrog)
        new._line, advance, _ = _leap(self._line, self._mover, move)
        new._leader = self._leader + advance
        new._pieces, new._length, new._mover = self._pieces, self._length, 1 - self._mover
        return new

    def winner(self) -> int | None:
        return None if self._leader < self._length else 1 - self._mover

    def _protocol(self) -> tuple[dict[str, Any], dict[str, Any]]:
        cells = [list(self.cells(FIRST)), list(self.cells(SECOND))]
        return {"pieces": self._pieces, "length": self._length}, {"cells": cells}

    def _key(self) -> tuple[object, ...]:
        return self._line, self._leader, self._length, self._mover


def _places(line: str, seat: int) -> list[int]:
    return [place for place, piece in enumerate(line) if piece == "AB"[seat]]


@cache  # Catch-up keeps the line short, so there are few of them.
def _leap(line: str, seat: int, move: int) -> tuple[str, int, int]:
    """The line after a move, how far the leader advances, and how far the piece does."""
    line = "_" + line
    start = _places(line, seat)[move - 1]
    landing = line.rindex("_", 0, start)
    line = line[:landing] + line[start] + line[landing + 1 : start] + "_" + line[start + 1 :]
    front, _, stragglers = line.strip("_").partition("__")
    return front + stragglers.replace("_", ""), int(landing == 0), start - landing


class Stones(Position):
    """Move k takes the next k balls of a row and scores their sum. The higher score wins.

    >>> position = Stones([0, 10, -1, 1], max_take=3).after(2)
    >>> position.row, position.scores
    ((-1, 1), (10, 0))
    """

    # Positions share the dealt row, so a move takes no longer in a long one.
    __slots__ = ("_dealt", "_left", "_max_take", "_scores")
    NAME = "stones"

    def __init__(self, row: Iterable[int], max_take: int = 10) -> None:
        """The starting position for a row of balls."""
        self._max_take = _in_range("max_take", max_take, 100)
        self._dealt = tuple(row)
        self._left = len(self._dealt)
        self._scores = (0, 0)
        self._mover = FIRST

    @property
    def max_take(self) -> int:
        """The most balls that one move takes."""
        return self._max_take

    @property
    def row(self) -> tuple[int, ...]:
        """The balls that are left, front first."""
        return self._dealt[len(self._dealt) - self._left :]

    @property
    def left(self) -> int:
        """How many balls are left."""
        return self._left

    @property
    def scores(self) -> tuple[int, int]:
        """The points so far, by seat."""
        return self._scores

    def sum(self, move: int) -> int:
        """What this move scores."""
        if not 1 <= move <= self.move_count():
            raise self._illegal(move)
        taken = len(self._dealt) - self._left
        return sum(self._dealt[taken : taken + move])

    def move_count(self) -> int:
        return min(self._left, self._max_take)

    def after(self, move: int) -> Stones:
        points = self.sum(move)
        first, second = self._scores
        new = object.__new__(Stones)
        new._scores = (first, second + points) if self._mover else (first + points, second)
        new._left = self._left - move
        new._dealt, new._max_take, new._mover = self._dealt, self._max_take, 1 - self._mover
        return new

    def winner(self) -> int | None:
        if self._left:
            return None
        first, second = self._scores
        return DRAW if first == second else FIRST if first > second else SECOND

    def _protocol(self) -> tuple[dict[str, Any], dict[str, Any]]:
        return {"max_take": self._max_take}, {"row": list(self.row), "scores": list(self._scores)}

    def _key(self) -> tuple[object, ...]:
        return self._scores, self._mover, self._max_take, self.row

    def __hash__(self) -> int:
        return hash((self._left, self._scores, self._mover))


class Count(Position):
    """Move k says the next k numbers, counting from 1. Whoever says the target loses.

    >>> position = Count(target=4).after(3)
    >>> position.said, position.left
    (3, 1)
    """

    __slots__ = ("_max_say", "_said", "_target")
    NAME = "count"

    def __init__(self, target: int = 10, max_say: int = 3) -> None:
        """The starting position."""
        self._target = _in_range("target", target, 10_000)
        self._max_say = _in_range("max_say", max_say, 100)
        self._said = 0
        self._mover = FIRST

    @property
    def target(self) -> int:
        """The number that loses."""
        return self._target

    @property
    def max_say(self) -> int:
        """The most numbers that one move says."""
        return self._max_say

    @property
    def said(self) -> int:
        """The last number said: 0 at the start."""
        return self._said

    @property
    def left(self) -> int:
        """How many numbers remain, the target included."""
        return self._target - self._said

    def move_count(self) -> int:
        return min(self._target - self._said, self._max_say)

    def after(self, move: int) -> Count:
        if not 1 <= move <= self.move_count():
            raise self._illegal(move)
        new = object.__new__(Count)
        new._said = self._said + move
        new._target, new._max_say, new._mover = self._target, self._max_say, 1 - self._mover
        return new

    def winner(self) -> int | None:
        return None if self._said < self._target else self._mover

    def _protocol(self) -> tuple[dict[str, Any], dict[str, Any]]:
        return {"target": self._target, "max_say": self._max_say}, {"said": self._said}

    def _key(self) -> tuple[object, ...]:
        return self._said, self._target, self._max_say, self._mover


def position(turn: Turn) -> Position:
    """The position of a turn: a Leapfrog, a Stones or a Count."""
    game, rules, state = turn["game"], turn["rules"], turn["position"]
    found: Position
    if game == Leapfrog.NAME:
        found = Leapfrog(rules["pieces"], rules["length"])
        pieces = {cell: piece for piece, cells in zip("AB", state["cells"]) for cell in cells}
        found._leader = max(pieces)
        found._line = "".join(pieces.get(cell, "_") for cell in range(max(pieces), min(pieces) - 1, -1))
    elif game == Stones.NAME:
        found = Stones(state["row"], rules["max_take"])
        found._scores = (state["scores"][FIRST], state["scores"][SECOND])
    elif game == Count.NAME:
        found = Count(rules["target"], rules["max_say"])
        found._said = state["said"]
    else:
        raise ValueError(f"this copy of umatobi.py does not know the game {game!r}")
    found._mover = turn["seat"]
    return found


def turn(position: Position, *, history: Iterable[int] = (), new_game: bool = True, seed: int = 0) -> Turn:
    """The turn that `choose` would be given in this position, for a unit test.

    >>> turn(Count().after(2))["position"]
    {'said': 2}
    """
    rules, state = position._protocol()
    return {
        "game": position.NAME,
        "rules": rules,
        "position": state,
        "seat": position.to_move,
        "legal": list(position.legal_moves()),
        "history": list(history),
        "new_game": new_game,
        "seed": seed,
    }


def _in_range(name: str, value: int, most: int) -> int:
    if not 1 <= value <= most:
        raise ValueError(f"{name} must be 1 to {most}, not {value}")
    return value
