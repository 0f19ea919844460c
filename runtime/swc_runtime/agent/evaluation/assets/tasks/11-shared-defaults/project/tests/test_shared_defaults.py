import unittest

from client import Client


class Reported(unittest.TestCase):
    def test_later_client(self):
        Client(timeout=1)
        self.assertEqual(Client().longest_wait(), 90)
