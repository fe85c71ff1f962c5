"""A bot for umatobi. What you print shows in `umatobi match`."""

from __future__ import annotations

import random

import umatobi


def choose(turn: umatobi.Turn) -> int | str:
    """umatobi calls this on each of your turns. Return one of the legal moves."""
    # The view has the game's own fields, with all that you may not know blanked. Print it to see them.
    view = umatobi.position(turn)
    # To look ahead, fill the blanks in first, if the game can: `view.guess(umatobi.Random(7))` is a whole
    # position with `after(move)`. Try many guesses, each with another number.
    return random.choice(view.legal_moves())
