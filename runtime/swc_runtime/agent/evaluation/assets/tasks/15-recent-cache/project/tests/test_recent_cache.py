import unittest

from profiles import Profiles


class Reported(unittest.TestCase):
    def test_popular(self):
        profiles = Profiles(2)
        for name in "abaca":
            profiles.look_up(name)
        self.assertEqual(profiles.fetches, ["a", "b", "c"])
