import unittest

from bookings import days_booked


class Reported(unittest.TestCase):
    def test_three_days(self):
        self.assertEqual(days_booked(4, 6), [4, 5, 6])
