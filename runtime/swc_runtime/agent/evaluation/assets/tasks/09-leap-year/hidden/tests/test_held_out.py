import unittest

from months import days_in


class HeldOut(unittest.TestCase):
    def test_centuries(self):
        self.assertEqual([days_in(year, 2) for year in (1900, 2100, 2400)], [28, 28, 29])

    def test_others(self):
        self.assertEqual([days_in(year, 2) for year in (2023, 2024)], [28, 29])
