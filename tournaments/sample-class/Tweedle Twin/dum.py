"""One of two bots in one submission, which makes it ambiguous."""

import umatobi


def choose(turn: umatobi.Turn) -> int:
    return len(turn["legal"])
