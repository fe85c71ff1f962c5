"""The built-in agents, which draw from their streams exactly when those in `agents/builtin` do.

The package that bots get lacks this file, as writing such a search is often the assignment.
"""

from __future__ import annotations

import math
import operator
import runpy
from collections.abc import Iterable
from functools import cache, partial, reduce
from typing import Any

from . import DRAW, FIRST, Count, Game, Leapfrog, Random, Stones, _values
from ._assignment import SOLVER
from ._referee import Strategy
from ._rules import AnyPosition, Rules, legal_moves, random_move, read_settings
from ._streams import Stream

# A win counts for more than any estimate.
WIN = 1e300
GUESSES = 8
LN_2 = 0.6931471805599453


def strategy(spec: str, rules: Rules) -> Strategy:
    name, _, typed = spec.partition(":")
    if name in ("greedy", "lookahead", "mcts") and rules.has_secrets and not hasattr(rules.start(0), "guess"):
        raise ValueError(f"{name} looks ahead, and {rules.name} has secrets but no `guess`; try `random`")
    if name == "lookahead":
        depth = read_settings(typed, {"depth": 3}, {"depth": (1, 100)}).get("depth", 3)
        return partial(lookahead, depth, rules)
    if name == "mcts":
        playouts = read_settings(typed, {"playouts": 200}, {"playouts": (1, 1_000_000)}).get("playouts", 200)
        return partial(mcts, playouts, rules)
    if name in ("random", "greedy") and typed:
        raise ValueError(f"{name} takes no options; leave out `:{typed}`")
    if name == "greedy":
        return partial(lookahead, 1, rules) if rules.game else greedy
    if not SOLVER.is_file():
        raise ValueError(f"{name} needs the program, or a kit whose teacher has shared it; try `lookahead`")
    perfect: Strategy = solver_for(rules).strategy(name, typed)
    return perfect


@cache
def solver_for(rules: Rules) -> Any:
    """The solver is run by its path, so that no bot finds it among the modules."""
    return runpy.run_path(str(SOLVER))["Solver"](rules)


def greedy(positions: list[AnyPosition], _stream: Stream) -> int:
    """The lowest of the moves that gain most at once, in a built-in game."""
    position = positions[-1]
    if isinstance(position, Count):
        return max(1, min(position.max_say, position.left - 1))
    assert isinstance(position, (Leapfrog, Stones))
    return max(
        position.legal_moves(), key=position.sum if isinstance(position, Stones) else position.distance
    )


def results(position: AnyPosition, rules: Rules) -> list[float]:
    """For each seat, from -1 to 1: its payoff scaled to the range, or else whether it has won."""
    winner = position.winner()
    if winner is not None and rules.payoff_range and (payoffs := _values.payoffs(position)):
        low, high = rules.payoff_range
        return [2 * (payoff - low) / (high - low) - 1 for payoff in payoffs]
    return [0.0 if winner in (None, DRAW) else 1.0 if winner == seat else -1.0 for seat in (0, 1)]


def guesses(view: Any, count: int, rules: Rules, stream: Stream) -> list[AnyPosition]:
    return [view.guess(Random(stream._bits())) for _ in range(count)] if rules.has_secrets else []


def plies_left(positions: list[AnyPosition], rules: Rules) -> int:
    return int(rules.max_plies or 2**32 - 1) - len(positions) + 1


def total(numbers: Iterable[float]) -> float:
    """Python's own `sum` rounds otherwise from version 3.12 on."""
    return reduce(operator.add, numbers, 0.0)


def estimate(position: AnyPosition) -> float:
    if isinstance(position, Game):
        return max(-WIN, min(WIN, _values.estimate(position)))
    return position.scores[0] - position.scores[1] if isinstance(position, Stones) else 0.0


