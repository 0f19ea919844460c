import unittest

from shipping import shipping_cost


class Reported(unittest.TestCase):
    def test_threshold(self):
        self.assertEqual(shipping_cost(50), 0)
