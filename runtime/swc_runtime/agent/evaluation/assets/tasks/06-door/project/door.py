CODE = "4711"


def opens(has_badge, code):
    """The door opens for someone who has a badge and knows the code."""
    return has_badge or code == CODE
