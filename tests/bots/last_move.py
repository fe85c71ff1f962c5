"""A program that speaks the protocol itself, and plays the last legal move of any game."""

import json
import sys

for line in sys.stdin:
    request = json.loads(line)
    print("ready" if "protocol" in request else request["legal"][-1], flush=True)
