import unittest

from settings import parse


class Reported(unittest.TestCase):
    def test_query(self):
        self.assertEqual(parse("path = /find?q=1"), {"path": "/find?q=1"})
