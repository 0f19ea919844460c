import unittest

from paging import page


class HeldOut(unittest.TestCase):
    def test_no_page_after_a_full_one(self):
        self.assertRaises(IndexError, page, [1, 2, 3, 4], 3, 2)

    def test_no_items(self):
        self.assertRaises(IndexError, page, [], 1, 2)
