#!/usr/bin/env python3
"""Makes the zip to upload to Gradescope: the two scripts, a rubric with its games and bots, and umatobi's source."""

import argparse
import re
import zipfile
from collections.abc import Iterable
from pathlib import Path

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parent.parent
SOURCE = ["Cargo.toml", "Cargo.lock", "README.md", "agents/**/*", "games/**/*", "harness/**/*"]
# A quoted path, up to the colon that starts a game's settings.
QUOTED = re.compile(r"""(?<=["'])[^"':,\n]+(?=["':])""")


def add(archive: zipfile.ZipFile, files: Iterable[Path], root: Path, folder: str) -> None:
    for path in sorted(path.relative_to(root) for path in files if path.is_file()):
        if not {"target", "__pycache__", ".git"} & set(path.parts):
            archive.write(root / path, folder / path)


def add_rubric(archive: zipfile.ZipFile, rubric: Path) -> None:
    """Packs each file or folder that the rubric names, and makes the rubric name the copy."""
    copies: dict[Path, str] = {}

    def relocate(quoted: re.Match[str]) -> str:
        path = (rubric.parent / quoted[0].strip()).resolve()
        if not quoted[0].strip(" .") or not path.exists():
            return quoted[0]
        if path not in copies:
            copies[path] = f"files/{len(copies)}"
            add(archive, [path, *path.rglob("*")], path.parent, copies[path])
        return f"{copies[path]}/{path.name}"

    lines = []
    section = ""
    for line in rubric.read_text(encoding="utf-8-sig").splitlines():
        section = line.strip().lower() if line.strip().startswith("[") else section
        has_paths = section.startswith(("[games", "[panel", "[scale")) and not line.strip().startswith("#")
        key, equals, value = line.partition("=")
        lines.append(key + equals + QUOTED.sub(relocate, value) if has_paths else line)
    archive.writestr("rubric.toml", "\n".join(lines) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rubric", type=Path, help="a rubric.toml, such as `umatobi class import` writes")
    parser.add_argument("--out", type=Path, default=Path("autograder.zip"))
    arguments = parser.parse_args()
    if not arguments.rubric.is_file():
        parser.error(f"{arguments.rubric} is not a file; `umatobi class import` writes a rubric")

    with zipfile.ZipFile(arguments.out, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        add_rubric(archive, arguments.rubric)
        for script in ["setup.sh", "run_autograder"]:
            archive.write(HERE / script, script)
        for pattern in SOURCE:
            add(archive, REPOSITORY.glob(pattern), REPOSITORY, "umatobi")
    print(f"Upload {arguments.out} under Configure Autograder. It holds the seed: keep it from students.")


if __name__ == "__main__":
    main()