def lookahead(depth: int, rules: Rules, positions: list[AnyPosition], stream: Stream) -> Any:
    """Alpha-beta search on the game's estimate. Values are for one seat, as players need not alternate."""
    seat, last_ply = positions[-1].to_move, plies_left(positions, rules)

    def value(position: AnyPosition, ply: int, alpha: float = -math.inf, beta: float = math.inf) -> float:
        if position.is_over() or ply >= last_ply:
            # The earlier a game is won, the more it counts. A payoff is the same whenever it comes.
            return results(position, rules)[seat] * WIN * (1 if rules.payoff_range else 2 + depth - ply)
        if ply == depth:
            return estimate(position) if seat == FIRST else -estimate(position)
        moves = legal_moves(position)
        if _values.is_chance(position):
            weights = _values.weights(position, len(moves))
            shares = [weight / sum(weights) for weight in weights]
            return total(share * value(position.after(move), ply + 1) for move, share in zip(moves, shares))
        is_own = position.to_move == seat
        for move in moves:
            reached = value(position.after(move), ply + 1, alpha, beta)
            if is_own:
                alpha = max(alpha, reached)
            else:
                beta = min(beta, reached)
            if alpha >= beta:
                break
        return alpha if is_own else beta

    guessed = guesses(positions[-1], GUESSES, rules, stream)
    # The first of the best moves in a random order is any of them, evenly.
    moves = legal_moves(positions[-1])
    stream.shuffle(moves)
    best, highest = moves[0], -math.inf
    for move in moves:
        if guessed:
            reached = total(value(guess.after(move), 1) for guess in guessed)
        else:
            reached = value(positions[-1].after(move), 1, highest)
        if reached > highest:
            best, highest = move, reached
    return best


class Node:
    """A position in the tree. Its points are those of `mover`, who played the move that leads here."""

    def __init__(self, position: AnyPosition, mover: int) -> None:
        self.position, self.mover = position, mover
        self.visits, self.points = 0, 0.0
        self.moves = [] if position.is_over() else legal_moves(position)
        self.untried = list(range(len(self.moves)))
        self.children: dict[int, Node] = {}

    def choose(self, stream: Stream) -> int:
        """Chance's move, an untried one, or else that with the highest upper confidence bound."""
        if _values.is_chance(self.position):
            return self.moves.index(random_move(self.position, stream))
        if self.untried:
            return self.untried.pop(stream.below(len(self.untried)))
        # The logarithm is drawn straight between powers of two, so that every machine agrees on it.
        whole = self.visits.bit_length() - 1
        exploration = (whole + self.visits / (1 << whole) - 1.0) * LN_2

        def bound(index: int) -> tuple[float, int]:
            share = 1.0 / self.children[index].visits
            return self.children[index].points * share + math.sqrt(exploration * share), index

        return max(self.children, key=bound)


def grow(position: AnyPosition, playouts: int, last_ply: int, rules: Rules, stream: Stream) -> Node:
    """UCT with random playouts."""
    root = Node(position, position.to_move)
    for _ in range(playouts):
        path = [root]
        while (node := path[-1]).moves and len(path) <= last_ply and (node.visits or node is root):
            index = node.choose(stream)
            if index not in node.children:
                node.children[index] = Node(node.position.after(node.moves[index]), node.position.to_move % 3)
            path.append(node.children[index])
        position = node.position
        for _ in range(last_ply - len(path) + 1):
            if position.is_over():
                break
            position = position.after(random_move(position, stream))
        reached = results(position, rules)
        for node in path:
            node.visits += 1
            node.points += (1 + reached[node.mover]) / 2
    return root


def mcts(playouts: int, rules: Rules, positions: list[AnyPosition], stream: Stream) -> Any:
    """With secrets, the playouts are shared among several guesses, each with a tree of its own."""
    moves, last_ply, count = legal_moves(positions[-1]), plies_left(positions, rules), math.isqrt(playouts)
    guessed = guesses(positions[-1], count, rules, stream)
    if not guessed:
        children = grow(positions[-1], playouts, last_ply, rules, stream).children
        return moves[max((child.visits, child.points, index) for index, child in children.items())[2]]
    tried: dict[int, list[Node]] = {}
    for guess in guessed:
        for index, child in grow(guess, playouts // count, last_ply, rules, stream).children.items():
            tried.setdefault(index, []).append(child)

    def mean(index: int) -> tuple[float, int]:
        return total(node.points for node in tried[index]) / sum(node.visits for node in tried[index]), index

    return moves[max(tried, key=mean)]
