import unittest

from agenda import busy_hours


class HeldOut(unittest.TestCase):
    def test_overlapping(self):
        self.assertEqual(busy_hours([(9, 12), (11, 14), (12, 13), (15, 16)]), 6)
