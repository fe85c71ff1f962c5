"""Loads a course's game in Python: for the referee, for a bot that looks ahead, and for `practice`."""

from __future__ import annotations

import importlib.util
import inspect
import os
import sys
from contextlib import contextmanager

import umatobi

TYPE_CHECKING = False  # Importing `typing` would slow every start.
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import ModuleType
    from typing import Any

MODULE = "umatobi_game"


class Fault(Exception):
    """The game breaks a rule of the interface. The message follows "it", and ends in the remedy."""

    def __init__(self, message: str, method: str = "", location: str = "") -> None:
        super().__init__(message)
        self.method = method
        self.location = location


@contextmanager
def working_in(folder: str) -> Iterator[None]:
    earlier = os.getcwd()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(earlier)


class PythonGame:
    """A game's file, once it has been run. The game can open the files beside it by their plain names
    while it loads and starts, whichever process it is in."""

    def __init__(self, path: str) -> None:
        self.folder, self.file = os.path.split(path)
        with open(path, "rb") as source:
            if b"\0" in source.read():
                cause = "holds zero bytes, as UTF-16 without a byte-order mark does"
                raise Fault(f"{cause}; save it as UTF-8", location=f"{self.file}:1")
        # Only `game.py` may have helpers. A lone `chess.py` must not hide the package of that name.
        if self.file == "game.py":
            sys.path.insert(0, self.folder)
        self.name = self.file[:-3].replace("-", "_")
        # In `practice` the caller may have imported the game, and then expects positions of that very class.
        imported = sys.modules.get(self.name)
        if (
            imported
            and imported.__name__ != MODULE
            and os.path.abspath(getattr(imported, "__file__", None) or "") == path
        ):
            self.module = imported
        else:
            self.load(path)
        self.game_class = self.find_class()

    def load(self, path: str) -> None:
        spec = importlib.util.spec_from_file_location(MODULE, path)
        assert spec and spec.loader
        self.module = sys.modules[MODULE] = importlib.util.module_from_spec(spec)
        with working_in(self.folder):
            spec.loader.exec_module(self.module)

    def find_class(self) -> type[umatobi.Game]:
        classes = [value for value in vars(self.module).values() if isinstance(value, type)]
        games = [cls for cls in dict.fromkeys(classes) if umatobi.Game in cls.__mro__[1:]]
        # A class that another one extends only holds their shared code.
        games = [cls for cls in games if not any(cls in other.__mro__[1:] for other in games)]
        if not games:
            likely = [self.location_of(cls) for cls in classes if hasattr(cls, "legal_moves")]
            message = "has no game class; derive one from `umatobi.Game`, as in `class Mine(umatobi.Game):`"
            raise Fault(message, location=likely[0] if likely else f"{self.file}:1")
        if len(games) > 1:
            names = " and ".join(f"`{cls.__name__}`" for cls in games)
            message = f"has more than one game class, {names}; give each game a file of its own"
            raise Fault(message, location=self.location_of(games[1]))
        return games[0]

    def location_of(self, cls: type) -> str:
        try:
            return f"{os.path.relpath(inspect.getfile(cls), self.folder)}:{inspect.getsourcelines(cls)[1]}"
        except (OSError, TypeError):
            return f"{self.file}:1"

    def start(self, settings: dict[str, Any], random: umatobi.Random) -> umatobi.Game:
        with working_in(self.folder):
            return self.game_class.start(random, **settings)

    def share_name(self) -> bool:
        """Lets `import othello` give this module, unless that name means something else."""
        known = sys.modules.get(self.name)
        is_free = (
            known.__name__ == MODULE
            if known
            else self.name.isidentifier() and not is_installed(self.name, self.folder)
        )
        if is_free:
            sys.modules[self.name] = self.module
        return is_free

    def share_modules(self, bot_folder: str) -> None:
        """Lets a bot import the game's modules, unless it has different files of the same names."""
        if self.folder in sys.path:
            sys.path.remove(self.folder)
            sys.path.append(self.folder)
        modules: dict[str, ModuleType] = {
            name: module
            for name, module in sys.modules.items()
            if name != MODULE and (getattr(module, "__file__", None) or "").startswith(self.folder + os.sep)
        }
        if self.share_name():
            modules[self.name] = self.module
        for name, module in modules.items():
            own = os.path.join(bot_folder, name.partition(".")[0])
            if os.path.isdir(own) or os.path.exists(own + ".py") and not is_copy(own + ".py", module):
                del sys.modules[name]


def is_installed(name: str, game_folder: str) -> bool:
    spec = importlib.util.find_spec(name)
    return spec is not None and not (spec.origin or "").startswith(game_folder + os.sep)


def is_copy(path: str, module: ModuleType) -> bool:
    import filecmp

    return filecmp.cmp(path, module.__file__ or "", shallow=False)


def with_own_moves(position: umatobi.Game) -> umatobi.Game:
    """If a game caches its lists of moves, has its class give copies of them, as bots sort and shuffle theirs."""
    moves = position.legal_moves()
    if type(moves) is list and moves is position.legal_moves():
        cls: Any = type(position)
        cached = inspect.getattr_static(cls, "legal_moves")
        cls.legal_moves = lambda self, *rest, **named: list(cached.__get__(self, cls)(*rest, **named))
    return position


class Follower:
    """Gives a bot the position of a turn: by reading its view, or by playing its history on the bot's copy of the game.

    A bot may change what it is given, so the position that is kept is the one before the last move.
    """

    def __init__(
        self, start: Callable[[int], umatobi.Game], read_view: Callable[[umatobi.Turn], umatobi.Game]
    ) -> None:
        self.start, self.read_view = start, read_view
        # The deal, the history, the position and its hash, for each game that is played in lockstep.
        self.slots: dict[int, tuple[int, list[Any], umatobi.Game, int]] = {}

    def __call__(self, turn: umatobi.Turn) -> umatobi.Game:
        if "view" in turn:
            return self.read_view(turn)
        slot, deal, history = turn.get("slot", 0), turn["deal"], turn["history"]
        if not history:
            return self.start(deal)
        earlier = history[:-1]
        followed, position = self.recall(slot, deal, earlier) or (0, self.start(deal))
        for move in earlier[followed:]:
            position = position.after(move)
        self.slots[slot] = deal, earlier, position, hash(position)
        return position.after(history[-1])

    def recall(self, slot: int, deal: int, history: list[Any]) -> tuple[int, umatobi.Game] | None:
        """The kept position and its ply, if it is on the way of this history."""
        if slot not in self.slots:
            return None
        kept_deal, moves, position, kept_hash = self.slots[slot]
        # Positions may share parts, such as rows, through which a bot's change reaches the kept one.
        if kept_deal != deal or history[: len(moves)] != moves or hash(position) != kept_hash:
            return None
        return len(moves), position
