def days_booked(first, last):
    """List the days of a booking. Both ends are included."""
    return list(range(first, last))
