"""Checks what a Python game's methods return, and puts it in the form that the harness takes."""

from __future__ import annotations

import dataclasses
import enum
import inspect
import json
import numbers
import operator
import reprlib
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import islice

import umatobi

from ._course import Fault

TYPE_CHECKING = False  # Importing `typing` would slow every start.
if TYPE_CHECKING:
    from typing import Any

MOST_MOVES = 50_000
LONGEST_NAME = 32


def whole(value: Any) -> int | None:
    """NumPy's whole numbers count. True does not."""
    return None if isinstance(value, bool) or not hasattr(value, "__index__") else operator.index(value)


def settings(cls: type[umatobi.Game]) -> list[tuple[str, Any]]:
    is_method = isinstance(inspect.getattr_static(cls, "start"), (classmethod, staticmethod))
    parameters = list(inspect.signature(cls.start).parameters.values()) if is_method else []
    if not parameters or parameters[0].default not in (None, inspect.Parameter.empty):
        remedy = "write `@classmethod` and then `def start(cls, random, size=8):`"
        raise Fault(f"has a `start` that is no class method with a `random`; {remedy}", "start")
    for setting in parameters[1:]:
        if type(setting.default) not in (int, str):
            message = f"gives its setting `{setting.name}` no default that is a whole number or text; give it one, such as 0 for False"
            raise Fault(message, "start")
    return [(setting.name, setting.default) for setting in parameters[1:]]


def check_position(position: object, method: str) -> None:
    if not isinstance(position, umatobi.Game):
        raise Fault(f"returns {reprlib.repr(position)} from `{method}`; return a new position", method)


def to_move(position: umatobi.Game) -> int:
    seat = position.to_move
    if (type(seat) is int or whole(seat) is not None) and seat in (0, 1, umatobi.CHANCE):
        return seat
    remedy = "make it a field or a property that is umatobi.FIRST, umatobi.SECOND or umatobi.CHANCE"
    raise Fault(f"has {reprlib.repr(seat)} as `to_move`; {remedy}", "to_move")


def is_chance(position: umatobi.Game | umatobi.Position) -> bool:
    """The game must not be over."""
    return position.to_move == umatobi.CHANCE or bool(umatobi._optional(position, "is_chance"))


def weights(position: umatobi.Game | umatobi.Position, count: int) -> list[int]:
    """Chance must be to move, with so many legal moves."""
    if not hasattr(type(position), "weights") and callable(position.weights):  # type: ignore[union-attr]
        return [1] * count
    given = umatobi._optional(position, "weights")
    is_list = isinstance(given, Iterable) and not isinstance(given, (Mapping, set, frozenset))
    listed = [whole(weight) or 0 for weight in islice(given, count + 1)] if is_list else []
    if len(listed) != count:
        remedy = "return a list with one for each legal move"
        raise Fault(f"gives the weights {reprlib.repr(given)} for {count} moves; {remedy}", "weights")
    if min(listed) < 1:
        remedy = "make each a positive whole number, and leave out the moves that cannot happen"
        raise Fault(f"gives the weights {reprlib.repr(given)}; {remedy}", "weights")
    if sum(listed) >= 2**32:
        raise Fault("gives weights that add up to 2**32 or more; scale them down", "weights")
    return listed


def payoff_range(position: umatobi.Game | umatobi.Position) -> list[float] | None:
    return two_numbers(position, "payoff_range", "the lowest payoff and then the highest")


def payoffs(position: umatobi.Game | umatobi.Position) -> list[float] | None:
    """Without a range, a game may have that name for something of its own."""
    if not hasattr(position, "payoff_range"):
        return None
    return two_numbers(position, "payoffs", "the first player's and then the second's")


def two_numbers(position: umatobi.Game | umatobi.Position, member: str, meaning: str) -> list[float] | None:
    given = umatobi._optional(position, member)
    if given is None:
        return None
    pair = list(islice(given, 3)) if isinstance(given, Iterable) and not isinstance(given, Mapping) else []
    if len(pair) != 2 or not all(isinstance(number, numbers.Real) for number in pair):
        raise Fault(f"has {reprlib.repr(given)} as `{member}`; give two numbers, {meaning}", member)
    return [float(number) for number in pair]


def winner(value: object) -> int:
    seat = whole(value)
    if seat is None or not 0 <= seat <= 2:
        remedy = "return umatobi.FIRST, umatobi.SECOND or umatobi.DRAW, or None while the game goes on"
        raise Fault(f"returns {reprlib.repr(value)} from `winner`, which is no seat; {remedy}", "winner")
    return seat


