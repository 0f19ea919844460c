from money import to_text
from rows import read_row


def total(lines):
    rows = [read_row(line) for line in lines]
    return to_text(sum(quantity * cents for _, quantity, cents in rows))
