import unittest

from invoice import total


class HeldOut(unittest.TestCase):
    def test_refund(self):
        self.assertEqual(total(["refund;1;-0.29"]), "-0.29")

    def test_many(self):
        self.assertEqual(total(["pin;100;0.57"]), "57.00")
