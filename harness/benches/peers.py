"""Times another framework at the work that the first argument names.

It prints the moves or playouts per second, and then the moves per game.
"""

from __future__ import annotations

import random
import sys
import time
from collections.abc import Callable
from importlib import import_module  # The frameworks come without type information.

SECONDS = 3


def repeat(play: Callable[[], float]) -> tuple[float, float]:
    """`play` does one piece of work, and returns how many moves or playouts that was."""
    counts = []
    started = time.perf_counter()
    while time.perf_counter() < started + SECONDS:
        counts.append(play())
    return sum(counts) / (time.perf_counter() - started), sum(counts) / len(counts)


def open_spiel_bots(name: str) -> tuple[float, float]:
    pyspiel = import_module("pyspiel")
    game = pyspiel.load_game(name)
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in (0, 1)]

    # Moves are counted beforehand, so that counting them costs OpenSpiel nothing.
    moves = 0
    for _ in range(20_000):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
            moves += 1

    def play() -> float:
        for seed in range(20_000):
            pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
        return moves

    return repeat(play)[0], moves / 20_000


def open_spiel_mcts() -> tuple[float, float]:
    """Two bots play whole games with 2,000 playouts a move, one random playout for each leaf."""
    pyspiel = import_module("pyspiel")
    game = pyspiel.load_game("connect_four")
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, 1), 1.0, 2000, 1000, False, 1, False)

    def play() -> float:
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(bot.step(state))
        return 2000 * len(state.history())

    speed, playouts = repeat(play)
    return speed, playouts / 2000


def petting_zoo(name: str) -> tuple[float, float]:
    environment = import_module(f"pettingzoo.classic.{name}").env()

    def play() -> float:
        environment.reset()
        moves = 0
        for _ in environment.agent_iter():
            observation, _, is_over, is_cut_off, _ = environment.last()
            if is_over or is_cut_off:
                environment.step(None)
            else:
                environment.step(random.choice(observation["action_mask"].nonzero()[0]))
                moves += 1
        return moves

    return repeat(play)


def kaggle() -> tuple[float, float]:
    environment = import_module("kaggle_environments").make("connectx")

    def play() -> float:
        environment.reset()
        return len(environment.run(["random", "random"])) - 1

    return repeat(play)


WORK: dict[str, Callable[[], tuple[float, float]]] = {
    # Nim has no limit on a take, so two piles stand in for one count. These last about as long.
    "nim": lambda: open_spiel_bots("nim(pile_sizes=8;8)"),
    "connect-four": lambda: open_spiel_bots("connect_four"),
    "mcts": open_spiel_mcts,
    "petting-zoo": lambda: petting_zoo("connect_four_v3"),
    "leduc": lambda: petting_zoo("leduc_holdem_v4"),
    "kaggle": kaggle,
}

if __name__ == "__main__":
    random.seed(1)
    print(*WORK[sys.argv[1]]())
