"""The rules of umatobi's games, for a Python bot that looks ahead, and `Game`, for a game of your own.

    import random
    import umatobi

    def choose(turn):
        position = umatobi.position(turn)
        for move in position.legal_moves():
            if position.after(move).winner() == position.to_move:
                return move
        return random.choice(position.legal_moves())

In the built-in games a move is a whole number from 1. Positions never change, and can be keys of a dict.
`umatobi.practice(choose)` plays a few games in your own process, with nothing else installed.
"""

from __future__ import annotations

from functools import cache

__version__ = "0.1.0"

# Every worker imports this module, and `typing` is slow to load.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, MutableSequence, Sequence
    from typing import Any, TypeVar

    from ._practice import practice as practice

    _Self = TypeVar("_Self", bound="Position")
    _Item = TypeVar("_Item")
else:

    def __getattr__(name: str) -> object:
        """Loads `practice` only when it is asked for, which no worker does."""
        if name != "practice":
            raise AttributeError(f"module 'umatobi' has no attribute {name!r}")
        from ._practice import practice

        return practice


Turn = dict[str, "Any"]
"""What `choose` is given: the protocol's request."""

FIRST = 0
SECOND = 1
DRAW = 2
CHANCE = 3
"""`to_move` is this where the referee draws the next move, as a die is rolled."""


