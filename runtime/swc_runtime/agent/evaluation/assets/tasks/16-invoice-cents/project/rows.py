from money import to_cents


def read_row(line):
    """Read a line of name;quantity;price."""
    name, quantity, price = line.split(";")
    return name, int(quantity), to_cents(price)
