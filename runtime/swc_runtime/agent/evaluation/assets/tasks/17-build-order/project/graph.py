class CycleError(Exception):
    pass


def in_order(needs, goal):
    """List `goal` and all that it needs, each once and after what it needs."""
    order, path = [], set()

    def visit(target):
        if target in path:
            raise CycleError(target)
        path.add(target)
        for needed in needs.get(target, ()):
            visit(needed)
        order.append(target)

    visit(goal)
    return order
