import unittest

from releases import needs_update, newest


class Reported(unittest.TestCase):
    def test_two_digits(self):
        self.assertEqual(newest(["1.9.0", "1.10.0"]), "1.10.0")

    def test_current(self):
        self.assertEqual(needs_update("2.0.0", ["2.0.0"]), False)
