import unittest

from orders import place
from stock import Stock


class Reported(unittest.TestCase):
    def test_turned_down(self):
        stock = Stock(nut=5, bolt=1)
        self.assertEqual(place(stock, [("nut", 2), ("bolt", 3)]), False)
        self.assertEqual(stock.counts, {"nut": 5, "bolt": 1})
