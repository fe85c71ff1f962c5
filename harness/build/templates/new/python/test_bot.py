import unittest

import bot
import umatobi


class TestBot(unittest.TestCase):
    def test_takes_the_good_balls_and_leaves_the_bad_one(self) -> None:
        position = umatobi.Stones([1, 10, -10], max_take=3)
        self.assertEqual(bot.choose(umatobi.turn(position)), 2)


if __name__ == "__main__":
    unittest.main()
