def setup(game):
    return game["game"] != "count"


def choose(turn):
    if turn["seed"] % 23 == 0:
        return 0
    return turn["legal"][turn["seed"] % len(turn["legal"])]
