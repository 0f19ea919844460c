import unittest

from months import days_in


class Reported(unittest.TestCase):
    def test_year_2000(self):
        self.assertEqual(days_in(2000, 2), 29)
