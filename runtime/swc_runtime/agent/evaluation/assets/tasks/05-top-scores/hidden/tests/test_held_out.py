import unittest

from scores import top


class HeldOut(unittest.TestCase):
    def test_zero(self):
        self.assertEqual(top([3, 9], 0), [])

    def test_more_than_there_are(self):
        self.assertEqual(top([3, 9], 5), [9, 3])
