import unittest

from releases import needs_update, newest


class HeldOut(unittest.TestCase):
    def test_major(self):
        self.assertEqual(newest(["v10.0.0", "v9.9.9"]), "v10.0.0")

    def test_update(self):
        self.assertEqual(needs_update("1.2.9", ["1.2.11"]), True)
