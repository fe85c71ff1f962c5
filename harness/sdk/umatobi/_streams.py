"""The random streams that the program derives from a seed, so that `practice` plays the same games."""

from __future__ import annotations

import hashlib
import struct
from collections.abc import Iterator

from . import Random

# The words that each quarter-round of ChaCha mixes: four columns, and then four diagonals.
QUARTERS = (
    *((0, 4, 8, 12), (1, 5, 9, 13), (2, 6, 10, 14), (3, 7, 11, 15)),
    *((0, 5, 10, 15), (1, 6, 11, 12), (2, 7, 8, 13), (3, 4, 9, 14)),
)
WORD = 2**32 - 1


class Stream(Random):
    """ChaCha8, with the SHA-256 of some fields for its key."""

    def __init__(self, number: int, *fields: str, block: int = 0) -> None:
        digest = hashlib.sha256()
        for field in map(str.encode, fields):
            digest.update(len(field).to_bytes(8, "little") + field)
        self._words = words(digest.digest(), number, block)

    def _bits(self) -> int:
        return next(self._words)

    def number(self) -> int:
        """53 bits, for a turn's seed or a deal's number."""
        return self.long_number() >> 11

    def long_number(self) -> int:
        return self._bits() | self._bits() << 32


def words(key: bytes, stream: int, first_block: int) -> Iterator[int]:
    for block in range(first_block, 2**32):
        start = struct.unpack("<16I", b"expand 32-byte k" + key + struct.pack("<QQ", block, stream))
        state = list(start)
        for quarter in QUARTERS * 4:
            mix(state, *quarter)
        yield from ((word + first) & WORD for word, first in zip(state, start))


def mix(state: list[int], a: int, b: int, c: int, d: int) -> None:
    for target, added, rotated, bits in (a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7):
        state[target] = (state[target] + state[added]) & WORD
        word = state[rotated] ^ state[target]
        state[rotated] = (word << bits | word >> (32 - bits)) & WORD
