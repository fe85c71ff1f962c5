"""A game with its settings, as `practice` deals it and describes it to a bot."""

from __future__ import annotations

import json
import math
import os
import re
from bisect import bisect_right
from itertools import accumulate
from typing import Any, Union

from . import FIRST, SECOND, Count, Game, Leapfrog, Position, Random, Stones, _values, _views
from ._assignment import KIT
from ._course import Follower, PythonGame
from ._streams import Stream

AnyPosition = Union[Position, Game]

BUILT_IN: dict[str, dict[str, Any]] = {
    "leapfrog": {"pieces": 3, "length": 10},
    "stones": {"max_take": 10, "balls": 20, "row": ""},
    "count": {"target": 10, "max_say": 3},
}
# The values that the program's own settings may have. A game's file may give those names to others.
COMMON_RANGES = {"opening": (0, 2**32 - 1), "deal": (0, 2**64 - 1), "max_plies": (1, 10_000)}
BUILT_IN_RANGES = {
    "pieces": (1, 4),
    "length": (1, 100),
    "max_take": (1, 100),
    "balls": (1, 10_000),
    "target": (1, 10_000),
    "max_say": (1, 100),
}
BALLS = 10, 1, 0, -1, -10
MOST_OPENINGS = 1000
FIRST_GAMES = 4
RANDOM_GAMES = 32


class Rules:
    """Reads a spec such as `count:target=21` or `othello.py:size=6`, or takes a game's class."""

    def __init__(self, game: str | os.PathLike[str] | type[Game]) -> None:
        self.game: PythonGame | type[Game] | None = None
        if isinstance(game, type):
            self.name, self.game, typed = game.__name__.lower(), game, ""
            defaults = dict(_values.settings(game))
        else:
            # A path on Windows has a colon too, but a slash follows it.
            path, _, typed = os.fspath(game).rpartition(":")
            if not path or "/" in typed.partition("=")[0].replace("\\", "/"):
                path, typed = os.fspath(game), ""
            self.name = path.strip().lower()
            defaults = BUILT_IN.get(self.name) or self.load(path.strip())
        common = {"opening": 0, "deal": -1, **({"max_plies": 1000} if self.game else {})}
        ranges = COMMON_RANGES if self.game else {**COMMON_RANGES, **BUILT_IN_RANGES}
        # Whether the program solves a course's game makes no difference to its play.
        ignored = {"solve": "yes"} if self.game and "solve" not in defaults else {}
        given = read_settings(typed, {**defaults, **common, **ignored}, ranges)
        if ignored and given.pop("solve", "yes").lower() not in ("yes", "no"):
            raise ValueError("solve must be `yes` or `no`")
        self.settings = {**defaults, **common, **given}
        self.opening = self.settings.pop("opening")
        self.fixed_deal = self.settings.pop("deal")
        self.max_plies = self.settings.pop("max_plies", None)
        self.row = read_row(given) if "row" in given and not self.game else []
        if self.opening >= self.shortest():
            raise ValueError(f"opening={self.opening} could end the game; it must be below {self.shortest()}")
        self.follower: Follower | None = None
        self.has_secrets = False
        self.payoff_range: list[float] | None = None
        if self.game:
            game_class = self.game.game_class if isinstance(self.game, PythonGame) else self.game
            self.follower = Follower(self.start, lambda turn: _views.read(game_class, turn["view"]))
            self.has_secrets = _views.has_secrets(self.start(0))
            self.payoff_range = _values.payoff_range(self.start(0))
            game_class._lower_wins = self.lower_wins()

    def shortest(self) -> int:
        """The fewest plies after which the game is sure to be able to end."""
        if self.game:
            return int(self.max_plies)
        if self.name == "leapfrog":
            return int(self.settings["length"]) + 1
        total, step = ("balls", "max_take") if self.name == "stones" else ("target", "max_say")
        return math.ceil(int(len(self.row) or self.settings[total]) / int(self.settings[step]))

    def lower_wins(self) -> bool:
        """Whether the default estimate is to favour the lower score. The program decides this from the
        same random games, in `custom/check.rs`."""
        start = self.start(0)
        if _values.has_estimate(start) or _values.scores(start) is None:
            return False
        lower, higher = self.wins_by_score(FIRST_GAMES)
        if higher and not lower:
            return False
        lower, higher = self.wins_by_score(RANDOM_GAMES)
        return lower > higher and (higher == 0 or (lower - higher) ** 2 > 9 * (lower + higher))

    def wins_by_score(self, count: int) -> tuple[int, int]:
        """How many of so many random games the lower score wins, and how many the higher."""
        random = Random(1)
        games = [self.start(deal) for deal in range(count)]
        for _ in range(self.max_plies):
            if all(game.is_over() for game in games):
                break
            games = [game if game.is_over() else game.after(random_move(game, random)) for game in games]
        lower = higher = 0
        for game in games:
            winner, scores = game.winner(), _values.scores(game)
            if scores and winner is not None and winner in (FIRST, SECOND):
                lower += scores[winner] < scores[1 - winner]
                higher += scores[winner] > scores[1 - winner]
        return lower, higher

    def load(self, path: str) -> dict[str, Any]:
        """Loads a game's file, and returns its settings."""
        path = os.path.abspath(path)
        self.name = os.path.basename(path if os.path.isdir(path) else os.path.splitext(path)[0])
        if os.path.isfile(os.path.join(path, "Cargo.toml")):
            raise ValueError(f"{self.name} is written in Rust, and needs the program: `umatobi match`")
        path = os.path.join(path, "game.py") if os.path.isdir(path) else path
        if not os.path.isfile(path):
            raise ValueError(f"there is no game {path}; give a .py file, or one of {', '.join(BUILT_IN)}")
        self.game = PythonGame(path)
        self.game.share_name()
        return dict(_values.settings(self.game.game_class))

    def start(self, deal: int) -> Game:
        if isinstance(self.game, PythonGame):
            return self.game.start(self.settings, Random(deal))
        assert self.game
        return self.game.start(Random(deal), **self.settings)

    def deal(
        self, seed: str, label: str, round: int, luck: Stream
    ) -> tuple[int, list[AnyPosition], list[Any]]:
        """A game's number, and the positions and the moves of its opening. `luck` is the game's own stream."""
        is_fixed = self.fixed_deal >= 0
        stream = fixed_stream(self.fixed_deal) if is_fixed else Stream(round, "umatobi deal", seed, label)
        number = 0
        if self.game:
            number = (
                self.fixed_deal if is_fixed else luck.long_number() if self.has_secrets else stream.number()
            )
            stream = fixed_stream(number)
        start = self.start(number) if self.game else self.built_in_start(stream)
        for _ in range(MOST_OPENINGS):
            positions: list[AnyPosition] = [start]
            moves: list[Any] = []
            while len(moves) < self.opening and not positions[-1].is_over():
                moves.append(stream.choice(legal_moves(positions[-1])))
                positions.append(positions[-1].after(moves[-1]))
            if self.opening and (self.has_secrets or any(map(_values.is_chance, positions[:-1]))):
                raise ValueError(
                    f"{self.name} has chance or secrets, and so takes no opening; leave `opening` out"
                )
            if not positions[-1].is_over():
                return number, positions, moves
        raise ValueError(f"opening={self.opening} always ends {self.name}; make it shorter")

    def built_in_start(self, stream: Stream) -> Position:
        if self.name != "stones":
            return Leapfrog(**self.settings) if self.name == "leapfrog" else Count(**self.settings)
        row = self.row or [stream.choice(BALLS) for _ in range(self.settings["balls"])]
        return Stones(row, self.settings["max_take"])

    def heading(self) -> dict[str, Any]:
        """The keys that every request has."""
        untold = () if self.game else ("balls", "row")
        return {
            "game": self.name,
            "rules": {key: value for key, value in self.settings.items() if key not in untold},
        }


