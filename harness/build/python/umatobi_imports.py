"""Hashes the packages that a Python game imports, as its rules may lie in them."""

from __future__ import annotations

import os
import sys
from contextlib import suppress

STANDARD_LIBRARY = os.path.dirname(os.__file__)


def hash_imports(modules: set[str], game_folder: str) -> str:
    """Covers names and contents, and no path or time, so that machines agree. A package counts whole,
    with its data and the modules that are not loaded yet. The result is empty if there is no package."""
    files = [
        (f"{name}/{os.path.relpath(file, root)}", file)
        for name in modules
        if "." not in name
        for root in roots(name)
        if not root.startswith(game_folder) and not is_standard(root)
        for file in files_in(root)
    ]
    if not files:
        return ""
    import hashlib

    digest = hashlib.sha256()
    for label, file in sorted(files):
        digest.update(os.fsencode(f"{label}\0{os.path.getsize(file)}\0"))
        # A file that the sandbox keeps from the game cannot steer it.
        with suppress(PermissionError), open(file, "rb") as content:
            while block := content.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()


def roots(name: str) -> list[str]:
    """The folders of a package, the file of a module, or the archive that either came from."""
    members = getattr(sys.modules[name], "__dict__", {})
    archive = getattr(members.get("__loader__"), "archive", None)
    paths = [archive] if archive else members.get("__path__") or [members.get("__file__")]
    return [path for path in paths if isinstance(path, str)]


def is_standard(root: str) -> bool:
    folder = os.path.dirname(root)
    return folder == STANDARD_LIBRARY or os.path.basename(folder) == "lib-dynload"


def files_in(root: str) -> list[str]:
    found = [root]
    for folder, folders, files in os.walk(root):
        folders[:] = [name for name in folders if name != "__pycache__" and not name.startswith(".")]
        found += [os.path.join(folder, name) for name in files if not name.startswith(".")]
    return [path for path in found if os.path.isfile(path)]
