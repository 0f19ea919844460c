import unittest

from player import gain, shows_captions


class Reported(unittest.TestCase):
    def test_muted(self):
        self.assertEqual(gain({"volume": 0}), 0)

    def test_default(self):
        self.assertEqual(shows_captions({}), True)
