import unittest

from prices import discounted


class Reported(unittest.TestCase):
    def test_ten_percent(self):
        self.assertEqual(discounted(2000, 10), 1800)
