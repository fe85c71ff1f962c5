from referee import Board, Colour, Move

from .search import best_move


class Agent:
    def __init__(self, colour: Colour) -> None:
        self.board = Board()

    def action(self, seconds_left: float) -> Move:
        return best_move(self.board)

    def update(self, move: Move) -> None:
        self.board.apply(move)
