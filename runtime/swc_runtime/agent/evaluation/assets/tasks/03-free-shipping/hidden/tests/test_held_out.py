import unittest

from shipping import shipping_cost


class HeldOut(unittest.TestCase):
    def test_just_under(self):
        self.assertEqual(shipping_cost(49.5), 5)

    def test_over(self):
        self.assertEqual(shipping_cost(80), 0)
