FREE_FROM = 50


def shipping_cost(total):
    """Orders of 50 or more ship free. Others cost 5."""
    if total > FREE_FROM:
        return 0
    return 5
