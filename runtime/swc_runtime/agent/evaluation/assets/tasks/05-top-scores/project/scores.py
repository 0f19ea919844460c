def top(scores, count):
    """Return the `count` highest scores, highest first."""
    ordered = sorted(scores)
    return ordered[:count]
