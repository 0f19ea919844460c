import unittest

from grades import average


class Reported(unittest.TestCase):
    def test_half(self):
        self.assertEqual(average([1, 2]), 1.5)
