import unittest

from player import gain, shows_captions


class HeldOut(unittest.TestCase):
    def test_captions_off(self):
        self.assertEqual(shows_captions({"captions": False}), False)

    def test_none(self):
        self.assertEqual(gain({"volume": None}), 1)
