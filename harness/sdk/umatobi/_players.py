"""A bot as `practice` loads and calls it."""

from __future__ import annotations

import importlib.util
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any, Union

import umatobi

from ._assignment import KIT, Assignment
from ._course import working_in
from ._workspace import Workspace

Bot = Union[Callable[[Any], Any], ModuleType, str, "os.PathLike[str]"]

# The package that bots get in grading lacks these modules.
WITHHELD = "_agents", "_grade", "_kit", "_watch"


class Player:
    """A Python bot. Its files are run by `load`, and it is done with after `unload`."""

    def __init__(self, bot: Bot, name: str, options: str, assignment: Assignment) -> None:
        self.bot, self.name, self.options, self.assignment = bot, name, options, assignment
        self.workspace: Workspace | None = None
        self.folder = ""
        self.own_path: list[str] = []
        self.helpers: dict[str, ModuleType] = {}
        self.is_ready = False
        self.choose: Callable[[Any], Any]
        self.setup: Callable[[Any], Any] | None = None
        self.on_game_end: Callable[[Any], Any] | None = None
        self.is_lockstep = False

    def copy_files(self) -> None:
        if callable(self.bot) or isinstance(self.bot, ModuleType):
            return
        path = Path(self.bot).resolve()
        # Outside a kit, a lone file stays among the files that it may open or import.
        if path.is_dir() or self.assignment.games:
            self.workspace = Workspace(path, self.assignment)
        self.file = self.workspace.main if self.workspace else str(path)
        self.folder = os.path.dirname(self.file)
        self.own_path = self.workspace.search_path() if self.workspace else [self.folder]
        # Only one entry is the caller's: a game in the same folder has added its own.
        folders = {os.path.realpath(os.getcwd()), *([str(KIT)] if self.assignment.games else [])}
        self.callers_path = [
            entry
            for folder in folders
            for entry in [entry for entry in sys.path if entry and os.path.realpath(entry) == folder][:1]
        ]

    def load(self) -> None:
        """It must be called at home."""
        if callable(self.bot):
            self.choose, names = self.bot, getattr(self.bot, "__globals__", {})
        else:
            module = self.bot if isinstance(self.bot, ModuleType) else self.run_main_file()
            if not callable(getattr(module, "choose", None)):
                raise TypeError(f"{self.name} has no function `choose`; add `def choose(turn):` to it")
            self.choose, self.setup, names = module.choose, getattr(module, "setup", None), vars(module)
            self.on_game_end = umatobi._listener(module)
        is_generator = getattr(getattr(self.choose, "__code__", None), "co_flags", 0) & 0x20
        self.is_lockstep = names.get("LOCKSTEP") is True and not is_generator

    def run_main_file(self) -> ModuleType:
        if self.workspace and (dotted := self.workspace.name_in_package()):
            return importlib.import_module(dotted)
        stem = Path(self.file).stem
        name = "umatobi_bot" if stem in sys.modules else stem
        # Each call loads the file anew, so that a notebook sees its latest version.
        loader = (self.workspace.loader if self.workspace else SourceFileLoader)(name, self.file)
        spec = importlib.util.spec_from_file_location(name, self.file, loader=loader)
        assert spec
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        loader.exec_module(module)
        return module

    def unload(self) -> None:
        if self.workspace:
            self.workspace.remove()
        self.workspace, self.helpers, self.is_ready = None, {}, False

    @contextmanager
    def at_home(self) -> Iterator[None]:
        """Lets a bot open and import the files beside it, although its opponent's may have the same names.

        The caller's folder, such as a kit, is off the path meanwhile, as it is not there in grading.
        """
        if not self.folder:
            yield
            return
        known, path = set(sys.modules), list(sys.path)
        sys.modules.update({name: module for name, module in self.helpers.items() if name not in known})
        for entry in self.callers_path:
            sys.path.remove(entry)
        sys.path[:0] = self.own_path
        try:
            with working_in(self.folder), as_in_grading():
                yield
        finally:
            # A bot may have added a folder of its own to the path, which it keeps.
            self.own_path = [entry for entry in sys.path if entry not in path or entry == self.folder]
            for name in [name for name in sys.modules.keys() - known if self.owns(sys.modules[name])]:
                self.helpers[name] = sys.modules.pop(name)
            sys.path[:] = path

    def owns(self, module: ModuleType | None) -> bool:
        """Whether a module is one of the bot's files, unlike one in a virtual environment beside them."""
        name = getattr(module, "__name__", "")
        top = os.path.join(self.folder, name.partition(".")[0])
        starts = (self.workspace.scratch + os.sep,) if self.workspace else (top + os.sep, top + ".py")
        # A package without an `__init__.py` has only a folder.
        place = getattr(module, "__file__", None) or os.path.join(
            *list(getattr(module, "__path__", ()))[:1], ""
        )
        return name == "umatobi_bot" or place.startswith(starts)


@contextmanager
def as_in_grading() -> Iterator[None]:
    """Makes an import of the opponents' code fail."""
    hidden = {name: vars(umatobi).pop(name) for name in WITHHELD if name in vars(umatobi)}
    modules: dict[str, Any] = sys.modules
    modules.update(dict.fromkeys(f"umatobi.{name}" for name in WITHHELD))
    try:
        yield
    finally:
        for name in WITHHELD:
            modules.pop(f"umatobi.{name}", None)
        modules.update({f"umatobi.{name}": module for name, module in hidden.items()})
        vars(umatobi).update(hidden)
