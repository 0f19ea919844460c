import unittest

from orders import place
from stock import Stock


class HeldOut(unittest.TestCase):
    def test_same_item_twice(self):
        stock = Stock(nut=3)
        self.assertEqual(place(stock, [("nut", 2), ("nut", 2)]), False)
        self.assertEqual(stock.counts, {"nut": 3})

    def test_accepted(self):
        stock = Stock(nut=3)
        self.assertEqual(place(stock, [("nut", 2)]), True)
        self.assertEqual(stock.counts, {"nut": 1})
