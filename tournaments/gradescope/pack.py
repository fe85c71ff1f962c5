#!/usr/bin/env python3
"""Makes the zip to upload to Gradescope: the two scripts, a rubric, and umatobi's source."""

import argparse
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parent.parent
SOURCE = ["Cargo.toml", "Cargo.lock", "README.md", "agents/**/*", "harness/**/*"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rubric", type=Path, help="a rubric.toml, such as `umatobi class import` writes")
    parser.add_argument("--out", type=Path, default=Path("autograder.zip"))
    arguments = parser.parse_args()
    if not arguments.rubric.is_file():
        parser.error(f"{arguments.rubric} is not a file; `umatobi class import` writes a rubric")

    with zipfile.ZipFile(arguments.out, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.write(arguments.rubric, "rubric.toml")
        for script in ["setup.sh", "run_autograder"]:
            archive.write(HERE / script, script)
        for pattern in SOURCE:
            for path in sorted(
                path.relative_to(REPOSITORY) for path in REPOSITORY.glob(pattern) if path.is_file()
            ):
                if not {"target", "__pycache__"} & set(path.parts):
                    archive.write(REPOSITORY / path, "umatobi" / path)
    print(f"Upload {arguments.out} under Configure Autograder. It holds the seed: keep it from students.")


if __name__ == "__main__":
    main()
