import unittest

import umatobi
from game import Kuhn


class TestGame(unittest.TestCase):
    def test_a_player_sees_only_their_own_card(self) -> None:
        position = Kuhn().after("K").after("J")
        self.assertEqual(position.seen_by(umatobi.SECOND).cards, ("?", "J"))
        self.assertEqual(position.after("bet").after("call").payoffs(), (2, -2))


if __name__ == "__main__":
    unittest.main()
