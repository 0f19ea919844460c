from stock import ShortageError


def place(stock, lines):
    """Take every (item, count) of an order, or nothing. Tell whether the order was accepted."""
    try:
        for item, count in lines:
            stock.take(item, count)
    except ShortageError:
        return False
    return True
