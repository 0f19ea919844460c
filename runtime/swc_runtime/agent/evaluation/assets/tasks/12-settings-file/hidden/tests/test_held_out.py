import unittest

from settings import parse


class HeldOut(unittest.TestCase):
    def test_padding(self):
        self.assertEqual(parse("# key\nkey=YQ==\n\nempty="), {"key": "YQ==", "empty": ""})
