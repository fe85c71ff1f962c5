"""A bot for umatobi. A move is a whole number from 1, and what you print shows in `umatobi match`."""

import random

import umatobi


def choose(turn: umatobi.Turn) -> int:
    """umatobi calls this on each of your turns."""
    position = umatobi.position(turn)
    if isinstance(position, umatobi.Leapfrog):
        return play_leapfrog(position)
    if isinstance(position, umatobi.Stones):
        return play_stones(position)
    return play_count(position)


def play_leapfrog(position: umatobi.Leapfrog) -> int:
    """Move k sends your k-th piece from the front to the nearest empty cell ahead of it."""
    # Win now if we can. To do better: does our move let the opponent win?
    for piece in position.legal_moves():
        if position.after(piece).is_over():
            return piece
    return random.choice(position.legal_moves())


def play_stones(position: umatobi.Stones) -> int:
    """Move k takes the next k balls, and scores their sum."""
    # Take the most points now. To do better: what does that leave for the opponent?
    return max(position.legal_moves(), key=position.sum)


def play_count(position: umatobi.Position) -> int:
    """Move k says the next k numbers. Whoever says the target loses."""
    # Stop short of the target. To do better: which numbers are good to stop on?
    safe = [say for say in position.legal_moves() if not position.after(say).is_over()]
    return random.choice(safe) if safe else 1
