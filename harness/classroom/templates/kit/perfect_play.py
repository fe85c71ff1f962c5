"""The agents dp-optimal and noisy-optimal, and the solver that marks your moves. `play.py` runs this file.

It is not there in grading, so a bot cannot import it.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from umatobi import DRAW, Stones, _values
from umatobi._agents import results
from umatobi._rules import AnyPosition, Rules, legal_moves, read_settings
from umatobi._streams import Stream

# A move is a mistake if it is worse than the best by more than this.
TOLERANCE = 1e-9
MOST_SWEEPS = 10_000


class Solver:
    """Its methods take a game's positions from the start, and speak of the last."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self.max_plies = rules, rules.max_plies or 2**32 - 1
        self.solutions: dict[AnyPosition, Graph | Row | Expectations] = {}

    def solve(self, start: AnyPosition) -> Graph | Row | Expectations:
        if isinstance(start, Stones):
            return Row(start)
        children = explore(start, self.max_plies)
        if self.rules.payoff_range or any(
            _values.is_chance(position) for position in children if children[position]
        ):
            return Expectations(children, self.rules)
        return Graph(children)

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
            self.solutions[start] = self.solve(start)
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


def explore(start: AnyPosition, max_plies: int) -> dict[AnyPosition, list[AnyPosition]]:
    """Every position with those that its moves lead to, nearest first."""
    children: dict[AnyPosition, list[AnyPosition]] = {start: []}
    unexplored = deque([(start, 0)])
    while unexplored:
        position, ply = unexplored.popleft()
        if not position.is_over() and ply < max_plies:
            children[position] = [position.after(move) for move in legal_moves(position)]
            for child in children[position]:
                if child not in children:
                    children[child] = []
                    unexplored.append((child, ply + 1))
    return children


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

    def __init__(self, children: dict[AnyPosition, list[AnyPosition]]) -> None:
        parents: dict[AnyPosition, list[AnyPosition]] = {position: [] for position in children}
        # For each position, how many of its moves are not yet known to lose.
        open_moves = {position: len(following) for position, following in children.items()}
        # The winner of each position that has one, and the plies that it takes.
        self.wins: dict[AnyPosition, tuple[int, int]] = {}
        for position, following in children.items():
            for child in following:
                parents[child].append(position)
            if not following and (winner := position.winner()) is not None and winner != DRAW:
                self.wins[position] = winner, 0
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


class Expectations:
    """Solves a game with chance or payoffs, whose positions may repeat, by value iteration."""

    def __init__(self, children: dict[AnyPosition, list[AnyPosition]], rules: Rules) -> None:
        # What each seat expects. The lists are changed in place, so that a sweep looks no position up.
        self.expected = {position: results(position, rules) for position in children}
        steps = []
        for position, following in reversed(children.items()):
            if following:
                weights = _values.weights(position, len(following)) if _values.is_chance(position) else []
                chances = [weight / sum(weights) for weight in weights]
                after = [self.expected[child] for child in following]
                steps.append((self.expected[position], position.to_move, chances, after))
        for _ in range(MOST_SWEEPS):
            change = 0.0
            for own, mover, chances, after in steps:
                if chances:
                    new = [
                        sum(chance * value[seat] for chance, value in zip(chances, after)) for seat in (0, 1)
                    ]
                else:
                    highest = max(value[mover] for value in after)
                    new = next(value for value in after if highest - value[mover] <= TOLERANCE)
                change = max(change, abs(new[0] - own[0]), abs(new[1] - own[1]))
                own[:] = new
            if change < 1e-13:
                break

    def values(self, position: AnyPosition, _plies_left: int) -> list[tuple[int, int]]:
        moves = legal_moves(position)
        if _values.is_chance(position):
            return [(0, 0)] * len(moves)
        expected = [self.expected[position.after(move)][position.to_move] for move in moves]
        return [(int(max(expected) - value <= TOLERANCE), 0) for value in expected]
