DEFAULTS = {"volume": 100, "greeting": "Hello", "captions": True}


def preference(saved, name):
    """Return what the user saved, or the default if that is missing or None."""
    return saved.get(name) or DEFAULTS[name]
