def average(marks):
    """Return the mean of the marks, or 0 if there are none."""
    if not marks:
        return 0
    return sum(marks) // len(marks)
