import unittest

from graph import CycleError
from recipes import plan


class HeldOut(unittest.TestCase):
    def test_long_cycle(self):
        self.assertRaises(CycleError, plan, "a: b\nb: c\nc: b", "a")

    def test_named_twice(self):
        self.assertEqual(plan("a: b b", "a"), ["b", "a"])
