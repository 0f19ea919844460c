import unittest

from paging import page


class Reported(unittest.TestCase):
    def test_last_page(self):
        self.assertEqual(page([1, 2, 3, 4, 5], 3, 2), [5])
