"""The public part of a course's rubric, which `umatobi class kit` writes beside this file."""

from __future__ import annotations

import json
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

KIT = Path(__file__).resolve().parent.parent
OPPONENTS = KIT / "opponents"
# This is in a kit only if the teacher has shared a perfect agent.
SOLVER = OPPONENTS / "perfect_play.py"


@dataclass(frozen=True)
class Assignment:
    """The keys of `assignment.toml`, as data that Python 3.9 can read. Outside a kit they are all empty."""

    title: str = ""
    remark: str = ""
    rounds: int = 0
    games: dict[str, dict[str, Any]] = field(default_factory=dict)
    panel: dict[str, dict[str, Any]] = field(default_factory=dict)
    weights: dict[str, float] = field(default_factory=dict)
    """The points of each part."""
    scale: dict[str, list[str | float]] = field(default_factory=dict)
    manual: dict[str, float] = field(default_factory=dict)
    limits: dict[str, int] = field(default_factory=dict)
    packages: list[str] = field(default_factory=list)
    panel_forfeits: str = ""
    adapter: str = ""
    submission: str = ""
    python: str = ""
    starter: str = ""
    """The code of the bot that the scale calls `starter`."""
    forecasts: dict[str, list[int]] = field(default_factory=dict)
    """For each solved game, who wins each round of seed 1 with perfect play. Chance or payoffs leave it empty."""

    @staticmethod
    def read() -> Assignment:
        file = Path(__file__).with_name("_assignment.json")
        keys = json.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}
        return Assignment(**{key.name: keys[key.name] for key in fields(Assignment) if key.name in keys})
