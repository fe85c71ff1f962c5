"""Plays your bot against each opponent. It needs nothing but Python 3.9 or newer.

Usage: python3 play.py [OPPONENT ...]
"""

from __future__ import annotations

import os
import sys

import umatobi

GAMES: list[str] = []
OPPONENTS: list[str] = []

if __name__ == "__main__":
    os.chdir(os.path.dirname(os.path.abspath(__file__)))
    for game in GAMES:
        for opponent in sys.argv[1:] or OPPONENTS:
            print(umatobi.practice("my-bot", opponent, game), end="\n\n")
