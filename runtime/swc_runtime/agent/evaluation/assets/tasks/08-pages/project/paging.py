def page_count(total, size):
    """Return how many pages `total` items take. No items take no pages."""
    return total // size


def page(items, number, size):
    """Return the page with this number, counting from 1."""
    if not 1 <= number <= page_count(len(items), size):
        raise IndexError(number)
    start = (number - 1) * size
    return items[start : start + size]