class Random:
    """The generator that a game's `start` is given. It draws the same in Rust and in every Python.

    >>> Random(7).below(100)
    38
    """

    def __init__(self, deal: int = 0) -> None:
        self._state = deal

    def _bits(self) -> int:
        """The top 32 bits of SplitMix64."""
        self._state = (self._state + 0x9E3779B97F4A7C15) % 2**64
        mixed = (self._state ^ self._state >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        return (mixed ^ mixed >> 27) * 0x94D049BB133111EB % 2**64 >> 32

    def below(self, bound: int) -> int:
        """A number from 0 to `bound - 1`, each as likely."""
        if not 0 < bound < 2**32:
            raise IndexError(f"there must be 1 to 2**32 - 1 things to choose from, not {bound}")
        # Lemire's method: scale by multiplying, and reject the few draws that would bias it.
        while True:
            number, fraction = divmod(self._bits() * bound, 2**32)
            if fraction >= 2**32 % bound:
                return number

    def choice(self, items: Sequence[_Item]) -> _Item:
        """One of the items, each as likely."""
        return items[self.below(len(items))]

    def shuffle(self, items: MutableSequence[Any]) -> None:
        """Puts the items of a list in a random order."""
        for last in range(len(items) - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]


class Cell:
    """One cell of a `Picture`. With a `seat` it holds a piece in that seat's colour. Its `name` is by
    default its column's label and then its row's."""

    __slots__ = ("name", "seat", "text")

    def __init__(self, text: object = "", seat: int | None = None, name: object = None) -> None:
        self.text, self.seat, self.name = text, seat, name


class Picture:
    """A board as people know it. The top row comes first, and None in place of a cell is a hole.

    A move is played by clicking if its name is a cell's name, several of those in a row, or a column's label.
    With the shape "hex", each row lies half a cell to the right of the one above.
    """

    def __init__(
        self,
        rows: Iterable[Iterable[Cell | None]],
        column_labels: Iterable[object] = (),
        row_labels: Iterable[object] = (),
        shape: str = "square",
        caption: str = "",
    ) -> None:
        self.rows = [list(row) for row in rows]
        self.column_labels, self.row_labels = list(map(str, column_labels)), list(map(str, row_labels))
        self.shape, self.caption = shape, caption


class _DefaultMethod:
    """A method whose name a game may give to a field. `dataclass` would take a plain one for the field's default."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self.function = function

    def __get__(self, position: object, _class: object) -> Callable[[], Any]:
        if position is None:
            raise AttributeError(self.function.__name__)
        return lambda: self.function(position)


class Game:
    """A position in a game of your own. Derive a frozen dataclass from it, with a field or property
    `to_move` and the methods `legal_moves`, `after` and `winner`.

    It may also have `scores()`, the points so far by seat; `grid()` or `picture()`, to be drawn;
    `seen_by(seat)` and `guess(random)`, for secrets; and `payoff_range` with `payoffs()`.
    """

    __slots__ = ()
    # The program and `practice` set this on a game's class, from what its random games show.
    _lower_wins = False

    if TYPE_CHECKING:

        @property
        def to_move(self) -> int:
            """FIRST, SECOND or CHANCE. A player may move several times in a row."""

    @classmethod
    def start(cls, random: Random) -> Game:
        """The position before any move. Any further arguments, with their defaults, are the settings."""
        return cls()

    def legal_moves(self) -> Sequence[Any]:
        """The moves to choose from, always in the same order: all whole numbers from 0, or all names."""
        raise NotImplementedError

    def after(self, move: Any) -> Game:
        """The new position after a legal move."""
        raise NotImplementedError

    def winner(self) -> int | None:
        """FIRST, SECOND or DRAW, or None while the game goes on. With payoffs, it is whoever has more."""
        if not hasattr(self, "payoff_range"):
            raise NotImplementedError
        payoffs = _optional(self, "payoffs")
        if payoffs is None:
            return None
        first, second = payoffs
        return FIRST if first > second else SECOND if second > first else DRAW

    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self.winner() is not None

    @_DefaultMethod
    def is_chance(self) -> bool:
        """Whether the referee draws the next move."""
        return self.to_move == CHANCE and not self.is_over()

    @_DefaultMethod
    def weights(self) -> Sequence[int]:
        """Where chance is to move, how likely each legal move is beside the others. By default they are equal."""
        return [1] * self.move_count()

    def move_count(self) -> int:
        """How many moves there are to choose from: 0 once the game is over."""
        return 0 if self.is_over() else len(list(self.legal_moves()))

    def estimate(self) -> float:
        """A number that is higher where the position looks better for the first player.

        By default it is the first player's lead in `scores`, counted downwards where the lower score wins.
        """
        first, second = _optional(self, "scores") or (0, 0)
        return float(second - first if self._lower_wins else first - second)


def _optional(position: Game | Position, name: str) -> Any:
    """A member of the game's, such as `scores`, which may be a method, a field or absent."""
    member = getattr(position, name, None)
    return member() if callable(member) else member


class Position:
    """What the built-in games have in common."""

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


# In a course's own game, the harness sets this to a function that finds a turn's position.
_follow: Callable[[Turn], Game] | None = None


def position(turn: Turn) -> Position | Any:
    """The position of a turn: a Leapfrog, a Stones, a Count, or the `Game` of a course. In a game with
    secrets it is the bot's view."""
    if isinstance(turn["position"], Game):
        return turn["position"]
    if _follow and ("deal" in turn or "view" in turn):
        return _follow(turn)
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
        raise ValueError(f"this copy of the umatobi module does not know the game {game!r}")
    found._mover = turn["to_move" if "to_move" in turn else "seat"]
    return found


def on_game_end(function: Callable[[Turn], object]) -> Callable[[Turn], object]:
    """Has a function of the bot's main file called when a game that the bot has moved in is over.

        @umatobi.on_game_end
        def learn(end):
            print(end["result"], "after", len(end["history"]), "moves")

    `end` is like a turn, with "result" and "forfeit" in place of "legal" and "new_game".
    """
    vars(function)["is_called_on_game_end"] = True
    return function


def _listener(bot: object) -> Callable[[Turn], object] | None:
    """The function of a bot's module that `on_game_end` has marked."""
    functions = (value for value in vars(bot).values() if type(value) is type(_listener))
    return next((function for function in functions if "is_called_on_game_end" in vars(function)), None)


def turn(
    position: Position | Game,
    *,
    history: Iterable[int | str] = (),
    new_game: bool = True,
    seed: int = 0,
    bank_ms: int | None = None,
) -> Turn:
    """The turn that `choose` would be given in this position, for a unit test. For a `Game`, its
    "position" is the position itself.

    >>> turn(Count().after(2))["position"]
    {'said': 2}
    """
    rules, state = ({}, position) if isinstance(position, Game) else position._protocol()
    return {
        "game": type(position).__name__.lower() if isinstance(position, Game) else position.NAME,
        "rules": rules,
        "position": state,
        "seat": position.to_move,
        "legal": list(position.legal_moves()),
        "history": list(history),
        "new_game": new_game,
        "seed": seed,
        **({} if bank_ms is None else {"bank_ms": bank_ms}),
    }


def _in_range(name: str, value: int, most: int) -> int:
    if not 1 <= value <= most:
        raise ValueError(f"{name} must be 1 to {most}, not {value}")
    return value
