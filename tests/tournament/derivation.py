"""The seed derivation as docs/researcher/reproducibility.md describes it, with none of the harness's code."""

import hashlib
import struct
import sys


def key(*fields):
    encoded = (field.encode() for field in fields)
    return hashlib.sha256(b"".join(struct.pack("<Q", len(field)) + field for field in encoded)).digest()


def chacha8(key, stream):
    columns = [(0, 4, 8, 12), (1, 5, 9, 13), (2, 6, 10, 14), (3, 7, 11, 15)]
    diagonals = [(0, 5, 10, 15), (1, 6, 11, 12), (2, 7, 8, 13), (3, 4, 9, 14)]
    for block in range(1000):
        start = struct.unpack("<16I", b"expand 32-byte k" + key + struct.pack("<QQ", block, stream))
        state = list(start)
        for a, b, c, d in (columns + diagonals) * 4:
            for total, term, mixed, turn in [(a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7)]:
                state[total] = (state[total] + state[term]) % 2**32
                word = state[mixed] ^ state[total]
                state[mixed] = (word << turn | word >> 32 - turn) % 2**32
        yield from ((word + first) % 2**32 for word, first in zip(state, start))


def below(words, bound):
    return next(word * bound >> 32 for word in words if word * bound % 2**32 >= 2**32 % bound)


def main(seed, label, round, first, second):
    """Prints the row, the opening and the moves of two random agents in stones:balls=80,opening=2."""
    deal = chacha8(key("umatobi deal", seed, label), int(round))
    print(*([10, 1, 0, -1, -10][below(deal, 5)] for _ in range(80)), sep="/")
    seats = [key("umatobi bot", seed, label, first, second, seat) for seat in ("first", "second")]
    bots = [chacha8(seat, int(round)) for seat in seats]
    moves = []
    while sum(moves) < 80:
        words = deal if len(moves) < 2 else bots[len(moves) % 2]
        moves.append(1 + below(words, min(10, 80 - sum(moves))))
    print(*moves[:2])
    print(*moves[2:])


main(*sys.argv[1:])
