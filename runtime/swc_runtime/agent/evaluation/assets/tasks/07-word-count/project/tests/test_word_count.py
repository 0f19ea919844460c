import unittest

from words import count_words


class Reported(unittest.TestCase):
    def test_repeat(self):
        self.assertEqual(count_words("a b a"), {"a": 2, "b": 1})
