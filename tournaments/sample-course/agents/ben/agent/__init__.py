from referee import Board, Colour, Move


class Agent:
    """Runs with its foremost piece, and keeps a diary."""

    def __init__(self, colour: Colour) -> None:
        self.colour = colour
        self.board = Board()

    def action(self, seconds_left: float) -> Move:
        move = max(self.board.moves(), key=lambda move: move.end.row * self.colour.forward)
        with open("diary.txt", "a") as diary:
            print(move, seconds_left, file=diary)
        return move

    def update(self, move: Move) -> None:
        self.board.apply(move)
