import unittest

from invoice import total


class Reported(unittest.TestCase):
    def test_tea(self):
        self.assertEqual(total(["tea;1;19.99", "cup;2;3.00"]), "25.99")
