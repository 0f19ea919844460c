import unittest

from profiles import Profiles


class HeldOut(unittest.TestCase):
    def test_cache_itself(self):
        cache = Profiles(2).cache
        cache.put("a", 1)
        cache.put("b", 2)
        cache.get("a")
        cache.get("missing")
        cache.put("c", 3)
        self.assertEqual([cache.get(key) for key in "abc"], [1, None, 3])
