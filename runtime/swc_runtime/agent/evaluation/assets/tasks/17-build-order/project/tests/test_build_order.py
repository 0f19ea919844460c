import unittest

from graph import CycleError
from recipes import plan


class Reported(unittest.TestCase):
    def test_diamond(self):
        self.assertEqual(plan("app: net db\nnet: log\ndb: log", "app"), ["log", "net", "db", "app"])

    def test_loop(self):
        self.assertRaises(CycleError, plan, "a: a", "a")
