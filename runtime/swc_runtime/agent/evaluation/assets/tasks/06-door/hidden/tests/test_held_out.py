import unittest

from door import opens


class HeldOut(unittest.TestCase):
    def test_no_badge(self):
        self.assertEqual(opens(False, "4711"), False)

    def test_both(self):
        self.assertEqual(opens(True, "4711"), True)
