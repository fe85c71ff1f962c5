"""The built-in agents, which draw from their streams exactly when those in `agents/builtin` do.

The package that bots get lacks this file, as writing such a search is often the assignment.
"""

from __future__ import annotations

import math
import runpy
from functools import cache, partial
from typing import Any

from . import DRAW, FIRST, Count, Game, Leapfrog, Stones, _values
from ._assignment import SOLVER
from ._referee import Strategy
from ._rules import AnyPosition, Rules, legal_moves, read_settings
from ._streams import Stream

# A win counts for more than any estimate.
WIN = 1e300
LN_2 = 0.6931471805599453


def strategy(spec: str, rules: Rules) -> Strategy:
    name, _, typed = spec.partition(":")
    max_plies = rules.max_plies or 2**32 - 1
    if name == "lookahead":
        depth = read_settings(typed, {"depth": 3}, {"depth": (1, 100)}).get("depth", 3)
        return partial(lookahead, depth, max_plies)
    if name == "mcts":
        playouts = read_settings(typed, {"playouts": 200}, {"playouts": (1, 1_000_000)}).get("playouts", 200)
        return partial(mcts, playouts, max_plies)
    if name in ("random", "greedy") and typed:
        raise ValueError(f"{name} takes no options; leave out `:{typed}`")
    if name == "greedy":
        return partial(lookahead, 1, max_plies) if rules.game else greedy
    if not SOLVER.is_file():
        raise ValueError(f"{name} needs the program, or a kit whose teacher has shared it; try `lookahead`")
    perfect: Strategy = solver_for(rules).strategy(name, typed)
    return perfect


@cache
def solver_for(rules: Rules) -> Any:
    """The solver is run by its path, so that no bot finds it among the modules."""
    return runpy.run_path(str(SOLVER))["Solver"](rules.max_plies or 2**32 - 1)


def greedy(positions: list[AnyPosition], _stream: Stream) -> int:
    """The lowest of the moves that gain most at once, in a built-in game."""
    position = positions[-1]
    if isinstance(position, Count):
        return max(1, min(position.max_say, position.left - 1))
    assert isinstance(position, (Leapfrog, Stones))
    return max(
        position.legal_moves(), key=position.sum if isinstance(position, Stones) else position.distance
    )


def worth(seat: int, winner: int) -> int:
    return 0 if winner == DRAW else 1 if winner == seat else -1


def estimate(position: AnyPosition) -> float:
    if isinstance(position, Game):
        return max(-WIN, min(WIN, _values.estimate(position)))
    return position.scores[0] - position.scores[1] if isinstance(position, Stones) else 0.0


def lookahead(depth: int, max_plies: int, positions: list[AnyPosition], stream: Stream) -> Any:
    """Alpha-beta search on the game's estimate. Values are for one seat, as players need not alternate."""
    seat, plies_left = positions[-1].to_move, max_plies - len(positions) + 1

    def value(position: AnyPosition, ply: int, alpha: float, beta: float) -> float:
        winner = position.winner()
        if winner is not None:
            # The earlier a game ends, the more it counts.
            return worth(seat, winner) * WIN * (2 + depth - ply)
        if ply >= plies_left:
            return 0.0
        if ply == depth:
            return estimate(position) if seat == FIRST else -estimate(position)
        is_own = position.to_move == seat
        for move in legal_moves(position):
            reached = value(position.after(move), ply + 1, alpha, beta)
            if is_own:
                alpha = max(alpha, reached)
            else:
                beta = min(beta, reached)
            if alpha >= beta:
                break
        return alpha if is_own else beta

    # The first of the best moves in a random order is any of them, evenly.
    moves = legal_moves(positions[-1])
    stream.shuffle(moves)
    best, highest = moves[0], -math.inf
    for move in moves:
        reached = value(positions[-1].after(move), 1, highest, math.inf)
        if reached > highest:
            best, highest = move, reached
    return best


class Node:
    """A position in the tree. Its points are those of `mover`, who played the move that leads here."""

    def __init__(self, position: AnyPosition, mover: int) -> None:
        self.position, self.mover = position, mover
        self.visits = self.half_points = 0
        self.moves = [] if position.is_over() else legal_moves(position)
        self.untried = list(range(len(self.moves)))
        self.children: dict[int, Node] = {}

    def expand(self, stream: Stream) -> Node:
        index = self.untried.pop(stream.below(len(self.untried)))
        self.children[index] = Node(self.position.after(self.moves[index]), self.position.to_move)
        return self.children[index]

    def most_promising(self) -> Node:
        """The child with the highest upper confidence bound, or the last of several."""
        # The logarithm is drawn straight between powers of two, so that every machine agrees on it.
        whole = self.visits.bit_length() - 1
        exploration = (whole + self.visits / (1 << whole) - 1.0) * LN_2

        def bound(index: int) -> tuple[float, int]:
            share = 1.0 / self.children[index].visits
            return 0.5 * self.children[index].half_points * share + math.sqrt(exploration * share), index

        return self.children[max(self.children, key=bound)]


def mcts(playouts: int, max_plies: int, positions: list[AnyPosition], stream: Stream) -> Any:
    """UCT with random playouts."""
    root, plies_left = Node(positions[-1], positions[-1].to_move), max_plies - len(positions) + 1
    for _ in range(playouts):
        path = [root]
        while path[-1].moves and len(path) <= plies_left:
            if path[-1].untried:
                path.append(path[-1].expand(stream))
                break
            path.append(path[-1].most_promising())
        winner = play_out(path[-1].position, plies_left - len(path) + 1, stream)
        for node in path:
            node.visits += 1
            node.half_points += 1 + worth(node.mover, winner)
    tried = [(child.visits, child.half_points, index) for index, child in root.children.items()]
    return root.moves[max(tried)[2]]


def play_out(position: AnyPosition, plies_left: int, stream: Stream) -> int:
    while (winner := position.winner()) is None and plies_left:
        position = position.after(stream.choice(legal_moves(position)))
        plies_left -= 1
    return DRAW if winner is None else winner
