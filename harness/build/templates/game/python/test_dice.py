import unittest

import umatobi
from game import Pig


class TestGame(unittest.TestCase):
    def test_a_one_loses_what_is_held(self) -> None:
        position = Pig.start(umatobi.Random()).after("roll").after("5").after("roll")
        self.assertEqual(position.to_move, umatobi.CHANCE)
        self.assertEqual(position.after("1").held, 0)


if __name__ == "__main__":
    unittest.main()
