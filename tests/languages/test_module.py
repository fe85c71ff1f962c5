"""The checks of the Python module that need no Rust."""

import csv
import doctest
import json
import unittest
from functools import cache
from pathlib import Path

import umatobi
from umatobi import Count, Leapfrog, Position, Stones


def start(spec: str) -> Position:
    name, _, options = spec.partition(":")
    settings = dict(option.split("=") for option in options.split(",") if option)
    row = [int(ball) for ball in settings.pop("row", "0").split("/")]
    rules = {key: int(value) for key, value in settings.items()}
    if name == "stones":
        return Stones(row, **rules)
    return Leapfrog(**rules) if name == "leapfrog" else Count(**rules)


@cache
def sequences(position: Position, depth: int) -> int:
    if depth == 1:
        return position.move_count()
    return sum(sequences(position.after(move), depth - 1) for move in position.legal_moves())


class Module(unittest.TestCase):
    def test_every_row_of_perft(self) -> None:
        rows = list(
            csv.DictReader((Path(__file__).parent / "../data/vectors/perft.csv").read_text().splitlines())
        )
        self.assertTrue(rows)
        for row in rows:
            self.assertEqual(sequences(start(row["game"]), int(row["depth"])), int(row["sequences"]), row)

    def test_the_examples_hold(self) -> None:
        failed, attempted = doctest.testmod(umatobi)
        self.assertEqual(failed, 0)
        self.assertGreater(attempted, 0)

    def test_requests_are_those_of_the_protocol(self) -> None:
        request = json.loads(
            '{"game":"stones","rules":{"max_take":10},"position":{"row":[0,10,-1],"scores":[0,0]},'
            '"seat":0,"legal":[1,2,3],"history":[],"new_game":true,"seed":8812734}'
        )
        self.assertEqual(umatobi.turn(Stones([0, 10, -1]), seed=8812734), request)
        self.assertEqual(umatobi.position({**request, "newer": 1}), Stones([0, 10, -1]))
        leapfrog, count = umatobi.turn(Leapfrog()), umatobi.turn(Count())
        self.assertEqual(leapfrog["rules"], {"pieces": 3, "length": 10})
        self.assertEqual(leapfrog["position"], {"cells": [[-1, -3, -5], [-2, -4, -6]]})
        self.assertEqual(count["rules"], {"target": 10, "max_say": 3})

    def test_illegal_moves_are_refused(self) -> None:
        for position in Leapfrog(), Stones([1, 2, 3]), Count():
            for move in -1, 0, 4:
                with self.assertRaisesRegex(ValueError, "the legal moves are 1 to 3"):
                    position.after(move)
        with self.assertRaisesRegex(ValueError, "after the game had ended"):
            Count(1).after(1).after(1)

    def test_rules_out_of_range_are_refused(self) -> None:
        with self.assertRaisesRegex(ValueError, "pieces must be 1 to 4"):
            Leapfrog(5)

    def test_positions_are_values(self) -> None:
        self.assertEqual(len({Count().after(1).after(2), Count().after(2).after(1), Count().after(3)}), 2)
        self.assertNotEqual(Stones([1, 2]), Stones([2, 1]))
        with self.assertRaises(AttributeError):
            Count().said = 3  # type: ignore[misc]


if __name__ == "__main__":
    unittest.main()
