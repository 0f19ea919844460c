import unittest

from calculator import calculate


class HeldOut(unittest.TestCase):
    def test_division(self):
        self.assertEqual(calculate("24 / 4 / 2"), 3)

    def test_mixed(self):
        self.assertEqual(calculate("2 + 3 * 4 - (5 - 1) + 1"), 11)
