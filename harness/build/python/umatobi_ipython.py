"""Stands in for IPython in a notebook, or in a script exported from one, where each `%` or `!` line is a call."""

from __future__ import annotations

import builtins
import importlib.util
import os
import re
import sys
from collections.abc import Callable
from types import ModuleType


class Shell:
    """Runs the Python that a magic only wraps, writes files, and does nothing else."""

    def run_line_magic(self, name: str, line: str) -> object:
        return run(line) if name == "time" else None

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        if name in ("time", "capture"):
            run(cell)
        elif name in ("writefile", "file"):
            *flags, path = line.split()
            with open(path.removeprefix("/content/"), "a" if flags else "w") as file:
                file.write(cell)
            sys.path.insert(0, os.getcwd())
            sys.path_importer_cache.pop(os.getcwd(), None)

    def __getattr__(self, _name: str) -> Callable[..., list[str]]:
        return lambda *_, **__: []


class Silent(ModuleType):
    """A module whose functions all do nothing."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda *_, **__: None


def run(code: str) -> object:
    """Runs code among the globals of the magic's caller."""
    names = sys._getframe(2).f_globals
    try:
        expression = compile(code, "<cell>", "eval")
    except SyntaxError:
        exec(code, names)  # noqa: S102 (it is the bot's own code)
        return None
    return eval(expression, names)


def stand_in(source: str) -> None:
    """A script that only asks whether it is in a notebook must still hear that it is not."""
    call = r"^(\w+ = )?get_ipython\(\)\.(system|getoutput|magic|run_\w+_magic)\("
    if re.search(call, source, re.MULTILINE):
        vars(builtins)["get_ipython"] = Shell
    if re.search(r"^from IPython\.display ", source, re.MULTILINE) and not importlib.util.find_spec(
        "IPython"
    ):
        for name in ("IPython", "IPython.display"):
            sys.modules[name] = Silent(name)
