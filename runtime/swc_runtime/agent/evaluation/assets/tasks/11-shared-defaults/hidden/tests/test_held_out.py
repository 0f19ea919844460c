import unittest

from client import Client


class HeldOut(unittest.TestCase):
    def test_earlier_client(self):
        first = Client(timeout=5)
        Client(timeout=7, retries=0)
        self.assertEqual(first.longest_wait(), 15)
