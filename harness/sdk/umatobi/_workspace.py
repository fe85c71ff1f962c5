"""The copy of a bot's files that it works in, laid out as in grading."""

from __future__ import annotations

import os
import re
import shutil
import sys
import tempfile
from importlib import machinery
from pathlib import Path
from types import CodeType

from ._assignment import KIT, Assignment

DEFINES_CHOOSE = re.compile(
    rb"^(\xef\xbb\xbf)?(def choose ?\(|choose ?=|from .* import .*\bchoose\b)", re.MULTILINE
)


class Workspace:
    """A temporary folder with the bot's files, and the course's adapter over them if it is for this bot."""

    def __init__(self, path: Path, assignment: Assignment) -> None:
        files = files_of(path)
        work = find_work(files, assignment) if assignment.adapter else None
        if work is not None:
            adapter = files_of(KIT / assignment.adapter)
            self.originals, main = {**work, **adapter}, find_main(adapter, KIT / assignment.adapter)
        else:
            if assignment.submission and not has_bot(files):
                raise ValueError(f"{path.name} has no {assignment.submission}, which this course asks for")
            self.originals, main = files, find_main(files, path)
        # A bot in `src` works there, and may also open the data that lies above.
        home = main[: main.rfind("/") + 1]
        data = {name: file for name, file in self.originals.items() if not name.endswith(".py")}
        above = {home + name: file for name, file in data.items() if not name.startswith(home)}
        self.originals = {**above, **self.originals}
        self.scratch = os.path.realpath(tempfile.mkdtemp(prefix="umatobi-"))
        self.folder = os.path.join(self.scratch, "umatobi_bot")
        self.main = os.path.join(self.folder, *main.split("/"))
        self.finders: set[str] = set()
        for name, original in self.originals.items():
            copy = Path(self.folder, name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(original, copy)
            self.finders.update(str(Path(self.folder, folder)) for folder in Path(name).parents)
        for folder in self.finders:
            sys.path_importer_cache[folder] = machinery.FileFinder(folder, (self.loader, [".py"]))  # type: ignore[arg-type]

    def loader(self, module: str, file: str) -> Loader:
        loader = Loader(module, file)
        loader.original = str(self.originals.get(Path(file).relative_to(self.folder).as_posix(), file))
        return loader

    def search_path(self) -> list[str]:
        """The main file's folder, and those above it."""
        return [str(folder) for folder in Path(self.main).parents if str(folder).startswith(self.scratch)]

    def name_in_package(self) -> str | None:
        """The name to import the main file by, if it lies in a package or has relative imports."""
        file = Path(self.main)
        dots = max(map(len, re.findall(rb"^from (\.+)", file.read_bytes(), re.MULTILINE)), default=0)
        parts = [file.stem]
        for folder in map(Path, self.search_path()[:-1]):
            is_package = str(folder) != self.folder and (folder / "__init__.py").exists()
            if len(parts) > dots and not is_package:
                break
            parts.insert(0, folder.name)
        return ".".join(parts).removesuffix(".__init__") if len(parts) > 1 else None

    def remove(self) -> None:
        for folder in self.finders:
            sys.path_importer_cache.pop(folder, None)
        shutil.rmtree(self.scratch, ignore_errors=True)


class Loader(machinery.SourceFileLoader):
    """Runs a copy under the name of its original, which is the file that tracebacks and debuggers should show."""

    original: str

    def get_code(self, _module: str | None) -> CodeType:
        return compile(self.get_data(self.path), self.original, "exec", dont_inherit=True)


def files_of(path: Path) -> dict[str, Path]:
    """A file, or the files below a folder, by their paths from there. The shallowest come first."""
    if path.is_file():
        return {path.name: path}
    found: list[Path] = []
    for folder, folders, names in os.walk(path):
        folders[:] = [name for name in folders if not is_clutter(Path(folder, name))]
        found += (Path(folder, name) for name in names if not name.startswith("."))
    found.sort(key=lambda file: (len(file.parts), file))
    return {file.relative_to(path).as_posix(): file for file in found if file.is_file()}


def is_clutter(folder: Path) -> bool:
    is_tools = folder.name.startswith(".") or folder.name in ("__pycache__", "node_modules")
    return is_tools or (folder / "pyvenv.cfg").exists()


def moved(files: dict[str, Path], source: str, target: str) -> dict[str, Path]:
    """The files below one folder, as they are called in another. A folder is empty or ends in a slash."""
    return {target + name[len(source) :]: file for name, file in files.items() if name.startswith(source)}


def bots_among(files: dict[str, Path]) -> list[str]:
    return [
        name
        for name, file in files.items()
        if name.endswith(".py")
        and not re.search(r"(^|/)(tests?/|test[_.])|_test\.py$", name)
        and DEFINES_CHOOSE.search(file.read_bytes())
    ]


def has_bot(files: dict[str, Path]) -> bool:
    return bool(bots_among(files))


def find_main(files: dict[str, Path], path: Path) -> str:
    bots = bots_among(files) or [name for name in files if name == "bot.py" or path.is_file()]
    if not bots:
        raise ValueError(
            f"{path.name} has no .py file that defines `choose`; add `def choose(turn):` to bot.py"
        )
    for name in bots:
        if Path(name).name == "bot.py" and name.count("/") == bots[0].count("/"):
            return name
    # A file that another of them imports is its helper.
    code = b"\n".join(files[name].read_bytes() for name in bots)
    imported = {name.decode() for name in re.findall(rb"^\s*(?:from|import) +\.*(\w+)", code, re.MULTILINE)}
    mains = [name for name in bots if Path(name).stem not in imported] or bots
    if len(mains) > 1:
        raise ValueError(f"{path.name} holds more than one bot: {', '.join(mains)}; keep one")
    return mains[0]


def find_work(files: dict[str, Path], assignment: Assignment) -> dict[str, Path] | None:
    """The student's files where the adapter expects them, if it is for these. `adapter.rs` has the rule."""
    wanted = assignment.submission
    if not wanted:
        return files if any(name.endswith(".py") for name in files) and not has_bot(files) else None
    for name in files:
        if name == wanted or name.endswith(f"/{wanted}"):
            return moved(files, name[: -len(wanted)], "")
    # The folders round the file may be missing.
    for name in files:
        if wanted.endswith(f"/{name}") and not has_bot(files):
            return moved(files, "", wanted[: -len(name)])
    return None
