import unittest

from scores import top


class Reported(unittest.TestCase):
    def test_two(self):
        self.assertEqual(top([3, 9, 5], 2), [9, 5])