def spec_in_kit(spec: str) -> str:
    """A game as the kit's rubric names it."""
    return spec if spec.partition(":")[0] in BUILT_IN else os.path.join(KIT, spec)


def fixed_stream(deal: int) -> Stream:
    return Stream(0, "umatobi fixed deal", str(deal))


def read_settings(typed: str, defaults: dict[str, Any], ranges: dict[str, tuple[int, int]]) -> dict[str, Any]:
    """The settings that were typed. They are read as the program reads them."""
    keys = {key.lower().replace("_", "-"): key for key in defaults}
    given: dict[str, Any] = {}
    for setting in filter(str.strip, typed.split(",")):
        name, equals, value = (part.strip() for part in setting.partition("="))
        key = keys.get(name.lower().replace("_", "-"))
        if not equals:
            raise ValueError(f"`{name}` is not key=value; write numbers without commas")
        if key is None:
            raise ValueError(f"there is no setting `{name}`; choose from {', '.join(defaults)}")
        if key in given:
            raise ValueError(f"`{key}` is given twice; keep one")
        is_text = isinstance(defaults[key], str)
        given[key] = value if is_text else whole_number(key, value, *ranges.get(key, (-(2**63), 2**63 - 1)))
    return given


def read_row(given: dict[str, Any]) -> list[int]:
    row = [whole_number("each ball", ball.strip(), -1000, 1000) for ball in given["row"].split("/")]
    whole_number("the row's length", str(len(row)), *BUILT_IN_RANGES["balls"])
    if given.get("balls", len(row)) != len(row):
        raise ValueError(f"balls={given['balls']}, but the row has {len(row)}; leave `balls` out")
    return row


def whole_number(name: str, typed: str, low: int, high: int) -> int:
    if not re.fullmatch("[-+]?[0-9]{1,100}", typed) or not low <= int(typed) <= high:
        raise ValueError(f"{name} must be a whole number from {low:,} to {high:,}, not `{typed}`")
    return int(typed)


def legal_moves(position: AnyPosition) -> list[Any]:
    return _values.moves(position) if isinstance(position, Game) else list(position.legal_moves())


def random_move(position: AnyPosition, random: Random) -> Any:
    """By the weights where chance is to move, and otherwise each as likely."""
    moves = legal_moves(position)
    if not _values.is_chance(position):
        return random.choice(moves)
    sums = list(accumulate(_values.weights(position, len(moves))))
    return moves[bisect_right(sums, random.below(sums[-1]))]


def described(position: AnyPosition) -> object:
    """A turn's `position`."""
    return json.loads(_values.state(position)) if isinstance(position, Game) else position._protocol()[1]
