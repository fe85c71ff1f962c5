"""The agents dp-optimal and noisy-optimal, and the solver that marks your moves. `play.py` runs this file.

It is not there in grading, so a bot cannot import it.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from umatobi import DRAW, Stones
from umatobi._rules import AnyPosition, legal_moves, read_settings
from umatobi._streams import Stream


class Solver:
    """Its methods take a game's positions from the start, and speak of the last."""

    def __init__(self, max_plies: int) -> None:
        self.max_plies = max_plies
        self.solutions: dict[AnyPosition, Graph | Row] = {}

    def strategy(self, name: str, options: str) -> Callable[[list[AnyPosition], Stream], Any]:
        if name == "dp-optimal":
            return lambda positions, _: self.best(positions)
        noise = {"epsilon": "0.1", "mode": "worse"}
        noise.update(read_settings(options, noise, {}))
        if not 0 <= float(noise["epsilon"]) <= 1 or noise["mode"] not in ("worse", "any"):
            raise ValueError("noisy-optimal takes an epsilon from 0 to 1, and mode=worse or mode=any")
        return partial(self.noisy, float(noise["epsilon"]), noise["mode"])

    def values(self, positions: list[AnyPosition]) -> list[tuple[int, int]]:
        """Each move's worth for the mover, and what decides between moves of the same worth."""
        start = positions[0]
        if start not in self.solutions:
            self.solutions[start] = Row(start) if isinstance(start, Stones) else Graph(start, self.max_plies)
        return self.solutions[start].values(positions[-1], self.max_plies - len(positions))

    def worths(self, positions: list[AnyPosition]) -> list[int]:
        return [worth for worth, _ in self.values(positions)]

    def best(self, positions: list[AnyPosition]) -> Any:
        """The highest worth; then the fastest win or the slowest loss; then the first move."""
        values = self.values(positions)
        return legal_moves(positions[-1])[values.index(max(values))]

    def noisy(self, epsilon: float, mode: str, positions: list[AnyPosition], stream: Stream) -> Any:
        if stream.number() / 2**53 >= epsilon:
            return self.best(positions)
        moves, worths = legal_moves(positions[-1]), self.worths(positions)
        strays = [move for move, worth in zip(moves, worths) if mode == "any" or worth < max(worths)]
        return stream.choice(strays) if strays else self.best(positions)


class Row:
    """Solves stones, where worth is in points, over how many balls are left."""

    def __init__(self, start: Stones) -> None:
        self.totals, self.points = [0], [0]
        for ball in reversed(start.row):
            self.totals.append(self.totals[-1] + ball)
            self.points.append(self.totals[-1] - min(self.points[-start.max_take :]))

    def values(self, position: Any, _plies_left: int) -> list[tuple[int, int]]:
        left = position.left
        return [(self.totals[left] - self.points[left - take], 0) for take in position.legal_moves()]


class Graph:
    """Solves any game backwards from its endings. A position that nobody can force a win from is a draw."""

    def __init__(self, start: AnyPosition, max_plies: int) -> None:
        parents: dict[AnyPosition, list[AnyPosition]] = {start: []}
        # For each position, how many of its moves are not yet known to lose.
        open_moves: dict[AnyPosition, int] = {}
        # The winner of each position that has one, and the plies that it takes.
        self.wins: dict[AnyPosition, tuple[int, int]] = {}
        unexplored = deque([(start, 0)])
        while unexplored:
            position, ply = unexplored.popleft()
            winner = position.winner()
            if winner is not None and winner != DRAW:
                self.wins[position] = winner, 0
            if winner is None and ply < max_plies:
                children = [position.after(move) for move in legal_moves(position)]
                open_moves[position] = len(children)
                for child in children:
                    if child not in parents:
                        unexplored.append((child, ply + 1))
                    parents.setdefault(child, []).append(position)
        # Wins leave the queue in order of their length, so the first to reach a position is the fastest.
        queue = deque(self.wins)
        while queue:
            position = queue.popleft()
            winner, plies = self.wins[position]
            for parent in parents[position]:
                open_moves[parent] -= 1
                if parent not in self.wins and (winner == parent.to_move or not open_moves[parent]):
                    self.wins[parent] = winner, plies + 1
                    queue.append(parent)

    def values(self, position: AnyPosition, plies_left: int) -> list[tuple[int, int]]:
        values = []
        for move in legal_moves(position):
            winner, plies = self.wins.get(position.after(move), (DRAW, 0))
            worth = 0 if winner == DRAW or plies > plies_left else 1 if winner == position.to_move else -1
            values.append((worth, -worth * plies))
        return values
