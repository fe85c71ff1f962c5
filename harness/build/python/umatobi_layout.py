"""Loads a bot whose main file lies below the top of its copy, or in a package."""

from __future__ import annotations

import importlib
import importlib.util
import os
import re
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

# The name of a package that was handed in without the folder that named it.
NAMELESS = "umatobi_bot"


def settle_in(root: str, folder: str) -> None:
    """Goes to the main file's folder. Its author may have run it from one above, so what those hold can be
    imported and opened from here too."""
    os.chdir(os.path.join(root, folder))
    above = os.getcwd()
    while above != root:
        above = os.path.dirname(above)
        sys.path.append(above)
        for name in os.listdir(above):
            # A module is imported from where it lies, so that its `__file__` is true.
            if not os.path.lexists(name) and not name.endswith(".py"):
                os.symlink(os.path.join(above, name), name)


def import_from_package(root: str, path: str, source: str) -> ModuleType | None:
    """Imports the main file as `python -m` would, if it has relative imports or lies in a package."""
    folder, file = os.path.split(os.path.join(root, path))
    parts = [file.removesuffix(".py")]
    # An indented import may stand in a `try`, with a plain one to fall back on.
    indent = "" if "except" in source else " *"
    dots = max(map(len, re.findall(rf"^{indent}from (\.+)", source, re.MULTILINE)), default=0)
    while folder != root and (len(parts) <= dots or os.path.exists(os.path.join(folder, "__init__.py"))):
        folder, name = os.path.split(folder)
        parts.insert(0, name)
    if len(parts) == 1 and not dots or any("." in part for part in parts):
        return None
    sys.path[:0] = [folder, os.getcwd()]
    if len(parts) <= dots:
        import_nameless(folder)
        parts.insert(0, NAMELESS)
    return importlib.import_module(".".join(parts).removesuffix(".__init__"))


def import_nameless(folder: str) -> None:
    file = os.path.join(folder, "__init__.py")
    spec = importlib.util.spec_from_file_location(NAMELESS, file) if os.path.exists(file) else None
    spec = spec or ModuleSpec(NAMELESS, None, is_package=True)
    spec.submodule_search_locations = [folder]
    package = sys.modules[NAMELESS] = importlib.util.module_from_spec(spec)
    if spec.loader:
        spec.loader.exec_module(package)
