import random

from referee import Board, Colour, Move


class Agent:
    def __init__(self, colour: Colour) -> None:
        self.board = Board()
        self.random = random.Random(colour.value)

    def action(self, seconds_left: float) -> Move:
        return self.random.choice(self.board.moves())

    def update(self, move: Move) -> None:
        self.board.apply(move)
