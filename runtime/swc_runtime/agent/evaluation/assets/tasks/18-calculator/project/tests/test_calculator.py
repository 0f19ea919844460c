import unittest

from calculator import calculate


class Reported(unittest.TestCase):
    def test_subtraction(self):
        self.assertEqual(calculate("10 - 3 - 2"), 5)
