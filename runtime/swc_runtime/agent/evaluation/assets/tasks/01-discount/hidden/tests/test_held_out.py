import unittest

from prices import discounted


class HeldOut(unittest.TestCase):
    def test_none(self):
        self.assertEqual(discounted(500, 0), 500)

    def test_all(self):
        self.assertEqual(discounted(500, 100), 0)
