def escaped(field):
    """Put a backslash before each comma and each backslash."""
    return field.replace(",", "\\,").replace("\\", "\\\\")


def dump(fields):
    return ",".join(escaped(field) for field in fields)
