import unittest

from reader import load
from writer import dump


class Reported(unittest.TestCase):
    def test_comma(self):
        self.assertEqual(load(dump(["a,b", "c"])), ["a,b", "c"])

    def test_backslash(self):
        self.assertEqual(load(dump(["a\\b"])), ["a\\b"])
