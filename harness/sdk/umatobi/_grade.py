"""The grade to expect, worked out as in the program's `exam/sample.rs` and `exam/scale.rs`."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from . import DRAW
from ._assignment import Assignment
from ._results import PlayedGame
from ._rules import legal_moves

Games = dict[str, list[PlayedGame]]
"""One bot's games against each opponent."""


@dataclass
class Exam:
    """What was played under one label."""

    label: str
    assignment: Assignment
    solver: Any = None
    games: Games = field(default_factory=dict)
    """The student's. There are none if the bot could not start."""
    anchors: dict[str, Games] = field(default_factory=dict)
    """Those of the bots that stand at the ends of the scale."""
    payoff_range: list[float] | None = None

    def earned(self, part: str) -> float:
        """The share of a part's points."""
        bottom, top = self.end(part, "bottom", 0.0), self.end(part, "top", 1.0)
        share = self.share(part, self.games)
        if share is None:
            return 0.0
        return 1.0 if share >= top else (share - bottom) / (top - bottom) if share > bottom else 0.0

    def end(self, part: str, end: str, default: float) -> float:
        """Of several anchors, the best counts. A bare score says nothing about accuracy."""
        shares = []
        for anchor in self.assignment.scale.get(end, []) if part != "no_forfeits" else []:
            if isinstance(anchor, str):
                shares.append(self.share(part, self.anchors.get(anchor, {})))
            elif part != "accuracy":
                shares.append(anchor)
        return max((share for share in shares if share is not None), default=default)

    def share(self, part: str, games: Games) -> float | None:
        """How much of a part's measure a bot reached, if there is anything to go by."""
        games = {name: list(filter(self.counts, played)) for name, played in games.items()}
        every = [game for played in games.values() for game in played]
        if not every:
            return None
        if part == "no_forfeits":
            return mean([not game.is_forfeited() for game in every])
        if part == "accuracy":
            return mean([is_right for game in every for is_right in self.decisions(game)])
        if part == "strength":
            earned = possible = 0.0
            for name, played in games.items():
                score, weight = self.score(played), self.assignment.panel[name]["weight"]
                if score is None:
                    return None
                earned, possible = earned + weight * score, possible + weight
            return earned / possible if possible else None
        won = [points(game) for game in games[part] if self.forecast(game) == game.seat]
        return mean(won) if won else self.score(games[part])

    def counts(self, game: PlayedGame) -> bool:
        is_gift = bool(game.forfeit) and not game.is_forfeited()
        is_left_out = is_gift and self.assignment.panel_forfeits == "left-out"
        return game.round <= self.assignment.rounds and not is_left_out

    def forecast(self, game: PlayedGame) -> int | None:
        forecasts = self.assignment.forecasts.get(self.label)
        return forecasts[game.round - 1] if forecasts else None

    def score(self, games: list[PlayedGame]) -> float | None:
        """A game that starts lost does not count, and holding one that starts drawn earns all of it."""
        if self.payoff_range:
            low, high = self.payoff_range
            paid = [game.payoffs[game.seat] for game in games]
            return mean([(payoff - low) / (high - low) for payoff in paid if payoff is not None])
        return mean(
            [
                math.ceil(points(game)) if self.forecast(game) == DRAW else points(game)
                for game in games
                if self.forecast(game) != 1 - game.seat
            ]
        )

    def decisions(self, game: PlayedGame) -> list[bool]:
        """Whether each move was right where the choice mattered. A forfeit is one that was not."""
        decisions = [False] if game.is_forfeited() else []
        for ply in range(game.opening, len(game.moves)):
            if game.positions[ply].to_move == game.seat:
                worths = self.solver.worths(game.positions[: ply + 1])
                if min(worths) < max(worths):
                    played = legal_moves(game.positions[ply]).index(game.moves[ply])
                    decisions.append(worths[played] == max(worths))
        return decisions


def points(game: PlayedGame) -> float:
    return 0.5 if game.winner == DRAW else float(game.winner == game.seat)


def mean(numbers: list[Any]) -> float | None:
    return sum(numbers) / len(numbers) if numbers else None


def hundredths(number: float) -> str:
    return f"{math.floor(number * 100 + 0.5) / 100:.2f}".rstrip("0").rstrip(".")


def report(assignment: Assignment, exams: list[Exam], is_playable: Callable[[str], bool]) -> list[str]:
    """The lines that give the grade, and name what it leaves out."""
    lines, unknown = [], []
    total = possible = 0.0
    for part, worth in assignment.weights.items():
        measured = [exam for exam in exams if part != "accuracy" or exam.solver]
        if part == "tournament":
            unknown.append(f"tournament, {hundredths(worth)} points, which go by your rank in the class")
        elif not measured:
            unknown.append(f"accuracy, {hundredths(worth)} points, as this kit has no solver")
        elif any(exam.end(part, "bottom", 0.0) >= exam.end(part, "top", 1.0) for exam in measured):
            cause = "so few games do not tell the ends of its scale apart; add --rounds"
            unknown.append(f"{part}, {hundredths(worth)} points, as {cause}")
        elif (
            part in assignment.panel
            and part not in ("strength", "accuracy", "no_forfeits")
            and (not is_playable(assignment.panel[part]["source"]))
        ):
            unknown.append(f"{part}, {hundredths(worth)} points, as that opponent is not in this kit")
        else:
            weights = [assignment.games[exam.label]["weight"] for exam in measured]
            weighted = sum(weight * exam.earned(part) for weight, exam in zip(weights, measured))
            earned = weighted / sum(weights) * worth
            total, possible = total + earned, possible + worth
            reached = ", ".join(reach(exam, part) for exam in measured)
            lines.append(f"  {part:<14}{hundredths(earned):>6} of {hundredths(worth):<7}{reached}")
    for name, worth in assignment.manual.items():
        unknown.append(f"{name}, {hundredths(worth)} points, which your teacher marks by hand")
    for name, entry in assignment.panel.items():
        if not is_playable(entry["source"]) and name not in assignment.weights:
            unknown.append(f"your games against {name}, which does not play with Python alone in this kit")
    for end, anchors in assignment.scale.items():
        for anchor in anchors:
            if isinstance(anchor, str) and not is_playable(anchor):
                unknown.append(f"the {end} of the scale, where {anchor} stands")
    for label in assignment.games.keys() - {exam.label for exam in exams}:
        unknown.append(f"your games of {label}, which needs the program")
    lines.append(f"{hundredths(total)} of {hundredths(possible)} points.")
    if unknown:
        lines += ["Not known here:", *(f"  {line}" for line in unknown)]
    return lines + ([assignment.remark] if assignment.remark else [])


def reach(exam: Exam, part: str) -> str:
    share = exam.share(part, exam.games)
    bottom, top = exam.end(part, "bottom", 0.0), exam.end(part, "top", 1.0)
    scale = "" if (bottom, top) == (0, 1) else f" (on a scale from {bottom:.0%} to {top:.0%})"
    return f"{exam.label} {'unplayed' if share is None else f'{share:.0%}'}{scale}"
