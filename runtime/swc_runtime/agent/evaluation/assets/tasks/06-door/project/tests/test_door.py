import unittest

from door import opens


class Reported(unittest.TestCase):
    def test_wrong_code(self):
        self.assertEqual(opens(True, "0000"), False)
