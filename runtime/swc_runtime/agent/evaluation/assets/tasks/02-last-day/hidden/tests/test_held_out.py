import unittest

from bookings import days_booked


class HeldOut(unittest.TestCase):
    def test_one_day(self):
        self.assertEqual(days_booked(9, 9), [9])

    def test_backwards(self):
        self.assertEqual(days_booked(9, 7), [])
