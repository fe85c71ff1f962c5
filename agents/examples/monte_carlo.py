"""Monte Carlo search: try each move, finish the game at random many times, and keep what wins most.

It knows nothing of any game but its rules. Its weakness is that it expects a random opponent.
"""

import math
import random

import umatobi

# Counting games, and not watching a clock, keeps the bot reproducible.
PLAYOUTS = 100


def choose(turn: umatobi.Turn) -> int:
    position = umatobi.position(turn)
    moves = position.legal_moves()
    points = {move: playout(position.after(move), position.to_move) for move in moves}
    tries = dict.fromkeys(moves, 1)

    def promise(move: int) -> float:
        """The UCB1 rule: a move's record so far, with a bonus for having been tried little."""
        return points[move] / tries[move] + math.sqrt(2 * math.log(PLAYOUTS) / tries[move])

    for _ in range(PLAYOUTS - len(moves)):
        move = max(moves, key=promise)
        points[move] += playout(position.after(move), position.to_move)
        tries[move] += 1
    return max(moves, key=lambda move: points[move] / tries[move])


def playout(position: umatobi.Position, seat: int) -> float:
    """Plays to the end at random. A win for `seat` is 1 point, and a draw is half."""
    while not position.is_over():
        # umatobi seeds `random` on every turn.
        position = position.after(random.choice(position.legal_moves()))
    winner = position.winner()
    return 0.5 if winner == umatobi.DRAW else float(winner == seat)
