import unittest

from grades import average


class HeldOut(unittest.TestCase):
    def test_quarter(self):
        self.assertEqual(average([1, 1, 1, 2]), 1.25)

    def test_empty(self):
        self.assertEqual(average([]), 0)
