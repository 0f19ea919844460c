import unittest

from reader import load
from writer import dump


class HeldOut(unittest.TestCase):
    def test_format(self):
        self.assertEqual(dump(["a,b", "\\"]), "a\\,b,\\\\")

    def test_at_the_end(self):
        self.assertEqual(load("a\\\\,b"), ["a\\", "b"])
