"""Always plays 2, and so forfeits when only one move is left."""

import umatobi


def choose(turn: umatobi.Turn) -> int:
    return 2
