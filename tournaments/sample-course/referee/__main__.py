"""Plays one game between the agents in two folders, and prints its moves and its winner."""

import importlib.util
import sys
import time
from typing import Any

from . import Board, Colour

SECONDS = 60.0


def load(folder: str, colour: Colour) -> Any:
    spec = importlib.util.spec_from_file_location(colour.name, f"{folder}/agent/__init__.py")
    assert spec and spec.loader
    package = sys.modules[colour.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)
    return package.Agent(colour)


def play(folders: list[str]) -> Colour:
    board = Board()
    agents = {colour: load(folders[colour.value], colour) for colour in Colour}
    seconds_left = dict.fromkeys(Colour, SECONDS)
    while board.winner is None:
        started = time.process_time()
        move = agents[board.turn].action(seconds_left[board.turn])
        seconds_left[board.turn] -= time.process_time() - started
        if seconds_left[board.turn] < 0 or move not in board.moves():
            return board.turn.opponent
        print(move, end=" ")
        board.apply(move)
        for agent in agents.values():
            agent.update(move)
    return board.winner


print(f"\n{play(sys.argv[1:]).name} wins")
