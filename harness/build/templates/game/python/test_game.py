import unittest

import umatobi
from game import Domineering


class TestGame(unittest.TestCase):
    def test_one_domino_wins_on_the_smallest_board(self) -> None:
        position = Domineering.start(umatobi.Random(), size=2)
        self.assertEqual(position.legal_moves(), ["a1", "b1"])
        self.assertEqual(position.after("a1").winner(), umatobi.FIRST)


if __name__ == "__main__":
    unittest.main()
