def choose(turn):
    return "swap" if max(turn["position"]["held"]) < 4 else "keep"
