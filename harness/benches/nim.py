"""Prints OpenSpiel's moves per second, and moves per game, for its C++ random bots in nim."""

import random
import time
from importlib import import_module

pyspiel = import_module("pyspiel")  # It comes without type information.

# Nim has no limit on a take, so two piles stand in for one count. These last about as long.
PILES = "8;8"
GAMES = 200_000


def moves_per_game() -> float:
    game, chances, moves = pyspiel.load_game("nim", {"pile_sizes": PILES}), random.Random(1), 0
    for _ in range(20_000):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(chances.choice(state.legal_actions()))
            moves += 1
    return moves / 20_000


def games_per_second() -> float:
    game = pyspiel.load_game("nim", {"pile_sizes": PILES})
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in (0, 1)]
    started = time.perf_counter()
    for seed in range(GAMES):
        pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
    return GAMES / (time.perf_counter() - started)


if __name__ == "__main__":
    length = moves_per_game()
    print(games_per_second() * length, length)
