from referee import SIZE, Board, Move, Square


def best_move(board: Board) -> Move:
    return max(board.moves(), key=lambda move: worth(board, move))


def worth(board: Board, move: Move) -> tuple[bool, int]:
    """A win comes first, and then a capture that cannot be answered."""
    ahead = move.end.row + board.turn.forward
    guards = (board.pieces.get(Square(move.end.column + slant, ahead)) for slant in (-1, 1))
    return not 0 <= ahead < SIZE, 2 * (move.end in board.pieces) - (board.turn.opponent in guards)
