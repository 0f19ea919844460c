def to_cents(text):
    """Read an amount such as 12.30 or -4."""
    return int(float(text) * 100)


def to_text(cents):
    sign = "-" if cents < 0 else ""
    return f"{sign}{abs(cents) // 100}.{abs(cents) % 100:02}"
