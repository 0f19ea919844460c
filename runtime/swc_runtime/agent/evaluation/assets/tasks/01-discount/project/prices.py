def discounted(cents, percent):
    """Return the price after taking `percent` off."""
    return cents + cents * percent // 100
