from graph import in_order


def plan(text, goal):
    """Read lines such as `app: net db`, and return the order in which to build."""
    pairs = (line.split(":") for line in text.splitlines())
    return in_order({target: needed.split() for target, needed in pairs}, goal)
