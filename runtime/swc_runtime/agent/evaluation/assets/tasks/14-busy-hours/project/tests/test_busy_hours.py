import unittest

from agenda import busy_hours


class Reported(unittest.TestCase):
    def test_nested(self):
        self.assertEqual(busy_hours([(9, 17), (10, 11)]), 8)
