import unittest

from words import count_words


class HeldOut(unittest.TestCase):
    def test_case(self):
        self.assertEqual(count_words("Go go GO"), {"go": 3})

    def test_empty(self):
        self.assertEqual(count_words(""), {})
