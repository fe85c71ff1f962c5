"""A Rust game as a Python bot sees it: a thin wrapper of the table in the SDK's `abi.rs`."""

from __future__ import annotations

import ctypes
import json
from ctypes import CFUNCTYPE, byref, c_char_p, c_int32, c_int64, c_uint32, c_uint64, c_void_p
from functools import cached_property

import umatobi

TYPE_CHECKING = False  # Importing `typing` would slow every start.
if TYPE_CHECKING:
    from typing import Any

MOVE, JSON, GRID, DRAWING, DESCRIPTION, FAILURE = range(6)


class Status(ctypes.Structure):
    _fields_ = (("to_move", c_uint32), ("move_count", c_uint32), ("winner", c_int32), ("flags", c_uint32))


class Table(ctypes.Structure):
    _fields_ = (
        ("version", c_uint32),
        ("size", c_uint32),
        ("start", CFUNCTYPE(c_void_p, c_char_p, c_uint64, c_void_p)),
        ("after", CFUNCTYPE(c_void_p, c_void_p, c_uint32, c_void_p)),
        ("release", CFUNCTYPE(None, c_void_p)),
        ("text", CFUNCTYPE(c_int64, c_void_p, c_uint32, c_uint32, c_void_p, c_uint32)),
        ("scores", CFUNCTYPE(c_int32, c_void_p, c_void_p)),
        ("estimate", CFUNCTYPE(c_int32, c_void_p, c_void_p)),
        ("hash", CFUNCTYPE(c_int32, c_void_p, c_void_p)),
        ("equal", CFUNCTYPE(c_int32, c_void_p, c_void_p)),
        ("weights", CFUNCTYPE(c_int32, c_void_p, c_void_p)),
        ("payoff_range", CFUNCTYPE(c_int32, c_void_p, c_void_p)),
        ("payoffs", CFUNCTYPE(c_int32, c_void_p, c_void_p)),
        ("read_view", CFUNCTYPE(c_void_p, c_char_p, c_uint32)),
        ("guess", CFUNCTYPE(c_void_p, c_void_p, c_uint32, c_void_p)),
    )


class GameError(Exception):
    """The game's own code failed."""

    def __init__(self, failure: dict[str, Any]) -> None:
        super().__init__(failure["message"])
        self.location_in_game: str = failure["place"] or failure["method"]


class Library:
    def __init__(self, path: str, settings: dict[str, Any], lower_wins: bool) -> None:
        self.lower_wins = lower_wins
        self.table = Table.in_dll(ctypes.CDLL(path), "umatobi_rules")
        self.settings = ",".join(f"{name}={value}" for name, value in settings.items()).encode()

    def start(self, deal: int) -> RustGame:
        status = Status()
        return RustGame(self, self.table.start(self.settings, deal, byref(status)), status)

    def read_view(self, turn: umatobi.Turn) -> RustGame:
        """A view may not know how the game stands, so the turn says that."""
        seat, count = turn["seat"], len(turn.get("legal", ()))
        winner = {"win": seat, "loss": 1 - seat, "draw": umatobi.DRAW}.get(turn.get("result", ""), -1)
        status = Status(turn.get("to_move", seat), count, winner, 0)
        return RustGame(self, self.table.read_view(turn["view"].encode(), count > 0), status)

    def pair(self, function: str, handle: int | None) -> tuple[float, float] | None:
        """A game that was built with an earlier SDK has a shorter table, and no payoffs."""
        pair = (ctypes.c_double * 2)()
        ask = self.table.size >= ctypes.sizeof(Table) and getattr(self.table, function)
        return (pair[0], pair[1]) if ask and self.checked(ask(handle, pair)) else None

    def text(self, handle: int | None, what: int, choice: int = 0, room: int = 128) -> str:
        buffer = ctypes.create_string_buffer(room)
        length = self.checked(self.table.text(handle, what, choice, buffer, room))
        return buffer.raw[:length].decode() if length <= room else self.text(handle, what, choice, length)

    def checked(self, result: int | None) -> int:
        if result is None or result < 0:
            raise GameError(json.loads(self.text(None, FAILURE)))
        return result


class RustGame(umatobi.Game):
    _handle: int | None = None

    def __init__(self, library: Library, handle: int | None, status: Status) -> None:
        self._library = library
        self._handle = library.checked(handle)
        self._status = status

    def __del__(self) -> None:
        if self._handle:
            self._library.table.release(self._handle)

    # A position never changes, and a second owner of its handle would free it twice.
    def __copy__(self) -> RustGame:
        return self

    def __deepcopy__(self, memo: object) -> RustGame:
        return self

    @property
    def to_move(self) -> int:
        return int(self._status.to_move)

    @cached_property
    def _moves(self) -> list[Any]:
        choices = range(1, self._status.move_count + 1)
        names = [self._library.text(self._handle, MOVE, choice) for choice in choices]
        are_numbers = all(name.isdecimal() and str(int(name)) == name for name in names)
        return list(map(int, names)) if are_numbers else names

    def legal_moves(self) -> list[Any]:
        return list(self._moves)

    def move_count(self) -> int:
        return int(self._status.move_count)

    def after(self, move: Any) -> RustGame:
        # A die's faces are numbers here, although a history of named moves has them as text.
        if self._status.to_move == umatobi.CHANCE:
            move = next((legal for legal in self._moves if str(legal) == move), move)
        if move not in self._moves:
            raise ValueError(f"move {move!r} was played where the legal moves are {self._moves}")
        status = Status()
        handle = self._library.table.after(self._handle, self._moves.index(move) + 1, byref(status))
        return RustGame(self._library, handle, status)

    def winner(self) -> int | None:
        return None if self._status.winner < 0 else int(self._status.winner)

    def weights(self) -> list[int]:
        weights = (c_uint32 * self._status.move_count)(*[1] * self._status.move_count)
        if self._status.to_move == umatobi.CHANCE:
            self._library.checked(self._library.table.weights(self._handle, weights))
        return list(weights)

    @property
    def payoff_range(self) -> tuple[float, float] | None:
        return self._library.pair("payoff_range", self._handle)

    def payoffs(self) -> tuple[float, float] | None:
        return self._library.pair("payoffs", self._handle)

    def guess(self, random: Any) -> RustGame:
        status = Status()
        seed = random.choice(range(2**32 - 1))
        return RustGame(self._library, self._library.table.guess(self._handle, seed, byref(status)), status)

    def scores(self) -> tuple[int, int] | None:
        points = (c_int32 * 2)()
        has_scores = self._library.checked(self._library.table.scores(self._handle, points))
        return (points[0], points[1]) if has_scores else None

    def estimate(self) -> float:
        estimate = ctypes.c_double()
        self._library.checked(self._library.table.estimate(self._handle, byref(estimate)))
        return 0.0 - estimate.value if self._library.lower_wins else estimate.value

    def grid(self) -> Any:
        return json.loads(self._library.text(self._handle, GRID))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, RustGame):
            return NotImplemented
        return self._library.checked(self._library.table.equal(self._handle, other._handle)) == 1

    def __hash__(self) -> int:
        value = c_int64()
        self._library.checked(self._library.table.hash(self._handle, byref(value)))
        return value.value

    def __repr__(self) -> str:
        return self._library.text(self._handle, DRAWING)