def moves(position: umatobi.Game) -> list[Any]:
    """The legal moves, as plain numbers or strings. Those are what a bot's copy of the game gets too."""
    given: Any = position.legal_moves()
    if type(given) is not list:
        if isinstance(given, (set, frozenset)):
            raise Fault("lists its moves in a set, whose order varies; sort them", "legal_moves")
        if not isinstance(given, Iterable):
            raise Fault(f"returns {reprlib.repr(given)} from `legal_moves`; return a list", "legal_moves")
    listed = list(islice(given, MOST_MOVES + 1))
    if not listed:
        remedy = "end the game in `winner`, or offer a move such as `pass`"
        raise Fault(f"has no legal move and no winner; {remedy}", "legal_moves")
    if len(listed) > MOST_MOVES:
        raise Fault(f"lists more than {MOST_MOVES:,} moves; split a move into several turns", "legal_moves")
    if set(map(type, listed)) not in ({int}, {str}):
        listed = [plain_move(move) for move in listed]
        if len(set(map(type, listed))) > 1:
            remedy = "make them all numbers, or all names"
            raise Fault(f"mixes numbers and names among its moves; {remedy}", "legal_moves")
    if len(set(listed)) < len(listed):
        ordered = sorted(listed)
        repeated = next(move for move, following in zip(ordered, ordered[1:]) if move == following)
        raise Fault(f"lists the move `{repeated}` twice; list each once", "legal_moves")
    return listed


def plain_move(move: object) -> int | str:
    plain = str.__str__(move) if isinstance(move, str) else whole(move)
    if plain is None:
        remedy = 'make each a whole number from 0, or a short name such as "e2e4"'
        raise Fault(f"has the move {reprlib.repr(move)}; {remedy}", "legal_moves")
    return plain


def name(move: int | str) -> bytes:
    """A move's name after its length."""
    text = str(move)
    if len(text) > LONGEST_NAME:
        message = f"names a move `{text[:LONGEST_NAME]}…` in more than {LONGEST_NAME} characters; shorten it"
        raise Fault(message, "legal_moves")
    encoded = text.encode("utf-8", "replace")
    return bytes([len(encoded)]) + encoded


def scores(position: umatobi.Game) -> list[int] | None:
    given = umatobi._optional(position, "scores")
    if given is None:
        return None
    points = [whole(value) for value in islice(given, 3)] if isinstance(given, Iterable) else []
    fitting = [value for value in points if value is not None and abs(value) < 2**31]
    if len(points) != 2 or points != fitting or isinstance(given, Mapping):
        remedy = "return two whole numbers of 32 bits, the first player's and then the second's"
        raise Fault(f"has {reprlib.repr(given)} as `scores`; {remedy}", "scores")
    return fitting


def has_estimate(position: umatobi.Game) -> bool:
    return type(position).estimate is not umatobi.Game.estimate


def estimate(position: umatobi.Game) -> float:
    given: object = position.estimate()
    if not isinstance(given, numbers.Real):
        raise Fault(f"returns {reprlib.repr(given)} from `estimate`; return a number", "estimate")
    return float(given)


def grid(position: umatobi.Game) -> list[list[str]] | None:
    given = umatobi._optional(position, "grid")
    if given is None:
        return None
    rows = given.splitlines() if isinstance(given, str) else given
    try:
        # The harness refuses a grid long before it is this large.
        return [["" if cell is None else str(cell) for cell in islice(row, 100)] for row in islice(rows, 100)]
    except TypeError:
        remedy = 'return rows of characters, such as ["X.", ".O"], or give it another name'
        raise Fault(f"has {reprlib.repr(given)} as `grid`; {remedy}", "grid") from None


def drawing(position: umatobi.Game) -> str:
    cls = type(position)
    # Python's own text for an object holds its address, which differs from run to run.
    is_drawn = cls.__str__ is not object.__str__ or cls.__repr__ is not object.__repr__
    return str(position) if is_drawn else "\n".join(map("".join, grid(position) or []))


def state(position: umatobi.Game) -> bytes:
    """The protocol's `position`."""
    try:
        return to_json(plain(position) if dataclasses.is_dataclass(position) else drawing(position))
    except (TypeError, ValueError) as error:
        remedy = "keep numbers, text, tuples and frozensets in its fields"
        raise Fault(f"has a position that cannot be written as JSON ({error}); {remedy}", "after") from None


def plain(value: Any) -> object:
    """Turns what JSON has no form for into something that it has."""
    cls: type = type(value)
    if dataclasses.is_dataclass(cls):
        return {name: getattr(value, name) for name in field_names(cls)}
    if isinstance(value, (set, frozenset)):
        try:
            return sorted(value)
        except TypeError:
            return sorted(value, key=to_json)
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(value) if isinstance(value, bytes) else str(value)


@cache
def field_names(cls: Any) -> list[str]:
    return [field.name for field in dataclasses.fields(cls)]


ENCODER = json.JSONEncoder(default=plain, separators=(",", ":"), ensure_ascii=False, allow_nan=False)


def to_json(value: object) -> bytes:
    return ENCODER.encode(value).encode("utf-8", "replace")
