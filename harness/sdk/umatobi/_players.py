"""A bot as `practice` calls it."""

from __future__ import annotations

import importlib.util
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any, Union

from . import _listener
from ._course import working_in

Bot = Union[Callable[[Any], Any], ModuleType, str, "os.PathLike[str]"]


class Player:
    """A bot with its name. The built-in `random` has no `choose`."""

    def __init__(self, bot: Bot) -> None:
        self.folder = ""
        self.callers_path: list[str] = []
        self.helpers: dict[str, ModuleType] = {}
        self.choose: Callable[[Any], Any] | None = None
        self.setup: Callable[[Any], Any] | None = None
        self.on_game_end: Callable[[Any], Any] | None = None
        self.is_lockstep = False
        if callable(bot):
            self.is_lockstep = getattr(bot, "__globals__", {}).get("LOCKSTEP") is True
            self.name, self.choose = getattr(bot, "__name__", "bot"), bot
            return
        if bot == "random":
            self.name = "random"
            return
        if isinstance(bot, ModuleType):
            self.name, module = bot.__name__, bot
        else:
            path = os.path.abspath(bot)
            self.name = os.path.basename(path if os.path.isdir(path) else os.path.splitext(path)[0])
            module = self.load(main_file(path))
        if not callable(getattr(module, "choose", None)):
            raise TypeError(f"{self.name} has no function `choose`; add `def choose(turn):` to it")
        self.choose, self.setup = module.choose, getattr(module, "setup", None)
        self.on_game_end = _listener(module)
        self.is_lockstep = getattr(module, "LOCKSTEP", False) is True

    def load(self, file: str) -> ModuleType:
        self.folder = os.path.dirname(file)
        # Only one entry is the caller's: a game in the same folder has added its own.
        here = os.path.realpath(os.getcwd())
        self.callers_path = [entry for entry in sys.path if entry and os.path.realpath(entry) == here][:1]
        stem = os.path.splitext(os.path.basename(file))[0]
        # Each call loads the file anew, so that a notebook sees its latest version.
        spec = importlib.util.spec_from_file_location("umatobi_bot" if stem in sys.modules else stem, file)
        assert spec and spec.loader
        module = self.helpers[spec.name] = importlib.util.module_from_spec(spec)
        with self.at_home():
            spec.loader.exec_module(module)
        return module

    @contextmanager
    def at_home(self) -> Iterator[None]:
        """Lets a bot open and import the files beside it, although its opponent's may have the same names.

        The caller's folder, such as a kit, is off the path meanwhile, as it is not there in grading.
        """
        if not self.folder:
            yield
            return
        known = set(sys.modules)
        sys.modules.update({name: module for name, module in self.helpers.items() if name not in known})
        hidden = [(sys.path.index(entry), entry) for entry in self.callers_path if entry in sys.path]
        for _, entry in hidden:
            sys.path.remove(entry)
        sys.path.insert(0, self.folder)
        try:
            with working_in(self.folder):
                yield
        finally:
            sys.path.remove(self.folder)
            for index, entry in hidden:
                sys.path.insert(index, entry)
            for name in sys.modules.keys() - known:
                if is_helper(sys.modules[name], self.folder):
                    self.helpers[name] = sys.modules.pop(name)


def is_helper(module: ModuleType, folder: str) -> bool:
    """Whether a module was found in the folder by its own name, unlike one in a virtual environment there."""
    top = os.path.join(folder, getattr(module, "__name__", "").partition(".")[0])
    return module.__name__ == "umatobi_bot" or (getattr(module, "__file__", None) or "").startswith(
        (top + os.sep, top + ".py")
    )


def main_file(path: str) -> str:
    file = os.path.join(path, "bot.py") if os.path.isdir(path) else path
    if os.path.isfile(file) and file.endswith(".py"):
        return file
    raise ValueError(
        f"{path} is neither a .py file nor a folder with bot.py; name the bot's main file. "
        "`random` is the only built-in agent here, and other bots need the program: `umatobi match`"
    )
