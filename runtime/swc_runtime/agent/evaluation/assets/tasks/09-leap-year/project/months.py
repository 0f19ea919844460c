LENGTHS = (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)


def is_leap(year):
    """Follow the Gregorian calendar."""
    return year % 4 == 0 and year % 100 != 0


def days_in(year, month):
    if month == 2 and is_leap(year):
        return 29
    return LENGTHS[month - 1]
